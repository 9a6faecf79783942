"""Recognise the comparisons that need not be tried on every value of a slot's attribute."""

from functools import lru_cache
from typing import NamedTuple

from healer.diagnose.idle.syntax import EQUALITIES, ORDERINGS, form_of

_LONGEST = 1000  # the search is quadratic in the length of a comparison


class Pivot(NamedTuple):
    """An attribute that a comparison turns on, provided that the rest of it does not read the attribute too."""

    name: str
    rest: tuple[str, ...]


@lru_cache(maxsize=4096)
def thresholds(text: str) -> list[Pivot]:
    """The attributes whose growth can change the verdict at most once, like Disk in `Disk - 100 >= RequestDisk`."""
    form = form_of(text)
    return _terms(form.operands, ()) if len(form.operands) == 2 and form.operators <= ORDERINGS else []


@lru_cache(maxsize=4096)
def equalities(text: str) -> list[Pivot]:
    """The attributes that are only tested for equality, like Machine in `Machine != "n1"`."""
    form = form_of(text)
    if len(form.operands) != 2 or not form.operators <= EQUALITIES:
        return []
    sides = (form.operands, form.operands[::-1])
    return [Pivot(reference.name, (other,)) for one, other in sides if (reference := form_of(one).reference)]


def _terms(operands: tuple[str, ...], outside: tuple[str, ...]) -> list[Pivot]:
    found = []
    for index, operand in enumerate(operands if sum(map(len, operands)) < _LONGEST else ()):
        form, rest = form_of(operand), outside + operands[:index] + operands[index + 1 :]
        if form.reference:
            found.append(Pivot(form.reference.name, rest))
        elif form.operators <= {"+", "-", "*"}:
            found += _terms(form.operands, rest)
    return found
