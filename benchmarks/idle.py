"""`healer plan` against `condor_q`'s analysis, on a real schedd and collector with made-up slots."""

import random
from collections import Counter, defaultdict

from benchmarks import measure
from benchmarks.idle_pool import JOBS, SHAPES, SLOTS, crowded_pool
from sandbox.healer import COMMAND, Healer

POLICY = "version: 1\nextends: default\nlimits: {idle_after: 0}\n"
SHAPES_IN_DETAIL = 4  # -better-analyze takes minutes on them all


def compare(seed: int, scale: int, rounds: int) -> dict[str, object]:
    """The contenders take turns, so that a busy moment of the machine's falls on all alike."""
    shapes, slots = SHAPES * scale, SLOTS * scale
    with crowded_pool(random.Random(seed), shapes, slots) as (pool, examples):
        healer = Healer(pool, POLICY)
        contenders: dict[str, tuple[measure.Command, int]] = {"healer": ([COMMAND, "plan"], 1)}
        if scale == 1:  # beyond that, only healer's own growth is of interest
            step = shapes // SHAPES_IN_DETAIL
            contenders["summary"] = ["condor_q", "-analyze:summary", *examples], 1
            contenders["better_analyze_scaled"] = ["condor_q", "-better-analyze", *examples[::step]], step
        causes = Counter(row["cause"] for row in healer.rows("plan"))
        times = defaultdict(list)
        for _ in range(rounds):
            for name, (command, factor) in contenders.items():
                times[name].append(measure.seconds(command, healer.env) * factor)
        return {
            "seed": seed,
            "jobs": JOBS,
            "shapes": shapes,
            "slots": slots,
            "causes": causes,
            "seconds": {name: measure.spread(each) for name, each in times.items()},
            "healer_peak_mb": measure.peak_megabytes([COMMAND, "plan"], healer.env),
        }


def run(rounds: int = 5) -> dict[str, object]:
    return {"usual": compare(1, 1, rounds), "other_seed": compare(2027, 1, rounds), "tenfold": compare(1, 10, rounds=3)}
