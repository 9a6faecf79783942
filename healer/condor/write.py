"""The protocol for writing to jobs. The schedd rechecks every part of it.

1. Stamp the jobs that are still in the hold that healer saw, and that nobody has answered.
2. Raise requests and avoid places, where the stamp is this batch's.
3. Release or remove, where the stamp is this batch's and the requests have been raised.
4. Look again at any misses, since the schedd's totals do not say which jobs they were, or why.

A crash between any two calls leaves a stamp that the next cycle carries out, spending no second attempt.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

from healer.condor import connect, expressions, stamps
from healer.condor.bindings import htcondor
from healer.condor.connect import Target, reaching
from healer.condor.constraints import among
from healer.condor.dagman import PARKED, SCHEDULER_UNIVERSE
from healer.condor.text import is_writable
from healer.records import DELIBERATE_HOLD_CODES, HELD, IDLE, Action, JobId, Move, Places, Result, Stamp

AVOID_FOR = 1800  # seconds, and at most as long again. The limit frees a job if the other slots have gone.
AVOID_HOOK = "(MY.HealerAvoid ?: true)"
MAX_HOOKS = 20  # distinct Requirements in one batch
_LENGTH = "size(unparse(Requirements))"

_HOLDS = "(NumHolds ?: 0)"
_NOT_OPTED_OUT = "(HealerIgnore ?: false) =?= false"
_NOT_DELIBERATE = " && ".join(f"HoldReasonCode =!= {code}" for code in DELIBERATE_HOLD_CODES)
_RUNS_NO_OTHERS = f"(JobUniverse =!= {SCHEDULER_UNIVERSE} && OtherJobRemoveRequirements is undefined || {PARKED})"


class Batch(NamedTuple):
    name: str
    at: int
    move: Move
    jobs: list[JobId]


def carry_out(target: Target, batch: Batch) -> list[Result]:
    """Return what happened to each job of the batch."""
    with reaching(str(target)):
        schedd = connect.schedd(target)
        done = 0
        if stamp(schedd, batch):
            prepare(schedd, batch)
            done = finish(schedd, batch)
        return [Result.OK] * done if done == len(batch.jobs) else _look_again(schedd, batch, done)


def stamp(schedd: htcondor.Schedd, batch: Batch) -> int:
    answer = batch.move.answer
    unanswered = f"Healer.hold {'=?=' if batch.move.finishes else '=!='} {_HOLDS}"
    return _edit(schedd, _as_seen(batch, unanswered), "Healer", stamps.encode(Stamp(answer, batch.name, batch.at)))


def prepare(schedd: htcondor.Schedd, batch: Batch) -> None:
    answer, formulas = batch.move.answer, dict(batch.move.formulas)
    for attribute, value in answer.raised:
        raised = f"max({{{formulas[attribute]}, {value}}})" if attribute in formulas else str(value)
        _edit(schedd, f"{_stamped(batch)} && {attribute} < {value}", attribute, raised, logged=True)
    if answer.avoided:
        _avoid(schedd, _stamped(batch), answer.avoided, batch.at)
    elif batch.move.stops_avoiding:
        _edit(schedd, _stamped(batch), "HealerAvoid", "true")
    if answer.action is Action.RESUME:
        # With the old exit code in its ad, a DAGMan that is killed would be dropped from the queue, not restarted.
        _edit(schedd, _stamped(batch), "ExitCode", "undefined")
        _edit(schedd, _stamped(batch), "JobCoolDownExpiration", "0")  # or it would idle for five minutes


def finish(schedd: htcondor.Schedd, batch: Batch) -> int:
    answer = batch.move.answer
    ready = " && ".join([_stamped(batch), *(f"{attribute} >= {value}" for attribute, value in answer.raised)])
    if answer.action is Action.INHERIT:
        return len(schedd.query(ready, ["ProcId"]))
    action = htcondor.JobAction.Remove if answer.action is Action.REMOVE else htcondor.JobAction.Release
    # The bindings drop a reason that is not in a tuple.
    return int(schedd.act(action, ready, (f"{batch.move.note} [{batch.name}]", None))["TotalSuccess"])


def settle(target: Target, name: str, jobs: list[JobId]) -> list[Result]:
    """What became of a batch that was cut short. Only a job that bears its reason shows that it was carried out."""
    with reaching(str(target)):
        ads = _by_id(connect.schedd(target).query, jobs)
    return [Result.OK if _bears_reason(ads.get(job, {}), name) else Result.ERROR for job in jobs]


def _eligible(batch: Batch) -> str:
    """What must hold of a job for this action, whatever healer has seen or decided."""
    action = batch.move.answer.action
    # Without ProcId, a release would also resume a factory that its owner has paused.
    clauses = [f"JobStatus == {IDLE if action is Action.INHERIT else HELD}", "ProcId >= 0"]
    clauses += [_NOT_OPTED_OUT, _NOT_DELIBERATE]
    clauses += {Action.REMOVE: [_RUNS_NO_OTHERS], Action.RESUME: [PARKED]}.get(action, [])
    return " && ".join(clauses)


def _as_seen(batch: Batch, also: str) -> str:
    """Every new hold raises NumHolds, so it serves as a job's version."""
    # The schedd tries this on every job queued, so the test that most of them fail comes first, and alone.
    return f"{among(batch.jobs)} && ({_HOLDS} =?= {batch.move.answer.hold} && {_eligible(batch)} && {also})"


