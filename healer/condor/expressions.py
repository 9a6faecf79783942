"""Read and evaluate ClassAds whose owners may have put anything in them."""

import json
import re
import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from healer.condor.bindings import classad

# An expression's length once its references are written out. Forty attributes that each name the last one twice
# would take days to evaluate, and real ones stay under a tenth of this.
MAX_EXPANDED_LENGTH = 100_000
MAX_REFERENCE_DEPTH = 50

# These build or repeat expressions as they run, so their cost cannot be read from the text.
_UNBOUNDED = re.compile(r"\b(eval|evalInEachContext|countMatches)\s*\(", re.IGNORECASE)
_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*"|'((?:[^'\\]|\\.)*)'|([A-Za-z_]\w*)""")
_CLOCK = re.compile(r"""("(?:[^"\\]|\\.)*")|(?<![\w.])(?:time\s*\(\s*\)|CurrentTime\b)""", re.IGNORECASE)
_decode = json.JSONDecoder(strict=False).raw_decode


class UnsafeExpressionError(Exception):
    """An expression is too large, circular or dynamic to evaluate in bounded time."""


def plain(ad: classad.ClassAd) -> dict[str, Any]:
    """An ad's attributes by lower-case name. Undefined is None, and an expression is the text `/Expr(...)/`.

    Going through JSON is faster than asking for each value, and leaves no `Value.Undefined`, which equals 2.
    """
    return plain_and_length(ad)[0]


def plain_and_length(ad: classad.ClassAd) -> tuple[dict[str, Any], int]:
    text = _text(ad.printJson)
    try:
        values = _decode(text)[0]
    except (ValueError, RecursionError):  # such as lists nested a thousand deep
        values = {name: ad[name] for name in ("ClusterId", "ProcId", "Owner", "JobStatus") if name in ad}
        return {name.lower(): value for name, value in values.items()}, sys.maxsize
    return dict(zip(map(str.lower, values), values.values(), strict=True)), len(text)


def is_expression(value: object) -> bool:
    return type(value) is str and value.startswith("/Expr(")


def text_of(expression: classad.ExprTree | classad.ClassAd) -> str:
    return _text(expression.__repr__)


def source_of(ad: classad.ClassAd, name: str) -> str:
    """An attribute in the old syntax, which is what `Schedd.edit` reads. Any other doubles its backslashes."""
    return _text(classad.ClassAd({"A": ad.lookup(name)}).printOld).removeprefix("A = ").removesuffix("\n")


def by_schedd_clock(text: str) -> str:
    """Make an expression tell the time by the schedd's clock, which set the times that it compares with."""
    return _CLOCK.sub(lambda found: found[1] or "(ServerTime ?: time())", text)


@lru_cache(maxsize=4096)
def parse(text: str) -> classad.ExprTree:
    """Parse one whole expression, or raise ValueError."""
    try:
        # The bindings paste the text into `[expression = ...]`, so by itself `a; b = c` would pass as `a`.
        classad.ExprTree(f"({text})")
        return classad.ExprTree(text)
    except classad.ClassAdException:
        raise ValueError("not a valid ClassAd expression") from None


@lru_cache(maxsize=4096)
def names_in(text: str) -> tuple[str, ...]:
    """Every word of an expression that could name an attribute, in lower case, once per use."""
    return tuple((quoted or word).lower() for quoted, word in _TOKEN.findall(text) if quoted or word)


def evaluate(text: str, ad: classad.ClassAd) -> bool | int | float | str | None:
    """Evaluate trusted `text` in an untrusted ad. Undefined, errors, lists and ads give None."""
    check_cost(text, ad)
    try:
        value = parse(text).eval(ad)
    except (classad.ClassAdException, UnicodeDecodeError):
        return None
    return value if type(value) in (bool, int, float, str) else None


def check_cost(text: str, ad: classad.ClassAd) -> None:
    """Raise UnsafeExpressionError unless `text` is quick to evaluate with its names looked up in this ad."""
    _expanded_length(text, ad, {}, 0)


def _expanded_length(text: str, ad: classad.ClassAd, lengths: dict[str, int], depth: int) -> int:
    if depth > MAX_REFERENCE_DEPTH:
        raise UnsafeExpressionError("an expression is circular or nested too deeply")
    total = len(text)
    for name in names_in(text) if total <= MAX_EXPANDED_LENGTH else ():
        if name not in lengths and name in ad:
            definition = text_of(ad.lookup(name))
            if _UNBOUNDED.search(definition):
                raise UnsafeExpressionError("an expression calls eval")
            lengths[name] = _expanded_length(definition, ad, lengths, depth + 1)
        total += lengths.get(name, 0)
    if total > MAX_EXPANDED_LENGTH:
        raise UnsafeExpressionError("an expression is too large")
    return total


def _text(render: Callable[[], str]) -> str:
    try:
        return render()
    except UnicodeDecodeError as error:  # such as a Latin-1 file name in a hold reason
        return error.object.decode(errors="replace")
