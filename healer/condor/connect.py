"""Find a schedd, and turn the bindings' exceptions into one clear line."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from healer.condor.bindings import classad, htcondor
from healer.errors import HealerError


class Target(NamedTuple):
    """Which schedd to talk to. None means the one that HTCondor's own configuration names."""

    pool: str | None = None
    schedd: str | None = None

    def __str__(self) -> str:
        return f"the schedd {self.schedd}" if self.schedd else "the local schedd"


def collector(target: Target) -> htcondor.Collector:
    return htcondor.Collector(target.pool)


def locate(target: Target) -> classad.ClassAd:
    """Look the address up afresh, since a restarted schedd may have a new port."""
    with reaching(str(target)):
        location = collector(target).locate(htcondor.DaemonType.Schedd, target.schedd)
    if location is None:
        raise HealerError(f"the collector does not know {target}: see `condor_status -schedd` for the names")
    return location


@contextmanager
def reaching(daemon: str) -> Iterator[None]:
    try:
        yield
    except htcondor.HTCondorException as error:
        said = " ".join(str(error).removesuffix(", errmsg=").split())[:300]
        raise HealerError(f"cannot reach {daemon} ({said}): check that it runs, then try `healer doctor`") from None
