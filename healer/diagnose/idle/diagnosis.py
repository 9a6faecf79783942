"""Try the causes in order on each shape of job, and group the jobs that get the same answer."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from healer.condor.bindings import classad
from healer.condor.expressions import UnsafeExpressionError
from healer.diagnose.idle import limits
from healer.diagnose.idle.ads import Ad, number, string
from healer.diagnose.idle.causes import Finding, IdleGroup, Memory
from healer.diagnose.idle.clauses import TooSlowError
from healer.diagnose.idle.daemons import Daemons
from healer.diagnose.idle.history import Rejection, clock, value_of
from healer.diagnose.idle.matching import SECONDS_PER_JOB, Match, Matcher
from healer.diagnose.idle.mismatch import mismatch
from healer.diagnose.idle.negotiation import Negotiation
from healer.diagnose.idle.shapes import Shape
from healer.diagnose.idle.unmatched import GRID, PARALLEL, needs_slot, without_slot
from healer.records import Job, Jobs

UNEVALUABLE = (UnsafeExpressionError, RecursionError, ValueError, classad.ClassAdException)
_HOSTS_SHOWN = 5


class Diagnosis:
    """One look at one pool. `slots` and `daemons` are None where saved ads leave them unknown."""

    def __init__(
        self, slots: list[Ad] | None, daemons: Daemons | None, now: int, elastic: bool, memory: Memory | None = None
    ) -> None:
        self.matcher = Matcher(slots or [])
        self._slots_known, self._daemons, self._now, self._elastic = slots is not None, daemons, now, elastic
        self._negotiation = Negotiation(self.matcher.table, daemons, now, memory)
        self._overruns: Counter[str] = Counter()

    @property
    def memory(self) -> Memory:
        return Memory(self._negotiation.sightings)

    def groups(self, shapes: list[Shape], of_others: Iterable[Rejection] = ()) -> list[IdleGroup]:
        reached = limits.reached_limits([*of_others, *(shape.rejection for shape in shapes)], self._daemons)
        jobs: dict[Finding, list[Job]] = defaultdict(list)
        hosts: dict[Finding, Counter[str]] = defaultdict(Counter)
        for shape in shapes:
            deferred, others = self._deferral(shape.ad), shape.jobs
            if shape.setbacks and not deferred:
                others = [job for job in shape.jobs if job.id not in shape.setbacks]
                for job in shape.jobs:
                    if setback := shape.setbacks.get(job.id):
                        jobs[finding := Finding(setback.cause, setback.detail)].append(job)
                        hosts[finding].update(filter(None, [setback.host]))
            if others:
                jobs[deferred or self._bounded(shape, reached)] += others
        return [
            IdleGroup(found.cause, found.detail + _naming(hosts[found]), Jobs(sorted(members)), found.nudge_helps)
            for found, members in jobs.items()
        ]

    def _deferral(self, job: Ad) -> Finding | None:
        due = value_of(job, "deferraltime")
        if type(due) is int and due > self._now:
            return Finding("not-due", f"deferred until {clock(due)}")
        return None

    def _bounded(self, shape: Shape, reached: set[str]) -> Finding:
        owner = string(shape.ad, "owner")
        # Each overrun halves the time for its owner's next shape, so that many slow ones cost little more than one.
        seconds = max(SECONDS_PER_JOB / 2 ** min(self._overruns[owner], 20), 0.02)
        try:
            return self._finding(shape, reached, seconds)
        except UNEVALUABLE as error:
            self._overruns[owner] += isinstance(error, TooSlowError)
            why = error if isinstance(error, UnsafeExpressionError) else "an expression is malformed or too deep"
            return Finding("unknown", f"it cannot be analysed: {why}")

    def _finding(self, shape: Shape, reached: set[str], seconds: float) -> Finding:
        job, daemons = shape.ad, self._daemons
        if not needs_slot(job):
            return without_slot(job, daemons)
        if daemons and number(job, "jobuniverse") != GRID and (capped := limits.schedd_limit(job, daemons)):
            return capped
        if limited := limits.concurrency_limit(job, shape.rejection, reached):
            return limited
        if not self._slots_known:
            return Finding("unknown", "the cause depends on the slots: add --slots with `condor_status -json` output")
        if not self.matcher.table.slots:
            return Finding("no-local-match", "the pool has no slots")
        match = self.matcher.match(job, seconds)
        if not match.mutual:
            return self._unless_slots_may_come(job, mismatch(match))
        return self._with_matches(shape, match)

    def _unless_slots_may_come(self, job: Ad, finding: Finding) -> Finding:
        flocks = bool(string(job, "flockto") or (self._daemons and self._daemons.flocks))
        if not (flocks or self._elastic):
            return finding
        hope = "it may flock to another pool" if flocks else "the pool may grow"
        return Finding("no-local-match", f"{hope}; here, {finding.detail}")

    def _with_matches(self, shape: Shape, match: Match) -> Finding:
        free, suitable = match.mutual & match.table.free, (match.mutual & match.table.emptied).bit_count()
        if not free:
            return Finding("pool-busy", f"it fits {suitable} of {len(match.table.slots)} slots, once they have room")
        if number(shape.ad, "jobuniverse") == PARALLEL:
            return Finding(
                "pool-busy", f"it fits {suitable} slots, and waits for the dedicated scheduler to gather them"
            )
        return self._negotiation.finding(shape, free)


def _naming(hosts: Counter[str]) -> str:
    names = [host for host, _ in hosts.most_common(_HOSTS_SHOWN)] + ["..."] * (len(hosts) > _HOSTS_SHOWN)
    return f" (last on {', '.join(names)})" if names else ""
