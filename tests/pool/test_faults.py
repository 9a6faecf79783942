"""Crashes, a failing journal, a wrong clock and an expired token."""

import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest
from kit import DOUBLE, HELD, IDLE, column, entries, policy

from sandbox import soak
from sandbox.healer import COMMAND, Healer
from sandbox.pool import wait_for
from sandbox.stage import DOWNLOAD_ERROR, OUT_OF_MEMORY, Hold, held_jobs

RELEASE_OR_REMOVE = policy("[{action: release, if: {code: 13}}, {action: remove}]")
DOOMED = Hold(26, 0, "held by the site")


def test_a_kill_at_each_step_of_an_action_changes_nothing_but_its_time(still):
    healer = Healer(still, DOUBLE)
    healer.once()
    for moment in range(1, 7):  # before and after the stamp, the raise and the release
        held_jobs(still, OUT_OF_MEMORY)
        cycle = soak.start_cycle(healer, moment)
        cycle.join()
        assert cycle.exitcode == -signal.SIGKILL
        healer.once()
    assert column(still, "JobStatus") == [IDLE] * 6
    assert column(still, "RequestMemory") == [2048] * 6
    assert [stamp["attempts"] for stamp in column(still, "Healer")] == [1] * 6
    assert [each.result for each in entries(healer)] == ["error", "ok"] * 5 + ["ok"]


def test_random_kills_of_two_instances_break_no_promise(still):
    tally = soak.soak(still, kills=15, seed=7)
    assert tally["jobs released"] == soak.RELEASES * tally["jobs removed"] > 0


def test_on_a_full_disk_healer_releases_but_removes_nothing(still25):
    healer = Healer(still25, RELEASE_OR_REMOVE)
    with healer.log_file.open("w") as file:
        logger = subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=file, text=True)
    with logger, healer.service(log=logger.stdin) as process:
        healer.wait_cycles()
        usual = psutil.Process(process.pid).rlimit(resource.RLIMIT_FSIZE)
        psutil.Process(process.pid).rlimit(resource.RLIMIT_FSIZE, (0, usual[1]))  # every write to a file now fails
        held_jobs(still25, DOOMED)
        held_jobs(still25, DOWNLOAD_ERROR)
        wait_for(lambda: healer.metric("healer_blocked_jobs", blocked_by="journal"), "the removal to be held back")
        healer.wait_cycles()
        assert column(still25, "JobStatus") == [HELD, IDLE]
        assert healer.metric("healer_removals_suspended") == 1
        assert any("removes nothing" in line["event"] for line in healer.log())

        psutil.Process(process.pid).rlimit(resource.RLIMIT_FSIZE, usual)
        wait_for(lambda: column(still25, "JobStatus") == [IDLE], "the removal")


def overwrite(state):
    (state / "journal.sqlite").write_bytes(b"not a database" * 1000)


def delete(state):
    (state / "journal.sqlite").unlink()


@pytest.mark.parametrize("damage", [overwrite, delete, shutil.rmtree])
@pytest.mark.parametrize("while_running", [True, False])
def test_for_an_hour_after_the_journal_is_lost_healer_removes_nothing(still25, damage, while_running):
    healer = Healer(still25, RELEASE_OR_REMOVE)
    held_jobs(still25, DOWNLOAD_ERROR)
    healer.once()
    still25.run("condor_hold", "-all")  # with the whole folder gone, its stamp is the only sign of healer
    if not while_running:
        damage(healer.state)
    with healer.service():
        if while_running:
            healer.wait_cycles()
            damage(healer.state)
        held_jobs(still25, DOOMED)
        held_jobs(still25, DOWNLOAD_ERROR)
        healer.wait_cycles(3)
        assert healer.metric("healer_removals_suspended") == 1
    healer.once()
    assert column(still25, "JobStatus") == [HELD, HELD, IDLE]
    assert healer.rows("plan")[1]["blocked_by"] == "journal"
    assert any("removes nothing" in line["event"] for line in healer.log())


@pytest.mark.parametrize("skew", ["+30d", "-30d"])
def test_a_wrong_clock_makes_nothing_early_or_late(still25, skew):
    rules = """
version: 1
rules:
- {name: by-expr, when: {code: 21, expr: 'time() - EnteredCurrentStatus > 86400'}, steps: [{action: remove}]}
- {name: by-wait, when: {code: 26}, steps: [{action: remove, after: 1d}]}
- {name: soon, when: {code: 13}, steps: [{action: release}]}
"""
    for hold in (Hold(21, 0, "held by the worker"), DOOMED, DOWNLOAD_ERROR):
        held_jobs(still25, hold)
    healer = Healer(still25, rules)
    # HTCondor's own handshake refuses a token from the future.
    token = subprocess.run(
        ["faketime", "-f", "-31d", "condor_token_create", "-identity", "healer@localhost"],
        env=still25.env,
        capture_output=True,
        check=True,
    )
    Path(healer.env["_CONDOR_SEC_TOKEN_DIRECTORY"], "token").write_bytes(token.stdout)
    subprocess.run(["faketime", "-f", skew, COMMAND, "run", "--once"], env=healer.env, check=True, timeout=100)
    assert column(still25, "JobStatus") == [HELD, HELD, IDLE]


def test_healing_goes_on_once_an_expired_token_is_replaced(still):
    healer = Healer(still, RELEASE_OR_REMOVE)
    token = Path(healer.env["_CONDOR_SEC_TOKEN_DIRECTORY"], "token")
    good = token.read_text()
    token.write_text(still.run("condor_token_create", "-identity", "healer@localhost", "-lifetime", "1") + "\n")
    time.sleep(2)
    held_jobs(still, DOWNLOAD_ERROR)
    with healer.service():
        wait_for(lambda: healer.metric("healer_cycle_errors_total") >= 2, "the refusals")
        assert column(still, "JobStatus") == [HELD]
        token.write_text(good)
        wait_for(lambda: column(still, "JobStatus") == [IDLE], "the release")
    assert good.strip().rpartition(".")[0] not in healer.log_file.read_text()
