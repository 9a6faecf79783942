"""The reader on made-up logs, and on files that are not what they should be."""

import fcntl
import getpass
import multiprocessing
import os
import signal
import time
from pathlib import Path

import psutil
import pytest

from healer.dag import shelf
from healer.dag.command import command_from
from healer.dag.files import UnreadableError, open_owned
from healer.dag.records import Dagman
from healer.dag.shelf import Shelf
from healer.dag.submit_errors import is_transient, own_words
from healer.observe.dags import DagReader

ME = getpass.getuser()
START = int(time.time()) + 3600  # ahead, so that files written by a test count as older than DAGMan

BANNER = "** condor_dagman (CONDOR_DAGMAN) STARTING UP"
READY = "Registering condor_event_timer..."
SUBMITTED = "Event: ULOG_SUBMIT for HTCondor Node A (20.0.0) {}"
RETRIED = "Retrying node A (retry #1 of 1)..."
EXITED = "**** condor_dagman (condor_DAGMAN) pid 1 EXITING WITH STATUS 1"
ONE_FAILED = "    0       0        0       0       0          0        1        0"
UNREACHABLE = "ERROR: Failed to connect to local queue manager: CEDAR:6001:Failed to connect to <127.0.0.1:9618>"
SECRET = "ERROR: the secret word"


def gave_up(error, node="A"):
    tried = f"Submitting HTCondor Node {node} job(s)..."
    return tried, error, f"Shortcutting node {node} retries because of submit failure(s)", ONE_FAILED


class Dag:
    """A DAG's folder with the start of its log."""

    def __init__(self, folder, *lines, cluster=7, stamp="%m/%d/%y %H:%M:%S"):
        folder.mkdir(exist_ok=True)
        self.file, self.log, self.stamp = folder / "w.dag", folder / "w.dag.dagman.out", stamp
        self.file.write_text("JOB A a.sub\nRETRY A 1\n")
        self.running = Dagman(cluster, ME, 2, START, started=START, command=command_from(str(folder), "-Dag w.dag"))
        self.parked = self.running._replace(status=5, parked=True, exit_code=1, nodes_failed=1)
        self.write(BANNER, READY, *lines)

    def write(self, *lines, at=START):
        stamp = time.strftime(self.stamp, time.localtime(at))
        with self.log.open("a", errors="surrogateescape") as file:
            file.writelines(f"{stamp} {line}\n" for line in lines)
        os.utime(self.log, (at, at))

    def fail(self, error, *more):
        self.file.with_suffix(".dag.rescue001").write_text("DONE B\n")
        self.write(*gave_up(error), "Writing Rescue DAG to w.dag.rescue001...", *more, EXITED)
        return self

    def retrying(self, reader=None, **change):
        return bool((reader or Shelf()).retrying({self.running._replace(**change): ("A",)}))


@pytest.fixture
def dag(tmp_path):
    return Dag(tmp_path)


@pytest.mark.parametrize(
    ("lines", "retrying"),
    [
        ([SUBMITTED], True),
        ([], False),
        ([SUBMITTED, RETRIED, SUBMITTED], False),
        ([SUBMITTED, SUBMITTED, SUBMITTED.replace("SUBMIT", "JOB_TERMINATED")], True),
        ([SUBMITTED, SUBMITTED, SUBMITTED.replace("SUBMIT", "JOB_ABORTED")], False),
        ([SUBMITTED, f"  Hold reason: {RETRIED}"], True),
        ([SUBMITTED, "Aborting DAG..."], False),
        ([SUBMITTED, "Halting DAGMan progess..."], False),
        ([SUBMITTED, "Halting DAGMan progess...", "Resuming DAG progress..."], True),
        ([SUBMITTED, "DAG status: 6 (DAG_STATUS_HALTED)"], False),
        ([SUBMITTED, "DAGMAN_NODE_JOB_FAILURE_TOLERANCE setting: 0"], True),
        ([SUBMITTED, "DAGMAN_NODE_JOB_FAILURE_TOLERANCE setting: 1"], False),
        ([SUBMITTED, "DAGMAN_DEBUG_CACHE_ENABLE setting: True"], False),
        ([SUBMITTED, EXITED], False),
        ([SUBMITTED, BANNER, RETRIED, EXITED], False),  # a second DAGMan, amid whose lines ours wrote
    ],
)
def test_retrying_needs_a_log_that_leaves_no_doubt(dag, lines, retrying):
    dag.write(*lines)
    assert dag.retrying() == retrying


@pytest.mark.parametrize("change", [{"status": 1}, {"status": 5}, {"dag_status": 4}, {"started": START + 100}])
def test_retrying_needs_this_dagman_to_be_running(dag, change):
    dag.write(SUBMITTED)
    assert not dag.retrying(**change)


