"""Diagnose saved ads, which are whole, may be old, and come with no word from the daemons."""

from collections.abc import Iterable

from healer.diagnose.idle.ads import Ad
from healer.diagnose.idle.causes import IdleGroup
from healer.diagnose.idle.diagnosis import Diagnosis
from healer.diagnose.idle.rows import job_attributes
from healer.diagnose.idle.shapes import essence, gather
from healer.diagnose.idle.syntax import at_time


def diagnose_saved(
    jobs: Iterable[Ad], slots: Iterable[Ad] | None, now: int, idle_after: float, elastic: bool
) -> list[IdleGroup]:
    whole = [_as_of(slot, now) for slot in slots or () if slot.get("dynamicslot") != "true"]
    # Jobs are read only once, so allow for any slot attribute that they might go through.
    read_by_slots = job_attributes(whole, set[str]().union(*whole))
    numbered = (ad for ad in jobs if ad.get("clusterid", "").isdecimal() and ad.get("procid", "").isdecimal())
    shapes = gather(numbered, lambda ad: essence(ad, read_by_slots), now, idle_after)
    for kind, shape in shapes.items():
        shape.ad = _as_of(dict(kind), now)
    return Diagnosis(None if slots is None else whole, None, now, elastic).groups(list(shapes.values()))


def _as_of(ad: Ad, now: int) -> Ad:
    return ad | {name: at_time(text, now) for name, text in ad.items() if "ime" in text or "IME" in text}
