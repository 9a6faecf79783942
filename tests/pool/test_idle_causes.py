"""Stage each cause of idleness on a real pool, check the diagnosis, follow the advice and see the job run."""

import os
import time
from contextlib import contextmanager
from unittest import mock

import pytest

from healer.condor import negotiator, slots
from healer.condor.connect import Target
from healer.errors import HealerError
from healer.observe import idle
from healer.observe.worker import Worker
from healer.records import Result
from sandbox.pool import OWNER, Pool, free_port, wait_for

HERE = Target()
SLEEP = "executable = /bin/sleep\narguments = 600\nrequest_memory = 128\n"

BUSY_POOL = """
NEGOTIATOR_INTERVAL = 1
SCHEDD_INTERVAL = 1
UPDATE_INTERVAL = 1
CLAIM_WORKLIFE = 0
MachineMaxVacateTime = 1
DeskIdle = 12
Quiet = (LoadAvg < 1000 && DeskIdle > 15 * 60)
Site = "north "
STARTD_ATTRS = DeskIdle Quiet Site
START = Cpus >= 0 && (TARGET.OnDesktop =!= true || Quiet)
DB_LIMIT = 1
GROUP_NAMES = small
GROUP_QUOTA_small = 1
MACHINE_RESOURCE_INVENTORY_GPUs = /bin/cat $(LOCAL_DIR)/gpus
"""
GPUS = """DetectedGPUs = "GPU-a, GPU-b"
GPU_a = [Id = "GPU-a"; Capability = 6.0]
GPU_b = [Id = "GPU-b"; Capability = 8.0]
"""

# No cycle comes by itself, and the schedd sends no ads by itself.
SLEEPY_POOL = "NEGOTIATOR_INTERVAL = 3000\nSCHEDD_INTERVAL = 3000\nCLAIM_WORKLIFE = 0\nSTART = false\n"
MAY_NUDGE = "NEGOTIATOR.ALLOW_ADVERTISE_SCHEDD = $(ALLOW_DAEMON), healer@localhost"


@contextmanager
def healer_on(pool, *token_options, **variables):
    """A way to call healer's functions under its own token."""
    with mock.patch.dict(os.environ, pool.token_env("healer", *token_options) | variables):
        worker = Worker("a test", 60)
        worker.call(os.getpid)  # starts the process while the variables are set
    try:
        yield worker.call
    finally:
        worker.close()


class Stage:
    def __init__(self, pool, call):
        self.pool, self.call, self.memory = pool, call, None

    def submit(self, lines="", count=1):
        return self.pool.submit(f"{SLEEP}{lines}\nqueue {count}")

    def answers(self, idle_after=0):
        survey = self.call(idle.survey, HERE, idle_after, False, self.memory)
        self.memory = survey.memory
        return {job.id: group for group in survey.groups for job in group.jobs}

    def diagnosed(self, cluster, cause, proc=0, idle_after=0):
        seen = []

        def look():
            seen.append(self.answers(idle_after).get((cluster, proc)))
            return seen[-1] if seen[-1] and seen[-1].cause == cause else None

        try:
            return wait_for(look, cause, 25)
        except TimeoutError:
            pytest.fail(f"expected {cause}, but last saw {seen[-1]}")

    def runs(self, cluster):
        started = f"ClusterId == {cluster} && JobStatus == 2 && NumJobStarts > 0"
        wait_for(lambda: self.pool.jobs(started, "ClusterId"), f"job {cluster} to run", 30)

    def edit(self, job, *change):
        self.pool.run("condor_qedit", str(job), *change)

    def remove(self, *clusters):
        self.pool.run("condor_rm", *map(str, clusters))


@contextmanager
def staged(series, config):
    pool = Pool(series, f"SHADOW_LAZY_QUEUE_UPDATE = false\n{config}")
    (pool.folder / "gpus").write_text(GPUS)
    with pool, healer_on(pool) as call:
        if "DAEMON_LIST" not in config:
            wait_for(lambda: pool.run("condor_status", "-af", "Name"), "the slot")
        yield Stage(pool, call)