@pytest.mark.parametrize("stamp", ["%Y-%m-%d %H:%M:%S", "%m/%d/%y %H:%M:%S.123 (pid:4)", "%s"])
def test_other_time_formats_are_read(tmp_path, stamp):
    assert Dag(tmp_path, SUBMITTED, stamp=stamp).retrying()


def test_an_edit_is_noticed_even_if_it_keeps_the_modification_time(dag):
    reader, now = Shelf(), int(time.time()) + 1
    time.sleep(now + 0.05 - time.time())
    dag.write(BANNER, "Workflow batch-id: <7.0>", READY, SUBMITTED, at=now)
    assert dag.retrying(reader, started=now)
    before = dag.file.stat()
    dag.file.write_text("JOB A a.sub\nRETRY A 2\n")
    os.utime(dag.file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not dag.retrying(reader, started=now)


def test_an_oversized_dag_file_is_not_read(dag):
    dag.write(SUBMITTED)
    with dag.file.open("a") as file:
        file.write("#")
    os.truncate(dag.file, 10 * 2**30)
    assert not dag.retrying()


@pytest.mark.parametrize(
    ("line", "transient"),
    [
        (UNREACHABLE, True),
        ("Can't connect to queue manager: CEDAR:6001:Failed to connect to <127.0.0.1:9618>", True),
        ("submit error: SCHEDD:22:MAX_JOBS_SUBMITTED exceeded. Current=2, Limit=2", True),
        ("ERROR: on Line 3 of submit file: failed to get a ClusterId", True),
        ("ERROR: on Line 3 of submit file: expected next ProcId to be 3, but Schedd says -2", True),
        ("ERROR: on Line 3 of submit file: expected next ProcId to be 3, but Schedd says -4", False),
        ("From submit: Number of submitted jobs would exceed MAX_JOBS_PER_SUBMISSION", False),
        ("could not open submit file : Failed to connect to queue manager", False),
        ("Failed to submit job A: SCHEDD:2:MAX_JOBS_PER_OWNER is our policy", False),
        ("ERROR: something new", False),
    ],
)
def test_only_known_errors_are_transient(dag, line, transient):
    failure = Shelf().failures([dag.fail(line).parked])[7]
    assert failure.cause == ("submit-transient" if transient else "submit-permanent")
    assert line.split(": ")[-1] in failure.detail


def test_an_error_without_words_is_not_guessed_at():
    assert not is_transient(())
    assert own_words(()) == "the log gives no reason"


@pytest.mark.parametrize(
    ("more", "resumable"),
    [([], True), (["Starting final node..."], False), (["Could not open w.dag.rescue001 for writing."], False)],
)
def test_a_resume_must_be_safe(dag, more, resumable):
    assert Shelf().failures([dag.fail(UNREACHABLE, *more).parked])[7].resumable == resumable


@pytest.mark.parametrize(
    "spoil",
    [
        lambda dag: dag.file.with_suffix(".dag.rescue001").unlink(),
        lambda dag: dag.file.with_suffix(".dag.rescue001").write_text(""),
        lambda dag: dag.write(BANNER, READY, at=START + 5),
    ],
)
def test_a_parked_dag_stops_being_resumable(dag, spoil):
    reader = Shelf()
    assert reader.failures([dag.fail(UNREACHABLE).parked])[7].resumable
    spoil(dag)
    assert not reader.failures([dag.parked])[7].resumable


def test_failures_that_the_log_only_counts_rule_out_transient(dag):
    dag.write(*gave_up(UNREACHABLE), ONE_FAILED.replace("1", "2"))
    assert Shelf().failures([dag.running])[7].cause == "dag-failed"


def test_each_run_gets_its_own_part_of_the_log(dag):
    dag.fail(UNREACHABLE)
    dag.write(BANNER, READY, *gave_up(SECRET), EXITED, at=START + 10)
    dag.write(BANNER, READY, at=START + 20)
    runs = [dag.parked._replace(cluster=7 + n, status=4, parked=False, started=START + 10 * n) for n in (0, 1)]
    found = Shelf().failures([*runs, dag.running._replace(cluster=9, started=START + 20)])
    assert {cluster: found[cluster].cause for cluster in found} == {7: "submit-transient", 8: "submit-permanent"}


def test_a_line_is_read_when_it_is_complete_and_a_rewritten_log_afresh(dag):
    reader, start = Shelf(), dag.log.read_bytes()
    dag.write(*gave_up(UNREACHABLE))
    whole = dag.log.read_bytes()
    for text, failed in ((whole[:-100], False), (whole, True), (start + b"\n" * 2000, False)):
        dag.log.write_bytes(text)
        os.utime(dag.log, (START, START))
        assert (7 in reader.failures([dag.running])) == failed


def test_text_from_the_log_is_short_and_printable(dag):
    detail = Shelf().failures([dag.fail("ERROR: caf\udce9 \x1b[2J" + "x" * 10**6).parked])[7].detail
    assert "caf\ufffd ?[2J" in detail
    assert len(detail) < 1000


def test_only_the_end_of_a_huge_log_is_read(dag):
    os.truncate(dag.log, 10 * 2**30)
    dag.write("", SUBMITTED.replace(" A ", " B "), SUBMITTED, *gave_up(UNREACHABLE, "B"))
    before = psutil.Process().io_counters().read_chars
    reader = Shelf()
    assert reader.failures([dag.running])[7].node == "B"
    assert not dag.retrying(reader)
    assert psutil.Process().io_counters().read_chars - before < 40 * 2**20


@pytest.mark.parametrize(
    "replace", [os.mkfifo, Path.mkdir, lambda log: log.symlink_to("/dev/zero"), lambda log: log.symlink_to(log)]
)
def test_a_log_that_is_no_regular_file_costs_only_its_dag(tmp_path, replace):
    odd, sound = Dag(tmp_path / "odd"), Dag(tmp_path / "sound", cluster=8).fail(UNREACHABLE)
    odd.log.unlink()
    replace(odd.log)
    found = Shelf().failures([odd.parked, sound.parked, odd.running._replace(cluster=9)])
    assert {cluster: found[cluster].cause for cluster in found} == {7: "dag-unreadable", 8: "submit-transient"}


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_a_link_to_another_accounts_file_shows_nothing(tmp_path, link):
    mine, theirs = Dag(tmp_path / "mine").fail(SECRET), Dag(tmp_path / "theirs")
    theirs.log.unlink()
    link(theirs.log, mine.log)
    assert "secret" in Shelf().failures([theirs.parked])[7].detail
    failure = Shelf().failures([theirs.parked._replace(owner="nobody")])[7]
    assert failure.cause == "dag-unreadable"
    assert "secret" not in failure.detail


def test_a_file_that_its_owner_could_not_open_is_not_opened(dag):
    if os.geteuid() == 0:  # only root can put a file of theirs in a folder that is closed to them
        os.chown(dag.file, 1, -1)
        with pytest.raises(UnreadableError), open_owned(str(dag.file), "daemon"):
            pass
    dag.log.chmod(0o200)
    with pytest.raises(UnreadableError), open_owned(str(dag.log), ME):
        pass


def test_a_blocked_file_delays_one_call_and_no_other_dag(tmp_path, monkeypatch):
    stuck, sound = Dag(tmp_path / "stuck").fail(SECRET), Dag(tmp_path / "sound", cluster=8).fail(UNREACHABLE)
    both, reader = [stuck.parked, sound.parked], Shelf()
    handler = signal.signal(signal.SIGIO, signal.SIG_IGN)
    try:
        with stuck.log.open("r+") as file:
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)  # every other open now blocks, as on a hung mount
            assert set(reader.failures(both)) == {8}
            monkeypatch.setattr(shelf, "HUNG_AFTER", 0)
            began = time.monotonic()
            assert reader.failures(both)[7].cause == "dag-unreadable"
            assert time.monotonic() - began < 1
    finally:
        signal.signal(signal.SIGIO, handler)
    time.sleep(0.5)
    assert reader.failures(both)[7].cause == "submit-permanent"


def test_quiet_dags_are_not_read_again_and_those_not_passed_are_forgotten(tmp_path):
    dagmans = [Dag(tmp_path / str(n), *[SUBMITTED] * 5, cluster=n).running for n in range(200)]
    reader, process = Shelf(), psutil.Process()

    def bytes_read(passed):
        before = process.io_counters().read_chars
        reader.failures(passed)
        return process.io_counters().read_chars - before

    read = [bytes_read(dagmans) for _ in range(6)]
    assert read[-1] < 1000  # which is the counter's own file
    reader.failures([])
    assert bytes_read(dagmans[:100]) > 100 * 300


def test_the_worker_starts_when_needed_and_never_for_another_host(dag):
    others = set(multiprocessing.active_children())
    local, remote = DagReader(), DagReader(local=False)
    dag.write(SUBMITTED)
    try:
        assert (local.failures([]), local.retrying({})) == ({}, set())
        assert remote.retrying({dag.running: ["A"]}) == set()
        assert "another host" in remote.failures([dag.parked])[7].detail
        assert set(multiprocessing.active_children()) == others
        assert local.retrying({dag.running: ["A", "B"]}) == {(7, "A")}
    finally:
        local.close()
    assert set(multiprocessing.active_children()) == others
