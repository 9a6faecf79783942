"""`healer explain`, as a job's owner runs it."""

import pytest

from sandbox.healer import Healer
from sandbox.pool import OWNER, Pool, wait_for
from sandbox.stage import DOWNLOAD_ERROR, OUT_OF_MEMORY, Hold, held_jobs, hold_again, relabel

STEPS = """
version: 1
extends: default
limits: {attempts_per_job: 2}
rules:
  - {name: warn-first, when: {cause: site-policy}, steps: [{action: alert, after: 1h}, {action: remove, after: 2d}]}
"""
NEVER = "requirements = false"


@pytest.fixture(scope="module", params=[25, 23])
def pool(request):
    with Pool(request.param, "DAGMAN_MAX_SUBMIT_ATTEMPTS = 1") as pool:
        wait_for(lambda: pool.run("condor_status", "-af", "Name"), "a slot")
        yield pool


@pytest.fixture(scope="module")
def owner(pool):
    """An ordinary identity, with no journal."""
    return Healer(pool, identity=OWNER)


def test_an_owner_sees_what_was_done_what_remains_and_a_command_that_works(pool, owner):
    cluster, service = held_jobs(pool, OUT_OF_MEMORY, extra=NEVER), Healer(pool)
    service.once()
    hold_again(pool, f"ClusterId == {cluster}", OUT_OF_MEMORY)

    [row] = owner.rows("explain", f"{cluster}.0")
    assert (row["cause"], row["attempts"], row["history"]) == ("memory", 1, None)
    assert "RequestMemory set to 2048" in row["done"][0]
    steps = [(step["action"], step["set"].get("RequestMemory")) for step in row["steps"]]
    assert steps == [("release", 4096), ("release", 8192), ("alert", None)]
    assert row["policy"] == str(owner.policy)
    assert not owner.state.exists()

    [planned] = [each for each in service.rows("plan") if each["job"] == row["job"]]
    assert planned.items() <= row.items()

    service.run("pause", "--rule", "more-memory", "--reason", "new slots")
    text = service.run("explain", str(cluster)).stdout
    assert "RequestMemory 1024 -> 2048: ok" in text
    assert "new slots" in text

    pool.run("sh", "-c", row["command"], user=OWNER)
    assert pool.jobs(f"ClusterId == {cluster}", "JobStatus", "RequestMemory") == [
        {"JobStatus": 1, "RequestMemory": 4096}
    ]


def test_steps_come_with_their_waits_and_end_at_a_limit(pool):
    healer = Healer(pool, STEPS)
    [row] = healer.rows("explain", str(held_jobs(pool, DOWNLOAD_ERROR)))
    first, second, third = row["steps"]
    assert 60 <= first["due_at"] - row["since"] <= 66
    assert (second["due_at"], second["after"] // 15) == (None, 8)
    assert third["blocked_by"] == "attempts_per_job"

    [row] = healer.rows("explain", str(held_jobs(pool, Hold(26, 0, "by the site"))))
    assert [(step["action"], round(step["after"] / 86400)) for step in row["steps"]] == [("alert", 0), ("remove", 2)]


def test_a_large_cluster_is_sampled_and_its_rare_trouble_found(pool, owner):
    cluster = pool.submit(f"executable = /bin/true\n{NEVER}\nqueue 300")
    hold_again(pool, f"ClusterId == {cluster} && ProcId == 299", Hold(26, 0, "\x1b[2J [red]x http://a/b?authz=s3cret"))
    rows = owner.rows("explain", str(cluster))
    assert {row["cause"] for row in rows} == {"requirements-unmet", "site-policy"}
    assert rows[0]["totals"] == {"held": 1, "idle": 299, "running": 0}
    text = owner.run("explain", f"{cluster}.299").stdout
    assert r"\x1b[2J [red]x http://a/b?authz=(hidden)" in text
    pool.run("condor_rm", str(cluster))


def test_an_idle_job_gets_its_slots_and_clauses_and_its_fix_lets_it_finish(pool, owner):
    cluster = pool.submit("executable = /bin/false\nrequest_memory = 99999\nqueue")
    [row] = owner.rows("explain", f"{cluster}.0", "--slot", "localhost")
    assert (row["cause"], row["slots"]["too-big"], row["slots"]["free"]) == ("too-big", 1, 0)
    assert {clause["side"] for clause in row["clauses"] if clause["verdict"] == "false"} == {"job", "slot"}
    wrong = owner.run("explain", f"{cluster}.0", "--slot", "nowhere")
    assert (wrong.returncode, "no slot nowhere" in wrong.stderr) == (1, True)

    pool.run("sh", "-c", row["command"], user=OWNER)
    wait_for(lambda: pool.history(f"ClusterId == {cluster}", "ProcId"), "the job to finish")
    [row] = owner.rows("explain", str(cluster))
    assert (row["state"], row["cause"]) == ("completed", None)
    assert "its exit code was 1" in row["evidence"]


def test_a_dag_is_explained_with_its_nodes_and_after_it_has_left(pool, owner):
    held = "executable = /bin/true\nhold = true\nqueue\n"
    running = pool.submit_dag(pool.workdir({"w.dag": "JOB A a.sub\nRETRY A 2\n", "a.sub": held}), "w.dag")
    broken = pool.submit_dag(pool.workdir({"w.dag": "JOB B none.sub\n"}), "w.dag")
    wait_for(lambda: pool.jobs(f"DAGManJobId == {running}", "ProcId"), "the node")
    [node] = pool.jobs(f"DAGManJobId == {running}", "ClusterId")
    relabel(pool, f"DAGManJobId == {running}", OUT_OF_MEMORY)

    def last_step():
        dag, row = owner.rows("explain", str(running))
        assert (dag["state"], row["node"], row["cause"]) == ("running", "A", "memory")
        return row["steps"][-1]["action"]

    wait_for(lambda: last_step() == "remove", "DAGMan's log to show the node", timeout=20)
    pool.run("condor_qedit", str(running), "HealerIgnore", "true")
    assert owner.rows("explain", str(node["ClusterId"]))[0]["action"] == "ignore"

    wait_for(lambda: pool.history(f"ClusterId == {broken}", "ProcId"), "the DAG to fail")
    [row] = owner.rows("explain", f"{broken}.0")
    assert (row["state"], row["cause"]) == ("submit-failed", "submit-permanent")
    assert row["command"].endswith("w.dag")


def test_a_job_that_never_existed_gets_one_line(owner):
    done = owner.run("explain", "99999.0")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "99999.0" in done.stderr


def test_a_factory_with_a_bad_item_is_explained(pool, owner):
    items = "queue size from (\n1\n1 +\n)"
    cluster = pool.submit(f"executable = /bin/true\n{NEVER}\nmax_materialize = 5\nMy.Size = $(size)\n{items}")
    wait_for(lambda: owner.rows("explain", str(cluster))[0]["cause"] == "factory-error", "the factory to fail", 20)
