"""Put trouble into a pool: made-up holds, and a web server that fails on demand."""

import threading
import time
from collections.abc import Callable, Container
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple, Self

from sandbox.pool import OWNER, Pool, wait_for


class Hold(NamedTuple):
    code: int
    subcode: int
    reason: str


def download_error(host: str = "data.example.org") -> Hold:
    return Hold(
        13,
        256,
        "Transfer input files failure at execution point slot1_1@ep1.example.org using protocol http. "
        f"Details: The requested URL returned error: 503 ( URL file = http://{host}/input.dat )",
    )


DOWNLOAD_ERROR = download_error()
OUT_OF_MEMORY = Hold(34, 102, "Error from slot1_1@ep1.example.org: Job has gone over cgroup memory limit.")

# A job that really fails this way within seconds, on a pool with MEMORY_POLICY.
MEMORY_POLICY = """
use POLICY : Hold_If_Memory_Exceeded
STARTER_UPDATE_INTERVAL = 1
STARTER_INITIAL_UPDATE_INTERVAL = 1
POLLING_INTERVAL = 1
PID_SNAPSHOT_INTERVAL = 1
PROCD_MAX_SNAPSHOT_INTERVAL = 1
"""


def hungry_job(megabytes: int, seconds: int = 6) -> str:
    """A script that holds on to so much memory. dd fills its buffer, then blocks on the pipe."""
    return f"#!/bin/sh\ndd if=/dev/zero bs={megabytes}M count=1 2>/dev/null | sleep {seconds}\n"


def held_jobs(pool: Pool, hold: Hold, count: int = 1, extra: str = "", owner: str = OWNER) -> int:
    """Submit jobs that are held for this reason, and return their cluster. `extra` is more submit commands."""
    cluster = pool.submit(f"executable = /bin/true\nhold = true\nrequest_memory = 1024\n{extra}\nqueue {count}", owner)
    relabel(pool, f"ClusterId == {cluster}", hold)
    return cluster


def hold_again(pool: Pool, constraint: str, hold: Hold) -> None:
    pool.run("condor_hold", "-constraint", constraint)
    relabel(pool, constraint, hold)


def relabel(pool: Pool, constraint: str, hold: Hold) -> None:
    """Change the reason of held jobs, in one transaction. Like any write of the code, it adds one to NumHolds."""
    reason = hold.reason.replace('"', '\\"')
    edits = (f"HoldReasonCode={hold.code}", f"HoldReasonSubCode={hold.subcode}", f'HoldReason="{reason}"')
    pool.run("condor_qedit", "-constraint", constraint, *edits)


class WebServer:
    """Answers 503 whenever `fails(path, earlier requests for that path)` is true, and 404 for `missing` paths.

    Use it in a `with` block.
    """

    def __init__(self, fails: Callable[[str, int], bool], missing: Container[str] = ()) -> None:
        self.fails = fails
        self.answers: list[tuple[str, int]] = []  # path and status
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                earlier = sum(path == self.path for path, _ in server.answers)
                status = 503 if server.fails(self.path, earlier) else 404 if self.path in missing else 200
                server.answers.append((self.path, status))
                self.send_response(status)
                self.send_header("Content-Length", "0")
                self.end_headers()

            def log_message(self, format: str, *args: object) -> None:
                """Say nothing."""

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._http.serve_forever, args=(0.1,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._http.shutdown()
        self._http.server_close()


def extra_schedds(*names: str) -> str:
    """Configuration for more schedds in one pool. Each is known as NAME@localhost."""
    return "".join(
        f"""
        {name} = $(SCHEDD)
        {name}_ARGS = -f -local-name {name}
        {name}.SCHEDD_NAME = {name.lower()}@localhost
        {name}.SCHEDD_LOG = $(LOG)/{name}Log
        {name}.SPOOL = $(SPOOL)/{name}
        {name}.SCHEDD_ADDRESS_FILE = $(LOG)/.{name}_address
        {name}.SCHEDD_SUPER_ADDRESS_FILE =
        {name}.SCHEDD_DAEMON_AD_FILE = $(LOG)/.{name}_classad
        {name}.JOB_QUEUE_LOG = $(SPOOL)/{name}_queue.log
        {name}.HISTORY = $(SPOOL)/{name}_history
        DAEMON_LIST = $(DAEMON_LIST) {name}
        """
        for name in map(str.upper, names)
    )


def extra_startd(machine: str, config: str = "") -> str:
    """Configuration for another execute host of that name. `config` lines apply to it alone."""
    name = machine.upper()
    own = f"""
        STARTD_LOG = $(LOG)/{name}Log
        STARTD_ADDRESS_FILE = $(LOG)/.{name}_address
        NETWORK_HOSTNAME = {machine}
        {config}
    """
    lines = "".join(f"{name}.{line.strip()}\n" for line in own.splitlines() if line.strip())
    return f"{name} = $(STARTD)\n{name}_ARGS = -f -local-name {name}\nDAEMON_LIST = $(DAEMON_LIST) {name}\n{lines}"


# A pool in which no negotiation cycle comes by itself, and whose slots refuse the job of `strand_a_job` at first.
SLEEPY_NEGOTIATOR = """
NEGOTIATOR_INTERVAL = 3000
SCHEDD_INTERVAL = 3000
CLAIM_WORKLIFE = 0
START = TARGET.Late =!= true
"""
MAY_NUDGE = "NEGOTIATOR.ALLOW_ADVERTISE_SCHEDD = $(ALLOW_DAEMON), healer@localhost\n"


def strand_a_job(pool: Pool, extra: str = "") -> int:
    """Leave a job idle beside a free slot that matches it, and return its cluster."""
    wait_for(lambda: pool.run("condor_status", "-af", "Name"), "the slot")
    cluster = pool.submit(f"executable = /bin/true\n+Late = true\n{extra}\nqueue")

    def try_for_a_refusal() -> bool:
        time.sleep(3)
        if pool.jobs(f"ClusterId == {cluster} && LastRejMatchTime > 0"):
            return True
        # On 25.x a submission does not always start a cycle, but a release does.
        pool.run("condor_hold", str(cluster), user=OWNER)
        pool.run("condor_release", str(cluster), user=OWNER)
        return False

    wait_for(try_for_a_refusal, "the negotiator to turn it down")
    time.sleep(4)  # for any cycle that is still to come
    with pool.config_file.open("a") as config:
        config.write("START = true\n")
    pool.run("condor_reconfig", "-daemon", "startd")
    wait_for(lambda: pool.run("condor_status", "-af:r", "Start").startswith("true"), "the slot to change its mind")
    return cluster
