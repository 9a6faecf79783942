"""Submit failures on real pools: naming them, parking the DAG, and resuming it."""

import json
from pathlib import Path

import pytest

from healer.condor.bindings import classad
from healer.condor.dagman import ATTRIBUTES, PARKED, dagman_from
from healer.condor.expressions import plain
from healer.observe.dags import DagReader
from sandbox.pool import OWNER, Pool, wait_for

TRANSFORM = (Path(__file__).parents[2] / "deploy/htcondor/50-healer-park-dags.conf").read_text()
SITE = """
HEALER_PARK_DAGS = JobBatchName =?= "site"
DAGMAN_MAX_SUBMIT_ATTEMPTS = 1
PERIODIC_EXPR_INTERVAL = 1
MAX_JOBS_PER_OWNER = 60
SUBMIT_REQUIREMENT_NAMES = Polite
SUBMIT_REQUIREMENT_Polite = Rude =!= true
SUBMIT_REQUIREMENT_Polite_REASON = "not here: MAX_JOBS_PER_OWNER is beside the point"
"""

LOCAL = "universe = local\nexecutable = /bin/true\n"
FILES = {
    "ok.sub": LOCAL + "queue\n",
    "count.sub": "universe = local\nexecutable = count.sh\nqueue\n",
    "count.sh": "#!/bin/sh\necho ran >> runs\n",
    "false.sub": "universe = local\nexecutable = /bin/false\nqueue\n",
    "held.sub": LOCAL + "hold = true\nqueue\n",
    "many.sub": LOCAL + "queue 61\n",  # over the owner's limit
    "rude.sub": LOCAL + "My.Rude = true\nqueue\n",
    "garbled.sub": LOCAL + "what is this\nqueue\n",
    "inner.dag": "JOB First count.sub\nJOB A many.sub\nPARENT First CHILD A\n",
    "mend.sh": "#!/bin/sh\nuntil grep -q 'submit try 1' w.dag.dagman.out; do sleep 0.2; done\ncp ok.sub many.sub\n",
    "shell.conf": "DAGMAN_USE_DIRECT_SUBMIT = false\n",
    "patient.conf": "DAGMAN_MAX_SUBMIT_ATTEMPTS = 6\n",
    "no-rescue.conf": "DAGMAN_MAX_RESCUE_NUM = 0\n",
}
OPT_IN = ("-append", "My.HealerResume = true")
MANY, SHELL = "JOB A many.sub\n", "CONFIG shell.conf\n"
TRANSIENT, PERMANENT = "submit-transient", "submit-permanent"

# The DAG, then its cause, its node, whether it is resumable, and some words of its detail.
FAILURES = {
    "limit": (FILES["inner.dag"], TRANSIENT, "A", True, "MAX_JOBS_PER_OWNER"),
    "limit by hand": (FILES["inner.dag"], TRANSIENT, "A", True, "condor_submit_dag"),
    "limit, not direct": (MANY + SHELL, TRANSIENT, "A", True, "MAX_JOBS_PER_OWNER"),
    "missing": ("JOB A none.sub\nRETRY A 3\n", PERMANENT, "A", True, "No such file"),
    "missing, not direct": ("JOB A none.sub\n" + SHELL, PERMANENT, "A", True, "No such file"),
    "garbled": ("JOB A garbled.sub\n", PERMANENT, "A", True, "Line 3"),
    "requirement": ("JOB A rude.sub\n", PERMANENT, "A", True, "not here"),
    "requirement, not direct": ("JOB A rude.sub\n" + SHELL, PERMANENT, "A", True, "not here"),
    "ordinary": ("JOB A false.sub\n", "dag-failed", "A", True, "status 1"),
    "limit and ordinary": (MANY + "JOB B false.sub\n", "dag-failed", "B", True, "node A could not be submitted"),
    "limit and missing": (MANY + "JOB B none.sub\n", PERMANENT, "B", True, "No such file"),
    "final": (MANY + "FINAL F false.sub\n", "dag-failed", "F", False, "MAX_JOBS_PER_OWNER"),
    "no rescue": (MANY + "CONFIG no-rescue.conf\n", TRANSIENT, "A", False, "no rescue file"),
    "sub-DAG": ("SUBDAG EXTERNAL S inner.dag\n", TRANSIENT, "S", True, "in sub-DAG S, node A"),
    "forced sub-DAG": ("SUBDAG EXTERNAL S inner.dag\n", TRANSIENT, "S", False, "-force"),
    "bad DAG file": ("JOB A ok.sub\nPARENT A CHILD Nobody\n", PERMANENT, None, False, "Nobody"),
    "still running": (
        "JOB A none.sub\nJOB B held.sub\nJOB C ok.sub\nPARENT C CHILD A\n",
        PERMANENT,
        "A",
        False,
        "No such file",
    ),
}
HEALTHY = {
    "second try": MANY + "CONFIG patient.conf\nJOB M ok.sub NOOP\nSCRIPT PRE M mend.sh\n",
    "forgiven": "JOB A none.sub\nSCRIPT POST A /bin/true\n",
}


