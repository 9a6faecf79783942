"""Tell, without evaluating them, whether expressions will take a bounded time.

This is `check_cost` for a job against a whole pool. It heeds MY and TARGET, since both sides often have an
attribute of the same name, and it lets through the one `countMatches` that condor_submit writes for GPUs.
"""

import re
from collections.abc import Iterable
from functools import reduce
from operator import or_

from healer.condor.expressions import MAX_EXPANDED_LENGTH, MAX_REFERENCE_DEPTH, UnsafeExpressionError
from healer.diagnose.idle.ads import Ad
from healer.diagnose.idle.bitsets import Rows
from healer.diagnose.idle.syntax import is_literal, references, without_strings
from healer.diagnose.idle.table import SlotTable

# Which attributes these read cannot be told from the text.
_DYNAMIC = re.compile(r"\beval\(|\b(?:my|target)\[", re.IGNORECASE)
_LOOP = re.compile(r"\b(?:countMatches|evalInEachContext)\(", re.IGNORECASE)
_LOOP_OVER_DEVICES = re.compile(r"\bcountMatches\([\w.]+, ?TARGET\.\w+\)", re.IGNORECASE)
_DEVICES = 16  # how often such a loop is taken to run


class Costs:
    def __init__(self, table: SlotTable) -> None:
        self._table = table
        self._slot_sizes: dict[str, int] = {}
        self._job_names: dict[str, set[str]] = {}
        self._unsafe: dict[str, Rows] = {}

    def check(self, job: Ad) -> Rows:
        """Raise UnsafeExpressionError for a job that cannot be tried. Else return the rows that cannot."""
        sizes: dict[str, int] = {}
        slot_names = {"requirements"}

        def through_slot(name: str, path: tuple[str, ...]) -> int:
            slot_names.add(name)
            return self._slot_size(name, ()) + sum(size(read, path) for read in self._job_names[name] if read in job)

        def size(name: str, path: tuple[str, ...]) -> int:
            if name not in sizes:
                text = job[name]
                _refuse_if(name in path, name, "refers to itself")
                _refuse_if(len(path) > MAX_REFERENCE_DEPTH, name, "is nested too deeply")
                _refuse_if(len(text) > MAX_EXPANDED_LENGTH, name, "is too large")
                total = len(text)
                if not is_literal(text):
                    for scope, read, _ in references(text):
                        if scope != "target" and read in job:
                            total += size(read, (*path, name))
                        elif scope != "my":
                            total += through_slot(read, (*path, name))
                    total *= _repeats(name, text)
                _refuse_if(total > MAX_EXPANDED_LENGTH * _DEVICES, name, "is too large once written out")
                sizes[name] = total
            return sizes[name]

        through_slot("requirements", ())
        if "requirements" in job:
            size("requirements", ())
        return _union(self._unsafe[name] for name in slot_names)

    def _slot_size(self, name: str, path: tuple[str, ...]) -> int:
        """The size of the attribute's largest safe definition. A slot with an unsafe one spoils only itself."""
        if name not in self._slot_sizes:
            largest, job_names, unsafe = 0, set[str](), 0
            for text in self._table.expressions(name):
                own = [read for scope, read, _ in references(text) if scope != "target" and read in self._table.names]
                circular = len(path) > MAX_REFERENCE_DEPTH or not {*path, name}.isdisjoint(own)
                total = 0 if circular else len(text) + sum(self._slot_size(read, (*path, name)) for read in own)
                if circular or total > MAX_EXPANDED_LENGTH or _DYNAMIC.search(without_strings(text)):
                    unsafe |= self._table.having(name, text)
                    continue
                largest = max(largest, total)
                unsafe |= _union(self._unsafe[read] for read in own) & self._table.having(name, text)
                job_names.update(*(self._job_names[read] for read in own))
                job_names.update(read for scope, read, _ in references(text) if self._may_be_jobs(scope, read))
            self._slot_sizes[name], self._job_names[name], self._unsafe[name] = largest, job_names, unsafe
        return self._slot_sizes[name]

    def _may_be_jobs(self, scope: str, name: str) -> bool:
        return scope == "target" if scope else None in self._table.texts(name)


def _repeats(name: str, text: str) -> int:
    code = without_strings(text)
    others, loops = _LOOP_OVER_DEVICES.subn("", code)
    _refuse_if(bool(_DYNAMIC.search(code) or _LOOP.search(others)), name, "builds or repeats expressions as it runs")
    return _DEVICES if loops else 1


def _refuse_if(unsafe: bool, name: str, fault: str) -> None:
    if unsafe:
        raise UnsafeExpressionError(f"its attribute {name[:60]} {fault}")


def _union(sets: Iterable[Rows]) -> Rows:
    return reduce(or_, sets, 0)
