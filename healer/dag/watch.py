"""Everything that is read and remembered about one run of one DAG."""

import os
from posixpath import join

from healer.dag.command import Command
from healer.dag.files import UnreadableError, open_owned, status_of
from healer.dag.log import Log
from healer.dag.records import Dagman
from healer.dag.retries import RetryRules
from healer.dag.run import Run
from healer.dag.verdict import Report, report_on, unreadable
from healer.records import RUNNING

MAX_DAG_BYTES = 16 * 2**20  # all the files of one DAG together

_CARRYING_ON = (0, 2)  # DAG_Status: all is well, or some node has failed. The others are aborts and halts.


class Watch:
    """Its methods touch the owner's files, so any of them may block for good."""

    def __init__(self, dagman: Dagman, command: Command) -> None:
        self._command = command
        self._log = Log(dagman.cluster, dagman.started)
        self._final: tuple[Dagman, Report] | None = None
        self._versions: dict[str, int | None] = {}  # of the files behind `rules`
        self._given_up = False
        self.rules: RetryRules | None = None

    def report(self, dagman: Dagman) -> Report:
        if self._final and self._final[0] == dagman:
            return self._final[1]
        try:
            run = self._log.catch_up(self._command.log, dagman.owner)
        except UnreadableError as error:
            return unreadable(dagman, str(error))
        rescue = status_of(join(self._command.folder, run.rescue)) if run.rescue else None
        # A full disk leaves an empty rescue file, from which DAGMan would run everything again.
        report = report_on(dagman, run, superseded=self._log.superseded, rescue_exists=bool(rescue and rescue.st_size))
        if dagman.left_queue and run.exit_code is not None:
            self._final, self._log = (dagman, report), Log(dagman.cluster, dagman.started)
        return report

    def retrying(self, dagman: Dagman, nodes: tuple[str, ...]) -> list[str]:
        """Those of `nodes` that DAGMan would run again if their job were removed."""
        if dagman.status != RUNNING or dagman.dag_status not in _CARRYING_ON or self._given_up:
            return []
        try:
            run = self._log.catch_up(self._command.log, dagman.owner)
        except UnreadableError:
            return []
        stopping = run.aborting or run.final_node or run.exit_code is not None or run.status not in _CARRYING_ON
        if stopping or run.halted or not (run.ready and run.certain) or self._log.superseded:
            return []
        if status_of(self._command.beside_dag(".halt")) or (rules := self._current_rules(dagman, run)) is None:
            return []
        trying = [node for node in nodes if node in run.queued and node not in run.failures]
        return [node for node in trying if run.retries.get(node, 0) < rules.allowed(node)]

    def _current_rules(self, dagman: Dagman, run: Run) -> RetryRules | None:
        rules = self.rules
        if rules is None or any(_version(path) != version for path, version in self._versions.items()):
            self.rules = rules = self._load_rules(dagman, run)
        return rules

    def _load_rules(self, dagman: Dagman, run: Run) -> RetryRules | None:
        # The start is known to the second. Within that second, a file older than the submit file is older still.
        submitted = _version(self._command.beside_dag(".condor.sub")) or 0
        start = dagman.started * 10**9
        deadline = submitted if start < submitted < start + 10**9 else start
        budget, self._versions = MAX_DAG_BYTES, {}

        def read(path: str) -> str:
            nonlocal budget
            self._given_up = False  # a mount or a permission may come back
            with open_owned(path, dagman.owner) as file:
                found = os.fstat(file.fileno())
                budget -= found.st_size
                text = file.read(found.st_size) if budget >= 0 else b""
            self._given_up = True  # but from here on, trying again would find the same
            version = self._versions[path] = _version(path)
            if version is None or max(version, found.st_ctime_ns) > deadline or budget < 0:
                raise UnreadableError("it is too large, or has changed since DAGMan read it")
            return text.decode(errors="replace")

        try:
            rules = RetryRules(self._command, run.from_rescue, read)
        except UnreadableError:
            return None
        self._given_up = False
        return rules


def _version(path: str) -> int | None:
    """When the file, or a link to it, last changed. Unlike the modification time, `mv` and `touch` cannot hide it."""
    link, file = status_of(path, follow=False), status_of(path)
    return max(link.st_ctime_ns, file.st_ctime_ns) if link and file else None