class Site:
    def __init__(self, pool, reader):
        self.pool, self.reader = pool, reader
        self.folders, self.clusters = {}, {}

    def submit(self, name, dag, *options, files=FILES):
        self.folders[name] = self.pool.workdir(files | {"w.dag": dag})
        self.clusters[name] = self.pool.submit_dag(self.folders[name], *options, "w.dag")
        return self.clusters[name]

    def dagmans(self):
        query = ("-constraint", "JobUniverse == 7", "-json", "-attributes", ",".join(ATTRIBUTES))
        answers = self.pool.run("condor_q", "-all", *query), self.pool.run("condor_history", *query)
        found = [dagman_from(plain(classad.ClassAd(ad))) for text in answers for ad in json.loads(text or "[]")]
        return {dagman.cluster: dagman for dagman in found}

    def ended(self, *names):
        def all_ended():
            found = self.dagmans()
            return all(self.clusters[name] in found and found[self.clusters[name]].ended for name in names) and found

        return wait_for(all_ended, f"{names} to end", 60)

    def failures(self):
        return self.reader.failures(self.dagmans().values())

    def resume(self, name):
        """As healer does it."""
        job = f"ClusterId == {self.clusters[name]} && {PARKED}"
        self.pool.run("condor_qedit", "-constraint", job, "ExitCode=undefined", "JobCoolDownExpiration=0")
        self.pool.run("condor_release", "-constraint", job)

    def armed(self, *options, files=FILES):
        """The ad of a DAGMan job that is submitted with these options and never starts."""
        cluster = self.submit("armed", MANY, "-append", "hold = true", *options, files=files)
        [job] = self.pool.jobs(f"ClusterId == {cluster}")
        self.pool.run("condor_rm", str(cluster))
        return job


@pytest.fixture(scope="module", params=[25, 23])
def site(request):
    reader = DagReader()
    with Pool(request.param, TRANSFORM + SITE) as pool:
        site = Site(pool, reader)
        for name, (dag, *_) in FAILURES.items():
            site.submit(name, dag, *OPT_IN, *(["-force"] if name.startswith("forced") else []))
        for name, dag in HEALTHY.items():
            site.submit(name, dag, *OPT_IN)
        site.ended(*(name for name in site.clusters if name != "still running"))
        wait_for(
            lambda: "Shortcutting" in (site.folders["still running"] / "w.dag.dagman.out").read_text(), "its failure"
        )
        site.first_look = site.dagmans(), site.failures()
        yield site
    reader.close()


@pytest.mark.parametrize("name", FAILURES)
def test_a_failure_is_named(site, name):
    _, cause, node, resumable, words = FAILURES[name]
    failure = site.first_look[1][site.clusters[name]]
    assert (failure.cause, failure.node, failure.resumable) == (cause, node, resumable)
    assert words in failure.detail


@pytest.mark.parametrize("name", HEALTHY)
def test_a_failed_try_that_was_made_good_is_no_failure(site, name):
    dagmans, failures = site.first_look
    assert "submit" in (site.folders[name] / "w.dag.dagman.out").read_text().partition("ERROR")[2]
    assert dagmans[site.clusters[name]].exit_code == 0
    assert site.clusters[name] not in failures


def test_a_failure_shows_before_the_ad_has_it(site):
    dagmans, failures = site.first_look
    assert dagmans[site.clusters["still running"]].nodes_failed == 0
    assert "To continue" not in failures[site.clusters["still running"]].detail


