"""healer and its peers, each on the same fast clock. The peers' own configuration is in peers/."""

import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple

from sandbox.healer import Healer
from sandbox.pool import Pool
from sandbox.quick import quick_policy

# Seconds. Starting a job cannot be sped up, so on a faster clock the starts would set the pace, not the waits.
MINUTE = 2
POLICY = quick_policy(60 / MINUTE)
PEERS = Path(__file__).with_name("peers")
LOG = "contender.log"  # in the pool's folder


class Contender(NamedTuple):
    config: str = ""  # for the pool
    submit: str = ""  # for every job
    service: Callable[[Pool], AbstractContextManager[object]] = nullcontext


@contextmanager
def healer(pool: Pool) -> Iterator[None]:
    """The default policy, with the default cycle of half a minute."""
    installed = Healer(pool, POLICY)
    with installed.service("--interval", str(MINUTE / 2)) as process:
        yield
        if process.poll() is not None:
            raise RuntimeError(f"healer ended early: {installed.log_file.read_text()[-2000:]}")
    shutil.copy(installed.log_file, pool.folder / LOG)


@contextmanager
def cron(pool: Pool) -> Iterator[None]:
    env, done = pool.env | pool.token_env(), threading.Event()

    def every_five_minutes() -> None:
        while not done.wait(5 * MINUTE):
            subprocess.run([sys.executable, PEERS / "cron.py", str(MINUTE)], env=env, check=True, timeout=120)

    with ThreadPoolExecutor(1) as thread:
        runs = thread.submit(every_five_minutes)
        try:
            yield
        finally:
            done.set()
    runs.result()  # a peer that crashed must not pass for one that lost


def built_in(*files: str) -> Contender:
    config = "".join((PEERS / file).read_text() for file in files)
    return Contender(f"MINUTE = {MINUTE}\n{config}", (PEERS / "memory.sub").read_text())


CONTENDERS = {
    "healer": Contender(service=healer),
    "built_in": built_in("release.conf", "cap.conf"),
    "built_in_no_cap": built_in("release.conf"),
    "cron": Contender(service=cron),
}
