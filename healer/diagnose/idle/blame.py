"""Find the clauses that keep a job and slots apart, and put them into words with the values that decide them."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from healer.diagnose.idle.ads import shorten
from healer.diagnose.idle.bitsets import Rows
from healer.diagnose.idle.causes import ClauseVerdict
from healer.diagnose.idle.clauses import FALSE, JOB, SLOT, TRUE
from healer.diagnose.idle.matching import AND, CHOICE, OR, REQUIREMENTS, Match
from healer.diagnose.idle.syntax import form_of, is_literal
from healer.diagnose.idle.wording import values_in

_SHOWN = 3  # clauses in a detail
_VALUES_SHOWN = 8
_VERDICTS = ("true", "false", "undefined", "error")


class Clause(NamedTuple):
    side: str
    source: str  # the attribute that it was found in
    text: str


def unmet(match: Match, among: Rows) -> str:
    """Name the clause of the job's that no row meets, or the fewest that no row meets together."""
    passing = {part: match.verdicts(part.side, part.text, among)[TRUE] for part in _parts(match, JOB, among)}
    guilty = next(([part] for part, rows in passing.items() if not rows), None) or _conflict(passing, among)
    if len(guilty) == 1:
        failures = [clause for clause, _ in _failures(match, guilty[0], among)]
        return "no slot meets " + " or ".join(describe(match, part, among) for part in _first(failures))
    each = (f"{passing[part].bit_count()} meet {describe(match, part, among)}" for part in _first(guilty))
    return f"no slot meets {'both' if len(guilty) == 2 else f'all of {len(guilty)} clauses'}: {'; '.join(each)}"


def refusals(match: Match, among: Rows) -> str:
    """Name the clauses by which most of these rows refuse the job."""
    refused: dict[Clause, Rows] = {}
    for clause, rows in _failures(match, Clause(SLOT, "Requirements", REQUIREMENTS), among):
        refused[clause] = refused.get(clause, 0) | rows
    worst = sorted(refused.items(), key=lambda item: -item[1].bit_count())[:_SHOWN]
    return "; ".join(
        f"on {rows.bit_count()}, {clause.source} needs {describe(match, clause, rows)}" for clause, rows in worst
    )


def false_clause(match: Match, side: str) -> str | None:
    """For a table of one ad that may lack attributes: the first clause that is false, and not merely undefined."""
    row = match.table.present & match.safe
    for clause in _parts(match, side, row) if row else ():
        if match.verdicts(clause.side, clause.text, row)[FALSE]:
            return describe(match, clause, row)
    return None


def every_clause(match: Match, row: Rows) -> list[ClauseVerdict]:
    """Each clause of both sides, for one slot."""
    found = []
    for side in (JOB, SLOT):
        for clause in _parts(match, side, row):
            verdict = _VERDICTS[match.verdicts(clause.side, clause.text, row).index(row)]
            values = tuple(values_in(match, clause.side, clause.text, row))
            found.append(ClauseVerdict(side, clause.source, clause.text, values, verdict))
    return found


def describe(match: Match, clause: Clause, among: Rows) -> str:
    values = "; ".join(
        f"{name} = {value}" for name, value in islice(values_in(match, clause.side, clause.text, among), _VALUES_SHOWN)
    )
    return shorten(clause.text, 200) + (f" ({values})" if values else "")


def _first(clauses: list[Clause]) -> list[Clause]:
    return list(dict.fromkeys(clauses))[:_SHOWN]


def _conflict(passing: dict[Clause, Rows], among: Rows) -> list[Clause]:
    """Collect clauses until they exclude every row, keeping only those that the result needs."""
    guilty: list[Clause] = []
    while among:
        left = among
        for clause, rows in passing.items():
            if not (left := left & rows):
                guilty.insert(0, clause)
                among &= rows
                break
        else:
            break
    return guilty


def _parts(match: Match, side: str, among: Rows) -> Iterator[Clause]:
    """The clauses that must all hold for a side's Requirements, through the attributes that they name."""
    pending = [Clause(side, "Requirements", REQUIREMENTS)]
    while pending:
        clause = pending.pop()
        form = form_of(clause.text)
        named = [(owner, text) for owner, text, rows in match.definitions(clause.side, form, among) if rows == among]
        if form.operators == AND:
            pending += (clause._replace(text=operand) for operand in reversed(form.operands))
        elif named and form.reference:
            pending.append(Clause(named[0][0], _source(form.reference.spelling), named[0][1]))
        else:
            yield clause._replace(text=form.text)


def _failures(match: Match, clause: Clause, among: Rows) -> Iterator[tuple[Clause, Rows]]:
    """Follow a clause down to the smallest parts that fail it, each with the rows that it fails."""
    among &= ~match.verdicts(clause.side, clause.text, among)[TRUE]
    if not among:
        return
    form = form_of(clause.text)
    operands = [clause._replace(text=operand) for operand in form.operands]
    if form.operators in (AND, OR):
        for operand in operands:
            yield from _failures(match, operand, among)
            if form.operators == AND:  # only the first to fail is blamed, while every alternative is
                among = match.verdicts(operand.side, operand.text, among)[TRUE]
        return
    if form.operators == CHOICE:
        condition = match.verdicts(clause.side, form.operands[0], among)
        for branch, rows in zip(operands[1:], (condition[TRUE], condition[FALSE]), strict=True):
            if not is_literal(branch.text):  # of a bare `false`, the whole choice says more
                yield from _failures(match, branch, rows)
                among ^= rows
    elif form.reference:
        for owner, text, rows in match.definitions(clause.side, form, among):
            yield from _failures(match, Clause(owner, _source(form.reference.spelling), text), rows)
            among ^= rows
    if among:
        yield clause._replace(text=form.text), among


def _source(name: str) -> str:
    return "START" if name.lower() == "start" else shorten(name, 60)
