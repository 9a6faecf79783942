"""The promises that hold under every policy. Most policies here are as reckless as the language allows."""

import os
import time
from pathlib import Path

import psutil
import pytest
from kit import DOUBLE, HELD, IDLE, RELEASE, REMOVE, column, entries, policy

from sandbox.healer import Healer
from sandbox.pool import OTHER_OWNER, OWNER, Pool, wait_for
from sandbox.stage import DOWNLOAD_ERROR, OUT_OF_MEMORY, Hold, held_jobs, hold_again, relabel

HELD_NODE = {"a.dag": "JOB A a.sub\nRETRY A 2\n", "a.sub": "executable = /bin/true\nhold = true\nqueue\n"}


def dag_with_held_node(pool, *options):
    dagman = pool.submit_dag(pool.workdir(HELD_NODE), *options, "a.dag")
    wait_for(lambda: pool.jobs(f"DAGManJobId == {dagman}"), "the node")
    relabel(pool, f"DAGManJobId == {dagman}", DOWNLOAD_ERROR)
    return dagman


def stamp(hold=2, action="release", raised="", rungs="test=1"):
    return (
        f'[v = 1; hold = {hold}; batch = "forged"; at = {int(time.time()) + 60}; rule = "test"; action = "{action}"; '
        f'attempts = 1; rungs = "{rungs}"; raised = "{raised}"; avoided = ""; free = false]'
    )


@pytest.mark.parametrize("reckless", [RELEASE, REMOVE], ids=["release", "remove"])
def test_1_a_deliberate_hold_is_never_touched(still, reckless):
    by_owner = still.submit("executable = /bin/true\nqueue")
    still.run("condor_hold", str(by_owner), user=OWNER)
    still.submit("executable = /bin/true\nhold = true\nqueue")
    held_jobs(still, Hold(16, 0, "Spooling input data files"))
    held_jobs(still, DOWNLOAD_ERROR, extra="+HealerIgnore = true")
    held_jobs(still, DOWNLOAD_ERROR, extra='+HealerIgnore = "True"')
    dag_with_held_node(still, "-append", "+HealerIgnore = true")
    fair_game = held_jobs(still, DOWNLOAD_ERROR)
    healer = Healer(still, reckless)
    healer.once()
    assert [each.cluster for each in entries(healer)] == [fair_game]
    assert column(still, "Healer", "JobStatus == 5") == [None] * 6
    assert [row["action"] for row in healer.rows("plan")] == ["ignore"] * 6


def test_1_a_factory_that_its_owner_paused_stays_paused(still):
    cluster = still.submit("executable = /bin/true\nmax_materialize = 2\nqueue 10")
    wait_for(lambda: len(still.jobs()) == 2, "the factory's first jobs")
    still.run("condor_hold", str(cluster), user=OWNER)
    relabel(still, "ProcId == 0", DOWNLOAD_ERROR)
    Healer(still, RELEASE).once()
    assert column(still, "JobStatus") == [IDLE, HELD]
    assert still.run("condor_q", "-allusers", "-factory", "-af", "JobMaterializePaused") == "1"


@pytest.mark.parametrize("reckless", [DOUBLE, REMOVE], ids=["release", "remove"])
def test_2_the_schedd_rechecks_what_changed_after_healer_looked(still, stepper, reckless):
    cluster = held_jobs(still, OUT_OF_MEMORY, 5)
    healer = Healer(still, reckless)
    cycle = stepper(healer).decide()
    still.run("condor_hold", f"{cluster}.0", user=OWNER)
    still.run("condor_release", f"{cluster}.1", f"{cluster}.2", user=OWNER)
    hold_again(still, "ProcId == 2", OUT_OF_MEMORY)
    still.run("condor_qedit", f"{cluster}.3", "HealerIgnore", "true", user=OWNER)
    cycle.act()
    assert [each.result for each in sorted(entries(healer), key=lambda each: each.proc)] == ["raced"] * 4 + ["ok"]
    assert column(still, "JobStatus", "ProcId < 4") == [HELD, IDLE, HELD, HELD]
    assert column(still, "RequestMemory", "ProcId < 4") == [1024] * 4
    assert column(still, "Healer", "ProcId < 4") == [None] * 4


