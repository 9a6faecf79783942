"""Name the cause of a hold from its code, subcode and wording."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from healer.diagnose.sources import FINDERS
from healer.diagnose.wording import outline, wording
from healer.policy.causes import UNKNOWN, Cause, builtin_causes
from healer.policy.patterns import searcher

_DELIBERATE = frozenset({1, 15, 16})
_OUTPUT, _INPUT = 12, 13
_FIRST_VACATE_CODE = 1000
_MEMO_ROWS, _MEMO_TEXT = 4096, 1000

_UNKNOWN_ADVICE = "Read the hold reason, fix what it names and release the job, or ask your administrator."
_SITE_ADVICE = "This site defines the cause: read the hold reason, or ask your administrator."

# The first that is found decides. Before HTCondor 10, codes 12 and 13 meant download and upload at either end.
_DIRECTIONS = (
    (r"transfer (common )?input files", _INPUT),
    (r"transfer output files", _OUTPUT),
    (r"starter (at _ )?failed to send|shadow (at _ )?failed to (receive|write|create)", _OUTPUT),
    (r"shadow (at _ )?failed to send|starter (at _ )?failed to (receive|write|create)", _INPUT),
    (r"\bupload|\bput _|output (file|sandbox|transfer)", _OUTPUT),
    (r"\bdownload|^error from _: (failed to transfer files|plugin):", _INPUT),
)


class Diagnosis(NamedTuple):
    cause: str
    source: str | None
    """What many holds would share in an outage: a server, an execute host or a file system."""


class HoldTable:
    """A site's causes, followed by the built-in ones."""

    def __init__(self, site_causes: Sequence[Cause] = ()) -> None:
        self._site = tuple(site_causes)
        self._advice = dict.fromkeys((row.name for row in self._site), _SITE_ADVICE) | {UNKNOWN: _UNKNOWN_ADVICE}
        self._advice |= {row.name: row.advice for row in reversed(self._site + builtin_causes()) if row.advice}
        self.names = frozenset(self._advice)

    def advice(self, name: str) -> str:
        """Return one sentence for the owner of a job that is held for this cause."""
        return self._advice.get(name, _UNKNOWN_ADVICE)

    def diagnose(self, code: int | None, subcode: int | None, reason: str) -> Diagnosis:
        code, subcode = code or 0, subcode or 0
        if not reason.isascii():
            reason = reason.encode(errors="replace").decode()  # a lone surrogate would defeat every pattern
        row = self._site_row(code, subcode, reason) if self._site and code not in _DELIBERATE else None
        if "\n" in reason or "\t" in reason:
            reason = " ".join(reason.split())
        if row is None:
            text = outline(reason)
            row = (_remembered_row if len(text) <= _MEMO_TEXT else _builtin_row)(code, subcode, text)
        if row is None:
            return Diagnosis(UNKNOWN, None)
        return Diagnosis(row.name, FINDERS[row.source](reason) if row.source else None)

    def _site_row(self, code: int, subcode: int, reason: str) -> Cause | None:
        for row in self._site:
            if _matches(row, code, subcode, reason):
                return row
        return None


def _builtin_row(code: int, subcode: int, outlined: str) -> Cause | None:
    text = wording(outlined)
    if code in (_OUTPUT, _INPUT):
        code = next((meant for pattern, meant in _DIRECTIONS if searcher(pattern)(text)), code)
    code = min(code, _FIRST_VACATE_CODE)
    return next((row for row in builtin_causes() if _matches(row, code, subcode, text)), None)


_remembered_row = lru_cache(maxsize=_MEMO_ROWS)(_builtin_row)


def _matches(row: Cause, code: int, subcode: int, text: str) -> bool:
    return (
        (not row.code or code in row.code)
        and (not row.subcode or subcode in row.subcode)
        and (not row.reason or _found(row.reason, text))
        and (not row.also or _found(row.also, text))
        and not _found(row.unless, text)
    )


def _found(patterns: tuple[str, ...], text: str) -> bool:
    return any(searcher(pattern)(text) for pattern in patterns)
