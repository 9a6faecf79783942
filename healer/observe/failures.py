"""Remember failed DAGs and factories, which outlast their time in the queue."""

from healer.dag.records import Dagman
from healer.diagnose import failures
from healer.observe.dags import DagReader
from healer.records import Finding, Job
from healer.snapshot import Factory, Snapshot

SHOWN_FOR = 86400


class Failures:
    def __init__(self) -> None:
        self._departed: dict[str, tuple[Dagman, Job]] = {}  # by DAG file, its latest run

    def findings(
        self, snapshot: Snapshot, reader: DagReader, factories: dict[int, tuple[Factory, int]]
    ) -> list[Finding]:
        """`factories` are those known to have failed, and since when. It is brought up to date."""
        return self._dags(snapshot, reader) + _factories(snapshot, factories)

    def note(self, snapshot: Snapshot) -> None:
        for dagman in sorted(snapshot.departed, key=lambda dagman: dagman.cluster):
            self._departed[dagman.key] = dagman, snapshot.fresh[dagman.cluster, 0]
        latest = {
            dagman.key: dagman.cluster for dagman in sorted(snapshot.dagmans.values(), key=lambda each: each.cluster)
        }
        self._departed = {
            key: (dagman, job)
            for key, (dagman, job) in self._departed.items()
            if dagman.failed and snapshot.now - dagman.since < SHOWN_FOR and latest.get(key, 0) <= dagman.cluster
        }

    def _dags(self, snapshot: Snapshot, reader: DagReader) -> list[Finding]:
        dags = {dagman.cluster: (dagman, job) for dagman, job in self._departed.values()}
        dags |= {cluster: (dagman, snapshot.fresh[cluster, 0]) for cluster, dagman in snapshot.dagmans.items()}
        failed = reader.failures(dagman for dagman, _ in dags.values())
        return [
            failures.dag_finding(snapshot.with_opt_out(job), dagman, failed[cluster])
            for cluster, (dagman, job) in dags.items()
            if cluster in failed and dagman.parent not in failed  # a sub-DAG's failure is counted as its parent's
        ]


def _factories(snapshot: Snapshot, known: dict[int, tuple[Factory, int]]) -> list[Finding]:
    for factory in snapshot.factories:
        if failures.has_failed(factory):
            known.setdefault(factory.cluster, (factory, snapshot.now))
        else:
            known.pop(factory.cluster, None)
    queued = {factory.cluster for factory in snapshot.factories}
    for cluster, (_, since) in list(known.items()):
        if cluster not in queued and snapshot.now - since >= SHOWN_FOR:
            del known[cluster]
    return [failures.factory_finding(factory, since) for factory, since in known.values()]
