"""What running DAGs and a full history add to a cycle in which nothing has changed. Every DAGMan is real."""

from concurrent.futures import ThreadPoolExecutor

import psutil

from benchmarks import measure, queues
from sandbox.healer import Healer
from sandbox.pool import Pool, wait_for

CONFIG = f"""{queues.QUEUE_ONLY}
SCHEDD_INTERVAL = 300
SCHEDD_INTERVAL_TIMESLICE = 0.9
START_SCHEDULER_UNIVERSE = true
MAX_RUNNING_SCHEDULER_JOBS_PER_OWNER = 100000
DAGMAN_USER_LOG_SCAN_INTERVAL = 3600
DAGMAN_QUEUE_UPDATE_INTERVAL = 3600
"""
HISTORY = 30_000  # jobs, which fill the history file and both of its rotations
AT_ONCE = 50  # DAGs. A schedd that is starting a thousand answers nobody.
ONE_IN = 10  # of the DAGs has a node that cannot be submitted


def submit(pool: Pool, fails: bool, waits: bool = True) -> int:
    """With no slots in the pool, a node that is submitted keeps its DAG running."""
    nodes = "JOB Waits node.sub\n" * waits + "JOB Fails missing.sub\n" * fails
    return pool.submit_dag(pool.workdir({"a.dag": nodes, "node.sub": "executable = /bin/true\nqueue\n"}), "a.dag")


def start_some(pool: Pool) -> None:
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda number: submit(pool, fails=number % ONE_IN == 0), range(AT_ONCE)))
    wait_for(lambda: pool.count("DAGManJobId > 0") == pool.count("JobUniverse == 7"), "the nodes")


def quiet_cycles(pool: Pool, dags: int) -> dict[str, object]:
    healer = Healer(pool)
    with healer.service("--interval", "2") as process:
        failed = dags // ONE_IN
        wait_for(lambda: healer.metric("healer_jobs", state="submit-failed") == failed, "the failures", timeout=300)
        healer.wait_cycles(12)
        seconds = [line["seconds"] for line in healer.log("cycle")[-10:]]
        peak = measure.megabytes(psutil.Process(process.pid))
    return {"dags": dags, "cycle_seconds": measure.spread(seconds), "healer_mb": peak}


def cycles_until_seen(pool: Pool) -> int:
    """From the moment that a failed DAG is in history, counting the cycle that may be under way."""
    healer = Healer(pool)
    with healer.service("--interval", "5"):
        healer.wait_cycles()
        dag = submit(pool, fails=True, waits=False)
        wait_for(lambda: pool.run("condor_history", str(dag), "-scanlimit", "10", "-af", "ExitCode"), "the DAG's end")
        before = healer.cycles
        wait_for(lambda: any(f"{dag}.0" in line["jobs"] for line in healer.log("alert")), "the alert")
        return max(healer.cycles - before, 1)


def run(sizes: tuple[int, ...] = (0, 200, 2000)) -> dict[str, object]:
    with Pool(config=CONFIG) as pool:
        queues.fill(pool, HISTORY, "hold = true")
        pool.run("condor_rm", "-all")
        wait_for(lambda: not pool.count(), "the history to fill", timeout=600)
        figures = []
        for first, size in zip((0, *sizes), sizes, strict=False):
            for _ in range(first, size, AT_ONCE):
                start_some(pool)
            queues.settle(pool)
            figures.append(quiet_cycles(pool, size))
        return {"quiet_cycles": figures, "cycles_until_a_failure_shows": cycles_until_seen(pool)}
