"""The frozen records that pass from one step of a cycle to the next.

They are named tuples because a cycle may make a million of them and send them between processes.
"""

from enum import StrEnum
from itertools import repeat
from typing import Any, NamedTuple

JobId = tuple[int, int]
Amounts = tuple[tuple[str, int], ...]  # (attribute, value) pairs, which unlike a dict can key a batch
Places = tuple[tuple[str, str], ...]  # (slot attribute, value) pairs

MEMORY, DISK, MACHINE = "RequestMemory", "RequestDisk", "Machine"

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
    INHERIT = "inherit"  # not for policies: gives a DAG node's retry what its last try was given


class Status(StrEnum):
    WAITING = "waiting"
    BLOCKED = "blocked"
    NEEDS_HUMAN = "needs_human"
    IGNORED = "ignored"


class Result(StrEnum):
    OK = "ok"
    RACED = "raced"
    DENIED = "denied"
    ERROR = "error"
    DRY_RUN = "dry_run"


class Outcome(StrEnum):
    RECOVERED = "recovered"
    HELD_AGAIN = "held_again"
    GAVE_UP = "gave_up"


class Answer(NamedTuple):
    """healer's answer to one hold, and the job's progress once it is carried out."""

    hold: int  # the job's NumHolds, which every new hold raises
    rule: str
    action: Action
    attempts: int  # under all rules
    rungs: Amounts = ()  # by rule, how far down its steps the job has come
    raised: Amounts = ()
    avoided: Places = ()
    free: bool = False  # it cost no attempt, as in a storm


_NO_PROGRESS = Answer(0, "", Action.IGNORE, 0)


class Stamp(NamedTuple):
    """The `Healer` attribute of a job. Its owner can forge it."""

    answer: Answer
    batch: str
    at: int


class Request(NamedTuple):
    """A number in a job's ad that a policy may raise."""

    attribute: str
    value: int
    provided: int = 0  # by its last slot
    used: int = 0
    formula: str | None = None  # the owner's expression, which a raise must keep
    grows: bool = False  # the job raises it by itself


class Job(NamedTuple):
    """What healer keeps of a job's ad."""

    cluster: int
    proc: int
    owner: str
    status: int
    since: int  # when it entered that status
    opted_out: bool = False  # HealerIgnore
    dagman: int | None = None  # the cluster of the DAGMan job that submitted it
    node: str | None = None
    holds: int = 0  # NumHolds
    code: int | None = None
    subcode: int | None = None
    reason: str = ""
    stamp: Stamp | None = None
    requests: tuple[Request, ...] = ()
    places: Places = ()  # where it last ran
    executed: bool = False  # its last start got past input transfer
    runs_others: bool = False  # a DAGMan job, or another whose removal takes jobs with it
    releases_itself: bool = False
    routed: bool = False
    has_saved_work: bool = False  # a checkpoint or spooled files
    has_siblings: bool = False  # it was submitted with others in its cluster
    true_exprs: frozenset[str] = frozenset()  # those of the policy's `expr` that hold for it
    fault: str | None = None  # why its ad cannot be trusted

    @property
    def id(self) -> JobId:
        return self.cluster, self.proc

    @property
    def name(self) -> str:
        return f"{self.cluster}.{self.proc}"

    @property
    def is_deliberate(self) -> bool:
        """Somebody wants it left as it is."""
        return self.opted_out or self.code in DELIBERATE_HOLD_CODES

    @property
    def is_answered(self) -> bool:
        """Its latest hold has a stamp. If it is still held, that answer has not been carried out."""
        return self.stamp is not None and self.stamp.answer.hold == self.holds

    @property
    def progress(self) -> Answer:
        """How far it had come before its present hold.

        An answer that was not carried out is taken back. Deciding again then gives the same one if the policy
        allows it, so that a crash neither spends an attempt twice nor skips one, and a forged stamp gains nothing.
        """
        if self.stamp is None:
            return _NO_PROGRESS
        answer = self.stamp.answer
        if answer.hold != self.holds or answer.free or self.status != HELD:
            return answer
        rungs = tuple((rule, max(rung - (rule == answer.rule), 0)) for rule, rung in answer.rungs)
        return answer._replace(attempts=max(answer.attempts - (answer.action is not Action.REMOVE), 0), rungs=rungs)

    def request(self, attribute: str) -> Request | None:
        for request in self.requests:
            if request.attribute == attribute:
                return request
        return None


class Jobs(list[Job]):
    """A list that goes from one process to another by columns, in a third of the time and memory."""

    def __reduce__(self) -> tuple[Any, ...]:
        columns = [each[:1] if each.count(each[0]) == len(each) else each for each in zip(*self, strict=True)]
        return _from_columns, (columns, len(self))


def _from_columns(columns: list[tuple[Any, ...]], count: int) -> Jobs:
    full = (each if len(each) == count else repeat(each[0], count) for each in columns)
    return Jobs(map(Job._make, zip(*full, strict=True)))


class Wanted(NamedTuple):
    """What a policy needs from each job's ad, beyond what healer always reads."""

    exprs: tuple[str, ...] = ()
    requests: tuple[str, ...] = (MEMORY, DISK)
    places: tuple[str, ...] = (MACHINE,)


class Removal(NamedTuple):
    """What removing a job would mean. Finding out costs files and queries, so it is done only if a rule asks."""

    dag_retry: bool
    live_siblings: bool


class Finding(NamedTuple):
    """A job with a problem, and its cause."""

    job: Job
    state: State
    cause: str
    detail: str
    source: str | None = None  # what many holds would share in an outage
    possible: frozenset[Action] = frozenset()  # the actions that could be carried out on it, under any policy
    removal: Removal | None = None
    hindrance: str | None = None  # why none of them would help just now


class Move(NamedTuple):
    """What to write to a job. Jobs with equal moves share a batch."""

    answer: Answer
    note: str  # for the job's log
    formulas: tuple[tuple[str, str], ...] = ()  # by raised attribute, the owner's expression to keep
    finishes: bool = False  # this hold has a stamp already, from an instance that did not carry it out
    stops_avoiding: bool = False


class Decision(NamedTuple):
    """The next action for a finding, due or not."""

    finding: Finding
    rule: str | None
    action: Action
    status: Status
    due_at: int | None = None
    move: Move | None = None  # None for an action that changes nothing
    blocked_by: str | None = None
    trials: tuple["Decision", ...] = ()  # what rules with `dry_run` would have done

    def is_due(self, now: int) -> bool:
        return self.move is not None and self.blocked_by is None and (self.due_at or 0) <= now
