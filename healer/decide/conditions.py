"""Whether a rule's `when` or a step's `if` holds for a finding."""

from collections.abc import Callable
from typing import Any

from healer.policy.patterns import searcher
from healer.policy.schema import Condition
from healer.records import DISK, MEMORY, Finding, Removal

Test = Callable[[Finding], bool]

OVERRUN_REQUEST = {"memory": MEMORY, "disk": DISK}


class RemovalUnknownError(Exception):
    """The answer depends on `Finding.removal`. The caller looks that up for all such findings, and asks again."""


def _removal(finding: Finding) -> Removal:
    if finding.removal is None:
        raise RemovalUnknownError
    return finding.removal


def dag_retry(finding: Finding) -> bool:
    return finding.job.dagman is not None and _removal(finding).dag_retry


def _loses_work(finding: Finding) -> bool:
    return finding.job.has_saved_work or (finding.job.has_siblings and _removal(finding).live_siblings)


def _cures_itself(finding: Finding) -> bool:
    job = finding.job
    if job.releases_itself or finding.cause not in OVERRUN_REQUEST:
        return job.releases_itself
    request = job.request(OVERRUN_REQUEST[finding.cause])
    return request is not None and request.grows


def _has_reason(finding: Finding, patterns: tuple[str, ...]) -> bool:
    return any(searcher(pattern)(finding.job.reason or finding.detail) for pattern in patterns)


# By key, with the costly ones last.
_KEYS: dict[str, Callable[[Finding, Any], bool]] = {
    "state": lambda finding, states: finding.state in states,
    "cause": lambda finding, causes: finding.cause in causes,
    "code": lambda finding, codes: (finding.job.code or 0) in codes,
    "subcode": lambda finding, subcodes: (finding.job.subcode or 0) in subcodes,
    "owner": lambda finding, owners: finding.job.owner.lower() in map(str.lower, owners),
    "attempts": lambda finding, least: finding.job.progress.attempts >= least,
    "dag_node": lambda finding, wanted: (finding.job.dagman is not None) == wanted,
    "routed": lambda finding, wanted: finding.job.routed == wanted,
    "cures_itself": lambda finding, wanted: _cures_itself(finding) == wanted,
    "expr": lambda finding, exprs: not finding.job.true_exprs.isdisjoint(exprs),
    "reason": _has_reason,
    "dag_retry": lambda finding, wanted: dag_retry(finding) == wanted,
    "loses_work": lambda finding, wanted: _loses_work(finding) == wanted,
}


def compiled(condition: Condition | None, schedd: str) -> Test:
    if condition and condition.schedd and schedd.lower() not in map(str.lower, condition.schedd):
        return lambda _: False
    checks = [
        (check, value) for key, check in _KEYS.items() if (value := getattr(condition, key, ())) not in (None, ())
    ]

    def holds(finding: Finding) -> bool:
        for check, value in checks:  # noqa: SIM110 - a third of the time of all(), and this runs for every rule and job
            if not check(finding, value):
                return False
        return True

    return holds
