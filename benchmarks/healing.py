"""How much healer and its peers heal, and at what waste: each on a real pool of its own, with the same faults."""

import json
import shutil
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks import mix, tally
from benchmarks.contenders import CONTENDERS, LOG, MINUTE, POLICY, Contender
from sandbox.htcondor import find
from sandbox.pool import Pool, wait_for

Scores = dict[str, dict[str, Any]]  # by contender

PATIENCE = 180 * MINUTE  # after the repair; long enough for a backoff with no cap


def play(scenario: mix.Scenario, contender: Contender, stop: threading.Event, logs: Path | None) -> dict[str, Any]:
    with mix.site(scenario) as site, Pool(config=site.config + contender.config) as pool:
        wait_for(lambda: len(pool.run("condor_status", "-af", "Machine").split()) == len(mix.HOSTS), "the hosts")
        with contender.service(pool):
            log = mix.submit(pool, site, scenario.tasks, contender.submit)
            began_at = time.time()
            stop.wait(scenario.outage_minutes * MINUTE)
            site.repair()
            repaired_at = time.time()
            while True:
                jobs = tally.jobs_by_task(pool)
                is_over = all(tally.is_settled(task, jobs[task.name]) for task in scenario.tasks)
                if is_over or time.time() > repaired_at + PATIENCE or stop.wait(2):
                    break
        if logs:
            logs.mkdir(parents=True, exist_ok=True)
            for file in (log, *pool.folder.glob(LOG)):
                shutil.copy(file, logs)
        return tally.score(scenario.tasks, jobs, log, began_at, repaired_at)


def compare(scenario: mix.Scenario, at_once: int, logs: Path | None) -> Scores:
    stop = threading.Event()
    with ThreadPoolExecutor(at_once) as threads:
        try:
            games = {
                name: threads.submit(play, scenario, contender, stop, logs and logs / name)
                for name, contender in CONTENDERS.items()
            }
            return {name: game.result() for name, game in games.items()}
        finally:
            stop.set()  # after an error or a signal, each thread still has a pool to take down
            threads.shutdown(cancel_futures=True)


def max_wait() -> float:
    [rule] = (rule for rule in json.loads(POLICY)["rules"] if rule["name"] == "retry-transfers")
    return float(max(step.get("max_wait", 0) for step in rule["steps"]))


def outage_targets(scores: Scores, curable: int) -> dict[str, bool]:
    healer = scores["healer"]
    wave = healer["repair_to_first_wave_seconds"]
    return {
        # On a busy machine the starts can stretch the ladder past the repair, and the round then proves little.
        "outage_outlasted_ladder": scores["built_in"]["removals"] > 0,
        "all_completed": healer["completed"] == curable,
        "none_removed": healer["removals"] == 0,
        "half_a_wasted_start_per_job": healer["wasted_after_first_failure"] <= curable / 2,
        "first_wave_within_max_wait": wave is not None and wave <= max_wait(),
    }


def mix_targets(scores: Scores, curable: int) -> dict[str, bool]:
    healer = scores["healer"]

    def is_half_the_best(measure: str) -> bool:
        return bool(2 * healer[measure] <= min(score[measure] for name, score in scores.items() if name != "healer"))

    return {
        "all_completed": healer["completed"] == curable,
        "no_deliberate_hold_touched": healer["deliberate_touched"] == 0,
        "half_the_wasted_starts": is_half_the_best("wasted_starts"),
        "half_the_wasted_starts_after_first_failure": is_half_the_best("wasted_after_first_failure"),
    }


SCENARIOS = {"outage": (mix.outage, outage_targets), "mix": (mix.mix, mix_targets)}


def run(
    seeds: Sequence[int] = (1, 2, 3),
    scenarios: Sequence[str] = tuple(SCENARIOS),
    at_once: int = len(CONTENDERS),
    logs: Path | None = None,
) -> dict[str, object]:
    """`at_once` contenders run side by side. The jobs' logs and healer's are kept under `logs`, if it is given."""
    find()  # unpack HTCondor once, before the threads ask for it

    def round_of(name: str, seed: int) -> dict[str, object]:
        make, targets = SCENARIOS[name]
        scenario = make(seed)
        curable = sum(task.is_curable for task in scenario.tasks)
        scores = compare(scenario, at_once, logs and logs / f"{name}-{seed}")
        return {
            "seed": seed,
            "jobs": len(scenario.tasks),
            "curable": curable,
            "outage_seconds": scenario.outage_minutes * MINUTE,
            "contenders": scores,
            "targets_met": targets(scores, curable),
        }

    rounds = {name: [round_of(name, seed) for seed in seeds] for name in scenarios}
    return {"speedup": 60 / MINUTE, "max_wait_seconds": max_wait(), **rounds}
