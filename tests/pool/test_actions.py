"""Each action on held jobs, through the real command and on both series of schedd."""

import json
import time

import pytest
from kit import DOUBLE, HELD, IDLE, RELEASE, column, entries, policy, user_log

from healer.observe import pages, queue
from sandbox.healer import Healer
from sandbox.pool import Pool, wait_for
from sandbox.stage import DOWNLOAD_ERROR, OUT_OF_MEMORY, Hold, held_jobs, hold_again


def test_an_action_shows_in_the_jobs_log_the_journal_the_log_and_a_metric(still):
    cluster = held_jobs(still, OUT_OF_MEMORY, extra="log = job.log")
    healer = Healer(still)
    with healer.service():
        wait_for(lambda: healer.metric("healer_actions_total", rule="more-memory", result="ok") == 1, "the release")
    reason = "healer: memory, attempt 1 of 3 by rule more-memory, RequestMemory raised to 2048"
    wait_for(lambda: reason in user_log(still, cluster), "the reason in the job's log")
    assert column(still, "RequestMemory") == [2048]
    [entry] = entries(healer)
    assert (entry.cluster, entry.action, entry.result) == (cluster, "release", "ok")
    assert json.loads(entry.changes) == {"RequestMemory": [1024, 2048]}
    [line] = healer.log("release")
    assert (line["jobs"], line["reason"]) == ([f"{cluster}.0"], reason)


def test_each_hold_takes_the_next_step_until_the_job_is_removed(still):
    cluster = held_jobs(still, DOWNLOAD_ERROR, extra="log = job.log")
    healer = Healer(still, policy("[{action: release, times: 2}, {action: remove}]"))
    for attempt in (1, 2):
        healer.once()
        assert column(still, "JobStatus") == [IDLE]
        assert column(still, "Healer")[0]["attempts"] == attempt
        hold_again(still, "true", DOWNLOAD_ERROR)
    healer.once()
    wait_for(lambda: still.history(), "the job to leave")
    assert "healer: transfer-transient, removed by rule test" in user_log(still, cluster)
    assert [(each.action, each.outcome) for each in entries(healer)] == [
        ("release", "held_again"),
        ("release", "held_again"),
        ("remove", "gave_up"),
    ]


def test_a_release_waits_and_the_wait_grows(still25):
    held_jobs(still25, DOWNLOAD_ERROR)
    healer = Healer(still25, policy("[{action: release, times: 2, after: 4s, backoff: 100}]"))
    with healer.service():
        [held_at] = column(still25, "EnteredCurrentStatus")
        wait_for(lambda: column(still25, "JobStatus") == [IDLE], "the release")
        assert column(still25, "EnteredCurrentStatus")[0] >= held_at + 4
        hold_again(still25, "true", DOWNLOAD_ERROR)
        healer.wait_cycles()
    [row] = healer.rows("plan")
    assert 400 <= row["due_at"] - column(still25, "EnteredCurrentStatus")[0] <= 440


def test_disk_and_a_sites_own_attribute_are_raised(still):
    held_jobs(still, Hold(26, 0, "too slow"), extra="request_disk = 1GB\n+MaxRuntime = 3600")
    steps = "[{action: release, raise: {disk: {factor: 3, max: 10GB}, MaxRuntime: {factor: 4, max: 2h}}}]"
    Healer(still, policy(steps)).once()
    assert (column(still, "RequestDisk"), column(still, "MaxRuntime")) == ([3 * 2**20], [7200])


def test_a_stock_request_is_replaced_and_an_owners_expression_is_kept(still):
    stock = still.submit("executable = /bin/true\nhold = true\n+MemoryUsage = 300\nqueue")
    own = held_jobs(still, OUT_OF_MEMORY, extra='request_memory = RequestCpus * size("a\\\\.é") * 100')
    [before] = column(still, "RequestMemory", f"ClusterId == {own}")
    hold_again(still, f"ClusterId == {stock}", OUT_OF_MEMORY)
    Healer(still).once()
    raised, kept = column(still, "RequestMemory")
    assert raised == 640
    assert kept == f"/Expr(max({{ {before[6:-2]},1280 }}))/"


