"""The causes of idleness, and the records that carry them out of a worker. Quick to import and to pickle."""

from typing import NamedTuple

from healer.records import Job, JobId

# In the order in which they are tried.
ADVICE = {
    "not-due": "Wait for the time given, or edit the job's DeferralTime or JobCoolDownExpiration.",
    "start-loop": "Repair what throws the job back, or keep it off the hosts named.",
    "schedd-limit": "Wait for running jobs to finish, or raise the schedd's limit.",
    "concurrency-limit": "Wait for the jobs that hold the limit to finish, or raise it on the negotiator.",
    "no-local-match": "Wait for suitable slots to join, and check what provides them if none do.",
    "too-big": "Lower the request with condor_qedit, or add a slot that is large enough.",
    "requirements-unmet": "Correct the job's Requirements with condor_qedit, or add a slot that meets them.",
    "rejected-by-slots": "Give the job what the slots' START asks for, or have their administrator change it.",
    "pool-busy": "Wait for a slot to become free.",
    "over-quota": "Wait for the group's other jobs to finish, or raise its quota.",
    "not-offered": "Check that the schedd's submitter ads reach the collector; condor_reconfig makes it send them.",
    "matches-but-unclaimed": "Check that the schedd can reach and claim the slots named; its SchedLog says why not.",
    "not-negotiated": "Check that the negotiator runs, and start a cycle or wait for its next one.",
    "unknown": "Read the detail, then the job's Requirements and the attributes that they name.",
}


class Finding(NamedTuple):
    cause: str
    detail: str
    nudge_helps: bool = False


class IdleGroup(NamedTuple):
    """Jobs that are idle for the same reason."""

    cause: str
    detail: str
    jobs: list[Job]
    nudge_helps: bool = False  # a free slot matches, and the negotiator has not just been offered these jobs


class Sighting(NamedTuple):
    """A job was seen to match free slots."""

    cycle: int  # the start of the negotiator's latest cycle at that moment, by its own clock
    slots: tuple[str, ...]  # a few of them


class Memory(NamedTuple):
    """What one survey hands to the next. Losing it only delays `matches-but-unclaimed`."""

    sightings: dict[JobId, Sighting]  # for the first job of each shape


class Survey(NamedTuple):
    now: int  # the schedd's clock
    groups: list[IdleGroup]
    memory: Memory


class ClauseVerdict(NamedTuple):
    """One clause of a job's or a slot's Requirements, tried on the other."""

    side: str  # "job" or "slot"
    source: str  # the attribute that holds it, such as Requirements or START
    text: str
    values: tuple[tuple[str, str], ...]  # such as ("slot KeyboardIdle", "12")
    verdict: str  # "true", "false", "undefined" or "error"; only "true" lets the job run


class IdleExplanation(NamedTuple):
    job: Job
    now: int
    cause: str
    detail: str
    nudge_helps: bool
    # Slots by what they mean for this job: requirements-unmet, rejected-by-slots, too-big, busy and free.
    # Each is counted once. Empty for a job that is not matched to slots.
    buckets: dict[str, int]
    clauses: list[ClauseVerdict]  # only when a slot was named
