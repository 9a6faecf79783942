"""The sentences of an explanation."""

from collections.abc import Iterator

from healer.cli import history, output, pause
from healer.decide.forecast import MOST_STEPS, Coming
from healer.diagnose.meanings import MEANINGS
from healer.records import COMPLETED, DISK, HELD, IDLE, MEMORY, REMOVED, RUNNING, Action, State, Status
from healer.service.explain import Story
from healer.text import span

STATES = {IDLE: "idle", RUNNING: "running", REMOVED: "removed", COMPLETED: "completed", HELD: "held"}
STATES |= {6: "transferring output", 7: "suspended"}
OVERDUE = 300  # seconds

_UNITS = {MEMORY: " MiB", DISK: " KiB"}
_VERBS = {
    Action.RELEASE: "release it",
    Action.REMOVE: "remove it",
    Action.RESUME: "resume it from its rescue file",
    Action.RESCHEDULE: "ask for a negotiation cycle",
    Action.ALERT: "report it as needing a person",
    Action.IGNORE: "leave it alone",
}
_BLOCKS = {
    "attempts_per_job": "it has had all the attempts that the site allows",
    "max_hold_age": "it has been held for too long",
    "SYSTEM_MAX_RELEASES": "it has been held more often than SYSTEM_MAX_RELEASES allows",
    "pause": "healer is paused",
    "storm": "it is part of an outage",
    "journal": "removals are suspended",
    "collector": "the collector cannot be reached",
    "nudge_would_not_help": "that would not help just now",
}


def headline(story: Story, now: int) -> str:
    job, finding = story.job, story.decision and story.decision.finding
    name = f"Cluster {job.cluster}" if job.proc < 0 else f"{'DAG' if story.dagman else 'Job'} {job.name}"
    name += f" of {job.owner}" + (f", node {job.node} of DAG {job.dagman}," if job.dagman else "")
    state, age = STATES.get(job.status, "in an unknown state"), span(max(now - job.since, 0))
    if not finding:
        ended = {COMPLETED: "completed", REMOVED: "was removed"}.get(job.status)
        return f"{name} {ended} {age} ago." if ended else f"{name} has been {state} for {age}."
    because = MEANINGS.get(finding.cause, f"of what this site calls {finding.cause}")
    if finding.state is not State.SUBMIT_FAILED:
        return f"{name} has been {state} for {age}, because {because}."
    return f"{name} {'is failing' if job.status in (IDLE, RUNNING) else 'has failed'}, because {because}."


def evidence(story: Story) -> Iterator[str]:
    job, notes = story.job, story.notes
    if story.decision and (detail := story.decision.finding.detail) != job.reason:
        yield detail.partition(". To continue: ")[0] if story.command else detail
    if job.status == HELD:
        yield f"HTCondor says: {job.reason or 'nothing'} (code {job.code or 0}, subcode {job.subcode or 0})"
    if "DAG_NodesTotal" in notes:
        yield f"{notes.get('DAG_NodesDone', 0)} of {notes['DAG_NodesTotal']} nodes were done at DAGMan's last count"
    if job.status == RUNNING and "RemoteHost" in notes:
        yield f"it runs on {notes['RemoteHost']}"
    else:
        yield from (f"it last ran on {attribute} {value}" for attribute, value in job.places)
    if job.status == COMPLETED and "ExitSignal" in notes:
        yield f"signal {notes['ExitSignal']} ended it"
    elif job.status == COMPLETED and "ExitCode" in notes:
        yield f"its exit code was {notes['ExitCode']}"
    if job.status == REMOVED and "RemoveReason" in notes:
        yield f"HTCondor says: {notes['RemoveReason']}"
    if job.status != HELD and "LastHoldReason" in notes:
        yield f"its last hold was: {notes['LastHoldReason']}"


def done(story: Story) -> Iterator[str]:
    """From the journal if it knows the job, or else from the job's own ad, which keeps only the last action."""
    job = story.job
    for entry in story.done:
        yield f"{output.when(entry.at)} {history.in_words(entry)}"
    if job.stamp and not any(entry.batch == job.stamp.batch for entry in story.done):
        answer = job.stamp.answer
        words = f"{answer.action} by {answer.rule}" + "".join(f", {name} set to {n}" for name, n in answer.raised)
        is_open = job.is_answered and job.status == HELD
        yield f"{output.when(job.stamp.at)} {words}" + " (begun, but not carried out)" * is_open
    if job.stamp:
        avoided = "".join(f"; it was kept off {value}" for _, value in job.progress.avoided)
        yield f"{output.counted(job.progress.attempts, 'attempt')} used{avoided}"


def prospects(story: Story, now: int, has_journal: bool) -> Iterator[str]:
    decision = story.decision
    if decision is None:
        return
    if story.job.is_deliberate:
        why = "it or its DAG has HealerIgnore" if story.job.opted_out else "it never touches a deliberate hold"
        yield f"healer will leave it alone: {why}"
        return
    for number, coming in enumerate(story.steps, 1):
        yield f"{number}. " * (len(story.steps) > 1) + _step(coming, now)
    if sum(bool(coming.decision.move) for coming in story.steps) == MOST_STEPS:
        yield "and so on"
    if decision.status is Status.NEEDS_HUMAN and decision.action is not Action.ALERT:
        yield "meanwhile it is reported as needing a person"
    if storm := story.storm:
        yield (
            f"{output.counted(storm.jobs)} have failed this way since {output.when(storm.began)}; "
            "waiting for the outage to end costs no attempt"
        )
    yield from (f"paused: {pause.in_words(each)}" for each in story.pauses)
    is_late = decision.is_due(now - OVERDUE) and decision.finding.state is State.HELD
    if is_late and not has_journal:
        yield "this is overdue: an outage, a pause or a limit may hold it back, or healer may not be running"


def _step(coming: Coming, now: int) -> str:
    decision, at, wait = coming
    words = _VERBS[decision.action]
    if decision.move:
        answer = decision.move.answer
        words += "".join(f" with {name} {value}{_UNITS.get(name, '')}" for name, value in answer.raised)
        words += ", on another machine if one fits" * bool(answer.avoided)
        removal = decision.finding.removal
        words += ", so that DAGMan retries the node" * bool(
            decision.action is Action.REMOVE and removal and removal.dag_retry
        )
    if decision.blocked_by:
        why = _BLOCKS.get(decision.blocked_by, f"the limit {decision.blocked_by} is reached")
        words = f"{words}, but {why}"
    if at is None:
        return f"if it fails again: {words}" + f" after {span(wait)}" * (wait > 0)
    if at > now:
        return f"in {span(at - now)}, at {output.when(at)}: {words}"
    return f"at healer's next look: {words}" if decision.move and not decision.blocked_by else words
