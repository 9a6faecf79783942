"""Read a pool's slots, and tell how much they have to give."""

from collections.abc import Collection, Iterable

from healer.condor.bindings import classad, htcondor
from healer.condor.connect import Target, collector, reaching
from healer.diagnose.idle import rows
from healer.diagnose.idle.ads import Ad, as_text, number

# A dynamic slot is a claimed piece of a partitionable one, which stands for it.
_WHOLE = "DynamicSlot =!= true"
_LONGEST_PROJECTION = 500  # past this, whole ads cost the collector less


class Slots:
    """A pool's slots. They come with their policies, and get other attributes once jobs turn out to read them."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._asked = set(rows.ATTRIBUTES)
        self._by_name = {slot.get("name"): slot for slot in _fetch(target, self._asked)}

    @property
    def ads(self) -> list[Ad]:
        return list(self._by_name.values())

    def add(self, names: set[str]) -> None:
        ads = self.ads
        sizes = _size_attributes(ads)
        # The collector has already sent whatever the policies refer to.
        missing = {name for name in (names | sizes) - self._asked if not all(name in slot for slot in ads)}
        self._asked |= missing
        if missing:
            self._merge(_fetch(self._target, {"name", *missing} if len(missing) < _LONGEST_PROJECTION else ()))
        if "availablegpus" in names:  # a GPU in use has an attribute that nothing refers to, under its own name
            self._merge(_fetch(self._target, (), "PartitionableSlot && GPUs < TotalSlotGPUs"), only="gpus")

    def _merge(self, additions: Iterable[Ad], only: str = "") -> None:
        for addition in additions:
            if slot := self._by_name.get(addition.get("name")):
                slot |= {name: text for name, text in addition.items() if only in name} if only else addition


def largest(target: Target) -> dict[str, int]:
    """The most that any slot could give when empty, by request: RequestMemory in MiB, RequestDisk in KiB, ..."""
    sizes = _size_attributes(_fetch(target, ["machineresources"]))
    return _largest(_fetch(target, ["machineresources", "partitionableslot", *sizes]))


def largest_of(slots: list[classad.ClassAd]) -> dict[str, int]:
    return _largest(as_text(slots))


def _largest(slots: Iterable[Ad]) -> dict[str, int]:
    most: dict[str, int] = {}
    for slot in map(rows.emptied, slots):
        for resource in rows.resources_of(slot):
            if (size := int(number(slot, resource.lower(), -1))) > most.get(f"Request{resource}", -1):
                most[f"Request{resource}"] = size
    return most


def _size_attributes(slots: Iterable[Ad]) -> set[str]:
    resources = set[str]().union(*set(map(rows.resources_of, slots)))
    return {name for resource in resources for name in rows.size_attributes(resource)}


def _fetch(target: Target, attributes: Collection[str], constraint: str = _WHOLE) -> list[Ad]:
    """Slots with these attributes and those that they refer to, or with all if none is named."""
    with reaching("the collector"):
        return list(as_text(collector(target).query(htcondor.AdType.Startd, constraint, list(attributes))))
