"""DAGs through the service: handing nodes to RETRY, following them across retries, and submit failures."""

from pathlib import Path

import pytest
from kit import HELD, column, entries, policy, user_log

from sandbox.healer import Healer
from sandbox.pool import OWNER, Pool, wait_for
from sandbox.stage import DOWNLOAD_ERROR, OUT_OF_MEMORY, Hold, extra_startd, held_jobs, hold_again

PARKING = (Path(__file__).parents[2] / "deploy/htcondor/50-healer-park-dags.conf").read_text()
OPT_IN = ("-append", "My.HealerResume = true")
NO_OUTPUT = Hold(12, 2, "Transfer output files failure: reading from file /x/execute/dir_1/out: (errno 2) No such file")
JOB = "executable = /bin/true\nrequest_memory = 1024\n"
LOCAL = "universe = local\nexecutable = "


def nodes(pool, count):
    """The cluster of the node, once that many of its jobs are idle."""
    ads = wait_for(lambda: (ads := pool.jobs("JobUniverse == 5 && JobStatus == 1"))[count - 1 :] and ads, "the node")
    return ads[0]["ClusterId"]


def test_the_default_policy_removes_only_nodes_that_dagman_retries_with_no_work_lost(still):
    files = {
        "a.dag": "JOB bare one.sub\n"
        + "".join(f"JOB {name} {name}.sub\nRETRY {name} 1\n" for name in ("one", "pair", "sibling", "saved")),
        "one.sub": JOB + "queue\n",
        "pair.sub": JOB + "queue 2\n",
        "sibling.sub": JOB + "queue 2\n",
        "saved.sub": JOB + "+CheckpointNumber = 0\nqueue\n",
    }
    still.submit_dag(still.workdir(files), "a.dag")
    nodes(still, 7)
    hold_again(still, 'JobUniverse == 5 && (DAGNodeName != "sibling" || ProcId == 0)', NO_OUTPUT)
    healer = Healer(still)
    wait_for(lambda: [row["action"] for row in healer.rows("plan")].count("remove") == 3, "DAGMan's log")
    healer.once()
    wait_for(lambda: len(still.jobs("JobUniverse == 5 && JobStatus == 1")) == 4, "the retries")
    assert sorted(ad["DAGNodeName"] for ad in still.history()) == ["one", "pair", "pair"]
    assert sorted(column(still, "DAGNodeName", "JobStatus == 5")) == ["bare", "saved", "sibling"]


