"""What one job's own past says, whatever it asks of a slot."""

import time
from functools import lru_cache
from typing import NamedTuple

from healer.condor.bindings import classad
from healer.condor.expressions import UnsafeExpressionError, evaluate
from healer.diagnose.idle.ads import Ad, as_classad, number, shorten, string
from healer.diagnose.idle.syntax import is_literal

LOOP_STARTS = 4  # so many starts that led to no hold make a loop,
_LOOP_RUN = 600  # if the last of them took fewer seconds than this
_LOOP_PAUSE = 3600  # and was no longer ago than this

ATTRIBUTES = (
    *("owner", "healerignore", "dagmanjobid", "jobcooldownexpiration", "gridjobid", "managed", "managedmanager"),
    *("numshadowstarts", "numholds", "exitcode", "jobstartdate", "jobcurrentstartdate"),
    *("vacatereason", "lastshadowexception", "lastremotehost", "lastrejmatchtime", "lastrejmatchreason"),
)


class Setback(NamedTuple):
    """A cause that is one job's alone."""

    cause: str
    detail: str
    host: str = ""


class Rejection(NamedTuple):
    """The negotiator's last word on a job. Only the first job of an autocluster gets one."""

    at: int = 0
    reason: str = ""


class History(NamedTuple):
    owner: str
    opted_out: bool
    dagman: int | None
    rejection: Rejection
    setback: Setback | None
    looping_since: int | None  # every false start resets EnteredCurrentStatus, so a loop needs a clock of its own


def history_of(ad: Ad, since: int, now: int) -> History:
    past = tuple(map(ad.get, ATTRIBUTES))
    history = _history(past, since if "numshadowstarts" in ad else 0, now)
    return history._replace(opted_out=value_of(ad, "healerignore") is True) if "healerignore" in ad else history


def rejection_of(ad: Ad) -> Rejection:
    return Rejection(int(number(ad, "lastrejmatchtime")), string(ad, "lastrejmatchreason").strip())


def value_of(ad: Ad, name: str) -> object:
    """Evaluate one attribute of a job by itself. None if that cannot be done."""
    try:
        alone = {name: ad[name]} if is_literal(ad[name]) else ad
        return evaluate(name, as_classad(tuple(alone.items())))
    except (KeyError, ValueError, classad.ClassAdException, UnsafeExpressionError):
        return None


def clock(when: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(min(when, 2**35)))


@lru_cache(maxsize=1024)
def _history(past: tuple[str | None, ...], since: int, now: int) -> History:
    ad = {name: text for name, text in zip(ATTRIBUTES, past, strict=True) if text}
    loop = _loop(ad, since, now)
    return History(
        owner=string(ad, "owner"),
        opted_out=False,
        dagman=int(number(ad, "dagmanjobid")) or None,
        rejection=rejection_of(ad),
        setback=_cool_down(ad, now) or loop or _elsewhere(ad),
        looping_since=int(number(ad, "jobstartdate", since)) if loop else None,
    )


def _cool_down(ad: Ad, now: int) -> Setback | None:
    until = number(ad, "jobcooldownexpiration")
    return Setback("not-due", f"cooling down until {clock(until)}") if until > now else None


def _loop(ad: Ad, since: int, now: int) -> Setback | None:
    false_starts = number(ad, "numshadowstarts") - number(ad, "numholds")
    if "exitcode" in ad:  # it has run to its end, and its own policy starts it again
        return None
    started = number(ad, "jobcurrentstartdate", since)
    if false_starts < LOOP_STARTS or since - started > _LOOP_RUN or now - started > _LOOP_PAUSE:
        return None
    reason = string(ad, "vacatereason") or string(ad, "lastshadowexception") or "the job's log has the reason"
    slot = string(ad, "lastremotehost")
    if slot:  # so that jobs which fail alike on different slots share one answer
        reason = reason.replace(slot, "the slot")
    detail = f"started and thrown back again and again: {shorten(reason, 300)}"
    return Setback("start-loop", detail, shorten(slot.rpartition("@")[2], 80))


def _elsewhere(ad: Ad) -> Setback | None:
    if string(ad, "gridjobid"):
        return Setback("pool-busy", "it waits in the queue of its grid resource")
    if string(ad, "managed") == "External" and (router := string(ad, "managedmanager")):
        return Setback("pool-busy", f"{shorten(router, 80)} has routed it, and the routed copy waits")
    return None
