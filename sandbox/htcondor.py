"""Find HTCondor's daemons: an installed release, or Debian's build unpacked into a private folder.

`python -m sandbox.htcondor 25 23` fetches those series ahead of the tests.
"""

import fcntl
import getpass
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

DEBIAN_SUITES = {23: "trixie", 25: "forky"}

# Jobs run as other accounts, which often cannot enter a home folder, and DAGMan refuses to work in /tmp.
SHARED_TMP = Path("/var/tmp")


class SandboxError(Exception):
    """The sandbox cannot be set up. The message says why."""


def find(series: int | None = None) -> Path:
    """Return the prefix (the parent of `sbin`) of a release of this series, or of any series."""
    if master := shutil.which("condor_master", path=f"{os.environ['PATH']}:/usr/sbin"):
        prefix = Path(master).resolve().parent.parent
        if series in (None, series_of(prefix)):
            return prefix
    return _from_debian(series or max(DEBIAN_SUITES))


def series_of(prefix: Path) -> int:
    banner = _run(prefix / "bin/condor_version", env={"CONDOR_CONFIG": "ONLY_ENV"})
    return int(re.findall(r"CondorVersion: (\d+)", banner)[0])


def _from_debian(series: int) -> Path:
    cache = SHARED_TMP / f"healer-htcondor-{os.getuid()}"
    cache.mkdir(mode=0o755, exist_ok=True)
    if cache.lstat().st_uid != os.getuid():
        raise SandboxError(f"{cache} belongs to another account, so its programs will not be run")
    root = cache / str(series)
    with (cache / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # tests start in parallel
        if not (root / "complete").exists():
            _unpack(DEBIAN_SUITES[series], root)
            (root / "complete").touch()
    if (found := series_of(root / "usr")) != series:
        raise SandboxError(f"Debian {DEBIAN_SUITES[series]} now has HTCondor {found}, not {series}")
    return root / "usr"


def _unpack(suite: str, root: Path) -> None:
    if missing := [tool for tool in ("apt-get", "dpkg-deb", "patchelf") if not shutil.which(tool)]:
        raise SandboxError(f"install HTCondor, or {' and '.join(missing)} so that Debian's build can be unpacked")
    print(f"Unpacking HTCondor from Debian {suite} into {root}", file=sys.stderr)
    root.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        packages = _download(suite, Path(scratch))
        for package in packages:
            _run("dpkg-deb", "--extract", package, root)
        condor = next(package for package in packages if package.name.startswith("condor_"))
        listing = _run("dpkg-deb", "--contents", condor).splitlines()
        _relink([root / line.split()[5] for line in listing if line.startswith("-")], root)


def _download(suite: str, scratch: Path) -> list[Path]:
    """Fetch HTCondor and all that it depends on, through an apt state of our own that needs no root."""
    known = _run("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)").split()
    mirror = next((uri for uri in known if uri.endswith("/debian/")), None)
    if mirror is None:
        raise SandboxError("apt knows no Debian mirror: install HTCondor, or run this on Debian")
    keyring = "/usr/share/keyrings/debian-archive-keyring.gpg"
    (scratch / "sources.list").write_text(f"deb [signed-by={keyring}] {mirror} {suite} main\n")
    (scratch / "status").touch()
    for folder in ("lists", "archives"):
        (scratch / folder / "partial").mkdir(parents=True)
    options = {
        "Dir::Etc::sourcelist": scratch / "sources.list",
        "Dir::Etc::sourceparts": "-",
        "Dir::State::lists": scratch / "lists",
        "Dir::State::status": scratch / "status",
        "Dir::Cache": scratch,
        "APT::Sandbox::User": getpass.getuser(),
        "Debug::NoLocking": 1,
    }
    apt = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in options.items())]
    _run(*apt, "update")
    _run(*apt, "install", "--download-only", "--no-install-recommends", "condor")
    return sorted((scratch / "archives").glob("*.deb"))


def _relink(files: list[Path], root: Path) -> None:
    """Make the binaries use the C library that came with them, which is newer than the host's."""
    libraries = root / f"usr/lib/{platform.machine()}-linux-gnu"
    loader = next(libraries.glob("ld-linux-*.so.*"))
    for file in files:
        if _patchelf_accepts("--print-needed", file):
            _run("patchelf", "--force-rpath", "--set-rpath", f"{root}/usr/lib:{root}/usr/lib/condor:{libraries}", file)
            if _patchelf_accepts("--print-interpreter", file):
                _run("patchelf", "--set-interpreter", loader, file)


def _patchelf_accepts(question: str, file: Path) -> bool:
    return subprocess.run(["patchelf", question, file], capture_output=True).returncode == 0


def _run(*command: str | Path, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, capture_output=True, text=True, env=env)
    if done.returncode:
        raise SandboxError(f"{command[0]} failed: {done.stderr.strip()}")
    return done.stdout


if __name__ == "__main__":
    try:
        for wanted in sys.argv[1:]:
            print(find(int(wanted)))
    except SandboxError as error:
        sys.exit(str(error))
