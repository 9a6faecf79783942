"""Why a job is still idle although a free slot matches it both ways."""

from functools import cached_property
from itertools import islice

from healer.diagnose.idle.ads import number, shorten
from healer.diagnose.idle.bitsets import Rows, bits
from healer.diagnose.idle.causes import Finding, Memory, Sighting
from healer.diagnose.idle.daemons import Daemons, submitter_of
from healer.diagnose.idle.history import clock
from healer.diagnose.idle.limits import over_quota
from healer.diagnose.idle.rows import last_change, last_reconfig
from healer.diagnose.idle.shapes import Shape
from healer.diagnose.idle.table import SlotTable
from healer.diagnose.idle.wording import slot_names
from healer.records import JobId

CYCLES_MISSED = 2  # one cycle may have raced with the change that made the match
_SLOTS_WATCHED = 12
JUST_RAN = 60  # seconds; the default NEGOTIATOR_INTERVAL


class Negotiation:
    def __init__(self, table: SlotTable, daemons: Daemons | None, now: int, memory: Memory | None) -> None:
        self._table, self._daemons, self._now = table, daemons, now
        self._cycles = (daemons.cycles if daemons else None) or []
        self._earlier = memory.sightings if memory else {}
        self._carved: dict[int, Rows] = {}
        self.sightings: dict[JobId, Sighting] = {}

    def finding(self, shape: Shape, free: Rows) -> Finding:
        fits = f"it matches the free {'slot' if free.bit_count() == 1 else 'slots'} {slot_names(self._table, free)}"
        if self._daemons is None:
            return Finding("not-negotiated", f"{fits}; saved ads do not show quotas or negotiation", True)
        if self._daemons.cycles is None:
            return Finding("not-negotiated", f"{fits}, but the pool has no negotiator")
        if quota := over_quota(shape.ad, self._daemons):
            return quota
        name = submitter_of(shape.ad)
        submitter = self._daemons.submitters.get(name)
        if not number(submitter or {}, "idlejobs"):
            fault = "shows no idle job" if submitter else "is missing"
            return Finding("not-offered", f"{fits}, but the submitter ad of {shorten(name, 80)} {fault}", True)
        if not self._cycles:
            return Finding("not-negotiated", f"{fits}, but no negotiation cycle is known to have run", True)
        if passed_over := self._watched(shape, free) or self._proven(shape, free):
            pending = number(self._daemons.schedd, "numpendingclaims")
            return Finding(
                "matches-but-unclaimed",
                f"negotiation cycles have run, and it still matches {slot_names(self._table, passed_over)}, which "
                "the schedd may be unable to reach" + (f" (it has {pending:.0f} claims pending)" if pending else ""),
            )
        detail = f"{fits}; the last negotiation cycle was at {clock(self._cycles[0].start)}"
        return Finding("not-negotiated", detail, self._nudge_helps(shape, free))

    def _watched(self, shape: Shape, free: Rows) -> Rows:
        """The slots that matched the job in an earlier survey too, if enough cycles have run since."""
        first = min(shape.jobs).id
        seen = self._earlier.get(first, Sighting(0, ()))
        still = sum(self._table.having("name", name) & free for name in seen.slots)
        still &= ~self._carved_since(seen.cycle) if still else 0
        # In a busy pool some slots are always free, but not the same ones for long.
        if still.bit_count() * 2 <= len(seen.slots):
            examples = islice(self._table.classes(["name"], free), _SLOTS_WATCHED)
            seen = Sighting(self._cycles[0].start, tuple(slot.get("name", "") for slot, _ in examples))
        self.sightings[first] = seen
        return still if sum(cycle.start > seen.cycle for cycle in self._cycles) >= CYCLES_MISSED else 0

    def _proven(self, shape: Shape, free: Rows) -> Rows:
        """The slots that timestamps alone show to have matched the job through enough cycles."""
        recent = self._cycles[:CYCLES_MISSED]
        if len(recent) < CYCLES_MISSED or recent[-1].start <= min(shape.jobs).since:
            return 0
        # An edit leaves no timestamp. But a job that did not match before it was rejected, and got no match.
        if shape.rejection.at >= recent[-1].start and not all(cycle.matches for cycle in recent):
            return 0
        return free & self._unchanged

    def _nudge_helps(self, shape: Shape, free: Rows) -> bool:
        latest = self._cycles[0]
        if self._now - latest.end >= JUST_RAN or latest.start <= max(job.since for job in shape.jobs):
            return True
        # The job was offered, but what the negotiator saw of it or of a slot is no longer so.
        return bool(free & self._reconfigured) or (shape.rejection.at >= latest.start and not latest.matches)

    def _carved_since(self, time: int) -> Rows:
        """A partitionable slot keeps its name, and often some room, while other jobs come and go."""
        if time not in self._carved:
            slots = enumerate(self._table.slots)
            self._carved[time] = bits(row for row, slot in slots if number(slot, "numdynamicslotstime") >= time)
        return self._carved[time]

    @cached_property
    def _unchanged(self) -> Rows:
        since = self._cycles[CYCLES_MISSED - 1].start
        return bits(row for row, slot in enumerate(self._table.slots) if last_change(slot) < since)

    @cached_property
    def _reconfigured(self) -> Rows:
        since = self._cycles[0].start
        return bits(row for row, slot in enumerate(self._table.slots) if last_reconfig(slot) >= since)
