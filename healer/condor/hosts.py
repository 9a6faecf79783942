"""How large each execute host is."""

from healer.condor.bindings import htcondor
from healer.condor.connect import Target, collector, reaching


def cores(target: Target) -> dict[str, float]:
    with reaching("the collector"):
        slots = collector(target).query(htcondor.AdType.Startd, "DynamicSlot =!= true", ["Machine", "TotalCpus"])
    sizes = ((slot.get("Machine"), slot.get("TotalCpus")) for slot in slots)
    return {str(host): size for host, size in sizes if type(size) in (int, float)}
