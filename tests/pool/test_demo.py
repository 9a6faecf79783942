"""The demo checks its own claims against the pool. Here it must pass, and clean up however it ends."""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from sandbox.pool import wait_for


@pytest.fixture
def demo():
    """The running demo. Afterwards, none of the processes that it was seen to start may be left."""
    command = [sys.executable, "-u", "-m", "sandbox.demo"]
    process = psutil.Popen(
        command,
        cwd=Path(__file__).parents[2],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        process_group=0,
    )
    started = set()

    def lines():
        for line in process.stdout:
            with contextlib.suppress(psutil.NoSuchProcess):
                started.update(process.children(recursive=True))
            yield line

    with process:
        try:
            yield process, lines()
        finally:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.terminate()
    assert started
    wait_for(lambda: not any(map(is_alive, started)), "the demo's processes to end", timeout=30)


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.timeout(600)
def test_every_scene_is_borne_out_and_counted(demo):
    process, lines = demo
    output = "".join(lines)
    assert process.wait() == 0, output
    confirmed = {line.split()[2] for line in output.splitlines() if " OK: " in line}
    assert confirmed == {
        "download",
        "memory",
        "owner",
        "idle",
        "nudge",
        "DAG-node",
        "DAG-typo",
        "DAG-parked",
        "metrics",
    }
    for action in ("release", "remove", "resume", "reschedule", "alert"):
        assert f'healer_actions_total{{action="{action}",result="ok"' in output


def test_ctrl_c_ends_it_without_a_traceback(demo):
    process, lines = demo
    next(line for line in lines if "healer: release" in line)
    os.killpg(process.pid, signal.SIGINT)  # as a terminal does
    assert "Traceback" not in "".join(lines)
    assert process.wait() == 128 + signal.SIGINT