def _stamped(batch: Batch) -> str:
    # The batch's name stands in for the table of jobs, which `act` would compare as text for every job queued.
    return f'Healer.batch =?= "{batch.name}" && (Healer.hold =?= {_HOLDS} && {_eligible(batch)})'


def _avoid(schedd: htcondor.Schedd, jobs: str, places: Places, now: int) -> None:
    """Set HealerAvoid, and hook it into each job's Requirements once."""
    elsewhere = " && ".join(f'(TARGET.{attribute} == "{value}") =!= true' for attribute, value in places)
    until = (now // AVOID_FOR + 2) * AVOID_FOR  # rounded, so that the jobs still share autoclusters
    _edit(schedd, jobs, "HealerAvoid", f"{elsewhere} || time() > {until}")
    unhooked: dict[tuple[str, object], list[JobId]] = defaultdict(list)
    for ad in schedd.query(jobs, ["ClusterId", "ProcId", "Requirements"]):
        if "Requirements" in ad and AVOID_HOOK not in (text := expressions.source_of(ad, "Requirements")):
            unhooked[text, expressions.parse(_LENGTH).eval(ad)].append((ad["ClusterId"], ad["ProcId"]))
    # Each distinct text costs a scan. Its length stands in for the text, to miss one that its owner has just edited.
    for (text, length), alike in sorted(unhooked.items(), key=lambda item: -len(item[1]))[:MAX_HOOKS]:
        if is_writable(text):
            unchanged = f"{jobs} && {among(alike)} && {_LENGTH} == {length}"
            _edit(schedd, unchanged, "Requirements", f"({text}) && {AVOID_HOOK}")


def _edit(schedd: htcondor.Schedd, constraint: str, attribute: str, value: str, logged: bool = False) -> int:
    flags = htcondor.TransactionFlag.ShouldLog if logged else htcondor.TransactionFlag.Default
    try:
        return int(schedd.edit(constraint, attribute, value, flags))
    except htcondor.HTCondorException:
        return 0  # No match, a refusal and a lost connection all raise. Looking again tells them apart.


def _look_again(schedd: htcondor.Schedd, batch: Batch, done: int) -> list[Result]:
    ads = _by_id(schedd.query, batch.jobs)
    # A job that is as healer saw it, with no other instance's answer, can only have been refused.
    answered_by_other = f'Healer.hold =?= {_HOLDS} && Healer.batch =!= "{batch.name}"'
    if batch.move.finishes:
        answered_by_other += f" && Healer.at >= {batch.at}"
    untouched = schedd.query(_as_seen(batch, f"!({answered_by_other})"), ["ClusterId", "ProcId"])
    results = dict.fromkeys(batch.jobs, Result.RACED)
    results |= {(ad["ClusterId"], ad["ProcId"]): Result.DENIED for ad in untouched}

    # The schedd's count is the truth. The jobs that bear the reason are among those, and then any that have left.
    def likelihood(job: JobId) -> tuple[bool, bool, bool]:
        return _bears_reason(ads.get(job, {}), batch.name), job not in ads, batch.name in str(ads.get(job))

    results |= dict.fromkeys(sorted(batch.jobs, key=likelihood, reverse=True)[:done], Result.OK)
    return list(results.values())


_REASONS = ("releasereason", "lastreleasereason", "removereason")


def _by_id(query: Callable[..., Any], jobs: list[JobId]) -> dict[JobId, dict[str, Any]]:
    ads = map(expressions.plain, query(among(jobs), ["ClusterId", "ProcId", "Healer", *_REASONS]))
    return {(ad["clusterid"], ad["procid"]): ad for ad in ads}


def _bears_reason(ad: dict[str, Any], batch_name: str) -> bool:
    return any(f"[{batch_name}]" in str(ad.get(name)) for name in _REASONS)
