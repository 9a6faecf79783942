"""A pool's slots as a table, in which a set of rows is the bits of one integer.

Each slot has two rows: first come all slots as they are, then all as they would be when empty.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, repeat

from healer.diagnose.idle import rows
from healer.diagnose.idle.ads import Ad
from healer.diagnose.idle.syntax import is_literal, is_number, references

Rows = int

_STRIDE = 64  # a ranking keeps a ready-made set for every so many rows


def bits(positions: Iterable[int]) -> Rows:
    positions = list(positions)
    if len(positions) == 1:
        return 1 << positions[0]
    field = bytearray(max(positions, default=0) // 8 + 1)
    for position in positions:
        field[position >> 3] |= 1 << (position & 7)
    return int.from_bytes(field, "little")


class Ranking:
    """The rows in which an attribute is a number, in its order."""

    def __init__(self, rows_by_text: dict[str | None, list[int]]) -> None:
        self.values = sorted((text for text in rows_by_text if text and is_number(text)), key=float)
        self._order: list[int] = []
        self._starts = [0]
        for text in self.values:
            self._order += rows_by_text[text]
            self._starts.append(len(self._order))
        self._ready = [0]
        for start in range(0, len(self._order), _STRIDE):
            self._ready.append(self._ready[-1] | bits(self._order[start : start + _STRIDE]))
        self.rows = self._ready[-1]
        self.below = cache(self._below)

    def _below(self, rank: int) -> Rows:
        """The rows whose value comes before `values[rank]`."""
        strides, rest = divmod(self._starts[rank], _STRIDE)
        return self._ready[strides] | bits(self._order[strides * _STRIDE : strides * _STRIDE + rest])

    def span(self, among: Rows) -> tuple[str, str]:
        """The least and the greatest value in these rows, of which at least one must be ranked."""
        among &= self.rows
        ranks = range(1, len(self.values) + 1)
        least = bisect_left(ranks, True, key=lambda rank: self.below(rank) & among != 0)
        greatest = bisect_left(ranks, True, key=lambda rank: self.below(rank) & among == among)
        return self.values[least], self.values[greatest]


class SlotTable:
    def __init__(self, slots: list[Ad]) -> None:
        self.slots = slots
        self.rows = [*map(rows.as_it_is, slots), *map(rows.emptied, slots)]
        self.present: Rows = (1 << len(slots)) - 1
        self.emptied: Rows = self.present << len(slots)
        self.free = bits(row for row, slot in enumerate(slots) if rows.is_free(slot))
        self.names = set[str]().union(*self.rows)
        self.resources = sorted(set[str]().union(*set(map(rows.resources_of, slots))))
        # Each of these is worked out when first asked for, and lives as long as the table.
        self.column = cache(self._column)
        self.expressions = cache(self._expressions)
        self.ranking = cache(lambda name: Ranking(self.column(name)))
        self.reach = cache(self._reach)
        self._strings = cache(self._plain_strings)
        self._alike: dict[tuple[str, str | None], Rows] = {}

    def having(self, name: str, text: str | None) -> Rows:
        """The rows in which the attribute is exactly this, or for None is missing."""
        if (known := self._alike.get((name, text))) is not None:
            return known
        members = self.column(name).get(text, [])
        found = bits(members)
        if len(members) > 8:  # to keep a set for each of a column's unique values would take quadratic memory
            self._alike[name, text] = found
        return found

    def classes(self, names: Iterable[str], among: Rows) -> Iterator[tuple[Ad, Rows]]:
        """Split rows into those that these attributes cannot tell apart, and give one example of each."""
        while among:
            example = self.rows[among.bit_length() - 1]
            alike = among
            for name in names:
                alike &= self.having(name, example.get(name))
            yield example, alike
            among ^= alike

    def strings_like(self, name: str, values: Iterable[str]) -> Rows:
        """The rows in which the attribute is one of these strings, in any case."""
        _, by_value = self._strings(name)
        return bits(row for value in values for row in by_value.get(value.lower(), ()))

    def strings_unlike(self, name: str, value: str) -> Rows:
        """Rows in which the attribute is a string that differs from this one by more than case."""
        every, _ = self._strings(name)
        return every ^ self.strings_like(name, [value])

    def as_present(self, among: Rows) -> Rows:
        """The slots of these emptied rows, as they are."""
        return among >> len(self.slots)

    def _column(self, name: str) -> dict[str | None, list[int]]:
        rows_by_text = defaultdict(list)
        for row, text in enumerate(map(dict.get, self.rows, repeat(name))):
            rows_by_text[text].append(row)
        return dict(rows_by_text)

    def _plain_strings(self, name: str) -> tuple[Rows, dict[str, list[int]]]:
        by_value: dict[str, list[int]] = defaultdict(list)
        for text, members in self.column(name).items():
            if text and text[0] == '"' and text.isascii() and "\\" not in text and is_literal(text):
                by_value[text[1:-1].lower()] += members
        return bits(chain.from_iterable(by_value.values())), dict(by_value)

    def _expressions(self, name: str) -> list[str]:
        """The attribute's definitions that are more than a constant."""
        return [text for text in self.column(name) if text and not is_literal(text)] if name in self.names else []

    def _reach(self, text: str) -> frozenset[str]:
        """Every name that an expression can come to, through the definitions of any slot."""
        found: set[str] = set()
        texts = [text]
        for current in texts:
            for reference in references(current):
                if reference.name not in found:
                    found.add(reference.name)
                    texts += self.expressions(reference.name)
        return frozenset(found)
