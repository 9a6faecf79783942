"""Sets of a table's rows, each held as the bits of one integer, so that thousands combine in one step."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, chain

from healer.diagnose.idle.syntax import is_number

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
        self.values = sorted(filter(is_number, filter(None, rows_by_text)), key=float)
        members = [rows_by_text[text] for text in self.values]
        self._order = list(chain.from_iterable(members))
        self._starts = [0, *accumulate(map(len, members))]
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
