"""Release a whole queue of held jobs: healer against a cron script and against the floor."""

import json
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

from benchmarks import measure
from sandbox.healer import COMMAND, Healer
from sandbox.pool import Pool

POLICY = """
version: 1
limits: {releases_per_minute: 100000000, batches_per_cycle: 1000}
storms: {enabled: false}
rules:
  - {name: transfers, when: {cause: transfer-transient}, steps: [{action: release}]}
  - {name: memory, when: {cause: memory}, steps: [{action: release, raise: {memory: {factor: 2, max: 64GB}}}]}
"""
PEER = [sys.executable, str(Path(__file__).with_name("bulk_peer.py"))]
CRON_SAMPLE = 5000


def healer(pool: Pool) -> float:
    took = measure.seconds([COMMAND, "run", "--once"], Healer(pool, POLICY).env)
    if pool.jobs("JobStatus == 5", "ProcId"):
        raise RuntimeError("healer left jobs held")
    return took


def floor(pool: Pool) -> float:
    return measure.seconds([*PEER, "floor"], pool.env | pool.token_env())


def cron(pool: Pool) -> float:
    env, started = pool.env | pool.token_env(), time.perf_counter()
    rest = subprocess.run([*PEER, "cron", str(CRON_SAMPLE)], env=env, check=True, capture_output=True).stdout
    return time.perf_counter() - started + float(rest)


def compare(jobs: int, description: str, rounds: int) -> dict[str, object]:
    times = defaultdict(list)
    with measure.saved_queue(jobs, measure.HELD + description) as queue:
        for _ in range(rounds):
            for contender in (healer, floor, cron):
                with measure.pool_with(queue) as pool:
                    times[contender.__name__].append(contender(pool))
        with measure.pool_with(queue) as pool:
            peak = measure.peak_megabytes([COMMAND, "run", "--once"], Healer(pool, POLICY).env)
    return {"seconds": {name: measure.spread(each) for name, each in times.items()}, "healer_peak_mb": round(peak)}


def run(jobs: int = 100_000, rounds: int = 3) -> dict[str, object]:
    return {
        "jobs": jobs,
        "release": compare(jobs, measure.DOWNLOAD_FAILED, rounds),
        "raise": compare(jobs, measure.MEMORY_EXCEEDED, rounds),
    }


if __name__ == "__main__":
    print(json.dumps(run(), indent=2))
