"""Jobs that are never matched to a slot: those that run on the access point, and most grid jobs."""

from healer.diagnose.idle import blame
from healer.diagnose.idle.ads import Ad, number, shorten, string
from healer.diagnose.idle.causes import Finding
from healer.diagnose.idle.clauses import JOB, SLOT
from healer.diagnose.idle.daemons import Daemons, submitter_of
from healer.diagnose.idle.matching import Matcher

SCHEDULER, GRID, PARALLEL, LOCAL = 7, 9, 11, 12  # JobUniverse
_ON_ACCESS_POINT = {SCHEDULER: "scheduler", LOCAL: "local"}


def needs_slot(job: Ad) -> bool:
    universe = number(job, "jobuniverse")
    if universe == GRID:
        # A match fills in the `$$(...)`, unless the grid manager has taken the job as it is.
        return "$$(" in job.get("gridresource", "") and string(job, "managed") != "External"
    return universe not in _ON_ACCESS_POINT


def without_slot(job: Ad, daemons: Daemons | None) -> Finding:
    if (universe := int(number(job, "jobuniverse"))) == GRID:
        resource = shorten(job.get("gridresource", "its resource"), 120)
        return Finding("unknown", f"the grid manager has not submitted it to {resource}: see the GridmanagerLog")
    kind = _ON_ACCESS_POINT[universe]
    schedd = daemons.schedd if daemons else {}
    # The schedd plays the part of a slot, whose policy is the START expression of this universe.
    match = Matcher([schedd | {"requirements": schedd.get(f"start{kind}universe", "true")}]).match(job)
    if clause := blame.false_clause(match, SLOT):
        return Finding("schedd-limit", f"START_{kind.upper()}_UNIVERSE needs {clause.replace('slot ', 'schedd ')}")
    if daemons and universe == SCHEDULER:
        running = number(daemons.submitters.get(submitter_of(job), {}), "schedulerjobsrunning")
        if 0 <= (most := number(schedd, "maxrunningschedulerjobsperowner", -1)) <= running:
            owner = shorten(string(job, "owner"), 80)
            limit = f"MAX_RUNNING_SCHEDULER_JOBS_PER_OWNER is {most:.0f}"
            return Finding("schedd-limit", f"{owner} runs {running:.0f} scheduler universe jobs, and {limit}")
    if clause := blame.false_clause(match, JOB):
        return Finding("requirements-unmet", f"the schedd does not meet {clause.replace('slot ', 'schedd ')}")
    return Finding("unknown", f"the schedd itself starts {kind} universe jobs, and has not: see the SchedLog")
