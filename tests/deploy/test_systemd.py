"""The unit: how systemd rates it, and whether healer still works inside it."""

import os
import pwd
import signal
import socket
import subprocess
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from sandbox.pool import free_port, wait_for
from sandbox.stage import OUT_OF_MEMORY, held_jobs
from tests.deploy import unit
from tests.deploy.host import Site, installed
from tests.deploy.support import DEPLOY, closed_dag, has_retried, need, run


@pytest.fixture(scope="module")
def site() -> Iterator[Site]:
    with installed(25) as site:
        site.follow("Let it act on jobs", "Give it a token")
        yield site


def environment(site: Site, **extra: str) -> dict[str, str]:
    """The shipped env file, gone live."""
    own = {"PATH": os.defpath, "CONDOR_CONFIG": str(site.config_file), "HEALER_LISTEN": f"127.0.0.1:{free_port()}"}
    return unit.environment() | own | {"HEALER_DRY_RUN": "false", "HEALER_INTERVAL": "1"} | extra


@contextmanager
def service(env: dict[str, str], log: Path) -> Iterator[psutil.Popen]:
    with log.open("w") as file:
        process = psutil.Popen(unit.command(), env=env, stderr=file)
    try:
        yield process
    finally:
        if process.poll() is None:
            process.kill()
        process.wait()
        print(log.read_text())


def test_exposure_is_at_most_two() -> None:
    need("systemd-analyze")
    run("systemd-analyze", "security", "--offline=true", "--threshold=20", DEPLOY / "systemd/healer.service")


@pytest.mark.usefixtures("site")
def test_systemd_understands_every_line() -> None:
    done = subprocess.run(["systemd-analyze", "verify", unit.UNIT], capture_output=True, text=True)
    assert done.returncode == 0
    assert "healer" not in done.stdout + done.stderr  # an unknown key is only a warning


@pytest.mark.parametrize("method", ["FS", "IDTOKENS"])
def test_it_authenticates_and_heals(site: Site, method: str) -> None:
    cluster = held_jobs(site, OUT_OF_MEMORY, extra="requirements = false")
    env = environment(site, _CONDOR_SEC_CLIENT_AUTHENTICATION_METHODS=method)
    run(*unit.command(*unit.words("ExecStart"), "--once"), env=env)
    [job] = site.jobs(f"ClusterId == {cluster}", "RequestMemory", "ReleaseReason")
    assert job["RequestMemory"] == 2048
    assert job["ReleaseReason"].endswith("(by user healer)")


def test_it_reads_a_dag_in_a_closed_folder_only_with_its_capability(site: Site, tmp_path: Path) -> None:
    folder = closed_dag(site)
    run("runuser", "-u", "healer", "--", *unit.words("ExecStart"), "--once", env=environment(site, PATH="/usr/sbin"))
    assert site.jobs("DAGManJobId > 0 && HoldReasonCode == 12", "ClusterId")
    with service(environment(site), tmp_path / "log"):
        wait_for(lambda: has_retried(folder), "DAGMan to retry the node that healer removed", 30)


def test_its_capability_does_not_reach_the_signing_key(site: Site) -> None:
    keys = Path("/etc/condor/passwords.d")
    keys.mkdir(mode=0o700)
    (keys / "POOL").write_text("secret")
    closed = Path("/etc/condor/closed")
    closed.touch(mode=0o600)
    closed.write_text("visible")
    done = subprocess.run(unit.command("cat", str(closed), str(keys / "POOL")), capture_output=True, text=True)
    assert done.stdout == "visible"


def test_it_tells_systemd_how_it_is_reloads_and_stops_its_workers(site: Site, tmp_path: Path) -> None:
    address, log = site.folder / "notify", tmp_path / "log"
    env = environment(site, NOTIFY_SOCKET=str(address))
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(address))
        systemd.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        systemd.settimeout(30)
        address.chmod(0o777)

        def hear() -> str:
            message, [(_, _, credentials)], _, _ = systemd.recvmsg(100, 100)
            assert memoryview(credentials).cast("i")[0] == main.pid  # systemd ignores any other process
            return message.decode()

        with service(env, log) as main:
            assert hear() == "READY=1"
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert direct.open(f"http://{env['HEALER_LISTEN']}/healthz").status == 200
            assert [hear(), hear()] == ["WATCHDOG=1"] * 2
            assert set(main.uids()) == {pwd.getpwnam("healer").pw_uid}

            run(*(word.replace("$MAINPID", str(main.pid)) for word in unit.words("ExecReload")))
            wait_for(lambda: "policy reloaded" in log.read_text(), "the reload", 10)

            workers = wait_for(lambda: [each for each in main.children() if "spawn_main" in str(each.cmdline())], "one")
            main.send_signal(signal.SIGTERM)
            while (message := hear()) == "WATCHDOG=1":
                pass
            assert message == "STOPPING=1"
            assert main.wait(20) == 0
            assert not any(worker.is_running() for worker in workers)
            assert '"error"' not in log.read_text()
