"""The service's memory over ten thousand cycles, while jobs come, are healed, are held again and go."""

import time

import psutil

from benchmarks import measure, queues
from sandbox.healer import Healer
from sandbox.pool import Pool
from sandbox.stage import OUT_OF_MEMORY, held_jobs, hold_again

POLICY = "version: 1\nextends: default\nlimits: {releases_per_minute: 100000}"


def run(cycles: int = 10_000) -> dict[str, object]:
    with Pool(config=queues.QUEUE_ONLY) as pool:
        healer, megabytes = Healer(pool, POLICY), {}
        with healer.service("--interval", "0.05") as process:
            for mark in range(cycles // 10, cycles + 1, cycles // 10):
                while healer.cycles < mark:
                    cluster = held_jobs(pool, OUT_OF_MEMORY, 20)
                    time.sleep(1)
                    hold_again(pool, f"ClusterId == {cluster}", OUT_OF_MEMORY)
                    time.sleep(1)
                    pool.run("condor_rm", str(cluster))
                megabytes[mark] = measure.megabytes(psutil.Process(process.pid))
            releases = int(healer.metric("healer_actions_total", action="release", result="ok"))
    return {"healer_mb_by_cycle": megabytes, "releases": releases}
