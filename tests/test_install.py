"""healer as a site installs it: outside the checkout, with nothing but what the package ships."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
JOB = {"ClusterId": 1, "ProcId": 0, "Owner": "alice", "JobStatus": 5, "NumHolds": 1, "HoldReasonCode": 34}
JOB |= {"HoldReason": "over memory limit", "RequestMemory": 1024, "EnteredCurrentStatus": 1000, "ServerTime": 1000}


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=240, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def source(tmp_path):
    """A copy, since a build leaves files behind, and would take in those of an earlier build."""
    copy = tmp_path / "source"
    for name in ("healer", "policies"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    return copy


def wheel(source):
    run(*PIP, "wheel", "--no-deps", "--wheel-dir", source.with_name("dist"), source)
    [built] = source.with_name("dist").glob("*.whl")
    return built


def git_url(source):
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    for words in (["init"], ["add", "."], [*author, "commit", "--message", "Test"]):
        run("git", *words, cwd=source, env=env)
    return f"git+{source.as_uri()}"


def shipped_files(package):
    return {path.relative_to(package) for path in package.rglob("*.*") if path.suffix in (".py", ".sql", ".yaml")}


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_healer_runs_with_its_shipped_policy(tmp_path, source, package):
    home = tmp_path / "venv"
    venv.create(home)
    run(*PIP, "--python", home / "bin/python", "install", "--no-deps", "--no-compile", package(source))
    [site] = home.glob("lib/*/site-packages")
    assert shipped_files(site / "healer") == shipped_files(source / "healer")
    assert shipped_files(site / "healer_policies") == shipped_files(source / "policies")
    shutil.rmtree(source)
    # Borrow the dependencies. That folder's own .pth files, which lead to the checkout, are not read.
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    (tmp_path / "jobs.json").write_text(json.dumps([JOB]))
    (tmp_path / "env").touch()
    outside = {"cwd": tmp_path, "env": {"CONDOR_CONFIG": "ONLY_ENV", "HEALER_ENV_FILE": "env", "HOME": str(tmp_path)}}
    shipped = run(home / "bin/python", "-c", "from healer.policy.load import SHIPPED; print(SHIPPED)", **outside)
    assert Path(shipped.strip()).is_relative_to(site)
    assert "rules" in run(home / "bin/healer", "check", **outside)
    row = json.loads(run(home / "bin/healer", "plan", "--jobs", "jobs.json", "--json", **outside))
    assert (row["rule"], row["set"]) == ("more-memory", {"RequestMemory": 2048})


def test_every_package_is_listed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {".".join(path.parent.relative_to(ROOT).parts) for path in ROOT.glob("healer/**/*.py")}
    assert set(listed) == found | {"healer_policies"}
