"""Why no slot would take a job, even when empty."""

from collections.abc import Iterator

from healer.diagnose.idle import blame
from healer.diagnose.idle.ads import number
from healer.diagnose.idle.causes import Finding
from healer.diagnose.idle.matching import Match
from healer.diagnose.idle.wording import job_value, slot_names

_UNITS = {"Memory": " MiB", "Disk": " KiB"}


def mismatch(match: Match) -> Finding:
    table = match.table
    if match.unsafe:
        names = slot_names(table, match.unsafe & table.emptied or match.unsafe)
        return Finding("unknown", f"no other slot matches, and the expressions of {names} cannot be tried safely")
    if match.but_for_size:
        return Finding("too-big", "; ".join(_excesses(match)) or _no_slot_has_all(match))
    if wanted := match.wanted & table.emptied:
        return Finding("rejected-by-slots", f"every slot that it wants refuses it: {blame.refusals(match, wanted)}")
    return Finding("requirements-unmet", blame.unmet(match, table.emptied))


def buckets(match: Match) -> dict[str, int]:
    """Count each slot once, under the first that applies."""
    table = match.table
    kinds = {
        "free": match.mutual & table.free,
        "busy": table.as_present(match.mutual),
        "too-big": table.as_present(match.but_for_size),
        "rejected-by-slots": table.as_present(match.wanted | match.unsafe),
        "requirements-unmet": table.present,
    }
    counts, counted = {}, 0
    for kind, slots in kinds.items():
        counts[kind] = (slots & ~counted).bit_count()
        counted |= slots
    return dict(reversed(counts.items()))


def _excesses(match: Match) -> Iterator[str]:
    """Each request that is more than any of the otherwise suitable slots has."""
    for resource, asked in _requests(match).items():
        name, unit = resource.lower(), _UNITS.get(resource, "")
        ranking = match.table.ranking(name)
        if ranking.rows & match.but_for_size:
            _, most = ranking.span(match.but_for_size)
            if float(most) < asked:
                largest = slot_names(match.table, match.table.having(name, most) & match.but_for_size)
                yield f"Request{resource} is {asked:.0f}{unit}; the largest suitable slot has {most}{unit} ({largest})"


def _no_slot_has_all(match: Match) -> str:
    among = match.but_for_size
    wanted = match.wanted & among
    reason = blame.refusals(match, wanted) if wanted else blame.unmet(match, among)
    return f"none of the {among.bit_count()} suitable slots has all that it asks for: {reason}"


def _requests(match: Match) -> dict[str, float]:
    values = {resource: job_value(match, f"request{resource.lower()}") for resource in match.table.resources}
    return {resource: number(values, resource) for resource in values}
