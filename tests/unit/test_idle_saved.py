"""Causes and their wording, on saved ads."""

import pickle
import time

import pytest

from healer.condor.bindings import classad
from healer.condor.slots import largest_of
from healer.diagnose.idle import diagnosis
from healer.observe.idle import survey_saved

NOW = 1_700_000_000
FITS = "TARGET.RequestMemory <= MY.Memory && TARGET.RequestCpus <= MY.Cpus"
GPUS = {
    "MachineResources": '"Cpus Memory Disk Swap GPUs"',
    "PartitionableSlot": "true",
    "TotalSlotGPUs": 2,
    "GPUs": 1,
    "AssignedGPUs": '"GPU-a,GPU-b"',
    "AvailableGPUs": "{GPUs_GPU_a}",
    "GPUs_GPU_a": "[Capability = 6.0]",
    "GPUs_GPU_b": "[Capability = 8.0]",
}


def ad(defaults, attributes):
    return classad.ClassAd("[" + "".join(f"{name} = {text};" for name, text in (defaults | attributes).items()) + "]")


def job(requirements="true", **attributes):
    defaults = {"ClusterId": 1, "ProcId": 0, "Owner": '"ann"', "JobUniverse": 5, "EnteredCurrentStatus": NOW - 1000}
    return ad(defaults | {"RequestMemory": 100, "RequestCpus": 1, "Requirements": requirements}, attributes)


def slot(name="slot1@a", **attributes):
    defaults = {"Name": f'"{name}"', "State": '"Unclaimed"', "Memory": 1000, "Cpus": 4, "Start": "true"}
    return ad(defaults | {"WithinResourceLimits": FITS, "Requirements": "START && WithinResourceLimits"}, attributes)


def answer(one, slots, elastic=False):
    (group,) = survey_saved([one], slots, NOW, 900, elastic)
    return f"{group.cause}: {group.detail}"


def test_a_stray_space_shows():
    assert answer(job('TARGET.Cpus > 0 && TARGET.Site == "north"'), [slot(Site='"north "'), slot("b")]) == (
        'requirements-unmet: no slot meets TARGET.Site == "north" (slot Site = "north ", undefined)'
    )


def test_among_many_values_the_near_miss_comes_first():
    slots = [slot(Site='"North "'), *(slot(f"s{n}", Site=f'"site{n}"') for n in range(20))]
    assert '(slot Site = "North ", "site' in answer(job("TARGET.Site == Wanted", Wanted='"north"'), slots)


def test_the_pair_that_conflicts_is_named_without_bystanders():
    slots = [slot(Site=1, Fast="true", Cpus=1), slot("b", Site=2, Fast="false"), slot("c", Site=3, Fast="false")]
    assert answer(job("TARGET.Site < 3 && TARGET.Site == 2 && TARGET.Memory > 0 && TARGET.Fast"), slots) == (
        "requirements-unmet: no slot meets both: "
        "1 meet TARGET.Site == 2 (slot Site = 1, 2, 3); 1 meet TARGET.Fast (slot Fast = false, true)"
    )


def test_a_refusal_is_followed_through_macros_and_branches():
    policy = {"Start": "Cpus > 0 && (Night ? true : Quiet)", "Quiet": "(Load < 1 && KeyboardIdle > 15 * 60)"}
    slots = [slot(f"s{n}", Night="false", Load=0, KeyboardIdle=n, **policy) for n in range(3, 13)]
    assert answer(job(), slots) == (
        "rejected-by-slots: every slot that it wants refuses it: "
        "on 10, Quiet needs KeyboardIdle > 15 * 60 (slot KeyboardIdle = 3 to 12)"
    )


def test_too_big_names_the_largest_slot_that_would_otherwise_match():
    slots = [slot(PartitionableSlot="true", Memory=5, TotalSlotMemory=4000), slot("big", Memory=9999, Start="false")]
    assert answer(job(RequestMemory="2500 * 2"), slots) == (
        "too-big: RequestMemory is 5000 MiB; the largest suitable slot has 4000 MiB (slot1@a)"
    )


