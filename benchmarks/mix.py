"""The work that every contender gets: seeded jobs, and the servers and hosts that make them really fail."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from sandbox.pool import OWNER, Pool
from sandbox.stage import MEMORY_POLICY, WebServer, extra_startd

RETRIES = 2  # of a DAG node
HOSTS = [f"ep{number}" for number in range(1, 9)]
CONFIG = """
DAEMON_LIST = MASTER COLLECTOR NEGOTIATOR SCHEDD
NUM_CPUS = 2
DEFAULT_USERLOG_FORMAT_OPTIONS = ISO_DATE, SUB_SECOND
# Every start would query the other plugins too, which costs more than all the rest of it.
FILETRANSFER_PLUGINS = $(LIBEXEC)/curl_plugin
"""

# Of 100 jobs. Any that downloads its input can also land on the bad host, which is one of the eight.
MIX = {
    "healthy": 20,
    "flaky": 15,  # its download fails one to three times
    "outage": 30,  # its server is down at first
    "memory": 10,  # it asks for 128 MiB and uses 200 or 400
    "crash-once": 5,  # a DAG node whose first try writes no output
    "not-found": 6,  # its input is a 404
    "crash": 4,  # it never writes its output
    "user-hold": 4,
    "submit-hold": 3,
    "policy-hold": 3,
}
PERMANENT = ("not-found", "crash")
DELIBERATE = {"user-hold": "", "submit-hold": "hold = true", "policy-hold": "on_exit_hold = true"}

SCRIPT = """#!/bin/sh
megabytes=$1 crashes=$2 try=$3
[ "$try" -lt "$crashes" ] && exit 1
if [ "$megabytes" -gt 0 ]; then dd if=/dev/zero bs="$megabytes"M count=1 2>/dev/null | sleep 12; else sleep 2; fi
echo done > result
"""
DESCRIPTION = """
executable = job.sh
arguments = $(megabytes) $(crashes) $(try:0)
request_memory = 128
should_transfer_files = yes
transfer_input_files = $(url)
transfer_output_files = result
log = jobs.log
My.Task = "$(task)"
"""


class Task(NamedTuple):
    """One piece of work. A DAG node's retries are further jobs of the same task."""

    name: str
    kind: str
    is_node: bool
    bad_downloads: int = 0
    megabytes: int = 0
    crashes: int = 0

    @property
    def is_curable(self) -> bool:
        return self.kind not in (*PERMANENT, *DELIBERATE)

    @property
    def tries(self) -> int:
        return 1 + RETRIES * self.is_node


class Scenario(NamedTuple):
    tasks: list[Task]
    outage_minutes: int
    has_bad_host: bool


def outage(seed: int) -> Scenario:
    """The default ladder's waits add up to 30 minutes, and the starts between them take up to as long again."""
    tasks = [Task(f"outage-{number}", "outage", is_node=number % 2 == 0) for number in range(80)]
    return Scenario(tasks, random.Random(seed).randint(65, 75), has_bad_host=False)


def mix(seed: int) -> Scenario:
    """A third of the jobs are DAG nodes. The outage may end within the ladder or outlast it."""
    chance = random.Random(seed)
    minutes = chance.randint(20, 70)
    tasks = [
        Task(
            f"{kind}-{number}",
            kind,
            is_node=kind == "crash-once" or (kind not in DELIBERATE and number % 3 == 0),
            bad_downloads=chance.choices((1, 2, 3), (4, 2, 1))[0] if kind == "flaky" else 0,
            megabytes=chance.choice((200, 400)) if kind == "memory" else 0,
            crashes={"crash-once": 1, "crash": 1 + RETRIES}.get(kind, 0),
        )
        for kind, count in MIX.items()
        for number in range(count)
    ]
    chance.shuffle(tasks)
    return Scenario(tasks, minutes, has_bad_host=True)


class Site(NamedTuple):
    config: str
    working: WebServer
    down: WebServer

    def repair(self) -> None:
        self.down.fails = lambda *_: False


@contextmanager
def site(scenario: Scenario) -> Iterator[Site]:
    bad_downloads = {f"/{task.name}": task.bad_downloads for task in scenario.tasks}
    missing = {f"/{task.name}" for task in scenario.tasks if task.kind == "not-found"}
    with (
        WebServer(lambda path, earlier: earlier < bad_downloads[path], missing) as working,
        WebServer(lambda *_: True) as down,
        WebServer(lambda *_: True) as broken_proxy,
    ):
        config = CONFIG + "".join(map(extra_startd, HOSTS))
        if any(task.megabytes for task in scenario.tasks):
            config += MEMORY_POLICY
        if scenario.has_bad_host:
            config += f'{HOSTS[3]}_ENVIRONMENT = "http_proxy={broken_proxy.url} no_proxy=none.invalid"\n'
        yield Site(config, working, down)


def submit(pool: Pool, site: Site, tasks: list[Task], extra: str) -> Path:
    """Submit the tasks, with `extra` in each description, and return their common user log."""
    rows, dag = "", ""
    for task in tasks:
        url = f"{(site.down if task.kind == 'outage' else site.working).url}/{task.name}"
        if task.kind in DELIBERATE:
            seconds = 3600 if task.kind == "user-hold" else 0
            job = f'executable = /bin/sleep\narguments = {seconds}\nMy.Task = "{task.name}"\n{DELIBERATE[task.kind]}'
            pool.submit(f"{job}\nqueue")
        elif task.is_node:
            dag += f"JOB {task.name} node.sub\nRETRY {task.name} {RETRIES}\n"
            dag += f'VARS {task.name} task="{task.name}" url="{url}" try="$(RETRY)" '
            dag += f'megabytes="{task.megabytes}" crashes="{task.crashes}"\n'
        else:
            rows += f"{task.name} {url} {task.megabytes} {task.crashes}\n"
    pool.run("condor_hold", "-constraint", 'regexp("^user-hold", Task)', user=OWNER, check=False)  # there may be none
    plain = f"{DESCRIPTION}{extra}\nqueue task, url, megabytes, crashes from (\n{rows})\n"
    files = {"job.sh": SCRIPT, "plain.sub": plain, "node.sub": f"{DESCRIPTION}{extra}\nqueue\n", "all.dag": dag}
    folder = pool.workdir(files)
    pool.submit_dag(folder, "all.dag")
    pool.run("condor_submit", "plain.sub", user=OWNER, cwd=folder)
    return folder / "jobs.log"
