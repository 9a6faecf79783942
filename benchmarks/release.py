"""Release a whole queue of held jobs: healer against a cron script and against the floor."""

import sys
from collections import defaultdict
from pathlib import Path

from benchmarks import measure, queues
from sandbox.healer import COMMAND, Healer

POLICY = """
version: 1
limits: {releases_per_minute: 100000000, batches_per_cycle: 1000}
storms: {enabled: false}
rules:
  - {name: transfers, when: {cause: transfer-transient}, steps: [{action: release}]}
  - {name: memory, when: {cause: memory}, steps: [{action: release, raise: {memory: {factor: 2, max: 64GB}}}]}
"""
BULK_PEER = Path(__file__).with_name("bulk_peer.py")
CONTENDERS: dict[str, measure.Command] = {
    "healer": [COMMAND, "run", "--once"],
    "floor": [sys.executable, BULK_PEER, "floor"],
    "cron": [sys.executable, BULK_PEER, "cron"],
}


def compare(jobs: int, description: str, rounds: int) -> dict[str, object]:
    """The contenders take turns, each on a new schedd. The cron script takes minutes, so it has only one turn."""
    times = defaultdict(list)
    with queues.saved_queue(jobs, description) as queue:
        for name in ["healer", "floor"] * rounds + ["cron"]:
            with queues.pool_with(queue) as pool:
                times[name].append(measure.seconds(CONTENDERS[name], Healer(pool, POLICY).env))
                if pool.count("JobStatus == 5"):
                    raise RuntimeError(f"{name} left jobs held")
        with queues.pool_with(queue) as pool:
            peak = measure.peak_megabytes(CONTENDERS["healer"], Healer(pool, POLICY).env)
    return {"seconds": {name: measure.spread(each) for name, each in times.items()}, "healer_peak_mb": peak}


def run(jobs: int = 100_000, rounds: int = 3) -> dict[str, object]:
    return {
        "jobs": jobs,
        "unchanged": compare(jobs, queues.DOWNLOAD_FAILED, rounds),
        "raised": compare(jobs, queues.MEMORY_EXCEEDED, rounds),
    }
