"""What the benchmarks share: large queues, and measuring a command."""

import contextlib
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import psutil

from sandbox.pool import OTHER_OWNER, OWNER, POOL_ACCOUNT, Pool, wait_for

QUEUE_ONLY = "DAEMON_LIST = MASTER COLLECTOR SCHEDD"
CLUSTER = 1000  # jobs

# Every job has a reason of its own, as real ones do.
DOWNLOAD_FAILED = """
+HoldReasonCode = 13
+HoldReasonSubCode = 256
+HoldReason = "Transfer input files failure at execution point slot1_$(Process)@ep$(Cluster).example.org \\
using protocol https. Details: The requested URL returned error: 503 \\
( URL file = https://data.example.org/run$(Cluster)/part$(Process).dat )"
"""
MEMORY_EXCEEDED = """
size = 1000 + 128 * ($(Process) % 200)
request_memory = $INT(size)
+HoldReasonCode = 34
+HoldReasonSubCode = 102
+HoldReason = "Error from slot1_$(Process)@ep$(Cluster).example.org: Job has gone over cgroup memory limit."
"""
HELD = 'hold = true\n+LastRemoteHost = "slot1_$(Process)@ep$(Cluster).example.org"\n'


def fill(pool: Pool, jobs: int, description: str) -> None:
    for number in range(jobs // CLUSTER):
        owner = (OWNER, OTHER_OWNER)[number % 2]
        pool.submit(f"executable = /bin/true\nrequest_memory = 2000\n{description}\nqueue {CLUSTER}", owner)


@contextlib.contextmanager
def saved_queue(jobs: int, description: str) -> Iterator[Path]:
    """A schedd's own queue file, so that each contender can start from the very same jobs."""
    with tempfile.TemporaryDirectory() as folder:
        with Pool(config=QUEUE_ONLY) as pool:
            fill(pool, jobs, description)
            file = shutil.copy(pool.folder / "spool/job_queue.log", folder)
        yield Path(file)


@contextlib.contextmanager
def pool_with(queue: Path) -> Iterator[Pool]:
    pool = Pool(config=QUEUE_ONLY)
    shutil.chown(shutil.copy(queue, pool.folder / "spool"), POOL_ACCOUNT)
    with pool:
        schedd = pool.daemon("schedd")
        wait_for(lambda: schedd.cpu_percent(interval=1) < 5, "the schedd to settle")
        yield pool


def seconds(command: Sequence[str | Path], env: Mapping[str, str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, env=env, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - started


def peak_megabytes(command: Sequence[str | Path], env: Mapping[str, str]) -> float:
    """The highest PSS of a command and its children together. Sampling slows it, so this is a run of its own."""
    process = psutil.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peak = 0.0
    while process.poll() is None:
        peak = max(peak, megabytes(process))
        time.sleep(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak


def megabytes(process: psutil.Process) -> float:
    with contextlib.suppress(psutil.NoSuchProcess):
        return float(sum(each.memory_full_info().pss for each in (process, *process.children(recursive=True))) / 1e6)
    return 0


def spread(values: Sequence[float]) -> dict[str, float]:
    return {
        "median": round(statistics.median(values), 2),
        "least": round(min(values), 2),
        "most": round(max(values), 2),
    }
