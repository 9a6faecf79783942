"""A cycle's problems in brief, for the metrics, the log and `healer status`."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from healer.records import Action, Decision
from healer.text import without_secrets

RECENT = 300  # seconds, or three intervals if that is longer


class Group(NamedTuple):
    """Jobs of one owner with the same problem and the same prospects."""

    state: str
    cause: str
    status: str
    rule: str | None
    action: str
    blocked_by: str | None
    owner: str
    jobs: int
    oldest: int  # when a job entered its state
    newest: int
    example: str  # the oldest job
    detail: str  # and its detail


class Summary(NamedTuple):
    at: int
    groups: list[Group]
    storms: list[tuple[str, str | None, int, int]]  # cause, source, when it began, jobs
    suspect_hosts: list[tuple[str, int]]  # with their holds in the last hour
    removals_suspended: bool
    dry_run: bool = False

    @classmethod
    def from_json(cls, fields: list[Any]) -> "Summary":
        summary = cls(*fields)
        return summary._replace(groups=[Group(*group) for group in summary.groups])

    def is_recent(self, interval: float) -> bool:
        return time.time() - self.at <= max(RECENT, 3 * interval)

    def jobs_by(self, *fields: str) -> Counter[tuple[Any, ...]]:
        """Jobs by these fields of their groups."""
        counts: Counter[tuple[Any, ...]] = Counter()
        for group in self.groups:
            counts[tuple(getattr(group, name) for name in fields)] += group.jobs
        return counts


def grouped(decisions: Iterable[Decision]) -> list[Group]:
    members = defaultdict(list)
    for finding, rule, action, status, _, _, blocked_by, _ in decisions:
        if action is not Action.INHERIT:
            members[finding.state, finding.cause, status, rule, action, blocked_by, finding.job.owner].append(finding)
    groups = []
    for key, findings in members.items():
        times = [finding.job.since for finding in findings]
        first = findings[times.index(min(times))]
        detail = without_secrets(first.detail)[:300]
        groups.append(Group(*key, len(findings), first.job.since, max(times), first.job.name, detail))
    return groups
