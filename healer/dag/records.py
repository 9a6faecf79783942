"""What healer keeps of a DAGMan job, and what it concludes about one."""

from collections.abc import Iterable
from typing import NamedTuple

from healer.dag.command import Command
from healer.records import COMPLETED, REMOVED

SUBMIT_PERMANENT = "submit-permanent"
SUBMIT_TRANSIENT = "submit-transient"
DAG_FAILED = "dag-failed"
DAG_UNREADABLE = "dag-unreadable"


class Dagman(NamedTuple):
    """A DAGMan job in the queue or in history."""

    cluster: int
    owner: str
    status: int
    since: int  # when it entered that status
    parent: int | None = None  # for a sub-DAG, the cluster of the DAGMan job that submitted it
    opted_out: bool = False  # HealerIgnore
    parked: bool = False  # held by healer's own transform, after it exited
    key: str = ""  # the same for every run of these DAG files by this owner
    nodes_failed: int = 0  # up to five minutes stale while it runs
    exit_code: int | None = None
    dag_status: int = 0
    started: int = 0  # when its latest process started; 0 if none has
    command: Command | None = None  # None if the ad does not say where its files are

    @property
    def left_queue(self) -> bool:
        return self.status in (REMOVED, COMPLETED)

    @property
    def ended(self) -> bool:
        return self.parked or self.left_queue

    @property
    def failed(self) -> bool:
        """Whether the ad alone shows a failure. After a release, it keeps the exit code of the run before."""
        return self.nodes_failed > 0 or (self.ended and bool(self.exit_code))


def with_sub_dags(dags: Iterable[int], dagmans: Iterable[Dagman]) -> set[int]:
    found = set(dags)
    for dagman in sorted(dagmans, key=lambda each: each.cluster):  # a parent is submitted before its children
        if dagman.parent in found:
            found.add(dagman.cluster)
    return found


class DagFailure(NamedTuple):
    cause: str
    node: str | None
    detail: str
    # Whether a release is safe: DAGMan has exited and would go on from its rescue file, repeating no finished
    # node. Whether it would help is for `cause` to say.
    resumable: bool = False
