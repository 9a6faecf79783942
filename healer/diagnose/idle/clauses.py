"""Try one clause of a job or a slot on many rows, with as few evaluations as can tell them apart."""

import time
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

from healer.condor.bindings import classad
from healer.condor.expressions import UnsafeExpressionError, parse
from healer.diagnose.idle.ads import Ad, as_classad
from healer.diagnose.idle.bitsets import Rows
from healer.diagnose.idle.shortcuts import Pivot, equalities, thresholds
from healer.diagnose.idle.syntax import is_literal
from healer.diagnose.idle.table import SlotTable

JOB, SLOT = "job", "slot"
TRUE, FALSE, UNDEFINED, ERROR = range(4)

_FEW = 6  # so few values are quicker to try one by one


class TooSlowError(UnsafeExpressionError):
    """A job has used up its time."""


class Trial:
    """One job, to be tried on a table until a deadline in CPU time."""

    def __init__(self, job: Ad, table: SlotTable, deadline: float) -> None:
        self.job, self.table, self.deadline = job, table, deadline
        self._formulas = {name for name, text in job.items() if not is_literal(text)}

    def reads(self, text: str) -> frozenset[str]:
        """Every name that the expression can come to, on either side."""
        names = self.table.reach(text)
        followed: set[str] = set()
        while pending := (self._formulas & names) - followed:
            followed |= pending
            names = names.union(*(self.table.reach(self.job[name]) for name in pending))
        return names

    def verdicts(self, side: str, text: str, among: Rows) -> Iterator[tuple[int, Rows]]:
        """Split rows by the verdict of a clause of this side's."""
        names = sorted(self.reads(text) & self.table.names)
        if pivot := self._pivot(thresholds(text)):
            ranked = among & self.table.ranking(pivot.name).rows
            among ^= ranked
            for example, alike in self.table.classes([name for name in names if name != pivot.name], ranked):
                yield from self._bisect(side, text, {name: example.get(name) for name in names}, pivot.name, alike)
        elif (pivot := self._pivot(equalities(text))) and names == [pivot.name]:
            # The other operand is the same for all rows, and all strings that differ from it share a verdict.
            wanted = self.value(side, pivot.rest[0], {})
            if type(wanted) is str and (others := among & self.table.strings_unlike(pivot.name, wanted)):
                among ^= others
                example = self.table.rows[others.bit_length() - 1]
                yield self._verdict(side, text, {pivot.name: example[pivot.name]}), others
        for example, alike in self.table.classes(names, among):
            yield self._verdict(side, text, {name: example.get(name) for name in names}), alike

    def value(self, side: str, text: str, slot: dict[str, str | None]) -> object:
        self.check_time()
        theirs = as_classad(tuple(slot.items()))
        try:
            return parse(text).eval(self._ad, theirs) if side == JOB else parse(text).eval(theirs, self._ad)
        except (classad.ClassAdException, UnicodeDecodeError):
            return classad.Value.Error

    def check_time(self) -> None:
        """Size is not the only cost: a regular expression can be short and still slow."""
        if time.process_time() > self.deadline:
            raise TooSlowError("its expressions take too long to evaluate")

    @cached_property
    def _ad(self) -> classad.ClassAd:
        return as_classad(tuple(self.job.items()))

    def _verdict(self, side: str, text: str, slot: dict[str, str | None]) -> int:
        value = self.value(side, text, slot)
        if type(value) in (bool, int, float):
            return TRUE if value else FALSE
        return UNDEFINED if value is classad.Value.Undefined else ERROR

    def _pivot(self, candidates: list[Pivot]) -> Pivot | None:
        """The one with the most values, of those that can only be the slot's and are read only once."""
        best, most = None, _FEW
        for pivot in candidates:
            if pivot.name in self.table.names and pivot.name not in self.job:
                count = len(self.table.texts(pivot.name))
                if count > most and not any(pivot.name in self.reads(text) for text in pivot.rest):
                    best, most = pivot, count
        return best

    def _bisect(
        self, side: str, text: str, slot: dict[str, str | None], name: str, among: Rows
    ) -> Iterator[tuple[int, Rows]]:
        ranking = self.table.ranking(name)

        def verdict(value: str) -> int:
            return self._verdict(side, text, slot | {name: value})

        first, last = verdict(ranking.values[0]), verdict(ranking.values[-1])
        turn = 0 if first == last else bisect_left(ranking.values, True, key=lambda value: verdict(value) == last)
        lower = among & ranking.below(turn)
        yield first, lower
        yield last, among ^ lower
