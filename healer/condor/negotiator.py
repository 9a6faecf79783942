"""Watch the negotiator's cycles, and ask it for one."""

import contextlib
import re
import time
from collections.abc import Iterator

from healer.condor.bindings import classad, htcondor
from healer.condor.connect import Target, collector, locate, reaching
from healer.diagnose.idle.daemons import Cycle
from healer.errors import HealerError
from healer.records import Result

_RESCHEDULE = 421  # the bindings' DaemonCommand has no name for it
_IGNORES_RESCHEDULE = (25, 14)  # from this version on, a schedd accepts the command and does nothing
_CYCLES_PUBLISHED = 3
_ANSWER_SECONDS = 5  # a negotiator is slow to answer in the middle of a cycle
_CYCLE_SECONDS = 10  # how long to wait for a cycle, once the negotiator's own delay is over
MAX_WAIT = 45

_NO_NEGOTIATOR = "the collector knows no negotiator: start condor_negotiator on the central manager"
_NEEDS_WRITE = "the schedd refuses `reschedule`: add healer's identity to its ALLOW_WRITE, and WRITE to the token"
_NEEDS_ADVERTISE = (
    "the negotiator refuses to reschedule, and from 25.14 the schedd does not pass the request on: add healer's "
    "identity to NEGOTIATOR.ALLOW_ADVERTISE_SCHEDD on the central manager, and ADVERTISE_SCHEDD to the token"
)


def recent_cycles(target: Target) -> list[Cycle] | None:
    """The last few cycles, newest first. None if the pool has no negotiator."""
    negotiator = _find(target)
    return None if negotiator is None else _cycles(negotiator)


def can_nudge(target: Target) -> str | None:
    """None if `nudge` would be allowed, or else the fix. Changes nothing."""
    negotiator = _find(target)
    return _NO_NEGOTIATOR if negotiator is None else _refusal(locate(target), negotiator)


def nudge(target: Target) -> tuple[Result, str]:
    """Ask for a negotiation cycle and wait, for at most MAX_WAIT seconds, to see one run."""
    try:
        schedd, negotiator = locate(target), _find(target)
        if negotiator is None:
            return Result.ERROR, _NO_NEGOTIATOR
        # Neither daemon reports a refusal of the command itself, so ask first.
        if refusal := _refusal(schedd, negotiator):
            return Result.DENIED, refusal
        before = _cycles(negotiator)
        with reaching(str(target) if _relays(schedd) else "the negotiator"):
            if _relays(schedd):
                htcondor.Schedd(schedd).reschedule()
            else:
                htcondor.send_command(negotiator, _RESCHEDULE)
        return _await_cycle(negotiator, before[0].start if before else 0)
    except HealerError as error:
        return Result.ERROR, str(error)


def _await_cycle(negotiator: classad.ClassAd, previous: int) -> tuple[Result, str]:
    patience = min(_delay(negotiator) + _CYCLE_SECONDS, MAX_WAIT)
    deadline = time.monotonic() + patience
    while time.monotonic() < deadline:
        if (cycles := _cycles(negotiator)) and cycles[0].start > previous:
            return Result.OK, "a negotiation cycle ran"
        time.sleep(0.5)
    return Result.ERROR, (
        f"no negotiation cycle was seen within {patience} s: check NEGOTIATOR_CYCLE_DELAY, and that the negotiator "
        "grants READ to healer and ADVERTISE_SCHEDD to the schedd"
    )


def _delay(negotiator: classad.ClassAd) -> int:
    """How long the negotiator may put off a cycle that is asked for soon after the last."""
    with contextlib.suppress(htcondor.HTCondorException, KeyError, ValueError):
        settings = htcondor.RemoteParam(negotiator)
        return max(int(settings["NEGOTIATOR_CYCLE_DELAY"]), int(settings.get("NEGOTIATOR_MIN_INTERVAL", 5)))
    return 20


def _find(target: Target) -> classad.ClassAd | None:
    with reaching("the collector"):
        return next(iter(collector(target).query(htcondor.AdType.Negotiator)), None)


def _cycles(negotiator: classad.ClassAd) -> list[Cycle]:
    """The collector's copy of the ad is minutes old, so it serves only when the negotiator does not answer."""
    with contextlib.suppress(htcondor.HTCondorException, IndexError), _impatient():
        negotiator = htcondor.Collector(negotiator).query(htcondor.AdType.Negotiator)[0]
    published = (
        [negotiator.get(f"LastNegotiationCycle{field}{age}") for field in ("Time", "End", "Matches")]
        for age in range(_CYCLES_PUBLISHED)
    )
    return [Cycle(*fields) for fields in published if all(type(field) is int for field in fields)]


@contextlib.contextmanager
def _impatient() -> Iterator[None]:
    usual = htcondor.param.get("QUERY_TIMEOUT", 60)
    htcondor.param["QUERY_TIMEOUT"] = str(_ANSWER_SECONDS)
    try:
        yield
    finally:
        htcondor.param["QUERY_TIMEOUT"] = str(usual)


def _relays(schedd: classad.ClassAd) -> bool:
    version = re.search(r"(\d+)\.(\d+)\.", str(schedd.get("CondorVersion")))
    return version is not None and (int(version[1]), int(version[2])) < _IGNORES_RESCHEDULE


def _refusal(schedd: classad.ClassAd, negotiator: classad.ClassAd) -> str | None:
    relays = _relays(schedd)
    daemon, name = (schedd, "the schedd") if relays else (negotiator, "the negotiator")
    with reaching(name):
        try:
            if htcondor.ping(daemon, "RESCHEDULE").get("AuthorizationSucceeded") is True:
                return None
        except htcondor.HTCondorException as error:
            if "Unable to connect" in str(error):
                raise
    return _NEEDS_WRITE if relays else _NEEDS_ADVERTISE