@pytest.fixture(scope="module", params=[25, 23])
def shared(request):
    with staged(request.param, BUSY_POOL) as stage:
        yield stage


@pytest.fixture
def stage(shared):
    yield shared
    shared.pool.run("condor_rm", "-all", check=False)
    wait_for(lambda: not shared.pool.jobs("true", "ClusterId"), "the queue to empty")


def test_jobs_that_no_slot_takes(stage):
    big = stage.submit("request_memory = 20000")
    typo = stage.submit('requirements = TARGET.Site == "north"')
    desktop = stage.submit("+OnDesktop = true")
    later = stage.submit(f"deferral_time = {int(time.time()) + 9000}\ndeferral_window = 9000")
    circular = stage.submit("requirements = A\n+A = B\n+B = A")

    assert stage.diagnosed(big, "too-big").detail == (
        "RequestMemory is 20000 MiB; the largest suitable slot has 16384 MiB (slot1@localhost)"
    )
    assert 'TARGET.Site == "north" (slot Site = "north ")' in stage.diagnosed(typo, "requirements-unmet").detail
    assert "DeskIdle > 15 * 60 (slot DeskIdle = 12)" in stage.diagnosed(desktop, "rejected-by-slots").detail
    assert "deferred until" in stage.diagnosed(later, "not-due").detail
    assert "refers to itself" in stage.diagnosed(circular, "unknown").detail
    assert stage.answers(idle_after=600) == {}

    with healer_on(stage.pool, "-authz", "READ") as anybody:
        explained = anybody(idle.explain, HERE, (desktop, 0), "slot1@localhost", False)
    assert explained.buckets == {"requirements-unmet": 0, "rejected-by-slots": 1, "too-big": 0, "busy": 0, "free": 0}
    (failing,) = [clause for clause in explained.clauses if clause.verdict != "true"]
    assert (failing.side, failing.source, "slot DeskIdle" in dict(failing.values)) == ("slot", "START", True)
    assert {clause.side for clause in explained.clauses} == {"job", "slot"}
    with pytest.raises(HealerError, match="no slot slot9@localhost"):
        stage.call(idle.explain, HERE, (desktop, 0), "slot9@localhost", False)

    stage.edit(big, "RequestMemory", "2000")
    stage.edit(typo, "Requirements", 'TARGET.Site == "north "')
    stage.edit(later, "DeferralTime", str(int(time.time())))
    stage.pool.reconfigure("DeskIdle = 1000")
    for cluster in (big, typo, later, desktop):
        stage.runs(cluster)
    with pytest.raises(HealerError, match="is not idle"):
        stage.call(idle.explain, HERE, (big, 0), None, False)


def test_jobs_that_wait_for_others(stage):
    needs = {
        "concurrency-limit": "concurrency_limits = DB",
        "over-quota": "accounting_group = small",
        "pool-busy": "request_memory = 10000",
    }
    gpu = "request_gpus = 1\nrequire_gpus = Capability > 7"
    first = [stage.submit(lines) for lines in (*needs.values(), gpu)]
    for cluster in first:
        stage.runs(cluster)
    waiting = {cause: stage.submit(lines, 2) for cause, lines in needs.items()}
    second_gpu = stage.submit(gpu)

    for cause, cluster in waiting.items():
        assert not stage.diagnosed(cluster, cause, proc=1).nudge_helps
    stage.diagnosed(second_gpu, "pool-busy")
    newer_gpu = stage.submit("request_gpus = 1\nrequire_gpus = Capability > 9")
    assert "GPU Capability = 8.0, 6.0" in stage.diagnosed(newer_gpu, "requirements-unmet").detail
    assert stage.call(idle.explain, HERE, (waiting["concurrency-limit"], 1), None, False).cause == "concurrency-limit"
    largest = stage.call(slots.largest, HERE)
    assert (largest["RequestMemory"], largest["RequestCpus"], largest["RequestGPUs"]) == (16384, 16, 2)

    stage.remove(*first)
    for cluster in (*waiting.values(), second_gpu):
        stage.runs(cluster)


