"""The frozen records that pass from one step of a cycle to the next.

They are named tuples because a cycle may make a million of them and send them between processes.
"""

from enum import StrEnum
from typing import NamedTuple

JobId = tuple[int, int]
Amounts = tuple[tuple[str, int], ...]  # (attribute, value) pairs, which unlike a dict can key a batch

IDLE, RUNNING, REMOVED, COMPLETED, HELD = 1, 2, 3, 4, 5  # JobStatus

DELIBERATE_HOLD_CODES = (1, 15, 16)  # condor_hold, `hold = true`, spooling


class State(StrEnum):
    HELD = "held"
    IDLE = "idle"
    SUBMIT_FAILED = "submit-failed"


class Action(StrEnum):
    RELEASE = "release"
    REMOVE = "remove"
    RESCHEDULE = "reschedule"
    RESUME = "resume"
    ALERT = "alert"
    IGNORE = "ignore"


class Result(StrEnum):
    OK = "ok"
    RACED = "raced"
    DENIED = "denied"
    ERROR = "error"
    DRY_RUN = "dry_run"


class Job(NamedTuple):
    """What healer keeps of a job's ad."""

    cluster: int
    proc: int
    owner: str
    status: int
    since: int  # when it entered that status
    opted_out: bool = False  # HealerIgnore
    dagman: int | None = None  # the cluster of the DAGMan job that submitted it

    @property
    def id(self) -> JobId:
        return self.cluster, self.proc

    @property
    def name(self) -> str:
        return f"{self.cluster}.{self.proc}"
