"""Large queues, on a pool in which nothing runs."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from sandbox.pool import OTHER_OWNER, OWNER, POOL_ACCOUNT, Pool, wait_for

QUEUE_ONLY = "DAEMON_LIST = MASTER COLLECTOR SCHEDD\n"
CLUSTER = 1000  # jobs

# Every job has a reason and a host of its own, as real ones do.
_HELD = 'hold = true\n+LastRemoteHost = "slot1_$(Process)@ep$(Cluster)-$(Process).example.org"\n'
DOWNLOAD_FAILED = f"""{_HELD}
+HoldReasonCode = 13
+HoldReasonSubCode = 256
+HoldReason = "Transfer input files failure at execution point slot1_$(Process)@ep$(Cluster).example.org \\
using protocol https. Details: The requested URL returned error: 503 \\
( URL file = https://data.example.org/run$(Cluster)/part$(Process).dat )"
"""
MEMORY_EXCEEDED = f"""{_HELD}
size = 1000 + 128 * ($(Process) % 200)
request_memory = $INT(size)
+HoldReasonCode = 34
+HoldReasonSubCode = 102
+HoldReason = "Error from slot1_$(Process)@ep$(Cluster).example.org: Job has gone over cgroup memory limit."
"""


def fill(pool: Pool, jobs: int, description: str) -> None:
    for number, first in enumerate(range(0, jobs, CLUSTER)):
        queue = f"queue {min(CLUSTER, jobs - first)}"
        owner = (OWNER, OTHER_OWNER)[number % 2]
        pool.submit(f"executable = /bin/true\nrequest_memory = 2000\n{description}\n{queue}", owner)


def settle(pool: Pool) -> None:
    schedd = pool.daemon("schedd")
    wait_for(lambda: schedd.cpu_percent(interval=1) < 5, "the schedd to settle")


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
    pool = Pool(config=f"{QUEUE_ONLY}SCHEDD_INTERVAL = 300")  # the usual, where the sandbox recounts every 5 s
    shutil.chown(shutil.copy(queue, pool.folder / "spool"), POOL_ACCOUNT)
    with pool:
        settle(pool)
        yield pool
