"""What dagman.out says about one DAGMan process, built up a message at a time."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

MAX_TRACKED_NODES = 100_000  # queued or retried, in one DAG
MAX_FAILED_NODES = 1000
MAX_ERROR_LINES = 6
MAX_ERROR_LENGTH = 300

_NODE = r"(?P<node>\S{1,1000})"
_ERROR_START = (
    r"ERROR|submit error|could not open submit file|Failed to submit job|Can't connect to queue manager"
    r"|Can't find address|Aborting because|\S{1,200} \(line \d+\): "
)
_NEXT_MESSAGE = re.compile(r"\d\d/\d\d/\d\d \d\d:\d\d:\d\d ")  # some errors are written without a newline

# The messages that matter, in the words of 23.x and 25.x. Each is handled by the method of its name.
_MESSAGES = {
    "event": rf"Event: ULOG_(?P<kind>SUBMIT|JOB_TERMINATED|JOB_ABORTED) for HTCondor Node {_NODE} ",
    "retry": rf"(?:Retrying|Looking for retry of) node {_NODE} \(retry #(?P<used>\d{{1,9}}) of",
    "job_failed": rf"Node {_NODE} job proc \((?P<cluster>\d{{1,12}})\.[\d.]+\) (?P<how>failed with \w+ -?\d{{1,9}})",
    "script_failed": rf"(?P<script>PRE|POST) Script of (?i:node|job) {_NODE} (?P<how>failed|died)",
    "post_passed": rf"POST Script of (?i:node|job) {_NODE} completed successfully",
    "new_try": r"Submitting HTCondor Node |Recursive submit command|\tassigned HTCondor ID",
    "gave_up": rf"Shortcutting node {_NODE} retries",
    "failed_list": r"ERROR: the following (?:job|Node)\(s\) failed",
    "listed_node": rf" +Node Name: {_NODE}",
    "listed_sub_dag": r"Job Submit File: .*\.condor\.sub$",
    "error": rf"(?:From submit: |(?={_ERROR_START}))(?P<words>.*)",
    "counts": r"(?: *\d+ ){6} *(?P<failed>\d{1,9})(?: +\d+)?$",  # Done, Pre, Queued, Post, Ready, Un-Ready, Failed
    "status": r"DAG status: (?P<status>\d{1,2}) ",
    "from_rescue": r"USING RESCUE DAG (?P<path>.+)",
    "rescue": r"Writing Rescue DAG to (?P<path>.+)\.\.\.$",
    "no_rescue": r"Could not open .* for writing",
    "ready": r"Registering condor_event_timer",
    "final_node": r"Starting final node",
    "aborting": r"Aborting DAG|Received SIGUSR1|Got SIG(?:TERM|QUIT)",
    "halted": r"Halting DAGMan|DAG Pause: ",
    "unhalted": r"Resuming DAG progress|DAG Un-Pause: ",
    "doubt": r"Loading saved progress|DAGMAN_DEBUG_CACHE_ENABLE setting: True"
    r"|DAGMAN_NODE_JOB_FAILURE_TOLERANCE setting: (?!0$)",
}
_PATTERNS = {name: re.compile(pattern) for name, pattern in _MESSAGES.items()}

# All of them at once, with a group per message in place of their own groups.
ANY_MESSAGE = "|".join(f"(?P<{name}>{re.sub(r'[?]P<[a-z]+>', '?:', text)})" for name, text in _MESSAGES.items())


class NodeFailure(NamedTuple):
    at_submit: bool
    words: tuple[str, ...]
    cluster: int | None = None  # of the job that failed, which may be a sub-DAG


@dataclass
class Run:
    certain: bool = True  # every message was seen, and no setting changes what a removal does
    ready: bool = False  # past parsing and recovery
    aborting: bool = False
    halted: bool = False
    status: int = 0
    exit_code: int | None = None
    from_rescue: str | None = None
    rescue: str | None = None
    final_node: bool = False
    failed_count: int | None = None  # DAGMan's own, which a low verbosity leaves out
    queued: dict[str, int] = field(default_factory=dict)  # each node's jobs
    retries: dict[str, int] = field(default_factory=dict)
    failures: dict[str, NodeFailure] = field(default_factory=dict)  # a retry or a POST script may yet undo one
    listed: dict[str, bool] = field(default_factory=dict)  # the failed nodes at exit, and whether each is a sub-DAG
    errors: list[str] = field(default_factory=list)  # since the last try at a submit

    def take(self, name: str, message: str) -> None:
        """Take in a message that matched the group `name` of ANY_MESSAGE."""
        if found := _PATTERNS[name].match(message):
            getattr(self, f"_on_{name}")(**found.groupdict())
        if len(self.queued) + len(self.retries) > MAX_TRACKED_NODES:
            self.certain, self.queued, self.retries = False, {}, {}

    def _on_event(self, kind: str, node: str) -> None:
        jobs = self.queued.pop(node, 0) + (1 if kind == "SUBMIT" else -1)
        if jobs > 0:
            self.queued[node] = jobs
        if kind == "JOB_ABORTED":
            self._fail(node, NodeFailure(False, ("its job was removed",)))

    def _on_retry(self, node: str, used: str) -> None:
        self.retries[node] = int(used)
        self.queued.pop(node, None)
        self.failures.pop(node, None)

    def _on_job_failed(self, node: str, cluster: str, how: str) -> None:
        self._fail(node, NodeFailure(False, (f"its job {how}",), int(cluster)))

    def _on_script_failed(self, script: str, node: str, how: str) -> None:
        self._fail(node, NodeFailure(False, (f"its {script} script {how}",)))

    def _on_post_passed(self, node: str) -> None:
        self.failures.pop(node, None)

    def _on_new_try(self) -> None:
        self.errors = []

    def _on_error(self, words: str) -> None:
        if len(self.errors) < MAX_ERROR_LINES:
            self.errors.append(_NEXT_MESSAGE.split(words)[0][:MAX_ERROR_LENGTH].strip())

    def _on_gave_up(self, node: str) -> None:
        if len(self.failures) >= MAX_FAILED_NODES:
            self.failures.pop(next(iter(self.failures)))  # thousands of ordinary failures must not hide this one
        self._fail(node, NodeFailure(True, tuple(self.errors)))
        self.errors = []

    def _fail(self, node: str, failure: NodeFailure) -> None:
        if len(self.failures) < MAX_FAILED_NODES:
            self.failures.setdefault(node, failure)  # the first is the cause, and the rest follow from it

    def _on_failed_list(self) -> None:
        self.listed = {}

    def _on_listed_node(self, node: str) -> None:
        if len(self.listed) <= MAX_FAILED_NODES:
            self.listed[node] = False

    def _on_listed_sub_dag(self) -> None:
        if self.listed:
            self.listed[next(reversed(self.listed))] = True

    def _on_counts(self, failed: str) -> None:
        self.failed_count = int(failed)

    def _on_status(self, status: str) -> None:
        self.status = int(status)

    def _on_from_rescue(self, path: str) -> None:
        self.from_rescue = path

    def _on_rescue(self, path: str) -> None:
        self.rescue = path

    def _on_no_rescue(self) -> None:
        self.rescue = None

    def _on_ready(self) -> None:
        self.ready = True

    def _on_final_node(self) -> None:
        self.final_node = True

    def _on_aborting(self) -> None:
        self.aborting = True

    def _on_halted(self) -> None:
        self.halted = True

    def _on_unhalted(self) -> None:
        self.halted = False

    def _on_doubt(self) -> None:
        self.certain = False
