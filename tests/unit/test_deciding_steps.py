"""Rules, their conditions, their steps and the waits between them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from kit import policy
from planning import DAY, HOUR, NOW, Facts, decide, held, held_again, hungry, ladder, plan, stamped

from healer.records import MEMORY, Request

NODE = {"dagman": 9, "node": "n"}
ANYTHING = ["[{action: release}]", "[{action: remove}]"]


def actions(decisions):
    return [each.action for each in decisions]


@pytest.mark.parametrize(
    ("when", "matching", "other"),
    [
        ("{cause: [disk, memory]}", hungry(), held()),
        ("{code: 13, subcode: [1, 2]}", held(), held(subcode=3)),
        ("{reason: 'HTTP 5\\d\\d'}", held(), held(reason="HTTP 404")),
        ("{owner: ALICE}", held(), held(owner="alice2")),
        ("{owner: alice, code: 34}", hungry(), held()),
        ("{dag_node: true}", held(**NODE), held()),
        ("{dag_node: false}", held(), held(**NODE)),
        ("{dag_retry: true}", held(**NODE), held()),
        ("{routed: true}", held(routed=True), held()),
        ("{loses_work: true}", held(has_saved_work=True), held(has_siblings=True)),
        ("{cures_itself: true}", held(releases_itself=True), held(requests=(Request(MEMORY, 1, grows=True),))),
        ("{cures_itself: true}", hungry(requests=(Request(MEMORY, 1, grows=True),)), hungry()),
        ("{expr: 'A > 1'}", held(true_exprs=frozenset({"A > 1"})), held()),
    ],
)
def test_a_condition_tells_jobs_apart_in_when_and_in_if(when, matching, other):
    for text in (policy("[{action: release}]", when), policy(f"[{{action: release, if: {when}}}]")):
        assert actions([decide(matching, text), decide(other, text)]) == ["release", "alert"]


@pytest.mark.parametrize(("when", "rule"), [("{schedd: AP1}", "test"), ("{schedd: ap2}", None)])
def test_a_rule_may_be_for_one_schedd(when, rule):
    assert decide(held(), policy("[{action: release}]", when)).rule == rule


def test_the_first_matching_rule_wins_and_a_dry_run_only_reports():
    text = """
version: 1
rules:
  - {name: trial, dry_run: true, steps: [{action: remove}]}
  - {name: enough, when: {attempts: 2}, steps: [{action: ignore}]}
  - {name: again, steps: [{action: release, times: 5}]}
"""
    decisions = ladder(held(), text)
    assert [each.rule for each in decisions] == ["again", "again", "enough"]
    assert {(trial.rule, trial.action) for each in decisions for trial in each.trials} == {("trial", "remove")}


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("[{action: release, times: 2}]", "release release alert"),
        ("[{action: release}, {action: release, times: 2}, {action: remove}]", "release release release remove"),
        ("[{action: release, times: 3, if: {owner: bob}}, {action: release}, {action: ignore}]", "release ignore"),
        ("[{action: release, if: {attempts: 1}}, {action: release}]", "release alert"),
    ],
)
def test_each_new_hold_takes_the_next_step(steps, expected):
    assert actions(ladder(held(), policy(steps))) == expected.split()


def test_each_rule_keeps_its_own_place_and_attempts_add_up():
    first = decide(held())
    second = decide(job := held_again(hungry(), first))
    third = decide(held(holds=3, stamp=stamped(job, second).stamp))
    assert third.move.answer.attempts == 3
    assert dict(third.move.answer.rungs) == {"retry-transfers": 2, "more-memory": 1}


@given(st.integers(1, 10**6), st.integers(0, 10**4))
def test_waits_back_off_to_max_wait_with_up_to_a_tenth_of_jitter(cluster, proc):
    text = policy("[{action: release, times: 5, after: 100s, backoff: 3, max_wait: 1000s}]")
    decisions = ladder(held(cluster, proc), text)[:-1]
    for decision, wait in zip(decisions, (100, 300, 900, 1000, 1000), strict=True):
        assert wait <= decision.due_at - NOW <= 1.1 * wait
    due_at = decisions[0].due_at
    assert [decide(held(cluster, proc), text, now=now).is_due(now) for now in (due_at - 1, due_at)] == [False, True]


def test_jitter_spreads_the_jobs_of_one_cluster():
    decisions = plan([held(1, proc) for proc in range(200)], policy("[{action: release, after: 1000s}]"))
    assert len({each.due_at for each in decisions}) > 50


def test_an_alert_shows_until_the_next_step_is_due():
    text = policy("[{action: alert}, {action: remove, after: 3d}]")
    early, late = (decide(held(), text, now=NOW + days * DAY) for days in (1, 4))
    assert (early.action, early.status, early.is_due(NOW + DAY)) == ("remove", "needs_human", False)
    assert late.is_due(NOW + 4 * DAY)


@pytest.mark.parametrize("job", [held(**NODE), hungry(**NODE)])
def test_an_answer_that_was_not_carried_out_is_given_again(job):
    for first in ladder(job):
        again = decide(stamped(first.finding.job, first))
        assert (again.move.answer, again.move.finishes) == (first.move.answer, True)


def test_a_new_hold_that_numholds_missed_is_alerted():
    assert decide(stamped(held(), decide(held()))._replace(since=NOW + 1), now=NOW + HOUR).action == "alert"


@pytest.mark.parametrize("steps", ANYTHING)
@pytest.mark.parametrize("fields", [{"code": 1}, {"code": 15}, {"code": 16}, {"opted_out": True}, {"fault": "odd"}])
def test_no_policy_touches_a_deliberate_hold_or_an_odd_ad(steps, fields):
    decision = decide(held(**fields), policy(steps))
    assert (decision.action, decision.move) == ("alert" if "fault" in fields else "ignore", None)


def test_no_policy_removes_a_dagman_job():
    assert actions(decide(held(runs_others=True), policy(steps)) for steps in ANYTHING) == ["release", "alert"]


def test_a_job_avoids_its_last_three_hosts_if_others_fit():
    text, job = policy("[{action: release, times: 5, avoid: Machine}]"), held()
    for host in "abcd":
        decision = decide(job := job._replace(places=(("Machine", host),)), text)
        job = held_again(job, decision)
    assert [host for _, host in decision.move.answer.avoided] == ["b", "c", "d"]
    cornered = decide(job, text, facts=Facts(others_fit=False)).move
    assert (cornered.answer.avoided, cornered.stops_avoiding) == ((), True)