def test_a_raise_stops_at_the_largest_slot(series):
    with Pool(series, "MEMORY = 3000\nSTART = false") as pool:
        wait_for(lambda: pool.run("condor_status", "-af", "Name"), "the slot")
        held_jobs(pool, OUT_OF_MEMORY, extra="request_memory = 2000")
        healer = Healer(pool, DOUBLE)
        assert healer.rows("plan", "--elastic-pool")[0]["set"] == {"RequestMemory": 4096}
        healer.once()
        assert column(pool, "RequestMemory") == [3000]
        hold_again(pool, "true", OUT_OF_MEMORY)
        healer.once()
        assert (column(pool, "JobStatus"), healer.rows("plan")[0]["action"]) == ([HELD], "alert")


def test_a_dry_run_and_a_plan_change_nothing(still25):
    held_jobs(still25, OUT_OF_MEMORY, 2)
    before = still25.jobs("true", "JobStatus", "RequestMemory", "Healer", "NumHolds")
    healer = Healer(still25)
    assert [row["set"] for row in healer.rows("plan")] == [{"RequestMemory": 2048}] * 2
    assert not healer.state.exists()
    first, second = healer.once("--dry-run"), healer.once("--dry-run")
    assert [(line["result"], len(line["jobs"])) for line in first if line["event"] == "release"] == [("dry_run", 2)]
    assert [line["event"] for line in second] == ["cycle"]
    assert still25.jobs("true", "JobStatus", "RequestMemory", "Healer", "NumHolds") == before


def test_a_rule_on_trial_is_reported_and_the_next_applies(still25):
    held_jobs(still25, DOWNLOAD_ERROR)
    trial = "rules:\n- {name: trial, dry_run: true, steps: [{action: remove}]}\n"
    healer = Healer(still25, RELEASE.replace("rules:\n", trial))
    healer.once()
    assert column(still25, "JobStatus") == [IDLE]
    assert [(each.rule, each.result) for each in entries(healer, "1")] == [("trial", "dry_run"), ("test", "ok")]


def test_an_expr_is_given_the_attributes_that_it_needs(still):
    held_jobs(still, DOWNLOAD_ERROR, extra='+Project = Alias\n+Alias = "mine"')
    held_jobs(still, DOWNLOAD_ERROR, extra='+Project = "other"')
    Healer(still, policy("[{action: release}]", when="""{expr: 'Project == "mine"'}""")).once()
    assert column(still, "JobStatus") == [IDLE, HELD]


@pytest.mark.parametrize("form", ["-json", "-long"])
def test_a_saved_queue_gets_the_same_plan_as_the_live_one(still, form):
    held_jobs(still, DOWNLOAD_ERROR, 2, extra=f'environment = "BIG={"x" * 20_000}"')
    held_jobs(still, OUT_OF_MEMORY, extra="request_memory = RequestCpus * 500")
    still.submit("executable = /bin/true\nhold = true\nqueue")
    healer = Healer(still)
    healer.once()
    hold_again(still, "Healer isnt undefined", Hold(34, 102, 'a "quoted" \\ reason'))
    saved = healer.folder / "queue"
    saved.write_text(still.run("condor_q", "-allusers", form))
    live = healer.rows("plan")
    assert [row["cause"] for row in live] == ["transfer-transient"] * 2 + ["memory", "submitted-on-hold"]
    assert healer.rows("plan", "--jobs", saved) == live


def test_a_large_queue_is_read_in_pages_and_slices(still25, stepper, monkeypatch):
    monkeypatch.setattr(queue, "SMALL_QUEUE", 10)
    monkeypatch.setattr(pages, "PAGE", 40)
    monkeypatch.setattr(queue, "OVERLAP", 0)
    old = held_jobs(still25, DOWNLOAD_ERROR, 100)
    time.sleep(1.1)
    cycle = stepper(Healer(still25, RELEASE))
    assert len(cycle.decide().snapshot.held) == 100

    still25.run("condor_rm", f"{old}.0")
    still25.run("condor_qedit", "-constraint", "ProcId < 50", "HealerIgnore", "true")
    new = held_jobs(still25, DOWNLOAD_ERROR)
    snapshot = cycle.decide().snapshot
    assert (new, 0) in snapshot.held
    assert len(snapshot.fresh) < 20
    cycle.act()  # what comes from the cache is read again first, so no action is even tried on the edited jobs
    assert cycle.counts() == {("release", "ok"): 51}

    for _ in range(queue.SLICES):
        held = cycle.decide().snapshot.held
    assert sorted(held) == [(old, proc) for proc in range(1, 50)]
    assert all(job.opted_out for job in held.values())
