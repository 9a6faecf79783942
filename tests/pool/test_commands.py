"""The administrator's commands, on pools in which nothing runs."""

import json
import subprocess
import sys

import pytest
from kit import HELD, IDLE, RELEASE, column, policy

from sandbox.healer import COMMAND, Healer
from sandbox.pool import OWNER, Pool, wait_for
from sandbox.stage import DOWNLOAD_ERROR, OUT_OF_MEMORY, Hold, held_jobs, hold_again

MISSING = Hold(13, 2, "Transfer input files failure: reading from file /data/in: (errno 2) No such file or directory")
SITE = """
DAEMON_LIST = MASTER COLLECTOR SCHEDD NEGOTIATOR
QUEUE_SUPER_USERS = $(QUEUE_SUPER_USERS), newcomer@localhost
SYSTEM_PERIODIC_RELEASE_NAMES = Again
SYSTEM_PERIODIC_RELEASE_Again = HoldReasonCode == 99
SYSTEM_PERIODIC_RELEASE_Unlisted = true
SCHEDD.SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && NumHolds > 99
"""


def of_kind(rows, kind):
    return [row for row in rows if row["kind"] == kind]


def test_status_and_history_follow_a_job_through_two_holds(still25):
    pool, healer = still25, Healer(still25)
    hungry = held_jobs(pool, OUT_OF_MEMORY)
    held_jobs(pool, DOWNLOAD_ERROR, 12)
    rows = healer.rows("status")
    assert (rows[0]["source"], rows[0]["jobs"]) == ("queue", 13)
    assert [(storm["source"], storm["jobs"]) for storm in of_kind(rows, "storm")] == [("data.example.org", 12)]

    healer.once()
    hold_again(pool, f"ClusterId == {hungry}", OUT_OF_MEMORY)
    healer.once()
    rows = healer.rows("status", "--cause", "transfer-transient", "--owner", OWNER.upper())
    assert (rows[0]["source"], rows[0]["jobs"], len(of_kind(rows, "storm"))) == ("journal", 12, 1)
    assert healer.rows("status", "--job", f"{hungry + 1}.3")[0]["jobs"] == 1
    assert healer.rows("explain", f"{hungry + 1}.3")[0]["blocked_by"] == "storm"

    done = healer.rows("history", "--job", str(hungry), "--since", "1h")
    assert [(row["before"], row["set"], row["outcome"]) for row in done] == [
        ({"RequestMemory": 1024}, {"RequestMemory": 2048}, "held_again"),
        ({"RequestMemory": 2048}, {"RequestMemory": 4096}, None),
    ]


def test_a_pause_stops_a_running_service_until_it_is_ended(still25):
    pool, healer = still25, Healer(still25, RELEASE)
    with healer.service():
        healer.wait_cycles(1)
        assert healer.run("pause", "--owner", OWNER.upper(), "--rule", "TEST").stderr == ""
        held_jobs(pool, DOWNLOAD_ERROR)
        healer.wait_cycles()
        assert column(pool, "JobStatus") == [HELD]
        assert of_kind(healer.rows("status"), "pause")[0]["owner"] == OWNER
        healer.run("unpause", "--rule", "test")
        wait_for(lambda: column(pool, "JobStatus") == [IDLE], "the release")


def test_retry_alone_releases_only_the_jobs_that_it_previewed(still):
    # The other jobs are older and due, and would use up the minute's releases.
    healer = Healer(still, policy("[{action: release}]", "{cause: memory}", "{releases_per_minute: 2}"))
    held_jobs(still, OUT_OF_MEMORY, 2)
    held_jobs(still, MISSING, 2)
    held_jobs(still, MISSING, extra="My.HealerIgnore = true")
    assert len(healer.rows("retry", "--cause", "input-missing")) == 2
    assert len(healer.rows("retry", "--cause", "input-missing", "--yes", "--dry-run")) == 2
    assert column(still, "JobStatus") == [HELD] * 5

    rows = healer.rows("retry", "--cause", "input-missing", "--since", "1h", "--yes")
    assert [(row["result"], row["jobs"]) for row in of_kind(rows, "result")] == [("released", 2)]
    assert column(still, "JobStatus") == [HELD, HELD, IDLE, IDLE, HELD]


