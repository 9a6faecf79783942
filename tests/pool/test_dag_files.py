"""Predict `dag_retry`, then remove the node's job and see what DAGMan really does."""

import json
from typing import NamedTuple

import pytest

from healer.condor.bindings import classad
from healer.condor.dagman import ATTRIBUTES, dagman_from
from healer.condor.expressions import plain
from healer.observe.dags import DagReader
from sandbox.pool import OWNER, Pool, wait_for

HELD = "executable = /bin/true\nhold = true\n"
FILES = {
    "h.sub": HELD + "queue\n",
    "two.sub": HELD + "queue 2\n",
    "lazy.sub": "executable = /bin/true\ntransfer_input_files = none\nshould_transfer_files = yes\n"
    "max_materialize = 1\nqueue 3\n",
    "ok.sub": "executable = /bin/true\nuniverse = local\nqueue\n",
    "once.sh": "#!/bin/sh\ntest -e ran || { touch ran; exit 1; }\n",
    "bare.dag": "JOB A h.sub\n",
    "retry.dag": "JOB A h.sub\nRETRY A 1\n",
    "all.dag": "RETRY ALL_NODES 1\n",
    "none.dag": "RETRY ALL_NODES 0\n",
    "post.dag": "SCRIPT POST A /bin/true\n",
    "d/h.sub": HELD + "queue\n",
    "d/outer.dag": "INCLUDE bare.dag\n",
    "d/bare.dag": "JOB A h.sub\nRETRY A 1\n",  # unlike its namesake above, it has a RETRY
}
A = "JOB A h.sub\n"


class Case(NamedTuple):
    dag: str
    retried: bool
    node: str = "A"
    arguments: tuple[str, ...] = ("w.dag",)
    files: tuple[tuple[str, str], ...] = ()
    since: int = 23


CASES = {
    "a retry": Case(A + "RETRY A 1", True),
    "no retry": Case(A, False),
    "another node's retry": Case(A + "JOB B ok.sub\nRETRY B 1\n", False),
    "lower case and CRLF": Case("job A h.sub\r\nretry all_nodes 1\r\n", True),
    "continued lines": Case(A + "RETRY \\\n  A \\\n  1\n", True),
    "a later line wins": Case(A + "RETRY A 2\nRETRY ALL_NODES 0\n", False),
    "a later line wins back": Case(A + "RETRY ALL_NODES 0\nRETRY A 2\n", True),
    "an inline description": Case("JOB A {\n" + HELD + "RETRY = 3\n}\nRETRY A 1\n", True),
    "used up by a PRE script": Case(A + "SCRIPT PRE A once.sh\nRETRY A 1\n", False),
    "one left after a PRE script": Case(A + "SCRIPT PRE A once.sh\nRETRY A 2\n", True),
    "a POST script": Case(A + "RETRY A 1\nSCRIPT DEFER 4 1 POST ALL_NODES /bin/true\n", False),
    "an included POST script": Case(A + "RETRY A 1\nINCLUDE post.dag\n", False),
    "unless removed": Case(A + "RETRY A 1 UNLESS-EXIT -1002\n", False),
    "unless something else": Case(A + "RETRY A 1 UNLESS-EXIT 1\nABORT-DAG-ON A 2\n", True),
    "abort on removal": Case(A + "RETRY A 1\nABORT-DAG-ON A -1002 RETURN 1\n", False),
    "an included node": Case("INCLUDE bare.dag\nRETRY ALL_NODES 1\n", True),
    "an included retry": Case(A + "INCLUDE all.dag\n", True),
    "an include that cancels": Case(A + "RETRY A 1\nINCLUDE none.dag\n", False),
    "a splice in a folder": Case("SPLICE S outer.dag DIR d\n", True, "S+A"),
    "ALL_NODES outside a splice": Case("JOB B ok.sub\nSPLICE S bare.dag\nRETRY ALL_NODES 1\n", False, "S+A"),
    "two files": Case("JOB B ok.sub\n", True, "1.A", ("w.dag", "retry.dag")),
    "two files and a splice": Case("SPLICE S retry.dag\n", True, "0.S+0.A", ("w.dag", "bare.dag")),
    "-UseDagDir": Case("", True, "A", ("-usedagdir", "d/outer.dag")),
    "no -UseDagDir": Case("", False, "A", ("d/outer.dag",)),
    "-outfile_dir": Case(A + "RETRY A 1\n", True, "A", ("-outfile_dir", "d", "w.dag")),
    "an odd file name": Case("", True, "A", ("é's x.dag",), (("é's x.dag", A + "RETRY A 1\n"),)),
    "a FINAL node": Case("JOB B ok.sub NOOP\nFINAL A h.sub\nRETRY ALL_NODES 1\n", False),
    "two jobs in a node": Case("JOB A two.sub\nRETRY A 1\n", True),
    "late materialization": Case("JOB A lazy.sub\nRETRY A 1\n", True),
    "a sub-DAG's node": Case("SUBDAG EXTERNAL S retry.dag\n", True),
    "a rescue file": Case(A + "JOB B ok.sub\nRETRY A 1\n", True, files=(("w.dag.rescue001", "DONE B\n"),)),
    "a rescue file with none left": Case(A + "RETRY A 1\n", False, files=(("w.dag.rescue001", "RETRY A 0\n"),)),
    "a tolerance": Case("JOB A two.sub\nRETRY A 1\nTOLERANCE A 2\n", False, since=25),
    "edited": Case(A, False),
    "halted": Case(A + "RETRY A 1\n", False),
    "recovered": Case(A + "RETRY A 2\n", True),
    "recovered with none left": Case(A + "RETRY A 1\n", False),
}


