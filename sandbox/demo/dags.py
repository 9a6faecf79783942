"""Scenes about DAGs, each under a real DAGMan."""

from pathlib import Path

from healer.records import REMOVED
from sandbox.demo.jobs import succeeded
from sandbox.demo.show import Scene, Show

JOB_LIMIT = 20
PARKING = (Path(__file__).parents[2] / "deploy/htcondor/50-healer-park-dags.conf").read_text()
CONFIG = f"DAGMAN_MAX_SUBMIT_ATTEMPTS = 1\nMAX_JOBS_PER_OWNER = {JOB_LIMIT}\n{PARKING}"


def held_node(show: Show) -> Scene:
    topic = "DAG-node"
    files = {
        "a.dag": 'JOB A a.sub\nVARS A try="$(RETRY)"\nRETRY A 2\n',
        "a.sub": "executable = a.sh\narguments = $(try)\nshould_transfer_files = yes\n"
        "transfer_output_files = result\nqueue\n",
        "a.sh": '#!/bin/sh\n[ "$1" -gt 0 ] && echo 42 > result\n',
    }
    dag = show.pool.submit_dag(show.pool.workdir(files), "-batch-name", topic, "a.dag")
    show.say(topic, f"The node of DAG {dag} will fail once without writing its output. It has a RETRY, but gets held.")
    ad = yield from show.end_of(dag)
    first, *_, last = sorted(show.pool.history(f"DAGManJobId == {dag}"), key=lambda node: node["ClusterId"])
    show.confirm(
        topic,
        f"held job {first['ClusterId']}.0 was removed, DAGMan retried it as {last['ClusterId']}.0, "
        "and the DAG finished.",
        (first["JobStatus"], first.get("LastHoldReasonCode")) == (REMOVED, 12)
        and show.actions("remove", first["ClusterId"])
        and succeeded(last)
        and succeeded(ad),
    )


def broken_submit(show: Show) -> Scene:
    topic = "DAG-typo"
    folder = show.pool.workdir({"a.dag": "JOB Analyse anlayse.sub\n", "analyse.sub": "executable = /bin/true\nqueue\n"})
    dag = show.pool.submit_dag(folder, "-batch-name", topic, "a.dag")
    show.say(topic, f"DAG {dag} misspells a submit file, so it will stop and leave no held job behind.")
    ad = yield from show.end_of(dag)
    [alert, *_] = yield from show.until(lambda: show.actions("alert", dag), "the submit failure to be noticed")
    show.confirm(
        topic,
        f"healer names the failure: {alert['reason']}",
        not succeeded(ad) and alert["cause"] == "submit-permanent" and "anlayse.sub" in alert["reason"],
    )


def parked(show: Show) -> Scene:
    topic = "DAG-parked"
    files = {
        "a.dag": "JOB First first.sub\nJOB Wide wide.sub\nPARENT First CHILD Wide\n",
        "first.sub": "universe = local\nexecutable = /bin/true\nqueue\n",
        "wide.sub": f"universe = local\nexecutable = /bin/true\nqueue {JOB_LIMIT}\n",
    }
    opt_in = ("-append", "My.HealerResume = true")
    dag = show.pool.submit_dag(show.pool.workdir(files), *opt_in, "-batch-name", topic, "a.dag")
    show.say(topic, f"DAG {dag} will run into the schedd's limit of {JOB_LIMIT} jobs for each owner.")
    # NumHolds outlasts the hold, which healer may end before anyone else has looked.
    yield from show.until(lambda: show.pool.jobs(f"ClusterId == {dag} && NumHolds > 0", "NumHolds"), "the DAG to park")
    with show.pool.config_file.open("a") as config:
        config.write(f"MAX_JOBS_PER_OWNER = {10 * JOB_LIMIT}\n")
    show.pool.run("condor_reconfig", "-daemon", "schedd")
    show.say(topic, "It failed and was parked. The administrator raises the limit.")
    ad = yield from show.end_of(dag)
    nodes = [node["DAGNodeName"] for node in show.pool.history(f"DAGManJobId == {dag}", "DAGNodeName")]
    show.confirm(
        topic,
        "the DAG was resumed and finished, and its first node did not run again.",
        succeeded(ad) and show.actions("resume", dag) and nodes.count("First") == 1 and "Wide" in nodes,
    )
