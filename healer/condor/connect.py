"""Find a schedd, and turn the bindings' exceptions into one clear line."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from healer.condor.bindings import classad, htcondor
from healer.errors import HealerError

_ADDRESS_ATTRIBUTES = ("Name", "Machine", "MyAddress", "CondorVersion")


class Address(NamedTuple):
    name: str
    machine: str
    sinful: str  # such as <192.0.2.1:9618>
    version: str


class Target(NamedTuple):
    """Which schedd to talk to. None means the one that HTCondor's own configuration names."""

    pool: str | None = None
    schedd: str | None = None
    address: Address | None = None  # once known, the collector is not needed to find the schedd

    def __str__(self) -> str:
        return f"the schedd {self.schedd}" if self.schedd else "the local schedd"


def collector(target: Target) -> htcondor.Collector:
    return htcondor.Collector(target.pool)


def locate(target: Target) -> classad.ClassAd:
    if target.address:
        return classad.ClassAd(dict(zip(_ADDRESS_ATTRIBUTES, target.address, strict=True), MyType="Scheduler"))
    with reaching(str(target)):
        location = collector(target).locate(htcondor.DaemonType.Schedd, target.schedd)
    if location is None:
        raise HealerError(f"the collector does not know {target}: see `condor_status -schedd` for the names")
    return location


def schedd(target: Target) -> htcondor.Schedd:
    return htcondor.Schedd(locate(target))


def resolve(target: Target) -> Target:
    """Look the address up afresh, since a restarted schedd may have a new port."""
    location = locate(target._replace(address=None))
    return target._replace(address=Address(*(str(location.get(name, "")) for name in _ADDRESS_ATTRIBUTES)))


def is_local(target: Target) -> bool:
    """Whether the schedd is on this host, so that the paths in its jobs' ads mean the same here."""
    machine = target.address.machine if target.address else ""
    return target.schedd is None or machine.lower() == str(htcondor.param.get("FULL_HOSTNAME")).lower()


def schedd_names(pool: str | None) -> list[str]:
    with reaching("the collector"):
        return [str(ad["Name"]) for ad in collector(Target(pool)).query(htcondor.AdType.Schedd, projection=["Name"])]


def schedd_settings(target: Target, prefix: str) -> dict[str, str]:
    """The schedd's own configuration, for the names that start with `prefix`, in upper case."""
    with reaching(str(target)):
        settings = htcondor.RemoteParam(locate(target))
        return {name.upper(): settings[name] for name in settings if name.upper().startswith(prefix)}


def max_releases(target: Target) -> int | None:
    """SYSTEM_MAX_RELEASES, which the schedd waives for a super user. 23.x has no such setting."""
    from_config = schedd_settings(target, "SYSTEM_MAX_RELEASES").get("SYSTEM_MAX_RELEASES") or "-1"
    limit = classad.ExprTree(from_config).eval()
    return int(limit) if type(limit) in (int, float) and limit >= 0 else None


@contextmanager
def reaching(daemon: str) -> Iterator[None]:
    try:
        yield
    except htcondor.HTCondorException as error:
        said = " ".join(str(error).removesuffix(", errmsg=").split())[:300]
        raise HealerError(f"cannot reach {daemon} ({said}): check that it runs, then try `healer doctor`") from None
