"""Put trouble into a pool: made-up holds, and a web server that fails on demand."""

import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple, Self

from sandbox.pool import OWNER, Pool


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
    """Answers 503 whenever `fails(path, earlier requests for that path)` is true. Use it in a `with` block."""

    def __init__(self, fails: Callable[[str, int], bool]) -> None:
        self.fails = fails
        self.answers: list[tuple[str, int]] = []  # path and status
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                earlier = sum(path == self.path for path, _ in server.answers)
                status = 503 if server.fails(self.path, earlier) else 200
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
