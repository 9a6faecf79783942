"""HTCondor's own daemons on loopback, in a folder that is deleted afterwards."""

import contextlib
import copy
import getpass
import json
import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self, TypeVar

import psutil

from sandbox import htcondor
from sandbox.htcondor import SandboxError

T = TypeVar("T")

# HTCondor refuses root's jobs. So root borrows accounts that every Linux has, and creates none.
AS_ROOT = os.geteuid() == 0
POOL_ACCOUNT, OWNER, OTHER_OWNER = ("daemon", "games", "lp") if AS_ROOT else [getpass.getuser()] * 3


def wait_for(condition: Callable[[], T | None], what: str, timeout: float = 90) -> T:
    """Return the first true value of `condition`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout} s for {what}")
        time.sleep(0.2)
    return value


def free_port() -> int:
    """One below the kernel's own range, from which some daemon might be given it before it is used."""
    while True:
        port = 10_000 + secrets.randbelow(22_000)
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


class Pool:
    """A pool for a `with` block. `config` is appended to its configuration."""

    def __init__(self, series: int | None = None, config: str = "") -> None:
        self.prefix = htcondor.find(series)
        self.series = htcondor.series_of(self.prefix)
        self.folder = Path(tempfile.mkdtemp(prefix="healer-pool-", dir=htcondor.SHARED_TMP))
        self.address = f"127.0.0.1:{free_port()}"
        self.config_file = self.folder / "condor_config"
        inherited = {name: value for name, value in os.environ.items() if not name.upper().startswith("_CONDOR_")}
        self.env = inherited | {
            "CONDOR_CONFIG": str(self.config_file),
            "PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}",
        }
        self._lay_out(config)

    def __enter__(self) -> Self:
        self._master = subprocess.Popen(
            [self.prefix / "sbin/condor_master", "-f"], env=self.env, stdin=subprocess.DEVNULL, start_new_session=True
        )
        try:
            wait_for(lambda: self.run("condor_status", "-schedd", "-af", "Name", check=False), "the schedd to start")
            self.add_user_record("healer")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        # Nothing in the pool is worth a graceful stop. Freezing each parent first keeps it from starting more.
        family = [psutil.Process(self._master.pid)]
        for process in family:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.suspend()
                family += process.children()
        for process in family:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.send_signal(signal.SIGKILL)
        self._master.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _lay_out(self, config: str) -> None:
        self.folder.chmod(0o755)
        for name in ("log", "spool", "execute", "lock"):
            (self.folder / name).mkdir()
            shutil.chown(self.folder / name, POOL_ACCOUNT)
        for name in ("keys", "tokens"):
            (self.folder / name).mkdir(mode=0o700)
        # Only HTCondor's own programs go on PATH: the rest of an unpacked tree cannot run on this host.
        (self.folder / "bin").mkdir()
        for program in self.prefix.glob("*bin/condor_*"):
            (self.folder / "bin" / program.name).symlink_to(program)
        account = pwd.getpwnam(POOL_ACCOUNT)
        libexec = next(self.prefix.glob("libexec/**/curl_plugin")).parent
        self.config_file.write_text(
            f"RELEASE_DIR = {self.prefix}\nLIBEXEC = {libexec}\nLOCAL_DIR = {self.folder}\n"
            f"COLLECTOR_HOST = {self.address}\nPOOL_ACCOUNT = {POOL_ACCOUNT}\n"
            f"CONDOR_IDS = {account.pw_uid}.{account.pw_gid}\n"
            f"{Path(__file__).with_name('condor_config').read_text()}\n{config}\n"
        )

    def run(self, *command: str | Path, user: str | None = None, cwd: Path | None = None, check: bool = True) -> str:
        """Run one of HTCondor's tools, as the pool's administrator unless `user` is given."""
        account = pwd.getpwnam(user) if user and AS_ROOT else None
        done = subprocess.run(
            command,
            env=self.env,
            cwd=cwd or self.folder,
            user=account.pw_uid if account else None,
            group=account.pw_gid if account else None,
            extra_groups=[] if account else None,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=120,
        )
        if check and done.returncode:
            raise SandboxError(f"{command[0]} failed: {done.stderr.strip()} {done.stdout.strip()}")
        return done.stdout.strip()

    def token_env(self, identity: str = "healer", *token_options: str) -> dict[str, str]:
        """Variables under which a client is `identity` and nobody else, even if it runs as root."""
        folder = Path(tempfile.mkdtemp(prefix=f"token-{identity}-", dir=self.folder))
        token = self.run("condor_token_create", "-identity", f"{identity}@localhost", *token_options)
        (folder / "token").touch(mode=0o600)
        (folder / "token").write_text(token + "\n")
        return {
            "CONDOR_CONFIG": str(self.config_file),
            "_CONDOR_SEC_CLIENT_AUTHENTICATION_METHODS": "IDTOKENS",
            "_CONDOR_SEC_TOKEN_DIRECTORY": str(folder),
            "_CONDOR_SEC_TOKEN_SYSTEM_DIRECTORY": str(folder),
            "_CONDOR_SEC_PASSWORD_DIRECTORY": str(folder / "none"),
        }

    def add_user_record(self, identity: str) -> None:
        # A super user needs a record in the schedd, and on 23.x `condor_qusers -add` makes none.
        script = f"import htcondor2; htcondor2.Schedd().addUserRec('{identity}@localhost')"
        subprocess.run([sys.executable, "-c", script], env=self.env | self.token_env("root"), check=True)

    def at_schedd(self, name: str) -> Self:
        """The same pool, with its tools pointed at one of `stage.extra_schedds`, where healer is then known."""
        view = copy.copy(self)
        view.env = self.env | {"_CONDOR_SCHEDD_HOST": f"{name}@localhost"}
        view.add_user_record("healer")
        return view

    def reconfigure(self, config: str) -> None:
        with self.config_file.open("a") as file:
            file.write(f"{config}\n")
        self.run("condor_reconfig")

    def daemon(self, name: str) -> psutil.Process:
        """The running daemon called `name`, such as `schedd`."""
        children = psutil.Process(self._master.pid).children
        wanted = f"condor_{name}"
        return wait_for(lambda: next((child for child in children() if child.name() == wanted), None), wanted)

    def workdir(self, files: dict[str, str], owner: str = OWNER) -> Path:
        """A new folder of `owner`'s with these files. Those that start with `#!` can be executed."""
        folder = Path(tempfile.mkdtemp(prefix="work-", dir=self.folder))
        folder.chmod(0o755)
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
            (folder / name).chmod(0o755 if text.startswith("#!") else 0o644)
        for path in (folder, *folder.rglob("*")):
            shutil.chown(path, owner)
        return folder

    def submit(self, description: str, owner: str = OWNER, files: dict[str, str] | None = None) -> int:
        """Submit a description, `queue` statement included, and return its cluster id."""
        folder = self.workdir({"job.sub": description + "\n", **(files or {})}, owner)
        return int(self.run("condor_submit", "-terse", "job.sub", user=owner, cwd=folder).partition(".")[0])

    def submit_dag(self, folder: Path, *arguments: str, owner: str = OWNER) -> int:
        """Run `condor_submit_dag` in a folder from `workdir`, and return DAGMan's cluster id."""
        output = self.run("condor_submit_dag", *arguments, user=owner, cwd=folder)
        return int(output.partition("submitted to cluster ")[2].partition(".")[0])

    def jobs(self, constraint: str = "true", *attributes: str) -> list[dict[str, Any]]:
        return self._ads("condor_q", "-allusers", constraint=constraint, attributes=attributes)

    def count(self, constraint: str = "true") -> int:
        return len(self.run("condor_q", "-allusers", "-constraint", constraint, "-af", "ProcId").split())

    def history(self, constraint: str = "true", *attributes: str) -> list[dict[str, Any]]:
        return self._ads("condor_history", constraint=constraint, attributes=attributes)

    def _ads(self, *tool: str, constraint: str, attributes: tuple[str, ...]) -> list[dict[str, Any]]:
        projection = ("-attributes", ",".join(attributes)) if attributes else ()
        return list(json.loads(self.run(*tool, "-constraint", constraint, "-json", *projection) or "[]", strict=False))
