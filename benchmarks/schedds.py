"""One healer for twenty real schedds, first while all answer and then while one is frozen."""

import time

import psutil

from benchmarks import measure, queues
from sandbox.healer import Healer
from sandbox.pool import Pool, wait_for
from sandbox.stage import extra_schedds

POLICY = "version: 1\nstorms: {enabled: false}\nrules: [{name: later, steps: [{action: release, after: 1d}]}]"
INTERVAL, ROUNDS = 10, 4


def cycle_seconds(healer: Healer) -> dict[str, object]:
    before = len(healer.log("cycle"))
    time.sleep(INTERVAL * ROUNDS)
    seconds = [line["seconds"] for line in healer.log("cycle")[before:]]
    return {"cycles": len(seconds), "seconds": measure.spread(seconds)}


def run(count: int = 20, jobs: int = 1000) -> dict[str, object]:
    names = [f"ap{number}" for number in range(1, count)]
    with Pool(config=f"{queues.QUEUE_ONLY}SCHEDD_INTERVAL = 300\n{extra_schedds(*names)}") as pool:
        wait_for(lambda: len(pool.run("condor_status", "-schedd", "-af", "Name").split()) == count, "the schedds")
        for schedd in (pool, *map(pool.at_schedd, names)):
            queues.fill(schedd, jobs, queues.DOWNLOAD_FAILED)
            queues.fill(schedd, jobs, "")
        healer = Healer(pool, POLICY)
        with healer.service("--all-schedds", "--interval", str(INTERVAL)) as process:
            service = psutil.Process(process.pid)
            healer.wait_cycles(2 * count)
            cpu = measure.cpu_seconds(service)
            answering = cycle_seconds(healer)
            cpu, megabytes = measure.cpu_seconds(service) - cpu, measure.megabytes(service)
            pool.daemon("schedd").suspend()
            return {
                "schedds": count,
                "held_and_idle_on_each": jobs,
                "healer_mb": megabytes,
                "healer_cpu_seconds_a_round": round(cpu / ROUNDS, 2),
                "all_answer": answering,
                "one_is_frozen": cycle_seconds(healer),
            }