def test_3_two_instances_give_one_hold_one_answer(still, stepper):
    held_jobs(still, OUT_OF_MEMORY, 3)
    first, second = (stepper(Healer(still, DOUBLE)).decide() for _ in range(2))
    first.act()
    hold_again(still, "ProcId == 0", OUT_OF_MEMORY)
    second.act()
    assert (first.counts(), second.counts()) == ({("release", "ok"): 3}, {("release", "raced"): 3})
    assert column(still, "RequestMemory") == [2048] * 3
    assert [each["attempts"] for each in column(still, "Healer")] == [1] * 3


def test_3_a_stamp_that_was_not_carried_out_is_finished_and_costs_nothing(still):
    held_jobs(still, OUT_OF_MEMORY, 2)
    still.run("condor_qedit", "-constraint", "true", "Healer", stamp(raised="RequestMemory=2048"))
    still.run("condor_qedit", "-constraint", "ProcId == 1", "RequestMemory", "2048")  # it got one step further
    Healer(still, DOUBLE).once()
    assert column(still, "JobStatus") == [IDLE] * 2
    assert column(still, "RequestMemory") == [2048] * 2
    assert [(each["attempts"], each["rungs"]) for each in column(still, "Healer")] == [(1, "test=1")] * 2


def test_4_a_forged_stamp_gets_only_what_the_policy_allows(still):
    for forged in (stamp(raised="RequestMemory=999999,JobPrio=20"), stamp(action="remove")):
        held_jobs(still, OUT_OF_MEMORY, extra=f"+Healer = {forged}")
    Healer(still, DOUBLE).once()
    assert (column(still, "RequestMemory"), column(still, "JobPrio")) == ([2048] * 2, [0] * 2)


@pytest.mark.parametrize(
    ("action", "limit"), [("release", "releases_per_minute"), ("remove", "removals_per_hour")], ids=str
)
def test_4_rates_are_bounded_across_restarts_and_shared_among_owners(still25, action, limit):
    held_jobs(still25, DOWNLOAD_ERROR, 6)
    held_jobs(still25, DOWNLOAD_ERROR, 6, owner=OTHER_OWNER)
    healer = Healer(still25, policy(f"[{{action: {action}}}]", limits=f"{{{limit}: 4}}"))
    healer.once()
    healer.once()
    assert sorted(each.owner for each in entries(healer)) == sorted([OWNER, OTHER_OWNER] * 2)
    assert [row["blocked_by"] for row in healer.rows("plan")] == [limit] * 8


def test_4_attempts_are_bounded_for_a_job(still25):
    held_jobs(still25, DOWNLOAD_ERROR)
    healer = Healer(still25, policy("[{action: release, times: 99}]", limits="{attempts_per_job: 2}"))
    for _ in range(3):
        healer.once()
        hold_again(still25, "true", DOWNLOAD_ERROR)
    assert len(entries(healer)) == 2
    assert healer.rows("plan")[0]["blocked_by"] == "attempts_per_job"


def test_4_the_sites_own_limit_holds_though_the_schedd_waives_it():
    with Pool(25, "DAEMON_LIST = MASTER COLLECTOR SCHEDD\nsystem_max_releases = 1 + 1") as pool:
        held_jobs(pool, DOWNLOAD_ERROR, 2)
        relabel(pool, "ProcId == 1", DOWNLOAD_ERROR)
        healer = Healer(pool, RELEASE)
        healer.once()
        assert column(pool, "JobStatus") == [IDLE, HELD]
        assert healer.rows("plan")[0]["blocked_by"] == "SYSTEM_MAX_RELEASES"


def test_5_a_held_dagman_job_is_not_removed(still):
    dagman = dag_with_held_node(still, "-append", "+Note = 1")
    hold_again(still, f"ClusterId == {dagman}", Hold(26, 0, "held by the site"))
    healer = Healer(still, policy("[{action: remove}]", when="{code: 26}"))
    healer.once()
    assert column(still, "JobStatus") == [HELD, HELD]
    assert entries(healer) == []


