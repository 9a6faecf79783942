"""What a DAG node's retry takes over from its last try."""

import pytest
from kit import policy
from planning import NOW, Facts, held, hungry, ladder, plan, snapshot_of, stamped

from healer.decide.lineage import Lineage
from healer.decide.plan import Past
from healer.records import IDLE, MEMORY, RUNNING, Job, Request

DAGMAN = Job(100, 0, "alice", RUNNING, NOW, runs_others=True)
NODE = {"dagman": 100, "node": "A"}
RETRY = Job(2, 0, "alice", IDLE, NOW, requests=(Request(MEMORY, 1024),), **NODE)


def after_a_try(job, above=(DAGMAN,)):
    past = Past()
    for decision in ladder(job):
        Lineage(past.lessons, snapshot_of([*above, job])).learn(job, decision.move.answer)
    return past


def inherited(jobs, past, **options):
    return [dict(each.move.answer.raised) for each in plan(jobs, past=past, **options)]


@pytest.mark.parametrize(
    ("changes", "options", "expected"),
    [
        ({}, {}, 8192),
        ({}, {"facts": Facts({MEMORY: 5000})}, 5000),
        ({}, {"policy": policy("[{action: release, raise: {memory: {max: 2GB}}}]")}, 2048),
        ({}, {"policy": policy("[{action: release}]")}, None),
        ({"node": "B"}, {}, None),
        ({"owner": "mallory"}, {}, None),
        ({"status": RUNNING}, {}, None),
        ({"opted_out": True}, {}, None),
        ({"requests": (Request(MEMORY, 8192),)}, {}, None),
        ({"requests": (Request(MEMORY, 1024, grows=True),)}, {}, None),
    ],
)
def test_a_retry_inherits_the_raise_as_far_as_it_is_still_allowed(changes, options, expected):
    found = inherited([DAGMAN, RETRY._replace(**changes)], after_a_try(hungry(1024, **NODE)), **options)
    assert found == ([{MEMORY: expected}] if expected else [])


def test_a_node_is_known_again_in_a_sub_dag_that_was_retried():
    first, second = (DAGMAN._replace(cluster=cluster, dagman=100, node="S") for cluster in (101, 102))
    past = after_a_try(hungry(1024, dagman=101, node="A"), (DAGMAN, first))
    assert inherited([DAGMAN, second, RETRY._replace(dagman=102)], past) == [{MEMORY: 8192}]
    assert inherited([DAGMAN, RETRY], past) == []


def test_a_dag_that_opted_out_takes_its_nodes_with_it():
    jobs = [DAGMAN._replace(opted_out=True), RETRY, held(3, **NODE)]
    assert [each.action for each in plan(jobs, past=after_a_try(hungry(1024, **NODE)))] == ["ignore"]


def test_a_retry_that_failed_before_it_inherited_is_raised_to_what_was_learnt():
    assert inherited([DAGMAN, hungry(1024, cluster=2, **NODE)], after_a_try(hungry(1024, **NODE))) == [{MEMORY: 8192}]


def test_a_retry_gets_one_release_and_not_the_whole_ladder_again():
    past, retry = after_a_try(held(**NODE)), held(2, **NODE)
    [first] = plan([DAGMAN, retry], past=past)
    [second] = plan([DAGMAN, stamped(retry, first)._replace(holds=2)], past=past)
    assert (first.action, second.action) == ("release", "remove")
