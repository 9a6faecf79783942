"""Constraints that name many jobs at once.

They look a job up in a nested ad, which is a hash table. The schedd walks any other kind of expression, such as
a list or a chain of `||`, once for every job in its queue: a few hundred ids can stall it for ten seconds.
"""

from collections import defaultdict
from collections.abc import Iterable

from healer.records import JobId

_BLOCK = 62  # procs that share an entry, a bit each. Parsing an entry for every job would double the cost of a batch.


def among(jobs: Iterable[JobId]) -> str:
    blocks: dict[tuple[int, int], int] = defaultdict(int)
    for cluster, proc in jobs:
        blocks[cluster, proc // _BLOCK] |= 1 << proc % _BLOCK
    table = ";".join(f"j{cluster}_{block}={bits}" for (cluster, block), bits in blocks.items())
    return f'((([{table}][strcat("j", ClusterId, "_", ProcId / {_BLOCK})] ?: 0) >> ProcId % {_BLOCK}) & 1) =?= 1'


def one_of(attribute: str, numbers: Iterable[int]) -> str:
    table = ";".join(f"n{number}=1" for number in numbers)
    return f'[{table}][strcat("n", {attribute})] =?= 1'
