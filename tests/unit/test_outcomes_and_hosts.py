"""Whether an action helped, and which execute hosts are to blame."""

import pytest
from planning import HOUR, NOW, decide, held, hungry, upload

from healer.decide.outcomes import outcome, trial_of
from healer.diagnose.hosts import HostRecord
from healer.records import COMPLETED, HELD, IDLE, MACHINE, REMOVED, RUNNING


@pytest.mark.parametrize(
    ("later", "after_a_download", "after_a_run"),
    [
        ({"status": IDLE}, None, None),
        ({"status": RUNNING}, None, None),
        ({"status": RUNNING, "executed": True}, "recovered", None),
        ({"status": COMPLETED}, "recovered", "recovered"),
        ({"status": REMOVED}, "gave_up", "gave_up"),
        ({"status": HELD, "holds": 2}, "held_again", "held_again"),
        ({"status": HELD, "holds": 2, "executed": True}, "recovered", "held_again"),
        ({"status": HELD, "holds": 2, "code": 1}, "gave_up", "gave_up"),
        ({"status": IDLE, "holds": 2}, "held_again", "held_again"),
    ],
)
def test_a_job_recovers_once_it_is_past_where_it_failed(later, after_a_download, after_a_run):
    trials = [trial_of(decide(job)) for job in (held(), held(**upload()), hungry(executed=False))]
    assert [outcome(held(**later), *trial) for trial in trials] == [after_a_download, after_a_run, after_a_run]


def holds_on(**counts):
    hosts = [host for host, count in counts.items() for _ in range(count)]
    return [held(n, places=((MACHINE, host),)) for n, host in enumerate(hosts)]


def suspects(jobs, cores, *looks):
    record = HostRecord()
    for now in looks or [NOW]:
        record.note(jobs, now)
    return record.suspects(lambda: cores)


POOL = {"a": 8, "b": 8, "c": 8, "big": 200}


@pytest.mark.parametrize(
    ("counts", "cores", "named"),
    [
        ({"a": 5}, POOL, ["a"]),
        ({"a": 4}, POOL, []),
        ({"a": 9, "b": 20}, POOL, ["b", "a"]),
        ({"big": 50, "a": 2, "b": 2}, POOL, []),
        ({"a": 9, "b": 9, "c": 9, "big": 200}, POOL, []),
        ({"a": 50}, {"a": 8}, []),
        ({"gone": 50}, POOL, []),
        ({"a": 50}, {}, []),
    ],
)
def test_a_host_is_named_for_far_more_holds_per_core_than_the_rest(counts, cores, named):
    assert suspects(holds_on(**counts), cores) == [(host, counts[host]) for host in named]


def test_a_hold_counts_once_and_for_an_hour_unless_it_is_deliberate():
    jobs = holds_on(a=5)
    assert suspects(jobs, POOL, NOW, NOW + 30) == [("a", 5)]
    assert suspects(jobs, POOL, NOW, NOW + HOUR) == []
    assert suspects([job._replace(code=1) for job in jobs], POOL) == []