GPU_JOB = "countMatches(MY.RequireGPUs, TARGET.AvailableGPUs) >= RequestGPUs"
LOOP = {"NumShadowStarts": 6, "JobStartDate": NOW - 2000, "JobCurrentStartDate": NOW - 9, "EnteredCurrentStatus": NOW}


@pytest.mark.parametrize(
    ("cause", "one", "slots"),
    [
        ("not-negotiated", job(), [slot()]),
        ("pool-busy", job(), [slot(State='"Claimed"')]),
        ("pool-busy", job(), [slot(State='"Drained"', Requirements="false")]),
        ("pool-busy", job(), [slot(PartitionableSlot="true", Cpus=0, TotalSlotCpus=4), slot("d", DynamicSlot="true")]),
        ("too-big", job(RequestCpus=8, RequestMemory=2000), [slot(Cpus=8), slot("b", Memory=2000)]),
        ("too-big", job(RequestCpus=64), [slot(Cpus=16, Start="TARGET.RequestCpus >= 8")]),
        ("rejected-by-slots", job(), [slot(Start="TARGET.RequestMemory < 50")]),
        ("requirements-unmet", job("TARGET.Memory > 5000"), [slot()]),
        ("not-negotiated", job(GPU_JOB, RequestGPUs=1, RequireGPUs="Capability > 5"), [slot(**GPUS)]),
        ("pool-busy", job(GPU_JOB, RequestGPUs=1, RequireGPUs="Capability > 7"), [slot(**GPUS)]),
        ("too-big", job(GPU_JOB, RequestGPUs=2, RequireGPUs="Capability > 7"), [slot(**GPUS)]),
        ("requirements-unmet", job(GPU_JOB, RequestGPUs=1, RequireGPUs="Capability > 9"), [slot(**GPUS)]),
        ("no-local-match", job(), []),
        ("no-local-match", job("false", FlockTo='"elsewhere"'), [slot()]),
        ("not-due", job("false", DeferralTime=NOW + 50), None),
        ("not-due", job(JobCoolDownExpiration=NOW + 50, JobUniverse=7), None),
        ("not-negotiated", job(JobCoolDownExpiration=NOW - 50), [slot()]),
        ("start-loop", job(**LOOP), None),
        ("not-negotiated", job(**LOOP | {"ExitCode": 1, "EnteredCurrentStatus": 0}), [slot()]),
        ("not-negotiated", job(**LOOP | {"NumHolds": 5, "EnteredCurrentStatus": 0}), [slot()]),
        ("not-negotiated", job(), [slot(Start=f"time() < {NOW + 5} && CurrentTime > {NOW - 5}")]),
        ("unknown", job("TARGET.Memory > 5000", JobUniverse=7), [slot()]),
        ("unknown", job(JobUniverse=12), []),
        ("unknown", job(JobUniverse=9, GridResource='"batch slurm"'), [slot(Start="false")]),
        ("pool-busy", job(JobUniverse=9, GridResource='"batch slurm"', GridJobId='"batch 7"'), []),
        ("rejected-by-slots", job(JobUniverse=9, GridResource='"condor $$(Name) cm"'), [slot(Start="false")]),
        ("not-negotiated", job("Fine", Fine="TARGET.Fine"), [slot(Fine="Cpus > 0")]),
    ],
)
def test_cause(cause, one, slots):
    assert answer(one, slots).partition(":")[0] == cause


def test_an_elastic_pool_may_yet_bring_a_slot():
    assert answer(job("TARGET.Fast"), [slot()], elastic=True) == (
        "no-local-match: the pool may grow; here, no slot meets TARGET.Fast (slot Fast = undefined)"
    )


def test_without_slots_the_detail_asks_for_them():
    assert answer(job(), None).startswith("unknown: the cause depends on the slots: add --slots")


def test_a_group_survives_the_trip_out_of_a_worker():
    groups = survey_saved([job(DAGManJobId=9, HealerIgnore="true"), job(ProcId=1)], [slot()], NOW, 0, False)
    assert pickle.loads(pickle.dumps(groups)) == groups


