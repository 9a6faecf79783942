"""Build the image with buildah, and heal jobs with it. debootstrap makes the base, so no image is pulled."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
import pytest
from ruamel.yaml import YAML

from sandbox.htcondor import SHARED_TMP
from sandbox.pool import Pool, free_port, wait_for
from sandbox.stage import OUT_OF_MEMORY, held_jobs
from tests.deploy.support import DEPLOY, ROOT, closed_dag, has_retried, need, run, steps

pytestmark = pytest.mark.timeout(1200)

UID = 9735
PROGRAM = "/opt/healer/bin/healer"
WITH_DAGS = YAML(typ="safe").load(DEPLOY / "compose.dags.yaml")["services"]["healer"]


class Image:
    """The image, in a store of its own."""

    def __init__(self, folder: Path) -> None:
        store = ["--root", f"{folder}/store", "--runroot", f"{folder}/run", "--storage-driver", "vfs"]
        self._buildah = ["env", "BUILDAH_ISOLATION=chroot", "buildah", *store]
        self._make_base(folder / "base")
        run("nice", *self._buildah, "build", "--pull-never", "--format=docker", "--build-arg=BASE=base", "-t=it", ROOT)
        self.config: dict[str, Any] = json.loads(run(*self._buildah, "inspect", "it"))["Docker"]["config"]
        self._container = run(*self._buildah, "from", "--pull-never", "it")

    def _make_base(self, root: Path) -> None:
        mirrors = run("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)").split()
        mirror = next(uri for uri in mirrors if uri.endswith("/debian/"))
        run("nice", "debootstrap", "--variant=minbase", "bookworm", root, mirror)
        shutil.rmtree(root / "var/cache/apt/archives")
        # pip must trust what the host trusts, or it fails behind a site's own package cache.
        shutil.copy("/etc/ssl/certs/ca-certificates.crt", root / "etc/host-ca.crt")
        (root / "etc/pip.conf").write_text("[global]\ncert = /etc/host-ca.crt\n")
        empty = run(*self._buildah, "from", "scratch")
        run(*self._buildah, "add", empty, root, "/")
        run(*self._buildah, "commit", "--rm", "--format=docker", empty, "base")

    def command(self, options: list[str], *arguments: str) -> list[str]:
        return [*self._buildah, "run", *options, self._container, "--", *arguments]

    def is_healthy(self, options: list[str]) -> bool:
        check = self.command(options, *self.config["Healthcheck"]["Test"][1:])
        return subprocess.run(check, capture_output=True, timeout=30).returncode == 0

    @contextmanager
    def running(self, options: list[str]) -> Iterator[psutil.Process]:
        """Yield healer's main process."""
        engine = psutil.Popen(self.command(options, *self.config["Entrypoint"], *self.config["Cmd"]))

        def find_main() -> psutil.Process | None:
            assert engine.poll() is None, "the container has ended"
            with suppress(psutil.NoSuchProcess):  # buildah's own steps come and go
                return next((each for each in engine.children(True) if each.cmdline()[1:2] == [PROGRAM]), None)
            return None

        main = wait_for(find_main, "healer to start")
        try:
            yield main
        finally:
            main.terminate()
        assert engine.wait(30) == 0


@pytest.fixture(scope="module")
def image() -> Iterator[Image]:
    need("buildah", "debootstrap", "setpriv", root=True)
    with tempfile.TemporaryDirectory(prefix="healer-image-", dir=SHARED_TMP) as folder:
        yield Image(Path(folder))


def as_in_compose(pool: Pool) -> list[str]:
    """buildah's options for compose.yaml's service. It shares the host's network, so it listens on loopback."""
    settings = Path(tempfile.mkdtemp(dir=pool.folder))
    settings.chmod(0o755)
    making_the_token = steps("Make its token").replace("/etc/healer", str(settings))
    run("bash", "-e", "-c", making_the_token, env=pool.env | {"_CONDOR_HEALER_IDENTITY": "healer@localhost"})
    state = Path(tempfile.mkdtemp(dir=pool.folder))
    os.chown(state, UID, UID)
    variables = {
        "HEALER_POOL": pool.address,
        "HEALER_SCHEDD": pool.run("condor_status", "-schedd", "-af", "Name"),
        "HEALER_INTERVAL": 1,
        "HEALER_LISTEN": f"127.0.0.1:{free_port()}",
    }
    return [
        *(f"--env={name}={value}" for name, value in variables.items()),
        f"--volume={settings}:/etc/healer:ro",
        f"--volume={state}:/var/lib/healer",
    ]


def only_capabilities(kept: list[str]) -> list[str]:
    """As Compose's `cap_drop: [ALL]` with `cap_add`. In buildah, dropping ALL would drop the added ones too."""
    known = [name for name in run("setpriv", "--list-caps").upper().split() if not name[-1].isdigit()]
    return [f"--cap-{'add' if name in kept else 'drop'}=CAP_{name}" for name in known]


def test_the_image_heals_a_job_without_root_and_reports_its_health(image: Image) -> None:
    with Pool(25) as pool:
        options = [*as_in_compose(pool), *only_capabilities([])]
        held_jobs(pool, OUT_OF_MEMORY)
        assert not image.is_healthy(options)
        with image.running(options) as main:
            [job] = wait_for(lambda: pool.history("ExitCode == 0", "RequestMemory"), "the job to finish")
            assert job["RequestMemory"] == 2048
            assert image.is_healthy(options)
            assert set(main.uids()) == {UID}


def test_the_image_reads_a_dag_in_a_closed_folder(image: Image) -> None:
    with Pool(25) as pool:
        folder = closed_dag(pool)
        options = [
            *as_in_compose(pool),
            f"--user={WITH_DAGS['user']}",
            *only_capabilities(WITH_DAGS["cap_add"]),
            "--env=_CONDOR_NETWORK_HOSTNAME=" + pool.run("condor_config_val", "FULL_HOSTNAME"),
            *(f"--volume={volume}" for volume in WITH_DAGS["volumes"] if volume.startswith("/etc/")),
            f"--volume={folder}:{folder}:ro",
        ]
        with image.running(options) as main:
            wait_for(lambda: has_retried(folder), "DAGMan to retry the node that healer removed")
            assert set(main.uids()) == {UID}
            status = Path(f"/proc/{main.pid}/status").read_text()
            assert "CapBnd:\t00000000000000c4" in status  # it was given the three of compose.dags.yaml
            assert "CapPrm:\t0000000000000004" in status  # and has kept DAC_READ_SEARCH alone
