"""The real `healer` command, pointed at a sandbox pool under an account of its own."""

import json
import os
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from prometheus_client.parser import text_string_to_metric_families

from sandbox.pool import Pool, free_port, wait_for

COMMAND = Path(sys.executable).with_name("healer")


class Healer:
    """One installation: an identity, a policy file and a state folder."""

    def __init__(self, pool: Pool, policy: str = "version: 1\nextends: default", identity: str = "healer") -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="healer-", dir=pool.folder))
        self.policy = self.folder / "policy.yaml"
        self.policy.write_text(policy)
        self.state = self.folder / "state"
        self.log_file = self.folder / "log"
        self.listen = f"127.0.0.1:{free_port()}"
        self.env = {name: value for name, value in pool.env.items() if not name.startswith("HEALER_")}
        self.env |= pool.token_env(identity) | {
            "HEALER_ENV_FILE": str(self.folder / "env"),
            "HEALER_POLICY": str(self.policy),
            "HEALER_STATE_DIR": str(self.state),
            "HEALER_LISTEN": self.listen,
        }
        (self.folder / "env").touch()

    def run(self, *arguments: str | os.PathLike[str], timeout: float = 200) -> subprocess.CompletedProcess[str]:
        return subprocess.run([COMMAND, *arguments], env=self.env, capture_output=True, text=True, timeout=timeout)

    def rows(self, *arguments: str | os.PathLike[str]) -> list[dict[str, Any]]:
        """Run a command that must succeed, with --json."""
        done = self.run(*arguments, "--json")
        if done.returncode:
            raise RuntimeError(done.stderr)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def once(self, *arguments: str) -> list[dict[str, Any]]:
        """Run one cycle that must succeed, and return its log."""
        done = self.run("run", "--once", *arguments)
        if done.returncode:
            raise RuntimeError(done.stderr)
        return [json.loads(line) for line in done.stderr.splitlines()]

    @contextmanager
    def service(self, *arguments: str, log: IO[str] | None = None) -> Iterator[subprocess.Popen[bytes]]:
        """Run the service, with a cycle every second unless the arguments say otherwise."""
        with self.log_file.open("a") as log_file:
            command: list[str | Path] = [COMMAND, "run", "--interval", "1", *arguments]
            process = subprocess.Popen(command, env=self.env, stderr=log or log_file)
        try:
            wait_for(lambda: process.poll() is not None or self.answers("/healthz"), "healer to start")
            yield process
        finally:
            process.terminate()
            try:
                process.wait(30)
            finally:
                process.kill()

    def log(self, event: str | None = None) -> list[dict[str, Any]]:
        lines = (json.loads(line) for line in self.log_file.read_text().rpartition("\n")[0].splitlines())
        return [line for line in lines if event in (None, line["event"])]

    def get(self, path: str) -> str:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://{self.listen}{path}") as reply:
            return str(reply.read().decode())

    def answers(self, path: str) -> bool:
        with suppress(OSError):
            return bool(self.get(path))
        return False

    def metric(self, name: str, **labels: str) -> float:
        """The sum of the samples that have these labels."""
        samples = (
            sample for family in text_string_to_metric_families(self.get("/metrics")) for sample in family.samples
        )
        return sum(each.value for each in samples if each.name == name and labels.items() <= each.labels.items())

    @property
    def cycles(self) -> int:
        """How many have ended, on all schedds together."""
        return int(self.metric("healer_cycle_duration_seconds_count"))

    def wait_cycles(self, count: int = 2, timeout: float = 90) -> None:
        goal = self.cycles + count
        wait_for(lambda: self.cycles >= goal, f"{count} more cycles", timeout)