def test_6_a_refused_account_counts_denials_and_outlives_them(still):
    held_jobs(still, OUT_OF_MEMORY, 2)
    healer = Healer(still, identity="stranger")
    assert healer.run("run", "--once").returncode == 1
    with healer.service() as process:
        wait_for(lambda: healer.metric("healer_actions_total", result="denied") >= 4, "two refused cycles")
        assert healer.metric("healer_actions_total", result="ok") == 0
        assert process.poll() is None
    assert "QUEUE_SUPER_USERS" in healer.log("release")[0]["fix"]
    assert (column(still, "JobStatus"), column(still, "RequestMemory")) == ([HELD] * 2, [1024] * 2)


def test_6_a_release_that_is_refused_after_the_stamp_is_not_counted(still25):
    still25.reconfigure("PROTECTED_JOB_ATTRS = Dummy\nIMMUTABLE_JOB_ATTRS = RequestMemory")
    held_jobs(still25, OUT_OF_MEMORY)
    healer = Healer(still25)
    assert healer.run("run", "--once").returncode == 1
    assert ([each.result for each in entries(healer)], column(still25, "JobStatus")) == (["denied"], [HELD])


ODD_ATTRIBUTES = {
    "mistyped": {"HoldReasonSubCode": '"many"'},
    "text for a request": {"RequestMemory": '"lots"'},
    "enormous": {"HoldReason": f'"{"x" * 100_000}"'},
    "missing": {"EnteredCurrentStatus": "undefined"},
    "not a stamp": {"Healer": '[v = 1; hold = "\\" || true || \\""]'},
    "circular": {"MemoryUsage": "Loop", "Loop": "MemoryUsage"},
    "exponential": {"MemoryUsage": "B60", "B0": "1"} | {f"B{n + 1}": f"B{n} + B{n}" for n in range(60)},
}


def test_7_odd_jobs_are_reported_and_stop_nothing(still):
    for attributes in ODD_ATTRIBUTES.values():
        cluster = held_jobs(still, OUT_OF_MEMORY)
        still.run("condor_qedit", str(cluster), *(f"{name}={value}" for name, value in attributes.items()))
    sound = held_jobs(still, OUT_OF_MEMORY)
    healer = Healer(still, DOUBLE)
    with healer.service("--deadline", "4"):
        healer.wait_cycles(5)
        assert healer.metric("healer_jobs", cause="malformed", status="needs_human") == len(ODD_ATTRIBUTES)
        assert healer.metric("healer_cycle_errors_total") == 0
    assert [each.cluster for each in entries(healer)] == [sound]
    assert sum(len(line["jobs"]) for line in healer.log("alert")) == len(ODD_ATTRIBUTES)
    stuck_queries = [child for child in still.daemon("schedd").children() if child.cpu_times().user > 0.5]
    assert len(stuck_queries) == 1  # the first, from which healer learnt


def test_7_job_text_stays_text(still25):
    nasty = 'timed out \x1b[31m[bold]x[/] " || true || "\udce9'
    cluster = held_jobs(still25, Hold(26, 0, nasty), extra='+LastRemoteHost = "s@h\\") || true || (\\""')
    healer = Healer(still25, policy("[{action: alert}]"))
    shown = healer.run("plan").stdout + healer.run("run", "--once", "--log-format", "text").stderr
    assert "\x1b" not in shown
    assert shown.count(r"\x1b[31m[bold]x[/]") == 2
    healer.policy.write_text(policy("[{action: release, avoid: Machine}]"))
    healer.once()
    assert (column(still25, "JobStatus"), column(still25, "HealerAvoid")) == ([IDLE], [None])
    assert entries(healer)[0].cluster == cluster


def test_8_healer_is_only_itself_and_runs_no_other_program(still25):
    """Acting as the owner, through a shell or a tool, would show in the reason or among the processes."""
    held_jobs(still25, DOWNLOAD_ERROR)
    healer = Healer(still25, RELEASE)
    healer.env["PATH"] = str(healer.folder)
    with healer.service() as process:
        wait_for(lambda: column(still25, "JobStatus") == [IDLE], "the release")
        family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
        assert {(Path(each.exe()), each.uids().effective) for each in family} == {(Path(family[0].exe()), os.geteuid())}
    assert "(by user healer" in column(still25, "ReleaseReason")[0]
