"""Match a job with every slot at once: follow the logic of both sides' Requirements down to their clauses.

What a part of an expression gave is remembered under the job's values that it reads, so jobs share that work.
"""

import time
from collections.abc import Iterator
from functools import cached_property

from healer.diagnose.idle.ads import Ad
from healer.diagnose.idle.bitsets import Rows
from healer.diagnose.idle.clauses import ERROR, FALSE, JOB, SLOT, TRUE, UNDEFINED, Trial
from healer.diagnose.idle.cost import Costs
from healer.diagnose.idle.syntax import Form, form_of, is_literal
from healer.diagnose.idle.table import SlotTable

Verdicts = list[Rows]  # the rows for TRUE, FALSE, UNDEFINED and ERROR

AND, OR, CHOICE = {"&&"}, {"||"}, {"?"}
REQUIREMENTS = "MY.Requirements"
SECONDS_PER_JOB = 5.0
_MAX_REMEMBERED = 5_000  # each holds up to a byte per slot


class Matcher:
    """What is known of one pool, for all the jobs that are tried on it."""

    def __init__(self, slots: list[Ad]) -> None:
        self.table = SlotTable(slots)
        self.costs = Costs(self.table)
        self.remembered: dict[object, Verdicts] = {}

    def match(self, job: Ad, seconds: float = SECONDS_PER_JOB) -> "Match":
        """Raises UnsafeExpressionError, now or in any later use of the result, if the job costs too much."""
        if len(self.remembered) > _MAX_REMEMBERED:
            self.remembered.clear()
        return Match(self, Trial(job, self.table, time.process_time() + seconds), self.costs.check(job))


class Match:
    def __init__(self, matcher: Matcher, trial: Trial, unsafe: Rows, modest: Trial | None = None) -> None:
        self._matcher, self._modest = matcher, modest
        self.trial, self.table, self.job = trial, matcher.table, trial.job
        self.unsafe = unsafe
        self.safe = (self.table.present | self.table.emptied) & ~unsafe

    @cached_property
    def wanted(self) -> Rows:
        """The rows that meet the job's Requirements."""
        return self.verdicts(JOB, REQUIREMENTS, self.safe & (self.table.free | self.table.emptied))[TRUE]

    @cached_property
    def mutual(self) -> Rows:
        return self.verdicts(SLOT, REQUIREMENTS, self.wanted)[TRUE]

    @cached_property
    def but_for_size(self) -> Rows:
        """The emptied rows that would match if one unit of each resource were enough for the job."""
        requests = (f"request{resource.lower()}" for resource in self.table.resources)
        units = {name: "1" for name in requests if self.job.get(name, "0") not in ("0", "undefined")}
        modest = Trial(self.job | units, self.table, self.trial.deadline)
        return Match(self._matcher, self.trial, self.unsafe | self.table.present, modest).mutual

    def verdicts(self, side: str, text: str, among: Rows) -> Verdicts:
        """Split rows by what an expression of this side's gives."""
        self.trial.check_time()
        form = form_of(text)
        names = self.trial.reads(text)
        modest = self._modest if self._modest and self._compares_sizes(names) else None
        key = (side, form.text, modest is None, frozenset([(name, self.job[name]) for name in self.job.keys() & names]))
        known = self._matcher.remembered.setdefault(key, [0, 0, 0, 0])
        if new := among & ~(known[TRUE] | known[FALSE] | known[UNDEFINED] | known[ERROR]):
            for verdict, rows in self._work_out(side, form, new, modest or self.trial):
                known[verdict] |= rows
        return [rows & among for rows in known]

    def definitions(self, side: str, form: Form, among: Rows) -> Iterator[tuple[str, str, Rows]]:
        """Where an expression just names another expression: that one's side and text, and the rows it is for."""
        if form.reference is None:
            return
        scope, name, _ = form.reference
        other = SLOT if side == JOB else JOB
        for owner in {"my": (side,), "target": (other,), "": (side, other)}[scope]:
            if owner == JOB and name in self.job:
                if among and not is_literal(self.job[name]):
                    yield JOB, self.job[name], among
                return
            if owner == SLOT and name in self.table.names:
                for text in self.table.expressions(name):
                    if rows := among & self.table.having(name, text):
                        yield SLOT, text, rows
                among &= self.table.having(name, None)

    def _work_out(self, side: str, form: Form, among: Rows, trial: Trial) -> Iterator[tuple[int, Rows]]:
        if form.operators in (AND, OR):
            yield from self._chain(side, form, among)
        elif form.operators == CHOICE:
            condition = self.verdicts(side, form.operands[0], among)
            yield UNDEFINED, condition[UNDEFINED]
            yield ERROR, condition[ERROR]
            yield from enumerate(self.verdicts(side, form.operands[1], condition[TRUE]))
            yield from enumerate(self.verdicts(side, form.operands[2], condition[FALSE]))
        else:
            for owner, text, rows in self.definitions(side, form, among):
                yield from enumerate(self.verdicts(owner, text, rows))
                among ^= rows
            if among:
                yield from trial.verdicts(side, form.text, among)

    def _chain(self, side: str, form: Form, among: Rows) -> Iterator[tuple[int, Rows]]:
        """As in ClassAds, an error or a deciding operand ends a chain, and an undefined one only taints it."""
        deciding, passing = (FALSE, TRUE) if form.operators == AND else (TRUE, FALSE)
        tainted = 0
        for operand in form.operands:
            if among:
                found = self.verdicts(side, operand, among)
                yield deciding, found[deciding]
                yield ERROR, found[ERROR]
                tainted |= found[UNDEFINED]
                among = found[passing] | found[UNDEFINED]
        yield UNDEFINED, among & tainted
        yield passing, among & ~tainted

    def _compares_sizes(self, names: frozenset[str]) -> bool:
        """A rule such as `RequestCpus >= 8` reads a request, but is policy: it does not ask what the slot has."""
        lowered = map(str.lower, self.table.resources)
        return any(f"request{name}" in names and (name in names or f"available{name}" in names) for name in lowered)
