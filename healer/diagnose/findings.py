"""Findings for held and idle jobs."""

from collections.abc import Iterable
from functools import lru_cache

from healer.diagnose.holds import HoldTable
from healer.diagnose.idle.causes import IdleGroup
from healer.records import DISK, MEMORY, Action, Finding, Job, State
from healer.snapshot import Snapshot

MALFORMED = "malformed"
MALFORMED_ADVICE = "Correct the attribute named with condor_qedit, or submit the job again."

_OVERRUNS = {"memory": (MEMORY, "MiB"), "disk": (DISK, "KiB")}

_RELEASE = frozenset({Action.RELEASE})  # never the removal of a DAGMan job, whose nodes would go with it
_RELEASE_OR_REMOVE = _RELEASE | {Action.REMOVE}
_NUDGE = frozenset({Action.RESCHEDULE})


def held(snapshot: Snapshot, table: HoldTable) -> list[Finding]:
    diagnose = lru_cache(maxsize=1024)(table.diagnose)
    parked = {(dagman.cluster, 0) for dagman in snapshot.dagmans.values() if dagman.parked}  # they are submit failures
    findings = []
    for job_id, job in snapshot.held.items():
        if job_id in parked:
            continue
        job = snapshot.with_opt_out(job)
        if job.fault:
            findings.append(Finding(job, State.HELD, MALFORMED, job.fault))
            continue
        cause, source = diagnose(job.code, job.subcode, job.reason)
        detail = _overrun(job, *_OVERRUNS[cause]) if cause in _OVERRUNS else job.reason
        possible = _RELEASE if job.runs_others else _RELEASE_OR_REMOVE
        findings.append(Finding(job, State.HELD, cause, detail, source, possible))
    return findings


def _overrun(job: Job, attribute: str, unit: str) -> str:
    request = job.request(attribute)
    return f"used {request.used} {unit} of {request.value}" if request and request.used else job.reason


def idle(snapshot: Snapshot, groups: Iterable[IdleGroup]) -> list[Finding]:
    findings = []
    for cause, detail, jobs, nudge_helps in groups:
        hindrance = None if nudge_helps else "nudge_would_not_help"
        findings += [
            Finding(snapshot.with_opt_out(job), State.IDLE, cause, detail, None, _NUDGE, None, hindrance)
            for job in jobs
        ]
    return findings
