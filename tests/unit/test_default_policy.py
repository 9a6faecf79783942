"""What the shipped policy does with a job that keeps coming back."""

import pytest
from planning import DAY, NOW, Facts, decide, held, hungry, ladder, rulebook, upload

from healer.records import DISK, MEMORY, Request, State

DOWNLOAD = "Transfer input files failure at execution point slot1@ep1: "
NO_OUTPUT = "Transfer output files failure at execution point slot1@ep1: reading from file out: (errno 2) No such file"
NODE = {"dagman": 9, "node": "n"}

CURES = {
    "transfer-transient": (held(), 5),
    "transfer-unclassified": (held(reason=DOWNLOAD + "something odd ( URL file = https://example.org/in )"), 2),
    "output-transient": (held(**upload()), 1),
    "output-missing": (held(code=12, subcode=2, reason=NO_OUTPUT), 0),
    "memory": (hungry(), 3),
    "disk": (held(code=34, subcode=104, reason="disk usage exceeded request_disk", requests=(Request(DISK, 9),)), 3),
}


@pytest.mark.parametrize("cause", CURES)
@pytest.mark.parametrize(
    ("fields", "facts", "end"),
    [
        ({}, Facts(), "alert"),
        (NODE, Facts(), "remove"),
        (NODE | {"has_siblings": True}, Facts(), "remove"),
        (NODE, Facts(dag_retry=False), "alert"),
        (NODE | {"has_siblings": True}, Facts(live_siblings=True), "alert"),
        (NODE | {"has_saved_work": True}, Facts(), "alert"),
    ],
)
def test_a_cure_is_bounded_and_only_a_node_that_loses_nothing_is_then_removed(cause, fields, facts, end):
    job, releases = CURES[cause]
    decisions = ladder(job._replace(**fields), facts=facts)
    assert decisions[0].finding.cause == cause
    assert [each.action for each in decisions] == ["release"] * releases + [end]


@pytest.mark.parametrize(
    ("job", "action"),
    [
        (held(code=999, reason="never seen"), "alert"),
        (held(reason=DOWNLOAD + "the server returned HTTP 404"), "alert"),
        (held(code=3, subcode=0, reason="The job attribute PeriodicHold expression evaluated to TRUE"), "ignore"),
        (hungry(code=3, subcode=34), "release"),
        (hungry(releases_itself=True), "ignore"),
        (hungry(requests=(Request(MEMORY, 1024, grows=True),)), "ignore"),
        (held(routed=True), "ignore"),
    ],
)
def test_it_acts_only_on_evidence_and_on_jobs_that_nobody_else_looks_after(job, action):
    assert decide(job._replace(**NODE)).action == action


def test_a_job_that_has_not_cured_itself_after_a_day_is_alerted():
    assert decide(held(releases_itself=True), now=NOW + 2 * DAY).action == "alert"


@pytest.mark.parametrize("cause", CURES)
def test_a_first_start_wakes_no_forgotten_node(cause):
    assert decide(CURES[cause][0]._replace(since=NOW - 8 * DAY, **NODE)).blocked_by == "max_hold_age"


def test_no_idle_job_is_removed():
    rules = [rule for rule in rulebook().policy.rules if State.IDLE in rule.states]
    assert {step.action for rule in rules for step in rule.steps} == {"ignore", "reschedule"}


def test_the_jobs_log_counts_attempts_across_a_rules_steps():
    notes = [each.move.note for each in ladder(held()) if each.action == "release"]
    assert notes == [f"healer: transfer-transient, attempt {n} of 5 by rule retry-transfers" for n in range(1, 6)]
