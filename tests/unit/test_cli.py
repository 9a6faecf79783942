"""The command line, as far as it needs no schedd."""

import json
import os
import pty
import subprocess
import sys
import time

import pytest

from healer.cli import output
from healer.diagnose.meanings import MEANINGS
from healer.records import State
from healer.report.journal import Entry, Journal
from healer.report.summary import Group, Summary
from healer.rulebook import Rulebook
from sandbox.healer import COMMAND

NOW = int(time.time())
JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbGljZSJ9.c2lnbmF0dXJl"
ENTRY = Entry(NOW, "ap1", "b1", 12, 0, 2, "alice", "held", "memory", "", "more-memory", "release", None, 1, "ok")


@pytest.fixture
def env(tmp_path):
    (tmp_path / "env").touch()
    ours = {"HEALER_STATE_DIR": str(tmp_path), "HEALER_ENV_FILE": str(tmp_path / "env"), "CONDOR_CONFIG": "ONLY_ENV"}
    return {name: value for name, value in os.environ.items() if not name.startswith("HEALER_")} | ours


@pytest.fixture
def healer(env):
    return lambda *words: subprocess.run([COMMAND, *words], env=env, capture_output=True, text=True, timeout=60)


def rows(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["statsu"], "statsu"),
        (["status", "--onwer", "alice"], "--onwer"),
        (["explain"], "JOB"),
        (["explain", "12.x\x1b[2J"], r"12.x\x1b[2J"),
        (["history", "--since", "yesterdayish"], "--since"),
        (["history", "--since", "1h", "--until", "2h"], "--until"),
        (["history", "--limit", "many"], "--limit"),
        (["status", "--deadline", "soon"], "--deadline"),
        (["pause", "--for", "0"], "--for"),
        (["pause", "--owner", ""], "--owner"),
        (["pause", "--rule", "more-memroy"], "did you mean 'more-memory'"),
        (["retry", "--yes"], "at least one"),
        (["retry", "--cause", "memroy"], "did you mean 'memory'"),
    ],
)
def test_bad_input_gets_one_line_that_names_it(healer, words, named):
    done = healer(*words)
    assert done.returncode
    [line] = done.stderr.splitlines()
    assert named in line


def test_help_loads_no_heavy_library():
    done = subprocess.run([sys.executable, "-X", "importtime", COMMAND, "explain", "--help"], capture_output=True)
    assert b"healer explain 12.0" in done.stdout
    assert not [name for name in (b"pydantic", b"rich.", b"htcondor2", b"structlog") if name in done.stderr]


def test_a_shell_completes_causes(env, healer):
    env |= {"_HEALER_COMPLETE": "complete_bash", "COMP_WORDS": "healer status --cause mem", "COMP_CWORD": "3"}
    assert healer().stdout.split() == ["memory"]


def test_history_filters_limits_and_tallies(healer, tmp_path):
    old = ENTRY._replace(at=NOW - 7200, owner="Bob", cluster=11, outcome="recovered")
    alert = ENTRY._replace(batch=None, action="alert", proc=1, cause="disk")
    Journal(tmp_path).add([old, ENTRY, alert])

    def jobs(*words):
        return [row["job"] for row in rows(healer("history", "--json", *words))]

    assert jobs("--limit", "0") == ["11.0", "12.0", "12.1"]
    assert jobs("--limit", "1") == jobs("--cause", "disk") == ["12.1"]
    assert jobs("--owner", "bob") == jobs("--until", time.strftime("%F %T", time.localtime(NOW - 60))) == ["11.0"]
    assert jobs("--since", "1h", "--job", "11", "--job", "12.0") == ["12.0"]
    tally = {"rule": "more-memory", "actions": 2, "recovered": 1, "held_again": 0, "gave_up": 0, "pending": 1}
    assert rows(healer("history", "--by-rule", "--json")) == [tally]


def test_the_schedd_setting_does_not_narrow_a_pause(env, healer, tmp_path):
    env["HEALER_SCHEDD"] = "ap1"
    assert "probably not the service's" in healer("pause", "--for", "2h").stderr
    healer("pause", "--schedd", "AP2")
    everything, narrow = Journal(tmp_path).pauses()
    assert (everything.schedd, (everything.ends - everything.began) // 60, narrow.schedd) == (None, 120, "ap2")

    assert "still paused: all actions" in healer("unpause", "--schedd", "ap2").stderr
    assert [row["schedd"] for row in rows(healer("unpause", "--json"))] == [None]
    assert not any(each.is_active(time.time()) for each in Journal(tmp_path).pauses())


def test_status_shows_a_saved_cycle_within_the_terminal_and_unpadded_in_a_pipe(env, healer, tmp_path):
    group = Group("held", "transfer-transient", "blocked", "r", "release", "storm", "", 1200, NOW - 600, NOW, "7.0", "")
    groups = [group._replace(owner=f"owner-number-{number}") for number in range(9)]
    Journal(tmp_path).save("ap1", {"summary": Summary(int(time.time()) - 130, groups, [], [("ep7\x1b[2J", 40)], True)})
    text = healer("status").stdout
    assert all(words in text for words in ("m ago", "10,800", r"ep7\x1b[2J", "Removals are suspended"))
    assert " \n" not in text

    screen, terminal = pty.openpty()
    subprocess.run([COMMAND, "status"], env=env | {"COLUMNS": "80"}, stdout=terminal, timeout=60)
    lines = [line for line in os.read(screen, 65536).decode().splitlines() if "\x1b[1m" not in line]
    assert max(len(line.replace("\x1b[0m", "")) for line in lines) <= 80 < max(map(len, text.splitlines()))


@pytest.mark.parametrize(
    "text",
    [
        f"said {JWT}.",
        "https://a/b?x=1&authz=Bearer%20c2lnbmF0dXJl",
        "ftp://me:c2lnbmF0dXJl@a/b",
        "/b?X-Amz-Signature=c2lnbmF0dXJl",
    ],
)
def test_tokens_are_hidden(text, capsys):
    output.json_lines([{"detail": text}])
    assert "c2lnbmF0dXJl" not in json.loads(capsys.readouterr().out)["detail"] + output.shown(text)


def test_talk_of_tokens_is_not_hidden():
    text = "no bearer token for slot1@ep1 at http://host:8000/a?b=c, says me@host"
    assert output.shown(text) == text


def test_every_cause_has_plain_words():
    assert set(MEANINGS) == set().union(*map(Rulebook.read(None).causes, State))
