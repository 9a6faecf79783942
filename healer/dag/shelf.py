"""The worker process's side of `DagReader`: it keeps a Watch for each DAG that is still asked about."""

import time
from collections.abc import Hashable, Mapping, Sequence
from functools import partial

from healer.dag.errands import Errand, Errands
from healer.dag.records import DagFailure, Dagman
from healer.dag.verdict import Report, conclude, unreadable
from healer.dag.watch import Watch

HUNG_AFTER = 60.0  # seconds without an answer. Until then a slow log is not called unreadable.
MAX_CACHED_RULES = 1_000_000  # nodes and RETRY lines, of all DAGs together


class Shelf:
    def __init__(self) -> None:
        self._errands = Errands()
        # One Watch serves both questions, and goes when neither's latest call named its DAG.
        self._for_failures: dict[Hashable, Watch] = {}
        self._for_retries: dict[Hashable, Watch] = {}
        self._reports: dict[Dagman, Report | None] = {}
        self._unanswered_since: dict[int, float] = {}

    def failures(self, dagmans: Sequence[Dagman]) -> dict[int, DagFailure]:
        now = time.monotonic()
        self._for_failures, watches = self._watches(dagmans)
        # Parked DAGs wait for an answer, and none of the others should be left over twice in a row.
        ordered = sorted(watches, key=lambda d: (not d.parked, self._unanswered_since.get(d.cluster, now)))
        answers = self._errands.run(Errand(d.cluster, d.owner, partial(watches[d].report, d)) for d in ordered)
        self._unanswered_since = {
            d.cluster: self._unanswered_since.get(d.cluster, now) for d in watches if d.cluster not in answers
        }
        self._reports = {d: answers.get(d.cluster) or self._without_answer(d, now) for d in dagmans}
        return conclude(self._reports)

    def _without_answer(self, dagman: Dagman, now: float) -> Report | None:
        if dagman.cluster not in self._unanswered_since:
            return unreadable(dagman, "the job's ad does not say where or when DAGMan ran")
        if now - self._unanswered_since[dagman.cluster] >= HUNG_AFTER:
            return unreadable(dagman, "its file system gives no answer")
        return self._reports.get(dagman)

    def retrying(self, wanted: Mapping[Dagman, tuple[str, ...]]) -> set[tuple[int, str]]:
        self._for_retries, watches = self._watches(list(wanted))
        answers = self._errands.run(
            Errand(d.cluster, d.owner, partial(watch.retrying, d, wanted[d])) for d, watch in watches.items()
        )
        self._trim_rules()
        return {(cluster, node) for cluster, nodes in answers.items() for node in nodes}

    def _watches(self, dagmans: Sequence[Dagman]) -> tuple[dict[Hashable, Watch], dict[Dagman, Watch]]:
        by_run: dict[Hashable, Watch] = {}
        by_job: dict[Dagman, Watch] = {}
        for dagman in dagmans:
            if dagman.command and dagman.started:
                run = dagman.cluster, dagman.owner, dagman.started, dagman.command
                watch = self._for_failures.get(run) or self._for_retries.get(run) or Watch(dagman, dagman.command)
                by_run[run] = by_job[dagman] = watch
        return by_run, by_job

    def _trim_rules(self) -> None:
        for run, watch in self._for_failures.items():
            if run not in self._for_retries:
                watch.rules = None
        total = 0
        for watch in sorted(self._for_retries.values(), key=lambda watch: len(watch.rules or ())):
            total += len(watch.rules or ())
            if total > MAX_CACHED_RULES:
                watch.rules = None


_SHELF = Shelf()


def failures(dagmans: Sequence[Dagman]) -> dict[int, DagFailure]:
    return _SHELF.failures(dagmans)


def retrying(wanted: Mapping[Dagman, tuple[str, ...]]) -> set[tuple[int, str]]:
    return _SHELF.retrying(wanted)
