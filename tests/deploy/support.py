"""What the tests of deploy/ share."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from sandbox.pool import Pool, wait_for
from sandbox.stage import Hold, relabel

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"

# The default policy removes a node with this hold at once, but only if the DAG's files show a RETRY.
NO_OUTPUT = Hold(
    12,
    2,
    "Transfer output files failure at execution point slot1_1@ep1.example.org while sending files to access point "
    "ap1. Details: reading from file /var/lib/condor/execute/dir_1/out.dat: (errno 2) No such file or directory",
)


def need(*programs: str, root: bool = False) -> None:
    """Fail where a skip would let a broken deployment pass."""
    if root and os.geteuid():
        pytest.fail("this test switches accounts and mounts folders: run it as root", pytrace=False)
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.fail(f"this test needs {', '.join(missing)}: install Debian's packages for them", pytrace=False)


def run(*command: str | Path, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, env=env, cwd=ROOT, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout.strip()


def steps(heading: str) -> str:
    """The first shell block under this heading of the install guide."""
    section = (ROOT / "docs/install.md").read_text().split(f"# {heading}\n")[1]
    return str(re.findall(r"```sh\n(.*?)```", section, re.DOTALL)[0])


def closed_dag(pool: Pool) -> Path:
    """Start a DAG in a folder that only its owner may enter. Its one node has a RETRY, and is held."""
    node = "executable = /bin/true\nhold = true\nqueue\n"
    folder = pool.workdir({"w.dag": "JOB A a.sub\nRETRY A 1\n", "a.sub": node})
    folder.chmod(0o700)
    is_node = f"DAGManJobId == {pool.submit_dag(folder, 'w.dag')}"
    wait_for(lambda: pool.jobs(is_node, "ClusterId"), "DAGMan to submit the node")
    relabel(pool, is_node, NO_OUTPUT)
    return folder


def has_retried(folder: Path) -> bool:
    return "Retrying node A" in (folder / "w.dag.dagman.out").read_text()
