"""Show the values behind a clause. Strings keep their quotes, so that a stray space or a quoted number shows."""

from collections.abc import Iterator
from itertools import islice

from healer.diagnose.idle.ads import shorten
from healer.diagnose.idle.clauses import JOB, SLOT
from healer.diagnose.idle.matching import Match
from healer.diagnose.idle.syntax import is_literal, references
from healer.diagnose.idle.table import Rows, SlotTable

_SHOWN = 4  # values of one attribute


def values_in(match: Match, side: str, text: str, among: Rows) -> Iterator[tuple[str, str]]:
    """Each attribute that an expression reads, directly or through others, with its values in these rows."""
    seen = set()
    pending = [(side, text)]
    for reader, expression in pending:
        for scope, name, spelling in references(expression):
            owner = _owner(match, reader, scope, name)
            if (owner, name) in seen or name == "currenttime":
                continue
            seen.add((owner, name))
            if owner == JOB:
                shown = job_value(match, name)
                definitions = [match.job[name]] if name in match.job else []
            else:
                shown = slot_values(match.table, name, among)
                definitions = [text for text in match.table.expressions(name) if among & match.table.having(name, text)]
            # A list of GPUs is shown whole. The names inside it are not the slot's.
            pending += [(owner, text) for text in definitions[:_SHOWN] if text[0] not in "[{"]
            if scope or name in match.job or name in match.table.names or expression == text:
                yield f"{owner} {shorten(spelling, 60)}", shown


def job_value(match: Match, name: str) -> str:
    text = match.job.get(name, "undefined")
    if not is_literal(text) and type(value := match.trial.value(JOB, text, {})) in (int, float):
        text = str(value)
    return shorten(text, 120)


def slot_values(table: SlotTable, name: str, among: Rows) -> str:
    if name not in table.names:
        return "undefined"
    values = [example.get(name, "undefined") for example, _ in islice(table.classes([name], among), _SHOWN + 1)]
    if len(values) > _SHOWN and (numbers := among & table.ranking(name).rows):
        span = " to ".join(dict.fromkeys(table.ranking(name).span(numbers)))
        return span if numbers == among else f"{span}, {slot_values(table, name, among ^ numbers)}"
    shown = sorted(shorten(text, 160 if text[0] == "{" else 80) for text in values[:_SHOWN])
    return ", ".join(shown + ["..."] * (len(values) > _SHOWN))


def slot_names(table: SlotTable, among: Rows) -> str:
    examples = islice(table.classes(["name"], among), _SHOWN - 1)
    names = sorted(shorten(example.get("name", "?").strip('"'), 80) for example, _ in examples)
    more = among.bit_count() - len(names)
    return ", ".join(names) + (f" and {more} more" if more else "")


def _owner(match: Match, reader: str, scope: str, name: str) -> str:
    other = SLOT if reader == JOB else JOB
    if scope:
        return reader if scope == "my" else other
    if reader == JOB:
        return JOB if name in match.job else SLOT
    return SLOT if name in match.table.names else JOB