def test_the_schedds_own_limits(stage):
    stage.pool.reconfigure("MAX_JOBS_RUNNING = 0\nSTART_LOCAL_UNIVERSE = TotalLocalJobsRunning < 0")
    plain, local = stage.submit(), stage.submit("universe = local")

    assert "MAX_JOBS_RUNNING is 0" in stage.diagnosed(plain, "schedd-limit").detail
    assert "START_LOCAL_UNIVERSE needs TotalLocalJobsRunning < 0" in stage.diagnosed(local, "schedd-limit").detail

    stage.pool.reconfigure("MAX_JOBS_RUNNING = 100\nSTART_LOCAL_UNIVERSE = true")
    stage.runs(plain)
    stage.runs(local)


def test_a_worker_that_cannot_be_reached(stage):
    wait_for(lambda: stage.pool.run("condor_status", "-af", "Name") == "slot1@localhost", "the slot to empty")
    startd = stage.pool.daemon("startd")
    startd.suspend()
    try:
        cluster = stage.submit('requirements = TARGET.Site == "north "')
        assert "slot1@localhost" in stage.diagnosed(cluster, "matches-but-unclaimed").detail
        # A one-off command has no memory, and goes by the negotiator's statistics.
        assert stage.call(idle.explain, HERE, (cluster, 0), None, False).cause == "matches-but-unclaimed"
    finally:
        startd.resume()
    stage.runs(cluster)


def test_a_held_job_fits_elsewhere_only_if_another_slot_would_take_it(stage):
    avoiding = 'requirements = MY.HealerAvoid ?: true\n+HealerAvoid = TARGET.Machine != "localhost"'
    fits, big = stage.submit(f"hold = true\n{avoiding}", 2), stage.submit("hold = true\nrequest_memory = 20000")
    questions = [((fits, 0), "Machine", ("other",)), ((fits, 1), "Machine", ("other", "LOCALHOST"))]
    questions += [((big, 0), "Machine", ("other",)), ((9999, 0), "Machine", ())]

    assert stage.call(idle.fit_elsewhere, HERE, questions) == {(fits, 0)}


def test_a_job_that_is_thrown_back_and_one_over_its_owners_cap():
    with staged(
        25, BUSY_POOL + "PREEMPT = TARGET.Unwelcome =?= true\nPOLLING_INTERVAL = 1\nWANT_VACATE = false"
    ) as stage:
        cluster = stage.submit("+Unwelcome = true\ntransfer_input_files = /etc/passwd")
        # It is never idle for as long as this at a stretch.
        assert "(last on localhost)" in stage.diagnosed(cluster, "start-loop", idle_after=5).detail

        stage.edit(cluster, "Unwelcome", "false")
        stage.runs(cluster)

        stage.pool.run("condor_qusers", "-edit", f"{OWNER}@localhost", "MaxJobsRunning=1")
        assert "may run 1" in stage.diagnosed(stage.submit(), "schedd-limit").detail


@pytest.mark.parametrize("series", [25, 23])
def test_a_nudge_starts_a_job_that_no_cycle_would(series):
    with staged(series, f"{SLEEPY_POOL}NEGOTIATOR_CYCLE_DELAY = 3\n{MAY_NUDGE if series == 25 else ''}") as stage:
        pool, cluster = stage.pool, stage.submit()
        stage.diagnosed(cluster, "rejected-by-slots")
        wait_for(lambda: pool.jobs("LastRejMatchTime > 0", "ClusterId"), "the cycle that a submission starts")
        time.sleep(4)  # and any that was put off
        pool.config_file.write_text(pool.config_file.read_text() + "START = true\n")
        pool.run("condor_reconfig", "-daemon", "startd")
        assert stage.diagnosed(cluster, "not-negotiated").nudge_helps

        needed = "ADVERTISE_SCHEDD" if series == 25 else "WRITE"
        with healer_on(pool, "-authz", "READ") as reader:
            result, why = reader(negotiator.nudge, HERE)
            assert (result, needed in why, reader(negotiator.can_nudge, HERE)) == (Result.DENIED, True, why)
        with healer_on(pool, "-authz", "READ", "-authz", needed) as nudger:
            assert nudger(negotiator.can_nudge, HERE) is None
            assert pool.jobs("JobStatus == 1", "ClusterId")
            assert nudger(negotiator.nudge, HERE) == (Result.OK, "a negotiation cycle ran")
            stage.runs(cluster)
            assert nudger(negotiator.nudge, HERE)[0] == Result.OK  # this one has to sit out the delay


