"""Time `healer plan` against `condor_q`'s analysis, on a real schedd and collector with made-up slots.

python -m benchmarks.idle [--seed N] [--scale N]
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from benchmarks.idle_pool import JOBS, SHAPES, SLOTS, crowded_pool
from sandbox.pool import Pool

POLICY = "version: 1\nextends: default\nlimits: {idle_after: 0}\n"
SHAPES_IN_DETAIL = 4  # -better-analyze takes minutes on them all


def timed(pool: Pool, command: list[str], environment: dict[str, str]) -> tuple[float, str]:
    started = time.perf_counter()
    done = subprocess.run(command, env=environment, cwd=pool.folder, capture_output=True, text=True, timeout=3600)
    if done.returncode:
        sys.exit(f"{command[0]} failed: {done.stderr}")
    return time.perf_counter() - started, done.stdout


def compare(pool: Pool, examples: list[str], runs: int) -> None:
    """Run the contenders in turn, so that a busy moment of the machine's falls on all alike."""
    (policy := pool.folder / "policy.yaml").write_text(POLICY)
    environment = pool.env | pool.token_env() | {"HEALER_STATE_DIR": str(pool.folder / "state")}
    plan = [str(Path(sys.executable).with_name("healer")), "plan", "--policy", str(policy)]
    few = examples[:: len(examples) // SHAPES_IN_DETAIL][:SHAPES_IN_DETAIL]
    contenders = {
        "healer plan": (plan, 1.0),
        "condor_q -analyze:summary": (["condor_q", "-analyze:summary", *examples], 1.0),
        "condor_q -better-analyze (scaled)": (["condor_q", "-better-analyze", *few], len(examples) / len(few)),
    }
    lines = timed(pool, [*plan, "--json"], environment)[1].splitlines()
    print("causes:", dict(Counter(json.loads(line)["cause"] for line in lines).most_common()))
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(runs):
        for name, (command, factor) in contenders.items():
            seconds[name].append(timed(pool, command, environment)[0] * factor)
    ours = statistics.median(seconds["healer plan"])
    for name, times in seconds.items():
        median = statistics.median(times)
        print(f"{name:34} {median:8.2f} s  ({min(times):.2f} to {max(times):.2f})  {median / ours:6.1f} x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=int, default=1, help="multiplies the shapes and the slots")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    shapes, slots = SHAPES * options.scale, SLOTS * options.scale
    print(f"{JOBS} idle jobs in {shapes} shapes, {slots} slots, seed {options.seed}, {os.cpu_count()} cores")
    with crowded_pool(random.Random(options.seed), shapes, slots) as (pool, examples):
        compare(pool, examples, options.runs)


if __name__ == "__main__":
    main()
