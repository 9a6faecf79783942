"""A host to install healer on: this one, in a mount namespace where changes to the system are thrown away."""

import ctypes
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sandbox.pool import OWNER, POOL_ACCOUNT, Pool
from tests.deploy.support import ROOT, need, run, steps

PREFIX = Path("/opt/healer")
PYTHON = "/usr/bin/python{}.{}".format(*sys.version_info)  # the tests' own may be in a folder that only root enters
_CLONE_NEWNS = 0x20000


class Site(Pool):
    """A pool that has never heard of healer, and that reads /etc/condor/config.d as an installed one does."""

    def __init__(self, series: int) -> None:
        super().__init__(
            series,
            f"QUEUE_SUPER_USERS = root, condor, {POOL_ACCOUNT}\nLOCAL_CONFIG_DIR = /etc/condor/config.d\n"
            f"ALLOW_WRITE = condor@*, root@*, {POOL_ACCOUNT}@*, {OWNER}@localhost, healer@localhost",
        )

    def add_user_record(self, identity: str) -> None:
        """That is one of the steps under test."""

    def follow(self, *headings: str) -> None:
        """Run these sections of the install guide, as they are written."""
        for heading in headings:
            run("bash", "-e", "-o", "pipefail", "-c", steps(heading), env=self.env)


@contextmanager
def installed(series: int) -> Iterator[Site]:
    """A running pool, on a host with healer's program and account."""
    need("setpriv", "systemd-sysusers", "runuser", PYTHON, root=True)
    if ctypes.CDLL(None, use_errno=True).unshare(_CLONE_NEWNS):
        raise OSError(ctypes.get_errno(), "cannot make a mount namespace")
    run("mount", "--make-rslave", "/")
    with ExitStack() as stack:
        changes = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/dev/shm")))
        for folder in ("/etc", "/opt", "/var/lib"):
            upper, work = (tempfile.mkdtemp(dir=changes) for _ in range(2))
            Path(upper).chmod(0o755)
            run("mount", "-t", "overlay", f"-olowerdir={folder},upperdir={upper},workdir={work}", "overlay", folder)
            stack.callback(run, "umount", "--lazy", folder)
        for leftover in (PREFIX, "/etc/condor", "/etc/healer", "/var/lib/healer"):  # of a real installation
            shutil.rmtree(leftover, ignore_errors=True)
        Path("/etc/condor/config.d").mkdir(parents=True)
        _install_program()
        site = stack.enter_context(Site(series))
        site.follow("Create the account")
        yield site


def _install_program() -> None:
    """What pip would do, without the downloads."""
    run(PYTHON, "-m", "venv", "--without-pip", PREFIX)
    [packages] = PREFIX.glob("lib/*/site-packages")
    shutil.copytree(ROOT / "healer", packages / "healer")
    shutil.copytree(ROOT / "policies", packages / "healer_policies")
    (PREFIX / "dependencies").mkdir()
    run("mount", "--bind", "-oro", sysconfig.get_path("purelib"), PREFIX / "dependencies")
    (packages / "dependencies.pth").write_text(f"{PREFIX}/dependencies\n")
    script = Path(sys.executable).with_name("healer").read_text().partition("\n")[2]
    (PREFIX / "bin/healer").write_text(f"#!{PREFIX}/bin/python\n{script}")
    (PREFIX / "bin/healer").chmod(0o755)