def test_jobs_with_one_answer_share_a_group_and_young_ones_are_left_out():
    jobs = [
        job("TARGET.Fast", ProcId=0, HealerIgnore='Owner == "ann"'),
        job("TARGET.Fast", ProcId=1, RequestMemory=7, DAGManJobId=9),
        job("TARGET.Fast", ProcId=2, EnteredCurrentStatus=NOW - 899),
    ]
    (group,) = survey_saved(jobs, [slot()], NOW, 900, False)
    assert [(one.proc, one.opted_out, one.dagman) for one in group.jobs] == [(0, True, None), (1, False, 9)]


def test_one_rejection_speaks_for_every_job_under_that_limit():
    rejected = {"LastRejMatchReason": '"concurrency limit db reached "', "LastRejMatchTime": NOW}
    jobs = [
        job(ConcurrencyLimits='"db"', **rejected),
        job(ProcId=1, ConcurrencyLimits='"web,DB:2"'),
        job(ProcId=2, ConcurrencyLimits='"web"'),
    ]
    groups = survey_saved(jobs, [slot()], NOW, 0, False)
    assert {group.cause: len(group.jobs) for group in groups} == {"concurrency-limit": 2, "not-negotiated": 1}


@pytest.mark.parametrize(
    "hostile",
    [
        job("A", A="B && B", B="A && A"),
        job("A0", A60="true", **{f"A{n}": f"A{n + 1} && A{n + 1}" for n in range(60)}),
        job("size(A0) > 0", A40='"x"', **{f"A{n}": f"strcat(A{n + 1}, A{n + 1})" for n in range(40)}),
        job('eval("Requirements")'),
        job('TARGET["Memory"] > 0'),
        job("countMatches(countMatches(true, L) > 0, L) > 0", L="{[a = 1], [a = 2]}"),
        job(RequestMemory="TARGET.WithinResourceLimits + TARGET.WithinResourceLimits"),
        job(f'"{"x" * 200_000}" == "y"'),
        job(f'regexp("(a+)+$", strcat("{"a" * 40}!", TARGET.Name))'),
    ],
    ids=["circle", "doubling", "string", "eval", "subscript", "loops", "via-slot", "huge", "regexp"],
)
def test_a_hostile_job_is_unknown_and_spoils_nothing_else(hostile, monkeypatch):
    monkeypatch.setattr(diagnosis, "SECONDS_PER_JOB", 0.3)
    started = time.process_time()
    groups = survey_saved([hostile, job(ProcId=1)], [slot(f"s{n}") for n in range(300)], NOW, 0, False)

    assert [(group.cause, group.jobs[0].proc) for group in groups] == [("unknown", 0), ("not-negotiated", 1)]
    assert time.process_time() - started < 3


def test_a_circular_slot_spoils_only_the_jobs_that_have_no_other():
    slots = [slot("odd", Start="A", A="A && A"), slot()]
    assert answer(job(), slots).startswith("not-negotiated: it matches the free slot slot1@a;")
    assert answer(job("TARGET.Fast"), slots).startswith("unknown: no other slot matches, and the expressions of odd")


def test_odd_bytes_in_strings_match_as_themselves_and_never_reach_the_terminal():
    odd = r'"a\\b\n\033[2J\351"'
    assert answer(job(f"TARGET.Site == {odd}"), [slot(Site=odd)]).startswith("not-negotiated")
    assert answer(job(f"TARGET.Site != {odd}"), [slot(Site=odd)]).isprintable()


def test_largest_is_what_a_slot_could_give_when_empty():
    slots = [slot(Memory=3000, Disk=7), slot("p", Cpus=0, TotalSlotCpus=16, Disk=1, TotalSlotDisk="9.0", **GPUS)]
    assert largest_of(slots) == {"RequestCpus": 16, "RequestMemory": 3000, "RequestDisk": 9, "RequestGPUs": 2}
    assert largest_of([]) == {}
