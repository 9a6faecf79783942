"""`python -m benchmarks [NAME ...]` runs these benchmarks, or all, and keeps their figures in build/benchmarks."""

import importlib
import json
import signal
import sys
from pathlib import Path

from benchmarks import plot

NAMES = ("healing", "release", "load", "idle", "commands", "growth", "dags", "schedds", "endurance")
RESULTS = Path("build/benchmarks")


def main(names: list[str]) -> None:
    if unknown := set(names) - set(NAMES):
        sys.exit(f"There is no benchmark {', '.join(sorted(unknown))}. Choose from {', '.join(NAMES)}.")
    RESULTS.mkdir(parents=True, exist_ok=True)
    for name in names or NAMES:
        benchmark = importlib.import_module(f"benchmarks.{name}")
        print(f"{name}: {benchmark.__doc__}", flush=True)
        figures = json.dumps(benchmark.run(), indent=2)
        (RESULTS / f"{name}.json").write_text(figures + "\n")
        print(figures, flush=True)
    plot.draw({file.stem: json.loads(file.read_text()) for file in RESULTS.glob("*.json")}, RESULTS / "benchmarks.png")


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the pools are taken down
    main(sys.argv[1:])
