"""A pool's slots as a table, indexed by whichever attributes the expressions read.

Each slot has two rows: first come all slots as they are, then all as they would be when empty.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, filterfalse, repeat

from healer.diagnose.idle import rows
from healer.diagnose.idle.ads import Ad
from healer.diagnose.idle.bitsets import Ranking, Rows, bits
from healer.diagnose.idle.syntax import is_literal, references


class SlotTable:
    def __init__(self, slots: list[Ad]) -> None:
        self.slots = slots
        self.rows = [*map(rows.as_it_is, slots), *map(rows.emptied, slots)]
        self.present: Rows = (1 << len(slots)) - 1
        self.emptied: Rows = self.present << len(slots)
        self.free = bits(row for row, slot in enumerate(slots) if rows.is_free(slot))
        self.names = set[str]().union(*self.rows[len(slots) :])  # emptying removes none
        self.resources = sorted(set[str]().union(*set(map(rows.resources_of, slots))))
        # Each of these is worked out when first asked for, and lives as long as the table.
        self._values = cache(lambda name: list(map(dict.get, self.rows, repeat(name))) if name in self.names else [])
        self.texts = cache(lambda name: dict.fromkeys(self._values(name) or [None]))
        self.column = cache(self._column)
        self.expressions = cache(self._expressions)
        self.ranking = cache(lambda name: Ranking(self.column(name)))
        self.reach = cache(self._reach)
        self._strings = cache(self._plain_strings)
        self._by_gist = cache(self._values_by_gist)
        self._alike: dict[tuple[str, str | None], Rows] = {}

    def having(self, name: str, text: str | None) -> Rows:
        """The rows in which the attribute is exactly this, or for None is missing."""
        if (known := self._alike.get((name, text))) is not None:
            return known
        if len(texts := self.texts(name)) == 1:
            return self.present | self.emptied if text in texts else 0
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

    def lookalikes(self, name: str, text: str) -> list[str]:
        """The attribute's values that differ from this one only in case, quotes or surrounding space."""
        return self._by_gist(name).get(_gist(text), [])

    def as_present(self, among: Rows) -> Rows:
        """The slots of these emptied rows, as they are."""
        return among >> len(self.slots)

    def _column(self, name: str) -> dict[str | None, list[int]]:
        rows_by_text = defaultdict(list)
        for row, text in enumerate(self._values(name) or [None] * len(self.rows)):
            rows_by_text[text].append(row)
        return dict(rows_by_text)

    def _plain_strings(self, name: str) -> tuple[Rows, dict[str, list[int]]]:
        by_value: dict[str, list[int]] = defaultdict(list)
        for text, members in self.column(name).items():
            if text and text[0] == '"' and text.isascii() and "\\" not in text and is_literal(text):
                by_value[text[1:-1].lower()] += members
        return bits(chain.from_iterable(by_value.values())), dict(by_value)

    def _values_by_gist(self, name: str) -> dict[str, list[str]]:
        found = defaultdict(list)
        for text in filter(None, self.texts(name)):
            found[_gist(text)].append(text)
        return dict(found)

    def _expressions(self, name: str) -> list[str]:
        """The attribute's definitions that are more than a constant."""
        return list(filterfalse(is_literal, filter(None, self.texts(name))))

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


def _gist(text: str) -> str:
    return text.strip('" ').lower()
