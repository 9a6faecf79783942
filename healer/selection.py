"""Which jobs an administrator is asking about."""

from typing import NamedTuple

from healer.records import Decision


class JobSpec(NamedTuple):
    """One job, or a whole cluster."""

    cluster: int
    proc: int | None = None

    def __str__(self) -> str:
        return str(self.cluster) if self.proc is None else f"{self.cluster}.{self.proc}"


class Selection(NamedTuple):
    """All the parts given must hold, each for any of its values. Names are in lower case."""

    owners: tuple[str, ...] = ()
    causes: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    jobs: tuple[JobSpec, ...] = ()
    since: int | None = None
    until: int | None = None

    @property
    def looks_at_single_jobs(self) -> bool:
        return bool(self.jobs) or self.since is not None or self.until is not None

    def has_names(self, owner: str, cause: str, rule: str | None) -> bool:
        return (
            (not self.owners or owner.lower() in self.owners)
            and (not self.causes or cause in self.causes)
            and (not self.rules or rule in self.rules)
        )

    def has(self, decision: Decision) -> bool:
        """Times are tested on when the job entered its present state."""
        job = decision.finding.job
        return (
            self.has_names(job.owner, decision.finding.cause, decision.rule)
            and (not self.jobs or job.id in self.jobs or (job.cluster, None) in self.jobs)
            and (self.since is None or job.since >= self.since)
            and (self.until is None or job.since <= self.until)
        )
