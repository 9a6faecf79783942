"""What cycles in which little has changed cost the schedd, against one query of the same jobs."""

import sys
import time
from collections.abc import Callable
from functools import partial

import psutil

from benchmarks import measure, queues
from benchmarks.release import BULK_PEER
from sandbox.healer import Healer
from sandbox.pool import Pool, wait_for
from sandbox.stage import Hold, held_jobs, relabel

CYCLES = 20
INTERVAL = 8  # seconds, so that a diagnosis of the idle jobs ends within the cycles that it would at the usual 30
POLICY = """
version: 1
extends: default
limits: {idle_after: 0}
storms: {enabled: false}
rules: [{name: later, steps: [{action: release, after: 1d}]}]
"""
CONFIG = "DAEMON_LIST = MASTER COLLECTOR SCHEDD STARTD"
# The schedd's own rounds and the negotiator's are put off, so that all of its CPU time is spent on its clients.
QUIET = "NEGOTIATOR_INTERVAL = 3000\nSCHEDD_INTERVAL = 3000\nPERIODIC_EXPR_INTERVAL = 3000"


def run(jobs: int = 100_000) -> dict[str, object]:
    with Pool(config=CONFIG) as pool:
        queues.fill(pool, jobs, queues.DOWNLOAD_FAILED)
        queues.fill(pool, jobs, "request_memory = $(Cluster)000")
        pool.reconfigure("DAEMON_LIST = $(DAEMON_LIST) NEGOTIATOR")  # as in any pool, it has seen the jobs once
        is_seen = "JobStatus == 1 && AutoClusterId isnt undefined"
        wait_for(lambda: pool.count(is_seen) == jobs, "a negotiation cycle")
        pool.reconfigure(QUIET)
        time.sleep(10)  # for the rounds that were already due
        queues.settle(pool)
        schedd, healer = pool.daemon("schedd"), Healer(pool, POLICY)
        query: measure.Command = [sys.executable, BULK_PEER, "query"]
        queries = []
        for _ in range(3):
            before = measure.cpu_seconds(schedd)
            measure.seconds(query, healer.env)
            queries.append(measure.cpu_seconds(schedd) - before)
        with healer.service("--interval", str(INTERVAL)) as process:
            service = psutil.Process(process.pid)
            wait_for(lambda: healer.metric("healer_jobs", state="idle") == jobs, "the first diagnosis", timeout=300)
            healer.wait_cycles(1)
            before, own, peak = measure.cpu_seconds(schedd), measure.cpu_seconds(service), 0
            goal = healer.cycles + CYCLES
            while healer.cycles < goal:
                peak = max(peak, measure.megabytes(service))
                time.sleep(0.2)
            used, own = measure.cpu_seconds(schedd) - before, measure.cpu_seconds(service) - own
            return {
                "held": jobs,
                "idle": jobs,
                "schedd_cpu_seconds": {"one_query": measure.spread(queries), "one_cycle": round(used / CYCLES, 3)},
                "healer_cpu_seconds_a_cycle": round(own / CYCLES, 2),
                "healer_peak_mb": peak,
                "cycles_until_seen": _freshness(pool, healer, jobs),
            }


def _freshness(pool: Pool, healer: Healer, jobs: int) -> dict[str, int]:
    """Make three changes between two cycles, and count the cycles until the metrics show each in full."""
    healer.wait_cycles(1)
    held_jobs(pool, Hold(46, 0, "The job exceeded allowed job duration"))
    relabel(pool, "ClusterId == 1 && ProcId < 100", Hold(14, 2, "Cannot access initial working directory /gone"))
    pool.run("condor_rm", "-constraint", "ClusterId == 2 && ProcId < 100")
    held = partial(healer.metric, "healer_jobs", state="held")
    is_seen: dict[str, Callable[[], bool]] = {
        "new_hold": lambda: held(cause="run-time") == 1,
        "edits": lambda: held(cause="iwd-missing") == 100,
        "departures": lambda: held() == jobs + 1 - 100,
    }
    seen: dict[str, int] = {}
    for cycle in range(1, CYCLES):
        healer.wait_cycles(1)
        seen = {name: cycle for name, shows in is_seen.items() if shows()} | seen
        if len(seen) == len(is_seen):
            return seen
    raise TimeoutError(f"healer never saw {is_seen.keys() - seen.keys()}")