def dagmans(pool):
    ads = json.loads(pool.run("condor_q", "-all", "-json", "-attributes", ",".join(ATTRIBUTES)) or "[]")
    found = (dagman_from(plain(classad.ClassAd(ad))) for ad in ads)
    return {dagman.cluster: dagman for dagman in found if dagman}


class Trial:
    """All the cases at once, on one pool."""

    def __init__(self, pool):
        self.pool = pool
        self.cases = {name: case for name, case in CASES.items() if case.since <= pool.series}
        self.folders, self.clusters = {}, {}
        for name, case in self.cases.items():
            folder = self.folders[name] = pool.workdir(FILES | {"w.dag": case.dag, **dict(case.files)})
            self.clusters[name] = pool.submit_dag(folder, "-append", "My.DisableCoolDown = true", *case.arguments)
        parent = self.clusters["a sub-DAG's node"]
        inner = wait_for(lambda: pool.jobs(f"DAGManJobId == {parent}", "ClusterId"), "the sub-DAG")
        self.clusters["a sub-DAG's node"] = inner[0]["ClusterId"]
        wait_for(lambda: len(self.node_jobs()) == len(self.cases), "every node to be submitted", 60)

    def node_jobs(self):
        """The cluster of each case's node, where that is in the queue."""
        jobs = self.pool.jobs("JobStatus == 5 && DAGManJobId > 0", "ClusterId", "DAGManJobId", "DAGNodeName")
        by_node = {(job["DAGManJobId"], job["DAGNodeName"]): job["ClusterId"] for job in jobs}
        return {name: by_node[node] for name in self.cases if (node := self.node(name)) in by_node}

    def node(self, name):
        return self.clusters[name], self.cases[name].node

    def log(self, name):
        logs = sorted(self.folders[name].rglob("*.dagman.out"))  # a sub-DAG's sorts before its parent's
        return logs[0].read_text()

    def remove(self, names):
        """Remove these cases' jobs, and return the cases whose node came back."""
        before = self.node_jobs()
        self.pool.run("condor_rm", *(str(before[name]) for name in names))

        def settled():
            running, jobs = dagmans(self.pool), self.node_jobs()
            again = {name for name in names if jobs.get(name, before[name]) != before[name]}
            ended = {name for name in names if self.clusters[name] not in running}
            return again | ended == set(names) and [again]

        return wait_for(settled, "each DAG to retry or end", 60)[0]

    def restart(self, names):
        """Holding DAGMan stops it, and a release starts it in recovery mode."""
        ids = [str(self.clusters[name]) for name in names]
        self.pool.run("condor_hold", *ids)
        wait_for(lambda: all("EXITING" in self.log(name) for name in names), "DAGMan to stop")
        self.pool.run("condor_release", *ids)
        wait_for(lambda: all(self.log(name).count("Registering condor_event") == 2 for name in names), "recovery")

    def predict(self, reader):
        jobs = self.node_jobs()
        for name, cluster in jobs.items():
            event = f"ULOG_SUBMIT for HTCondor Node {self.cases[name].node} ({cluster}."
            wait_for(lambda name=name, event=event: event in self.log(name), f"the log of {name!r} to catch up")
        running = dagmans(self.pool)
        assert {dagman.owner for dagman in running.values()} == {OWNER}
        answer = reader.retrying({running[self.clusters[name]]: [self.cases[name].node] for name in jobs})
        return {name for name in jobs if self.node(name) in answer}


@pytest.mark.parametrize("series", [25, 23])
def test_dag_retry_foretells_what_dagman_does(series):
    reader = DagReader()
    with Pool(series) as pool:
        try:
            trial = Trial(pool)
            (trial.folders["edited"] / "w.dag").write_text(A + "RETRY A 5\n")
            (trial.folders["halted"] / "w.dag.halt").touch()
            recovered = {"recovered", "recovered with none left"}
            assert trial.remove(recovered) == recovered
            trial.restart(recovered)

            expected = {name for name, case in trial.cases.items() if case.retried}
            assert trial.predict(reader) == expected
            assert trial.remove(set(trial.cases)) == expected
            # Only one of them had a second retry, and the reader has to notice from what the logs gained.
            assert trial.predict(reader) == {"a later line wins back"}
        finally:
            reader.close()
