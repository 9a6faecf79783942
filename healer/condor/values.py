"""Typed values from an ad whose owner may have put anything in it."""

import sys
from collections.abc import Iterable
from typing import Any, TypeVar

from healer.condor import expressions
from healer.condor.bindings import classad

T = TypeVar("T", int, str)
Value = bool | int | float | str | None

MAX_AD_LENGTH = 16_000  # of the attributes that healer reads, together
_VOLATILE = frozenset({"time", "currenttime", "servertime", "random", "formattime"})


class OddAdError(Exception):
    """An attribute is missing, mistyped or enormous. The message says which."""


class Values:
    def __init__(self, ad: classad.ClassAd, memo: dict[tuple[str, str], Value]) -> None:
        """Ads that share `memo` evaluate an expression only once for the same inputs."""
        self._ad = ad
        self._memo = memo
        self.raw, self.length = expressions.plain_and_length(ad)

    def length_of(self, names: Iterable[str]) -> int:
        """The length of just these attributes. A saved ad has many more, and its Environment may well be long."""
        return self.length if self.length == sys.maxsize else sum(len(str(self.raw.get(name, ""))) for name in names)

    def get(self, name: str) -> Any:
        """An attribute, by its lower-case name, evaluated if it is an expression."""
        value = self.raw.get(name)
        return self.evaluate(name, value) if type(value) is str and value.startswith("/Expr(") else value

    def typed(self, name: str, kind: type[T]) -> T | None:
        value = self.get(name)
        if value is None or type(value) is kind:
            return value
        raise OddAdError(f"{name} is not {'text' if kind is str else 'a whole number'}")

    def count(self, name: str) -> int | None:
        value = self.raw.get(name)
        if value is not None and type(value) is not int:
            value = self.typed(name, int)
        if value is None or 0 <= value < 2**40:
            return value
        raise OddAdError(f"{name} is out of range")

    def amount(self, name: str) -> int:
        """A size, or 0 if there is no usable one."""
        value = self.get(name)
        return int(value) if type(value) in (int, float) and 0 <= value < 2**60 else 0

    def evaluate(self, text: str, definition: str | None = None) -> Value:
        """Evaluate `text`. If it is an attribute's name, `definition` is that attribute's expression."""
        names = expressions.names_in(definition or text)
        inputs = repr([*map(self.raw.get, names)])
        key = (definition or text, inputs)
        if key in self._memo:
            return self._memo[key]
        try:
            value = expressions.evaluate(text, self._ad)
        except expressions.UnsafeExpressionError as error:
            raise OddAdError(str(error)) from None
        if "/Expr(" not in inputs and _VOLATILE.isdisjoint(names):
            self._memo[key] = value
        return value

    def vet(self, names: Iterable[str]) -> None:
        try:
            expressions.check_cost(" ".join(n for n in names if expressions.is_expression(self.raw.get(n))), self._ad)
        except expressions.UnsafeExpressionError as error:
            raise OddAdError(str(error)) from None

    def source(self, name: str) -> str:
        """The text of an attribute's expression."""
        return expressions.source_of(self._ad, name)

    def depends_on(self, name: str) -> set[str]:
        """The names that an attribute refers to, directly or not."""
        found: set[str] = set()
        pending = [name]
        while pending:
            if expressions.is_expression(definition := self.raw.get(pending.pop())):
                fresh = set(expressions.names_in(str(definition))) - found
                found |= fresh
                pending += fresh
        return found
