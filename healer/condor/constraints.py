"""Constraints that name many jobs at once.

They look a job up in a nested ad, which is a hash table. The schedd walks any other kind of expression, such as
a list or a chain of `||`, once for every job in its queue: a few hundred ids can stall it for ten seconds.
"""

from collections.abc import Iterable

from healer.records import JobId

HOLDS = "(NumHolds ?: 0)"
_JOB_KEY = 'strcat("j", ClusterId, "_", ProcId)'


def at_holds(holds: Iterable[tuple[JobId, int]]) -> str:
    """These jobs, as long as each has been held exactly so many times."""
    table = ";".join(f"j{cluster}_{proc}={count}" for (cluster, proc), count in holds)
    return f"[{table}][{_JOB_KEY}] =?= {HOLDS}"


def among(jobs: Iterable[JobId]) -> str:
    table = ";".join(f"j{cluster}_{proc}=1" for cluster, proc in jobs)
    return f"[{table}][{_JOB_KEY}] =?= 1"


def one_of(attribute: str, numbers: Iterable[int]) -> str:
    table = ";".join(f"n{number}=1" for number in numbers)
    return f'[{table}][strcat("n", {attribute})] =?= 1'
