"""A free slot matches: the cause then turns on timing that a real pool cannot be made to repeat."""

import pytest

from healer.diagnose.idle.daemons import Cycle, Daemons
from healer.diagnose.idle.diagnosis import Diagnosis
from healer.diagnose.idle.history import Rejection
from healer.diagnose.idle.shapes import Shape
from healer.records import IDLE, Job

NOW = 10_000
OFFERED = {"ann": {"idlejobs": "1"}, "a.b.ann": {"idlejobs": "1"}}


def diagnose(ages, *, since=0, rejected=0, matches=0, slots=("s1",), slot=None, memory=None, job=None, groups=None):
    """`ages` are those of the negotiator's last cycles, in seconds."""
    shape = Shape({"owner": '"ann"', "requirements": "true", **(job or {})})
    shape.jobs, shape.rejection = [Job(1, 0, "ann", IDLE, since)], Rejection(rejected, "no match found")
    cycles = [Cycle(NOW - age, NOW - age, matches) for age in ages]
    ads = [{"name": f'"{name}"', "requirements": "true", **(slot or {})} for name in slots]
    diagnosis = Diagnosis(ads, Daemons({}, False, cycles, OFFERED, groups or {}, {}), NOW, False, memory)
    (group,) = diagnosis.groups([shape])
    return group, diagnosis.memory


@pytest.mark.parametrize(
    ("helps", "age", "circumstances"),
    [
        (False, 5, {}),
        (False, 5, {"rejected": NOW - 5, "matches": 9, "slot": {"enteredcurrentstate": str(NOW)}}),  # a busy pool
        (True, 100, {}),
        (True, 5, {"since": NOW - 2}),
        (True, 5, {"slot": {"daemonlastreconfigtime": str(NOW - 2)}}),
        (True, 5, {"rejected": NOW - 5}),  # it did not match then, and does now
    ],
)
def test_a_nudge_helps_unless_the_negotiator_has_just_seen_the_same(helps, age, circumstances):
    group, _ = diagnose([age], **circumstances)
    assert (group.cause, group.nudge_helps) == ("not-negotiated", helps)


@pytest.mark.parametrize(
    ("cause", "circumstances"),
    [
        ("matches-but-unclaimed", {}),
        ("not-negotiated", {"since": NOW - 30}),
        ("not-negotiated", {"slot": {"numdynamicslotstime": str(NOW - 30)}}),
        ("not-negotiated", {"rejected": NOW - 5}),
    ],
)
def test_without_memory_only_what_the_timestamps_prove_counts(cause, circumstances):
    assert diagnose([5, 65], **circumstances)[0].cause == cause


@pytest.mark.parametrize(
    ("cause", "ages", "slots"),
    [
        ("matches-but-unclaimed", [5, 65, 125], ["s1", "s2", "s3"]),
        ("not-negotiated", [5, 125], ["s1", "s2", "s3"]),
        ("not-negotiated", [5, 65, 125], ["s1", "s8", "s9"]),
    ],
)
def test_with_memory_the_same_slots_must_stay_free_through_two_cycles(cause, ages, slots):
    flapping = {"enteredcurrentstate": str(NOW)}  # as when a slot refuses every claim
    _, memory = diagnose([125], slots=["s1", "s2", "s3"], slot=flapping)
    assert diagnose(ages, slots=slots, slot=flapping, memory=memory)[0].cause == cause


def test_a_partitionable_slot_that_other_jobs_pass_through_proves_nothing():
    busy = {"numdynamicslotstime": str(NOW - 3)}
    _, memory = diagnose([125], slot=busy)
    assert diagnose([5, 65, 125], slot=busy, memory=memory)[0].cause == "not-negotiated"


@pytest.mark.parametrize(("cause", "used"), [("over-quota", "7"), ("not-negotiated", "6")])
def test_a_subgroup_that_takes_surplus_is_held_to_its_parents_quota(cause, used):
    groups = {
        "a": {"surpluspolicy": '"no"', "subtreequota": "10", "effectivequota": "0"},
        "a.b": {"surpluspolicy": '"byquota"', "effectivequota": "2", "weightedresourcesused": "3"},
        "a.c": {"weightedresourcesused": used},
        "ab": {"weightedresourcesused": "50"},
    }
    assert diagnose([100], job={"accountinggroup": '"A.b.ann"'}, groups=groups)[0].cause == cause
