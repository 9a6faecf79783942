"""Show the values behind a clause. Strings keep their quotes, so that a stray space or a quoted number shows."""

import re
from collections.abc import Iterator
from itertools import islice

from healer.diagnose.idle.ads import shorten
from healer.diagnose.idle.bitsets import Rows
from healer.diagnose.idle.clauses import JOB, SLOT
from healer.diagnose.idle.matching import Match
from healer.diagnose.idle.syntax import is_literal, references, strings_in
from healer.diagnose.idle.table import SlotTable

_SHOWN = 4  # values of one attribute
_GPUS = "availablegpus"


def values_in(match: Match, side: str, text: str, among: Rows) -> Iterator[tuple[str, str]]:
    """Each attribute that an expression reads, directly or through others, with its values in these rows."""
    table, seen = match.table, set()
    sought = strings_in(" ".join([text, *(match.job.get(name, "") for _, name, _ in references(text))]))
    pending = [(side, text)]
    for reader, expression in pending:
        for scope, name, spelling in references(expression):
            owner = _owner(match, reader, scope, name)
            if (owner, name) in seen or name == "currenttime":
                continue
            seen.add((owner, name))
            label = f"{owner} {shorten(spelling, 60)}"
            if (SLOT, _GPUS) in seen and (of_gpus := _gpu_values(table, name, among)):
                yield ("GPUs per slot" if name == _GPUS else f"GPU {shorten(spelling, 60)}"), of_gpus
            elif owner == JOB and name in match.job:
                yield label, job_value(match, name)
                pending.append((JOB, match.job[name]))
            elif owner == SLOT and name in table.names:
                yield label, _slot_values(table, name, among, sought)
                formulas = (formula for formula in table.expressions(name) if among & table.having(name, formula))
                pending += ((SLOT, formula) for formula in islice(formulas, _SHOWN) if formula[0] != "[")
            elif scope or expression == text:
                yield label, "undefined"


def job_value(match: Match, name: str) -> str:
    text = match.job.get(name, "undefined")
    if not is_literal(text) and type(value := match.trial.value(JOB, text, {})) in (int, float):
        text = str(value)
    return shorten(text, 120)


def slot_names(table: SlotTable, among: Rows) -> str:
    examples = islice(table.classes(["name"], among), _SHOWN - 1)
    names = sorted(shorten(example.get("name", "?").strip('"'), 80) for example, _ in examples)
    more = among.bit_count() - len(names)
    return ", ".join(names) + (f" and {more} more" if more else "")


def _slot_values(table: SlotTable, name: str, among: Rows, sought: list[str]) -> str:
    values = [example.get(name, "undefined") for example, _ in islice(table.classes([name], among), _SHOWN + 1)]
    if len(values) <= _SHOWN:
        return _listed(sorted(values))
    if numbers := among & table.ranking(name).rows:
        span = " to ".join(dict.fromkeys(table.ranking(name).span(numbers)))
        return span if numbers == among else f"{span}, {_slot_values(table, name, among ^ numbers, sought)}"
    # Of many values, those that nearly are what the job wants say the most.
    near = [text for wanted in sought[:_SHOWN] for text in table.lookalikes(name, wanted)]
    return _listed([*(text for text in near if among & table.having(name, text)), *sorted(values)])


def _gpu_values(table: SlotTable, name: str, among: Rows) -> str:
    """How many GPUs these slots have, or the values of one property of those GPUs."""
    few = among.bit_count() == 1  # else all slots stand in, which is much quicker than to sort them out
    lists = [table.rows[among.bit_length() - 1].get(_GPUS, "")] if few else table.expressions(_GPUS)
    if name == _GPUS:
        return _listed([str(count) for count in sorted({text.count("[") for text in lists})])
    found = set(re.findall(rf"[\[;] {re.escape(name)} = ([^;\]]*?) ?[;\]]", " ".join(lists), re.IGNORECASE))
    return _listed(sorted(found, key=lambda text: (len(text), text), reverse=True))


def _listed(values: list[str]) -> str:
    values = list(dict.fromkeys(values))
    return ", ".join([shorten(text, 80) for text in values[:_SHOWN]] + ["..."] * (len(values) > _SHOWN))


def _owner(match: Match, reader: str, scope: str, name: str) -> str:
    other = SLOT if reader == JOB else JOB
    if scope:
        return reader if scope == "my" else other
    if reader == JOB:
        return JOB if name in match.job else SLOT
    return SLOT if name in match.table.names else JOB
