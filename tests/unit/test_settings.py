"""Flags, variables and the env file."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from healer import settings
from healer.errors import HealerError


@pytest.fixture
def env_file(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.upper().startswith("HEALER_")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(settings, "SYSTEM_ENV_FILE", tmp_path / "system.env")
    (path := tmp_path / "healer.env").touch()
    return path


@pytest.mark.parametrize(
    ("flag", "variable", "line", "interval"),
    [
        ("1", "2", "3", 1),
        (None, "2", "3", 2),
        (None, "", "3", 3),
        (None, "", "", 30),
        ("1m", "soon", "later", 60),
    ],
)
def test_a_flag_beats_a_variable_which_beats_the_file(env_file, monkeypatch, flag, variable, line, interval):
    env_file.write_text(f"HEALER_INTERVAL={line}\n")
    monkeypatch.setenv("HEALER_INTERVAL", variable)
    assert settings.load(env_file, interval=flag).interval == interval


def test_a_flag_can_turn_off_what_the_file_turns_on(env_file):
    env_file.write_text("HEALER_DRY_RUN=true\nHEALER_SCHEDD=ap1, ap2\n")
    unset, given = settings.load(env_file, schedd=[]), settings.load(env_file, dry_run=False, schedd=["ap3"])
    assert (unset.dry_run, unset.schedd) == (True, ["ap1", "ap2"])
    assert (given.dry_run, given.schedd) == (False, ["ap3"])


def test_the_env_file_is_the_flags_then_the_variables_then_the_systems(env_file, monkeypatch):
    assert settings.load().pool is None
    for path in (env_file, other := env_file.with_name("other.env"), settings.SYSTEM_ENV_FILE):
        path.write_text(f"HEALER_POOL={path.stem}")
    assert settings.load().pool == "system"
    monkeypatch.setenv("HEALER_ENV_FILE", str(other))
    assert (settings.load().pool, settings.load(env_file).pool) == ("other", "healer")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffHEALER_POLICY=/a b\r\nHEALER_LOG_LEVEL=debug\r\n",
        "# note\n\nexport HEALER_POLICY='/a b'\nHEALER_LOG_LEVEL = DEBUG  # for now",
        'TZ=UTC\nhealer_policy="/a b"\nhealer_log_level=Debug\n',
    ],
)
def test_the_file_is_read_as_people_write_it(env_file, text):
    env_file.write_text(text, encoding="utf-8")
    chosen = settings.load(env_file)
    assert (chosen.policy, chosen.log_level) == (Path("/a b"), "debug")


@pytest.mark.parametrize(
    ("content", "flags", "said"),
    [
        (b"HEALER_INTERVAL=soon", {}, "HEALER_INTERVAL: "),
        (b"HEALER_INTERVAL=0", {}, "HEALER_INTERVAL: "),
        (b"HEALER_DRY_RUN=maybe", {}, "HEALER_DRY_RUN: "),
        (b"HEALER_LISTEN=9735", {}, "such as 127.0.0.1:9735"),
        (b"HEALER_LOG_LEVEL=loud", {}, "'debug'"),
        (b"HEALER_DRYRUN=true", {}, "did you mean 'dry_run'"),
        (b"HEALER_POOL=\xff", {}, "cannot read the env file"),
        (b"_CONDOR_NOTE=a\0b", {}, "healer.env:1: "),
        (b"HEALER_POOL=cm\nHEALER_DRY_RUN true\n", {}, "healer.env:2: "),
        (b"HEALER_DRY_RUN: true\n", {}, "healer.env:1: "),
        (b'HEALER_DRY_RUN="true\n', {}, "healer.env:1: "),
        (b"", {"listen": "localhost:99999"}, "--listen: "),
        (b"", {"deadline": "-1"}, "--deadline: "),
        (None, {}, "does not exist"),
    ],
)
def test_a_bad_value_gets_one_line_that_names_it(env_file, content, flags, said):
    env_file.unlink() if content is None else env_file.write_bytes(content)
    with pytest.raises(HealerError) as error:
        settings.load(env_file, **flags)
    [line] = str(error.value).splitlines()
    assert said in line


SHOW = """
import pathlib, sys
{first}
from healer import settings
settings.load(pathlib.Path(sys.argv[1]))
from healer.condor.bindings import htcondor
print(*(htcondor.param.get(name) for name in ("FROM_CONFIG", "SEC_TOKEN_DIRECTORY", "FROM_SHELL")))
"""


@pytest.mark.parametrize("first", ["", "import healer.condor.bindings"])
def test_htcondor_gets_its_variables_from_the_file_unless_the_shell_has_them(env_file, first):
    (config := env_file.with_name("condor_config")).write_text("FROM_CONFIG = config\n")
    lines = f"CONDOR_CONFIG={config}\n_CONDOR_SEC_TOKEN_DIRECTORY=$(FROM_CONFIG)/tokens\n_CONDOR_FROM_SHELL=file\n"
    env_file.write_text(lines)
    command = [sys.executable, "-c", SHOW.format(first=first), env_file]
    shown = subprocess.check_output(command, env={"_condor_FROM_SHELL": "shell"}, text=True)
    assert shown.split() == ["config", "config/tokens", "shell"]