def test_a_new_submitter_is_not_offered_until_the_schedd_sends_its_ads():
    with staged(25, SLEEPY_POOL + "START = true") as stage:
        stage.submit("requirements = false")  # the schedd reacts only to its first idle job
        wait_for(lambda: stage.pool.jobs("LastRejMatchTime > 0", "ClusterId"), "a cycle")
        time.sleep(2)
        cluster = stage.submit("accounting_group_user = newcomer")
        assert "submitter ad of newcomer is missing" in stage.diagnosed(cluster, "not-offered").detail
        assert stage.call(negotiator.nudge, HERE)[0] == Result.DENIED  # WRITE is not enough on this series

        stage.pool.reconfigure(MAY_NUDGE)
        stage.diagnosed(cluster, "not-negotiated")
        wait_for(lambda: stage.call(negotiator.nudge, HERE)[0] == Result.OK, "a nudge")
        stage.runs(cluster)


def test_a_pool_with_neither_slots_nor_a_negotiator():
    with staged(25, "DAEMON_LIST = MASTER COLLECTOR SCHEDD\nSCHEDD_INTERVAL = 1") as stage:
        # With no negotiator there are no autoclusters, and one cluster here holds three shapes.
        sizes = [128, 128, 128, 20000, 20000, 128, 30000]
        cluster = stage.pool.submit(f"{SLEEP}request_memory = $(size)\nqueue size in ({' '.join(map(str, sizes))})")
        stage.diagnosed(cluster, "no-local-match")

        stage.pool.reconfigure("DAEMON_LIST = $(DAEMON_LIST) STARTD")
        assert "no negotiator" in stage.diagnosed(cluster, "not-negotiated").detail
        answers = stage.answers()
        for proc, size in enumerate(sizes):
            assert answers[cluster, proc].detail.startswith("it matches" if size == 128 else f"RequestMemory is {size}")
        assert stage.call(negotiator.nudge, HERE)[0] == Result.ERROR

        # A schedd that was asked to follow these references would never answer.
        doubling = stage.submit("requirements = A0\n+A0 = false", 2)
        stage.edit(doubling, *(word for n in range(40) for word in (f"A{n}", f"A{n + 1} && A{n + 1}")))
        assert "too large" in stage.diagnosed(doubling, "unknown", proc=1).detail
        stage.remove(doubling)
        wait_for(lambda: not stage.pool.jobs(f"ClusterId == {doubling}", "ClusterId"), "it to leave")

        stage.pool.reconfigure(f"FLOCK_TO = 127.0.0.1:{free_port()}")
        assert "may flock" in stage.diagnosed(cluster, "no-local-match", proc=3).detail

        with healer_on(stage.pool, _CONDOR_COLLECTOR_HOST=f"127.0.0.1:{free_port()}") as cut_off:
            assert cut_off(idle.survey, HERE, 600, False, None).groups == []
            with pytest.raises(HealerError, match="cannot reach the collector"):
                cut_off(idle.survey, HERE, 0, False, None)

        stage.pool.reconfigure("FLOCK_TO =\nDAEMON_LIST = $(DAEMON_LIST) NEGOTIATOR")
        stage.runs(cluster)
