"""Take an expression's text apart. The bindings can evaluate an expression, but cannot walk one."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

_STRING = r'"(?:[^"\\]|\\.)*"'
_NUMBER = r"\d+(?:\.\d*)?(?:[eE][+-]?\d+)?"
_NAME = r"[A-Za-z_]\w*|'(?:[^'\\]|\\.)*'"
_OPERATOR = r"\?:|=[?!]=|&&|\|\||<<|>>>?|[<>=!]=|[-?:<>+*/%&|^,()\[\]{}]"

_TOKEN = re.compile(rf"{_STRING}|{_NUMBER}|({_OPERATOR}|\bis(?:nt)?\b)|{_NAME}")
_REFERENCE = re.compile(rf"(?:(my|target)\.)?({_NAME})", re.IGNORECASE)
_REFERENCES = re.compile(rf"{_STRING}|{_NUMBER}|\w+\(|{_REFERENCE.pattern}", re.IGNORECASE)
_KEYWORDS = {"true", "false", "undefined", "error", "is", "isnt"}

is_literal = re.compile(rf"{_STRING}|-?{_NUMBER}|true|false|undefined|error").fullmatch
is_number = re.compile(rf"-?{_NUMBER}").fullmatch

EQUALITIES = frozenset({"==", "!=", "=?=", "=!=", "is", "isnt"})
ORDERINGS = frozenset({"<", "<=", ">", ">="})
# Loosest first. `?:` is not here: unlike a ternary, it binds tighter than any of them.
_LEVELS = ({"||"}, {"&&"}, {"|", "^", "&"}, EQUALITIES, ORDERINGS, {"<<", ">>", ">>>"}, {"+", "-"}, {"*", "/", "%"})


class Reference(NamedTuple):
    scope: str  # "my", "target" or ""
    name: str  # in lower case
    spelling: str


class Form(NamedTuple):
    """An expression's outermost operation. A ternary and ifThenElse both have the operator `?`."""

    text: str  # without enclosing parentheses
    operators: frozenset[str]  # several where they share a level, as in `a + b - c`; none for anything else
    operands: tuple[str, ...]
    reference: Reference | None = None  # if the expression is only that


@lru_cache(maxsize=16384)
def form_of(text: str) -> Form:
    text = text.strip()
    if text.startswith("(" * 50):  # each pair would cost a pass over the whole text
        raise ValueError("nested too deeply")
    marks = list(_outer_operators(text))
    found = [mark[0] for mark in marks]
    if found == ["(", ")"] and text.endswith(")"):
        function, _, inside = text[:-1].partition("(")
        if not function:
            return form_of(inside)
        if function.lower() == "ifthenelse":
            arguments = _cut(inside, [mark for mark in _outer_operators(inside) if mark[0] == ","])
            if len(arguments) == 3:
                return Form(text, frozenset("?"), arguments)
    if "?" in found:
        return Form(text, frozenset("?"), _cut(text, _ternary_marks(marks)))
    for level in _LEVELS:
        if cuts := [mark for mark in marks if mark[0] in level]:
            return Form(text, frozenset(mark[0] for mark in cuts), _cut(text, cuts))
    alone = references(text) if _REFERENCE.fullmatch(text) else ()
    return Form(text, frozenset(), (), alone[0] if alone else None)


@lru_cache(maxsize=16384)
def references(text: str) -> tuple[Reference, ...]:
    """The attributes that an expression names, once per use."""
    return tuple(
        Reference(scope.lower(), word.strip("'").lower(), word)
        for scope, word in _REFERENCES.findall(text)
        if word and word.lower() not in _KEYWORDS
    )


def strings_in(text: str) -> list[str]:
    return re.findall(_STRING, text)


def without_strings(text: str) -> str:
    return re.sub(_STRING, '""', text)


@lru_cache(maxsize=4096)
def at_time(text: str, now: int) -> str:
    """The expression with its clock stopped at `now`."""
    clock = rf"({_STRING})|\btime\(\)|\b(?:(?:my|target)\.)?currenttime\b"
    return re.sub(clock, lambda match: match[1] or str(now), text, flags=re.IGNORECASE)


def _outer_operators(text: str) -> Iterator[re.Match[str]]:
    """The operators that no bracket encloses, and the outermost brackets themselves."""
    depth = 0
    for token in _TOKEN.finditer(text):
        if operator := token[1]:
            depth -= operator in ")]}"
            if depth == 0:
                yield token
            depth += operator in "([{"


def _ternary_marks(marks: list[re.Match[str]]) -> list[re.Match[str]]:
    """The first `?` and its own `:`, past those of any ternary in between."""
    unanswered = []
    for mark in marks:
        if mark[0] == "?":
            unanswered.append(mark)
        elif mark[0] == ":" and unanswered:
            question = unanswered.pop()
            if not unanswered:
                return [question, mark]
    raise ValueError("not a valid ClassAd expression")


def _cut(text: str, marks: list[re.Match[str]]) -> tuple[str, ...]:
    starts = [0, *(mark.end() for mark in marks)]
    ends = [*(mark.start() for mark in marks), len(text)]
    return tuple(text[start:end].strip() for start, end in zip(starts, ends, strict=True))
