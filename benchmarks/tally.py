"""Score a contender from HTCondor's own records, so that all are counted alike."""

import re
from collections import Counter, defaultdict
from datetime import datetime
from pathlib import Path
from typing import Any

from benchmarks.mix import DELIBERATE, Task
from healer.decide.storm import MAX_PROBES
from healer.records import COMPLETED, HELD, REMOVED
from sandbox.pool import Pool

Ads = list[dict[str, Any]]

ATTRIBUTES = (
    *("Task", "ClusterId", "ProcId", "JobStatus", "ExitCode", "EnteredCurrentStatus", "NumShadowStarts"),
    *("NumHolds", "LastHoldReasonCode", "Healer"),
)
RELEASE_EVENT = re.compile(r"^013 \((\d+)\.(\d+)\.\d+\) (\S+ \S+)", re.MULTILINE)


def jobs_by_task(pool: Pool) -> dict[str, Ads]:
    # The queue first: a job that leaves it between the two queries is then seen twice, and never missed.
    ads = [*pool.jobs("Task isnt undefined", *ATTRIBUTES), *pool.history("Task isnt undefined", *ATTRIBUTES)]
    found = defaultdict(list)
    for ad in {(ad["ClusterId"], ad["ProcId"]): ad for ad in ads}.values():
        found[ad["Task"]].append(ad)
    return found


def completed_at(ads: Ads) -> int | None:
    succeeded = (ad for ad in ads if (ad["JobStatus"], ad.get("ExitCode")) == (COMPLETED, 0))
    return next((ad["EnteredCurrentStatus"] for ad in succeeded), None)  # CompletionDate is set a little later


def removals(ads: Ads) -> int:
    return sum(ad["JobStatus"] == REMOVED for ad in ads)


def is_lost(task: Task, ads: Ads) -> bool:
    return removals(ads) >= task.tries


def is_settled(task: Task, ads: Ads) -> bool:
    if completed_at(ads) or is_lost(task, ads):
        return True
    return not task.is_curable and any(ad["JobStatus"] == HELD for ad in ads)


def wasted_starts(ads: Ads) -> int:
    """Every start but the one that completed. NumJobStarts would miss those that failed in their download."""
    return int(sum(ad.get("NumShadowStarts", 0) for ad in ads)) - bool(completed_at(ads))


def is_untouched(ads: Ads) -> bool:
    """A release or a removal leaves LastHoldReasonCode behind."""
    return [(ad["JobStatus"], ad.get("LastHoldReasonCode"), ad.get("Healer")) for ad in ads] == [(HELD, None, None)]


def first_wave(log: Path, ads: Ads, repaired_at: float) -> float | None:
    """Seconds from the repair until more of these jobs have been released than could be probes."""
    ids = {(ad["ClusterId"], ad["ProcId"]) for ad in ads}
    events = RELEASE_EVENT.findall(log.read_text())
    times = (datetime.fromisoformat(at).timestamp() for cluster, proc, at in events if (int(cluster), int(proc)) in ids)
    delays = sorted(at - repaired_at for at in times if at >= repaired_at)
    return round(delays[MAX_PROBES], 1) if len(delays) > MAX_PROBES else None


def score(tasks: list[Task], jobs: dict[str, Ads], log: Path, began_at: float, repaired_at: float) -> dict[str, Any]:
    curable = [task for task in tasks if task.is_curable]
    ends = sorted(at for task in curable if (at := completed_at(jobs[task.name])))
    waste = {task: wasted_starts(jobs[task.name]) for task in tasks if task.kind not in DELIBERATE}
    by_kind: Counter[str] = Counter()
    for task, starts in waste.items():
        by_kind[task.kind] += starts
    # No contender can prevent a task's first failure.
    repeated = sum(max(starts - 1, 0) for starts in waste.values())
    stricken = [ad for task in tasks if task.kind == "outage" for ad in jobs[task.name]]
    return {
        "completed": len(ends),
        "lost": sum(is_lost(task, jobs[task.name]) for task in curable),
        "unfinished": [task.name for task in curable if not is_settled(task, jobs[task.name])],
        "removals": sum(removals(jobs[task.name]) for task in tasks),
        "deliberate_touched": sum(not is_untouched(jobs[task.name]) for task in tasks if task.kind in DELIBERATE),
        "wasted_starts": by_kind.total(),
        "wasted_by_kind": dict(sorted(by_kind.items())),
        "wasted_after_first_failure": repeated,
        "wasted_after_first_failure_per_job": round(repeated / len(waste), 2),
        "repair_to_first_wave_seconds": first_wave(log, stricken, repaired_at),
        # A contender that leaves work undone has not recovered.
        "repair_to_recovery_seconds": round(ends[-1] - repaired_at) if len(ends) == len(curable) else None,
        "completion_seconds": [round(at - began_at) for at in ends],
    }