SHAPES = {
    "plain": {"a.dag": "JOB N n.sub\nRETRY N 2\n"},
    "splice": {"a.dag": "SPLICE S b.dag\n", "b.dag": "JOB N n.sub\nRETRY N 2\n"},
    "sub-DAG": {"a.dag": "SUBDAG EXTERNAL S b.dag\nRETRY S 2\n", "b.dag": "JOB N n.sub\n"},
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_retry_starts_with_what_its_last_try_was_given_and_gets_one_release(still, shape):
    still.submit_dag(still.workdir(SHAPES[shape] | {"n.sub": JOB + "queue 2\n"}), "a.dag")
    steps = "[{action: release, times: 2, raise: {memory: {factor: 2, max: 64GB}}}, {action: remove}]"
    healer = Healer(still, policy(steps, when="{cause: memory}"))
    first = nodes(still, 2)
    for _ in range(3):  # each cycle is a new process, so what is learnt must come from the journal
        hold_again(still, f"ClusterId == {first}", OUT_OF_MEMORY)
        healer.once()
    retry = nodes(still, 2)
    assert retry != first
    healer.once()
    assert column(still, "RequestMemory", f"ClusterId == {retry}") == [4096] * 2
    for _ in range(2):
        hold_again(still, f"ClusterId == {retry}", OUT_OF_MEMORY)
        healer.once()
    actions = [each.action for each in entries(healer) if (each.cluster, each.proc) == (retry, 0)]
    assert actions == ["inherit", "release", "remove"]


AVOID = policy("[{action: release, times: 9, avoid: Machine}]", when="{code: 13}")


def hosts_pool(series, *hosts):
    return Pool(series, "DAEMON_LIST = MASTER COLLECTOR NEGOTIATOR SCHEDD\n" + "".join(map(extra_startd, hosts)))


def wait_for_hosts(pool, count):
    wait_for(lambda: len(pool.run("condor_status", "-af", "Machine").split()) == count, "the slots")


def test_a_released_job_avoids_its_last_host_unless_no_other_fits(series):
    likes_bad = 'rank = Machine == "bad"\n+LastRemoteHost = "slot1_1@bad"\n'
    with hosts_pool(series, "bad", "good") as pool:
        pool.reconfigure("NEGOTIATOR_PRE_JOB_RANK = 0\nCLAIM_WORKLIFE = 0")
        wait_for_hosts(pool, 2)
        odd = r'requirements = regexp("^[a-z]+\.?$", Machine) && 0.1 < 1 || "é" == "e"'
        free = held_jobs(pool, DOWNLOAD_ERROR, extra=likes_bad + odd)
        bound = held_jobs(pool, DOWNLOAD_ERROR, extra=likes_bad + 'requirements = Machine == "bad"')
        before = pool.run("condor_q", "-allusers", str(free), "-af:r", "Requirements")
        Healer(pool, AVOID).once()
        wait_for(lambda: len(pool.history()) == 2, "both jobs to finish")
        ran_on = {ad["ClusterId"]: ad["LastRemoteHost"].partition("@")[2] for ad in pool.history()}
        assert ran_on == {free: "good", bound: "bad"}
        after = pool.run("condor_history", str(free), "-af:r", "Requirements")
        assert after == f"({before}) && (MY.HealerAvoid ?: true)"


def test_what_is_avoided_stays_bounded_and_passes_to_the_nodes_retry():
    with hosts_pool(25, "good") as pool:
        pool.run("condor_off", "-daemon", "negotiator")
        wait_for_hosts(pool, 1)
        pool.submit_dag(pool.workdir(SHAPES["plain"] | {"n.sub": JOB + "queue\n"}), "a.dag")
        healer, first = Healer(pool, AVOID), nodes(pool, 1)
        for host in "abcde":
            pool.run("condor_qedit", str(first), "LastRemoteHost", f'"slot1@{host}"')
            hold_again(pool, f"ClusterId == {first}", DOWNLOAD_ERROR)
            healer.once()
        assert column(pool, "Requirements")[1].count("HealerAvoid") == 1
        pool.run("condor_rm", str(first))
        nodes(pool, 1)
        healer.once()
        assert column(pool, "Healer")[1]["avoided"] == "Machine=c,Machine=d,Machine=e"
        assert '"e"' in column(pool, "HealerAvoid")[1]
        assert "HealerAvoid" in column(pool, "Requirements")[1]


FAILING = {
    "count.sub": LOCAL + "count.sh\nqueue\n",
    "count.sh": "#!/bin/sh\necho ran >> runs\n",
    "many.sub": LOCAL + "/bin/true\nqueue 31\n",
    "false.sub": LOCAL + "/bin/false\nqueue\n",
    "transient.dag": "JOB First count.sub\nJOB A many.sub\nPARENT First CHILD A\n",
    "permanent.dag": "JOB A missing.sub\n",
    "ordinary.dag": "JOB A false.sub\n",
}


@pytest.fixture
def parking(series):
    config = "DAEMON_LIST = MASTER COLLECTOR SCHEDD\nDAGMAN_MAX_SUBMIT_ATTEMPTS = 1\nMAX_JOBS_PER_OWNER = 30\n"
    with Pool(series, config + PARKING) as pool:
        yield pool


def test_a_submit_failure_is_named_counted_once_and_cleared_by_a_new_run(parking):
    folder = parking.workdir(FAILING)
    broken, _ = parking.submit_dag(folder, "permanent.dag"), parking.submit_dag(folder, "ordinary.dag")
    healer = Healer(parking)
    for _ in range(2):
        with healer.service():
            wait_for(lambda: not parking.jobs(), "the DAGs to end")
            healer.wait_cycles(3)
            failed = {"state": "submit-failed"}
            assert healer.metric("healer_jobs", **failed, cause="submit-permanent", status="needs_human") == 1
            assert healer.metric("healer_jobs", **failed, cause="dag-failed", status="ignored") == 1
    assert [line["jobs"] for line in healer.log("alert")] == [[f"{broken}.0"]]
    detail = healer.rows("plan")[0]["detail"]
    assert "missing.sub" in detail
    assert "condor_submit_dag" in detail

    (folder / "missing.sub").write_text(FAILING["count.sub"])
    with healer.service():
        healer.wait_cycles()
        parking.submit_dag(folder, "permanent.dag")
        wait_for(lambda: healer.metric("healer_jobs", cause="submit-permanent") == 0, "the failure to clear")
    assert [row["cause"] for row in healer.rows("plan")] == ["dag-failed"]


def test_a_parked_dag_is_resumed_after_a_transient_failure_and_otherwise_removed(parking):
    folder = parking.workdir(FAILING)
    transient, *others = (parking.submit_dag(folder, *OPT_IN, name) for name in FAILING if name.endswith(".dag"))
    wait_for(lambda: column(parking, "JobStatus") == [HELD] * 3, "the DAGs to park")
    (folder / "many.sub").write_text(LOCAL + "/bin/true\nqueue\n")
    rule = "{name: resume-dags, when: {state: submit-failed, cause: submit-transient}, steps: [{action: resume}]}"
    with (healer := Healer(parking, f"version: 1\nextends: default\nrules: [{rule}]")).service():
        wait_for(lambda: healer.metric("healer_outcomes_total", rule="resume-dags", outcome="recovered"), "the end")
    ended = {ad["ClusterId"]: (ad["JobStatus"], ad["ExitCode"]) for ad in parking.history("JobUniverse == 7")}
    assert ended == {transient: (4, 0)} | dict.fromkeys(others, (3, 1))
    assert (folder / "runs").read_text() == "ran\n"
    assert "healer: submit-permanent, removed" in user_log(parking, others[0])
    assert (folder / "permanent.dag.rescue001").exists()


def test_a_failed_factory_is_remembered_after_it_vanishes_and_a_paused_one_is_no_failure(still):
    items = "queue size from (\n1\n1\n((\n1\n)"
    broken = still.submit(f"executable = /bin/true\nmax_materialize = 2\nrequest_cpus = $(size)\n{items}")
    paused = still.submit("executable = /bin/true\nmax_materialize = 1\nqueue 3")
    still.run("condor_hold", str(paused), user=OWNER)
    healer = Healer(still)

    def failures():
        return [(row["job"], row["cause"]) for row in healer.rows("plan") if row["state"] == "submit-failed"]

    wait_for(lambda: still.jobs(f"ClusterId == {broken} && ProcId == 1"), "the first jobs")
    still.run("condor_rm", f"{broken}.0")  # which makes room for the bad item
    assert wait_for(failures, "the factory to fail") == [(f"{broken}.-1", "factory-error")]
    healer.once()
    still.run("condor_rm", str(broken))
    wait_for(lambda: str(broken) not in still.run("condor_q", "-all", "-factory", "-af", "ClusterId"), "it to vanish")
    assert failures() == [(f"{broken}.-1", "factory-error")]
