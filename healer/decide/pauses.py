"""An administrator's order to stop acting."""

from typing import NamedTuple

from healer.records import Decision


class Pause(NamedTuple):
    """None for `schedd`, `rule` or `owner` means any. Times are by healer's own clock."""

    began: int
    ends: int | None
    schedd: str | None = None
    rule: str | None = None
    owner: str | None = None
    reason: str = ""
    author: str = ""

    def is_active(self, now: float) -> bool:
        return self.ends is None or now < self.ends

    def covers(self, decision: Decision, schedd: str) -> bool:
        return (
            self.schedd in (None, schedd.lower())
            and self.rule in (None, decision.rule)
            and self.owner in (None, decision.finding.job.owner.lower())
        )
