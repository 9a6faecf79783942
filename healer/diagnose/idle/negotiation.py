"""Why a job is still idle although a free slot matches it both ways."""

from functools import cached_property

from healer.diagnose.idle.ads import number, shorten
from healer.diagnose.idle.causes import Finding, Memory
from healer.diagnose.idle.daemons import Cycle, Daemons, submitter_of
from healer.diagnose.idle.history import clock
from healer.diagnose.idle.limits import over_quota
from healer.diagnose.idle.rows import last_change
from healer.diagnose.idle.shapes import Shape
from healer.diagnose.idle.table import Rows, SlotTable, bits
from healer.diagnose.idle.wording import slot_names
from healer.records import JobId

CYCLES_MISSED = 2  # one cycle may have raced with the change that made the match
JUST_RAN = 60  # seconds; the default NEGOTIATOR_INTERVAL


class Negotiation:
    def __init__(self, table: SlotTable, daemons: Daemons | None, now: int, memory: Memory | None) -> None:
        self._table, self._daemons, self._now = table, daemons, now
        self._earlier = memory.matching_since if memory else {}
        self._unchanged: dict[int, Rows] = {}
        self.matching_since: dict[JobId, int] = {}

    def finding(self, shape: Shape, free: Rows) -> Finding:
        fits = f"it matches the free {'slot' if free.bit_count() == 1 else 'slots'} {slot_names(self._table, free)}"
        if self._daemons is None:
            return Finding("not-negotiated", f"{fits}; saved ads do not show quotas or negotiation", True)
        cycles = self._daemons.cycles
        if cycles is None:
            return Finding("not-negotiated", f"{fits}, but the pool has no negotiator")
        if quota := over_quota(shape.ad, self._daemons):
            return quota
        name = submitter_of(shape.ad)
        submitter = self._daemons.submitters.get(name)
        if not number(submitter or {}, "idlejobs"):
            fault = "shows no idle job" if submitter else "is missing"
            return Finding("not-offered", f"{fits}, but the submitter ad of {shorten(name, 80)} {fault}", True)
        if not cycles:
            return Finding("not-negotiated", f"{fits}, but no negotiation cycle is known to have run", True)
        if passed_over := self._passed_over(shape, free, cycles):
            pending = number(self._daemons.schedd, "numpendingclaims")
            return Finding(
                "matches-but-unclaimed",
                f"negotiation cycles have run, and it still matches {slot_names(self._table, passed_over)}, which "
                "the schedd may be unable to reach" + (f" (it has {pending:.0f} claims pending)" if pending else ""),
            )
        latest = cycles[0]
        offered = latest.start > max(job.since for job in shape.jobs) and not free & ~self._unchanged_for(latest)
        helps = not (offered and self._now - latest.end < JUST_RAN)
        return Finding("not-negotiated", f"{fits}; the last negotiation cycle was at {clock(latest.start)}", helps)

    def _passed_over(self, shape: Shape, free: Rows, cycles: list[Cycle]) -> Rows:
        """The slots that matched the job all through the last few cycles."""
        first = min(shape.jobs)
        seen = self.matching_since[first.id] = self._earlier.get(first.id, cycles[0].start)
        if len(cycles) < CYCLES_MISSED:
            return 0
        recent = cycles[:CYCLES_MISSED]
        watched = recent[-1].start > seen
        # An edit leaves no timestamp. But a job that did not match before one was rejected, and got no match.
        rejected = shape.rejection.at >= recent[-1].start and not all(cycle.matches for cycle in recent)
        proven = recent[-1].start > first.since and not rejected
        return free & self._unchanged_for(recent[-1]) if watched or proven else 0

    def _unchanged_for(self, cycle: Cycle) -> Rows:
        """In a busy pool some slot is always free, but not the same one for long."""
        if cycle.start not in self._unchanged:
            self._unchanged[cycle.start] = bits(row for row, at in enumerate(self._changes) if at < cycle.start)
        return self._unchanged[cycle.start]

    @cached_property
    def _changes(self) -> list[float]:
        return [last_change(slot) for slot in self._table.slots]
