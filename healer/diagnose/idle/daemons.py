"""What the schedd and the negotiator say of themselves. Saved ads come without it."""

from typing import NamedTuple

from healer.diagnose.idle.ads import Ad, string


class Cycle(NamedTuple):
    """One negotiation cycle. The newest may still be running, and then counts only its matches so far."""

    start: int
    end: int
    matches: int


class Daemons(NamedTuple):
    schedd: Ad
    flocks: bool
    cycles: list[Cycle] | None  # the last few, newest first; None if the pool has no negotiator
    # These three are by name, in lower case and without the domain.
    submitters: dict[str, Ad]
    groups: dict[str, Ad]
    users: dict[str, Ad]  # only those with a cap of their own


def submitter_of(job: Ad) -> str:
    """The name under which the schedd offers this job to the negotiator."""
    return short_name(string(job, "accountinggroup") or string(job, "owner"))


def short_name(name: str) -> str:
    return name.partition("@")[0].lower()
