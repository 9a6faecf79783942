"""The caps that keep a job idle however well it matches: the schedd's, named limits and group quotas."""

import re
from collections.abc import Iterable

from healer.diagnose.idle.ads import Ad, number, shorten, string
from healer.diagnose.idle.causes import Finding
from healer.diagnose.idle.daemons import Daemons, submitter_of
from healer.diagnose.idle.history import Rejection

_CLOCK_SKEW = 60  # between the schedd, which dates a rejection, and the negotiator


def schedd_limit(job: Ad, daemons: Daemons) -> Finding | None:
    running, most = number(daemons.schedd, "totalrunningjobs"), number(daemons.schedd, "maxjobsrunning", -1)
    if 0 <= most <= running:
        return Finding("schedd-limit", f"the schedd runs {running:.0f} jobs, and MAX_JOBS_RUNNING is {most:.0f}")
    user = daemons.users.get(string(job, "owner").lower(), {})
    running, most = number(user, "numrunning"), number(user, "maxjobsrunning", -1)
    if 0 <= most <= running:
        return Finding("schedd-limit", f"its owner runs {running:.0f} jobs, and may run {most:.0f} (condor_qusers)")
    return None


def reached_limits(rejections: Iterable[Rejection], daemons: Daemons | None) -> set[str]:
    """The concurrency limits that the negotiator has lately given as its reason for any job."""
    cycles = daemons.cycles if daemons else None
    lately = cycles[-1].start - _CLOCK_SKEW if cycles else 0
    named = (re.fullmatch(r"concurrency limit (\S+) reached", reason) for at, reason in rejections if at >= lately)
    return {match[1].lower() for match in named if match}


def concurrency_limit(job: Ad, rejection: Rejection, reached: set[str]) -> Finding | None:
    listed = string(job, "concurrencylimits").lower()
    # An expression's limits depend on the slot, so only the job's own rejection can name them.
    names = re.findall(r"([^\s,:]+)(?::[^\s,]*)?", listed) if listed else rejection.reason.lower().split()[2:3]
    if "concurrencylimits" in job and (full := sorted(reached.intersection(names))):
        return Finding("concurrency-limit", f"the concurrency limit {shorten(', '.join(full), 120)} is reached")
    return None


def over_quota(job: Ad, daemons: Daemons) -> Finding | None:
    """A group that takes no surplus is held to its own quota, and holds its subgroups to their joint one."""
    parts = submitter_of(job).split(".")
    lineage = [name for end in range(len(parts), 0, -1) if (name := ".".join(parts[:end])) in daemons.groups]
    for name in lineage:
        group = daemons.groups[name]
        if string(group, "surpluspolicy") != "no":
            continue
        if name == lineage[0]:
            quota, members = number(group, "effectivequota"), [group]
        else:
            quota = number(group, "subtreequota")
            members = [ad for other, ad in daemons.groups.items() if f"{other}.".startswith(f"{name}.")]
        used = sum(number(member, "weightedresourcesused") for member in members)
        if used + (more := number(job, "requestcpus", 1)) > quota:
            detail = f"the group {shorten(name, 80)} uses {used:g} of its quota of {quota:g}, and takes no surplus"
            return Finding("over-quota", detail + (f"; the job needs {more:g}" if used < quota else ""))
    return None
