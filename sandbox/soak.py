"""Kill healer again and again while two instances heal one queue, and check that every promise holds.

`python -m sandbox.soak KILLS [SEED]` runs until so many kills have landed in the middle of an action.
"""

import multiprocessing
import os
import random
import signal
import sys
import time
from collections import Counter
from multiprocessing.process import BaseProcess
from pathlib import Path

from healer import settings
from healer.report import logs
from healer.service.once import run_once
from sandbox.healer import Healer
from sandbox.pool import OWNER, Pool
from sandbox.stage import OUT_OF_MEMORY, held_jobs, hold_again

RELEASES, FIRST_REQUEST = 3, 1024
POLICY = f"""
version: 1
limits: {{releases_per_minute: 1000000, removals_per_hour: 1000000}}
rules:
  - name: ladder
    steps:
      - {{action: release, times: {RELEASES}, raise: {{memory: {{factor: 2, max: 1TB}}}}}}
      - {{action: remove}}
"""


class BrokenPromiseError(Exception):
    pass


class Referee:
    """Holds jobs again once they are released, and keeps its own count of how often each was."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._releases: dict[int, int] = {}  # by cluster
        self._deliberate = {
            held_jobs(pool, OUT_OF_MEMORY, extra="+HealerIgnore = true"),
            held_jobs(pool, OUT_OF_MEMORY),
        }
        pool.run("condor_hold", str(max(self._deliberate)), user=OWNER)
        self.removed = self.released = 0

    @property
    def waiting(self) -> int:
        return len(self._releases)

    def add_jobs(self, up_to: int) -> None:
        while self.waiting < up_to:
            self._releases[held_jobs(self._pool, OUT_OF_MEMORY)] = 0

    def check(self) -> None:
        """Call this while no instance is in the middle of a release."""
        ads = self._pool.jobs("JobStatus != 3", "ClusterId", "JobStatus", "RequestMemory", "Healer")
        jobs = {ad["ClusterId"]: ad for ad in ads}
        for cluster in self._deliberate:
            ad = jobs.get(cluster, {})
            _require((ad.get("JobStatus"), ad.get("RequestMemory"), ad.get("Healer")) == (5, FIRST_REQUEST, None), ad)
        for cluster in self._releases.keys() - jobs.keys():
            _require(self._releases.pop(cluster) == RELEASES, f"{cluster} was removed early")
            self.removed += 1
        released = [cluster for cluster in self._releases if jobs[cluster]["JobStatus"] == 1]
        for cluster, releases in self._releases.items():
            ad = jobs[cluster]
            if cluster in released:
                self._releases[cluster] = releases = releases + 1
                _require(ad["Healer"]["attempts"] == releases <= RELEASES, ad)
            steps = (releases,) if cluster in released else (releases, releases + 1)  # the next may be under way
            _require(ad["RequestMemory"] in [FIRST_REQUEST * 2**step for step in steps], ad)
        if released:
            self.released += len(released)
            hold_again(self._pool, f"member(ClusterId, {{{','.join(map(str, released))}}})", OUT_OF_MEMORY)


def _require(is_kept: bool, evidence: object) -> None:
    if not is_kept:
        raise BrokenPromiseError(evidence)


def start_cycle(healer: Healer, tripwire: int | None = None) -> BaseProcess:
    """`healer run --once`, forked from here to spare its imports."""

    def cycle() -> None:
        os.environ.update(healer.env)
        if tripwire:
            os.environ.update(TRIPWIRE=str(tripwire), PYTHONPATH=str(Path(__file__).with_name("tripwire")))
        sys.stderr = healer.log_file.open("a")
        os.dup2(sys.stderr.fileno(), 2)
        logs.configure()
        sys.exit(not run_once(settings.load(elastic_pool=True)))

    process = multiprocessing.get_context("fork").Process(target=cycle)
    process.start()
    return process


def soak(pool: Pool, kills: int, seed: int) -> Counter[str]:
    chance, tally = random.Random(seed), Counter[str]()
    instances = [Healer(pool, POLICY), Healer(pool, POLICY)]
    for healer in instances:  # a journal that is new to a queue with stamps counts as lost, and removes nothing
        healer.once()
    referee = Referee(pool)
    while tally["kills in an action"] < kills:
        referee.add_jobs(up_to=4)
        moment = chance.randint(1, 9)  # a raise has six, and there are several batches
        first, second = start_cycle(instances[0], moment), None
        instances.reverse()
        if chance.random() < 0.5:
            second = start_cycle(instances[0])
            time.sleep(chance.uniform(0.1, 0.5))
            if second.is_alive() and second.pid and chance.random() < 0.5:
                os.kill(second.pid, signal.SIGKILL)
                tally["kills at random"] += 1
            second.join()
            tally["rounds with two instances"] += 1
        first.join()
        tally["kills in an action"] += first.exitcode == -signal.SIGKILL
        referee.check()
    for _ in range(RELEASES + 1):  # left in peace, it must finish the work
        instances[0].once("--elastic-pool")
        referee.check()
    _require(not referee.waiting, f"{referee.waiting} jobs were never finished")
    return tally + Counter({"jobs released": referee.released, "jobs removed": referee.removed})


if __name__ == "__main__":
    wanted, seed = int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 1
    for series in (25, 23):
        with Pool(series, "DAEMON_LIST = MASTER COLLECTOR SCHEDD") as sandbox:
            print(
                f"HTCondor {series}, seed {seed}: no promise broken:",
                dict(soak(sandbox, wanted // 2, seed)),
                flush=True,
            )
