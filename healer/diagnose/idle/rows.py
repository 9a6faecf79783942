"""Turn a slot's ad into the two that matter: the slot as it is, and as it would be with no job on it."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import repeat

from healer.diagnose.idle.ads import Ad, number, string
from healer.diagnose.idle.syntax import is_literal, references

# The clocks that move when a slot is claimed, freed, carved up or given a new policy.
_CHANGES = ("enteredcurrentstate", "numdynamicslotstime", "daemonlastreconfigtime")
_TAKEN = {'"Claimed"', '"Matched"', '"Preempting"', '"Drained"'}

ATTRIBUTES = ("name", "state", "requirements", "start", "partitionableslot", "machineresources", *_CHANGES)


def is_free(slot: Ad) -> bool:
    return slot.get("state") not in _TAKEN


def last_change(slot: Ad) -> float:
    return max(number(slot, name) for name in _CHANGES)


def last_reconfig(slot: Ad) -> float:
    return number(slot, "daemonlastreconfigtime")


def resources_of(slot: Ad) -> tuple[str, ...]:
    """What a job can request of it: Cpus, Memory, Disk, and whatever else it lists."""
    return _resources(string(slot, "machineresources"))


def size_attributes(resource: str) -> tuple[str, str]:
    return resource.lower(), f"totalslot{resource.lower()}"


def job_attributes(slots: list[Ad], names: Iterable[str] = ()) -> set[str]:
    """What any slot's Requirements, or these other attributes of it, can come to read of a job."""

    @cache
    def definitions(name: str) -> set[str | None]:
        return set(map(dict.get, slots, repeat(name)))

    # The list of GPUs leads only to their own ads, under as many names as the pool has GPUs.
    found, pending = set(), list({"requirements", *names} - {"availablegpus"})
    for current in pending:
        formulas = (text for text in definitions(current) if text and not is_literal(text))
        for scope, name in {reference[:2] for text in formulas for reference in references(text)}:
            if scope == "target" or (not scope and None in definitions(name)):
                found.add(name)
            if scope != "target" and name not in pending and name != "availablegpus":
                pending.append(name)
    return found


def as_it_is(slot: Ad) -> Ad:
    if (listed := slot.get("availablegpus")) and references(listed):
        return slot | {"availablegpus": _devices(slot, [found.name for found in references(listed)]) or listed}
    return slot


def emptied(slot: Ad) -> Ad:
    empty = as_it_is(slot).copy()
    if not is_free(slot):
        empty |= {"state": '"Unclaimed"', "activity": '"Idle"'}
        if slot.get("requirements") == "false":  # a slot that is draining or changing hands hides its policy
            empty["requirements"] = "START"
    if slot.get("partitionableslot") == "true":
        for left, total in _sizes(resources_of(slot)):
            if total in slot:
                empty[left] = slot[total].removesuffix(".0")
        if assigned := string(slot, "assignedgpus"):
            names = ["gpus_" + re.sub(r"\W", "_", device.strip().lower()) for device in assigned.split(",")]
            if devices := _devices(slot, names):
                empty["availablegpus"] = devices
    return empty


def _devices(slot: Ad, names: list[str]) -> str | None:
    """A list of GPUs' own ads. Each GPU's attribute has a name that no other has, so write them out."""
    if all(slot.get(name, "").startswith("[") for name in names):
        return "{" + ", ".join(slot[name] for name in names) + "}"
    return None


@lru_cache(maxsize=256)
def _sizes(resources: tuple[str, ...]) -> list[tuple[str, str]]:
    return [size_attributes(resource) for resource in resources]


@lru_cache(maxsize=256)
def _resources(listed: str) -> tuple[str, ...]:
    known = {name.lower(): name for name in (*listed.split(), "Cpus", "Memory", "Disk")}
    return tuple(name for lower, name in known.items() if lower != "swap")
