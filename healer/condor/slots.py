"""Read a pool's slots, and tell how much they have to give."""

from collections.abc import Iterable

from healer.condor.bindings import classad, htcondor
from healer.condor.connect import Target, collector, reaching

# A dynamic slot is a claimed piece of a partitionable one, which stands for it.
_WHOLE_SLOTS = "DynamicSlot =!= true"


def fetch(target: Target, attributes: Iterable[str] = (), constraint: str = _WHOLE_SLOTS) -> list[classad.ClassAd]:
    """Slots with these attributes and those that they refer to, or with all if none is named."""
    with reaching("the collector"):
        return list(collector(target).query(htcondor.AdType.Startd, constraint, list(attributes)))


def largest(target: Target) -> dict[str, int]:
    """The most that any slot could give when empty, by request: RequestMemory in MiB, RequestDisk in KiB, ..."""
    resources = {resource for slot in fetch(target, ["MachineResources"]) for resource in _resources_of(slot)}
    sizes = [prefix + resource for resource in resources for prefix in ("", "TotalSlot")]
    return largest_of(fetch(target, ["MachineResources", *sizes]))


def largest_of(slots: list[classad.ClassAd]) -> dict[str, int]:
    most: dict[str, int] = {}
    for slot in slots:
        for resource in _resources_of(slot):
            size = slot.get(f"TotalSlot{resource}", slot.get(resource))
            if type(size) in (int, float) and 0 <= size < 2**63:
                most[f"Request{resource}"] = max(int(size), most.get(f"Request{resource}", 0))
    return most


def _resources_of(slot: classad.ClassAd) -> set[str]:
    listed = slot.get("MachineResources")
    return {"Cpus", "Memory", "Disk", *(listed.split() if isinstance(listed, str) else ())} - {"Swap"}
