"""Ask about DAGs from the parent process. Their files are opened only in a worker."""

from collections.abc import Collection, Iterable, Mapping

from healer.dag import shelf
from healer.dag.records import DagFailure, Dagman
from healer.dag.verdict import conclude, unreadable
from healer.errors import HealerError
from healer.observe.worker import Worker

DEADLINE = 30  # seconds. The worker steps around blocked files by itself, so this is a last resort.


class DagReader:
    """Pass `local=False` for a schedd on another host, whose paths mean nothing here.

    The worker remembers how far it has read for the DAGs in each method's latest call, and forgets the others.
    """

    def __init__(self, *, local: bool = True) -> None:
        self._local = local
        self._worker: Worker | None = None
        self._last_failures: dict[Dagman, DagFailure] = {}

    def retrying(self, wanted: Mapping[Dagman, Collection[str]]) -> set[tuple[int, str]]:
        """The (DAGMan cluster, node) pairs that DAGMan would surely run again if the node's job were removed."""
        if not self._local or not (wanted or self._worker):
            return set()
        try:
            return self._started().call(shelf.retrying, {dagman: tuple(nodes) for dagman, nodes in wanted.items()})
        except HealerError:
            return set()

    def failures(self, dagmans: Iterable[Dagman]) -> dict[int, DagFailure]:
        """The DAGs that have failed, by cluster. One whose log is slow to read is left out until a later call.

        Pass failed sub-DAGs along with their parents, which take their cause from them.
        """
        dagmans = list(dagmans)
        if not self._local or not (dagmans or self._worker):
            return conclude({dagman: unreadable(dagman, "the schedd is on another host") for dagman in dagmans})
        try:
            found = self._started().call(shelf.failures, dagmans)
        except HealerError:  # the next call gets a new process
            return {dagman.cluster: self._last_failures[dagman] for dagman in dagmans if dagman in self._last_failures}
        self._last_failures = {dagman: found[dagman.cluster] for dagman in dagmans if dagman.cluster in found}
        return found

    def close(self) -> None:
        if self._worker:
            self._worker.close()
            self._worker = None

    def _started(self) -> Worker:
        self._worker = self._worker or Worker("reading DAG files", DEADLINE, remembers=True)
        return self._worker