def test_only_top_level_dags_with_failed_nodes_are_parked(site):
    site.pool.run("condor_hold", str(site.clusters["garbled"]))  # now it is the owner's hold
    expected = {site.clusters[name] for name in FAILURES.keys() - {"bad DAG file", "still running", "garbled"}}
    assert {job["ClusterId"] for job in site.pool.jobs(PARKED, "ClusterId")} == expected
    assert {cluster for cluster, dagman in site.dagmans().items() if dagman.parked} == expected


@pytest.mark.parametrize(
    ("options", "armed"),
    [
        ((), False),
        (OPT_IN, True),
        (("-batch-name", "site"), True),
        (("-batch-name", "site", "-append", "My.HealerResume = false"), False),
        ((*OPT_IN, "-append", "My.HealerIgnore = true"), False),
        ((*OPT_IN, "-append", "on_exit_hold = ExitCode =?= 7"), False),
        ((*OPT_IN, "-append", "on_exit_remove = ExitCode =?= 0"), False),
        ((*OPT_IN, "-autorescue", "0"), False),
        ((*OPT_IN, "-dorescuefrom", "1"), False),
        ((*OPT_IN, "-dorecovery"), False),
    ],
)
def test_the_transform_arms_only_what_is_opted_in_and_safe(site, options, armed):
    job = site.armed(*options, files={"w.dag.rescue001": "# nothing is done\n"})
    assert ("HealerParks" in job) == ("OnExitHoldSubCode" in job) == armed


def test_the_site_cannot_opt_a_sub_dag_in(site):
    assert "HealerParks" not in site.armed("-batch-name", "site", "-append", "My.DAGManJobId = 1")


def test_resuming_repeats_no_finished_node(site):
    for name in ("limit", "sub-DAG", "limit by hand"):
        (site.folders[name] / "many.sub").write_text(FILES["ok.sub"])
    (site.folders["missing"] / "none.sub").symlink_to("many.sub")  # it will fail again, in another way
    for name in ("limit", "sub-DAG", "missing"):
        site.resume(name)

    removed = site.clusters["limit by hand"]
    site.pool.run("condor_rm", str(removed))
    [past] = wait_for(lambda: site.pool.history(f"ClusterId == {removed}"), "the removal")
    assert (past["JobStatus"], past["ExitCode"], past["LastHoldReasonSubCode"]) == (3, 1, 4325)
    command = site.failures()[removed].detail.partition("To continue: ")[2]
    site.clusters["limit by hand"] = int(
        site.pool.run("sh", "-c", command, user=OWNER).split("cluster ")[1].split(".")[0]
    )

    dagmans = site.ended("limit", "sub-DAG", "missing", "limit by hand")
    failures = site.failures()
    for name in ("limit", "sub-DAG", "limit by hand"):
        assert dagmans[site.clusters[name]].exit_code == 0
        assert (site.folders[name] / "runs").read_text() == "ran\n"
        assert site.clusters[name] not in failures
    assert dagmans[site.clusters["missing"]].parked
    assert failures[site.clusters["missing"]].cause == TRANSIENT
    assert dagmans[removed].key == dagmans[site.clusters["limit by hand"]].key

    # A reader that starts now must still find each job's own part of the shared logs.
    fresh = DagReader()
    try:
        again = fresh.failures(dagmans.values())
    finally:
        fresh.close()
    assert {cluster: f[:2] for cluster, f in again.items()} == {cluster: f[:2] for cluster, f in failures.items()}
    assert again[removed].cause == TRANSIENT


def test_without_healer_the_schedd_ends_the_wait_and_the_owners_removal_still_works(site):
    site.pool.reconfigure("HEALER_PARK_SECONDS = 2")
    wait_for(lambda: "> 2)" in site.armed(*OPT_IN)["PeriodicRemove"], "the new setting")
    waits = site.submit("waits", MANY, *OPT_IN)
    own = site.submit("own", "JOB A held.sub\n", *OPT_IN, "-append", "periodic_remove = JobStatus == 2")

    [past] = wait_for(lambda: site.pool.history(f"ClusterId == {waits}"), "the fallback removal", 30)
    assert (past["JobStatus"], past["LastHoldReasonSubCode"]) == (3, 4325)
    assert (site.folders["waits"] / "w.dag.rescue001").exists()
    [past] = wait_for(lambda: site.pool.history(f"ClusterId == {own}"), "the owner's removal", 30)
    assert past["JobStatus"] == 3
    assert site.pool.jobs(f"ClusterId == {site.clusters['ordinary']} && {PARKED}")  # it has the longer wait
