"""The limits and pauses that hold under every rule."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from kit import RELEASE, REMOVE, policy
from planning import DAY, NOW, Facts, decide, held, hungry, ladder, plan

from healer.decide.pauses import Pause
from healer.decide.plan import Past

NODE = {"dagman": 9, "node": "n"}


def due(decisions):
    return [each.finding.job for each in decisions if each.is_due(NOW)]


@pytest.mark.parametrize(("action", "limit"), [("release", "releases_per_minute"), ("remove", "removals_per_hour")])
@given(owners=st.lists(st.sampled_from("abc"), max_size=30), spent=st.integers(0, 12))
def test_a_rate_is_kept_and_shared_fairly_with_the_oldest_first(action, limit, owners, spent):
    jobs = [held(n, owner=owner, since=NOW - n) for n, owner in enumerate(owners, 1)]
    decisions = plan(
        jobs, policy(f"[{{action: {action}}}]", limits=f"{{{limit}: 10}}"), past=Past(spent={limit: spent})
    )
    going = due(decisions)
    assert len(going) == min(len(jobs), max(10 - spent, 0))
    shares = Counter(job.owner for job in going)
    for left in (each for each in decisions if not each.is_due(NOW)):
        job = left.finding.job
        assert (left.blocked_by, left.status) == (limit, "blocked")
        assert shares[job.owner] >= max(shares.values(), default=0) - 1
        assert all(other.since < job.since for other in going if other.owner == job.owner)


def test_one_owners_many_sizes_do_not_use_up_the_batches():
    text = policy("[{action: release, raise: {memory: {max: 64GB}}}]", limits="{batches_per_cycle: 2}")
    jobs = [hungry(1024 * n, cluster=n) for n in (1, 2, 3)] + [hungry(512, cluster=4, owner="bob")]
    decisions = plan([*jobs, hungry(1024, cluster=5)], text)
    assert [each.blocked_by for each in decisions] == [None, "batches_per_cycle", "batches_per_cycle", None, None]


def test_jobs_that_wait_or_are_barred_use_up_no_rate():
    text = policy("[{action: release, after: 1h}]", limits="{releases_per_minute: 1}")
    jobs = [held(1, since=NOW - 8 * DAY), held(2, owner="bob"), held(3, since=NOW - DAY)]
    assert due(plan(jobs, text)) == jobs[2:]


@pytest.mark.parametrize(
    ("job", "text", "options", "blocked_by"),
    [
        (held(since=NOW - 7 * DAY), RELEASE, {}, None),
        (held(since=NOW - 7 * DAY - 1), RELEASE, {}, "max_hold_age"),
        (held(since=NOW - 99 * DAY), REMOVE, {}, None),
        (held(holds=3), RELEASE, {"max_releases": 3}, None),
        (held(holds=4), RELEASE, {"max_releases": 3}, "SYSTEM_MAX_RELEASES"),
        (held(), RELEASE, {"past": Past(may_remove=False)}, None),
        (held(), REMOVE, {"past": Past(may_remove=False)}, "journal"),
        (held(since=NOW - 99 * DAY), REMOVE, {"past": Past(retries={(1, 0): 1})}, None),
    ],
)
def test_what_bars_an_action(job, text, options, blocked_by):
    assert decide(job, text, **options).blocked_by == blocked_by


@pytest.mark.parametrize(
    ("job", "limit", "dag_retry", "end"),
    [
        (held(**NODE), 2, True, ("remove", None)),
        (held(**NODE), 2, False, ("release", "attempts_per_job")),
        (held(), 2, True, ("release", "attempts_per_job")),
        (held(**NODE, has_saved_work=True), 2, True, ("release", "attempts_per_job")),
        (held(**NODE, runs_others=True), 2, True, ("release", "attempts_per_job")),
        (held(**NODE), 0, True, ("release", "attempts_per_job")),
    ],
)
def test_a_job_out_of_attempts_is_removed_only_if_its_dag_would_retry_it(job, limit, dag_retry, end):
    steps = "[{action: release, times: 5}, {action: remove, if: {loses_work: false}}]"
    *releases, last = ladder(
        job, policy(steps, limits=f"{{attempts_per_job: {limit}}}"), facts=Facts(dag_retry=dag_retry)
    )
    assert (len(releases), (last.action, last.blocked_by)) == (limit, end)


@pytest.mark.parametrize(("after", "age", "blocked_by"), [(0, 6, None), (0, 8, "max_hold_age"), (30, 34, None)])
def test_a_forgotten_node_is_not_handed_to_its_dag(after, age, blocked_by):
    steps = f"[{{action: release, times: 5}}, {{action: remove, after: {after}d, if: {{dag_retry: true}}}}]"
    for limit in (2, 10):
        text = policy(steps, limits=f"{{attempts_per_job: {limit}}}")
        spent = ladder(held(**NODE), text)[-1].finding.job
        decision = decide(spent, text, now=NOW + age * DAY)
        assert (decision.action, decision.blocked_by) == ("remove", blocked_by)


@pytest.mark.parametrize(
    ("pause", "stopped"),
    [
        (Pause(NOW, None), [1, 2]),
        (Pause(NOW - 9, NOW), []),
        (Pause(NOW, NOW + 1, owner="bob"), [2]),
        (Pause(NOW, None, rule="more-memory"), [2]),
        (Pause(NOW, None, rule="more-memory", owner="alice"), []),
        (Pause(NOW, None, schedd="ap1"), [1, 2]),
        (Pause(NOW, None, schedd="ap2"), []),
    ],
)
def test_a_pause_stops_what_it_covers(pause, stopped):
    decisions = plan([held(1), hungry(cluster=2, owner="Bob")], past=Past(pauses=[pause]))
    assert [each.finding.job.cluster for each in decisions if each.blocked_by == "pause"] == stopped


@given(st.lists(st.tuples(st.integers(1, 14), st.integers(1, 6)), max_size=4), st.integers(-3 * DAY, 3 * DAY))
def test_paused_time_does_not_count_toward_the_age_whatever_healers_clock_says(spans, skew):
    clock = NOW + skew
    pauses = [Pause(clock - (ago + length) * DAY, clock - ago * DAY) for ago, length in spans]
    days_counted = set(range(12)) - {day for ago, length in spans for day in range(ago, ago + length)}
    decision = decide(held(since=NOW - 12 * DAY), RELEASE, past=Past(pauses=pauses), clock=clock)
    assert decision.blocked_by == ("max_hold_age" if len(days_counted) > 7 else None)


def test_a_retry_gives_fresh_attempts_for_the_hold_that_it_saw_and_spares_a_deliberate_one():
    spent = ladder(held())[-1].finding.job
    past = Past(retries={spent.id: spent.holds})
    answer = decide(spent, past=past).move.answer
    assert (answer.action, answer.attempts, answer.rungs) == ("release", 0, ())
    assert decide(spent._replace(holds=spent.holds + 1), past=past).move is None
    assert decide(spent._replace(opted_out=True), past=past).move is None
