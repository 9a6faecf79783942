"""Measure the time and the memory of a command."""

import contextlib
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import psutil

Command = Sequence[str | Path]


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def seconds(command: Command, env: Mapping[str, str]) -> float:
    quiet = subprocess.DEVNULL
    return timed(lambda: subprocess.run(command, env=env, check=True, stdout=quiet, stderr=quiet))


def peak_megabytes(command: Command, env: Mapping[str, str]) -> int:
    """The highest PSS of a command and its children together. Sampling slows it, so this is a run of its own."""
    process = psutil.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        peak = max(peak, megabytes(process))
        time.sleep(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak


def megabytes(process: psutil.Process) -> int:
    with contextlib.suppress(psutil.NoSuchProcess):
        return round(int(sum(each.memory_full_info().pss for each in _family(process))) / 1e6)
    return 0


def cpu_seconds(process: psutil.Process) -> float:
    """So far, with that of its children, whether they have ended or not."""
    while True:
        with contextlib.suppress(psutil.NoSuchProcess):
            return float(sum(sum(each.cpu_times()[:4]) for each in _family(process)))


def _family(process: psutil.Process) -> list[psutil.Process]:
    return [process, *process.children(recursive=True)]


def spread(values: Sequence[float]) -> dict[str, float]:
    figures = {"median": statistics.median(values), "least": min(values), "most": max(values)}
    return {name: float(f"{figure:.3g}") for name, figure in figures.items()}