def test_retry_keeps_to_the_pace(still25):
    healer = Healer(still25, policy("[{action: alert}]", limits="{releases_per_minute: 2}"))
    cluster = held_jobs(still25, MISSING, 3)
    with subprocess.Popen([COMMAND, "retry", "--job", str(cluster), "--yes"], env=healer.env) as process:
        try:
            wait_for(lambda: IDLE in column(still25, "JobStatus"), "the first releases")
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(1.5)
        finally:
            process.kill()
    assert column(still25, "JobStatus").count(HELD) == 1


def test_retry_says_so_when_it_is_refused_or_paused(still25):
    held_jobs(still25, MISSING)
    stranger = Healer(still25, identity="stranger")
    done = stranger.run("retry", "--owner", OWNER, "--yes")
    assert (done.returncode, "1 job refused" in done.stdout) == (1, True)
    stranger.run("pause")
    done = stranger.run("retry", "--owner", OWNER, "--yes")
    assert (done.returncode, "1 job blocked by pause" in done.stdout) == (1, True)


def test_a_service_carries_out_a_retry_and_counts_it(still25):
    healer = Healer(still25)
    held_jobs(still25, MISSING, 3)
    with healer.service():
        healer.wait_cycles(1)
        assert healer.rows("retry", "--owner", OWNER, "--yes")[-1]["result"] == "left to the service"
        wait_for(lambda: healer.metric("healer_actions_total", rule="retry", result="ok") == 3, "three releases")


@pytest.mark.parametrize("flags", [["--dry-run"], ["--schedd", "another"]])
def test_retry_leaves_nothing_to_a_service_that_would_not_do_it(still25, flags):
    healer = Healer(still25)
    held_jobs(still25, MISSING)
    with healer.service(*flags):
        healer.wait_cycles(1)
        assert healer.rows("retry", "--owner", OWNER, "--yes")[-1]["result"] == "released"


def test_a_token_in_a_hold_reason_reaches_neither_the_journal_nor_the_log(still25):
    held_jobs(still25, MISSING._replace(reason=f"{MISSING.reason} https://me:hunter2@example.org/a?authz=hunter2"))
    healer = Healer(still25)
    kept = json.dumps(healer.once()).encode() + (healer.state / "journal.sqlite").read_bytes()
    assert b"me:(hidden)@example.org/a?authz=(hidden)" in kept
    assert b"hunter2" not in kept


def test_status_does_not_count_the_jobs_that_the_cycle_released(still25):
    held_jobs(still25, OUT_OF_MEMORY, 2)
    held_jobs(still25, MISSING)
    (healer := Healer(still25)).once()
    assert [row["cause"] for row in of_kind(healer.rows("status"), "problem")] == ["input-missing"]


def checks(healer):
    done = healer.run("doctor", "--json")
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    failed = {row["check"]: row["fix"] for row in rows if row["status"] == "failed"}
    assert done.returncode == bool(failed)
    return rows, failed


def test_doctor_names_each_fault_and_its_fixes_work(series):
    with Pool(series, SITE + "SYSTEM_MAX_RELEASES = 3") as pool:
        held_jobs(pool, OUT_OF_MEMORY)
        rows, failed = checks(Healer(pool))
        assert not failed
        warnings = [row["detail"].split()[0] for row in rows if row["status"] == "warning" and row["check"] != "nudge"]
        assert warnings == ["SYSTEM_PERIODIC_RELEASE_AGAIN", "SYSTEM_PERIODIC_REMOVE", "SYSTEM_MAX_RELEASES"]

        pool.add_user_record("ordinary")
        assert set(checks(Healer(pool, "version: 2", identity="ordinary"))[1]) == {"policy", "super user"}
        reader = Healer(pool)
        reader.env |= pool.token_env("healer", "-authz", "READ")
        assert set(checks(reader)[1]) == {"identity"}

        newcomer = Healer(pool, identity="newcomer")
        [(name, fix)] = checks(newcomer)[1].items()
        assert name == "user record"
        as_administrator = pool.env | pool.token_env("root")
        subprocess.run(
            fix.split("`")[1].replace("python3", sys.executable), shell=True, env=as_administrator, check=True
        )
        assert not checks(newcomer)[1]
        assert column(pool, "JobStatus") == [HELD]


def test_doctor_knows_that_an_old_schedd_needs_a_token():
    with Pool(23, SITE) as pool:
        healer = Healer(pool)
        healer.env["_CONDOR_SEC_CLIENT_AUTHENTICATION_METHODS"] = "FS"
        assert "cannot use FS authentication with a 23.x" in checks(healer)[1]["connection"]
