"""Findings for work that never entered the queue: DAG nodes and factory jobs that could not be submitted."""

from healer.dag.records import DAG_FAILED, DAG_UNREADABLE, SUBMIT_PERMANENT, SUBMIT_TRANSIENT, DagFailure, Dagman
from healer.records import Action, Finding, Job, State
from healer.snapshot import Factory

FACTORY_ERROR = "factory-error"
_INVALID, _HELD = -1, 1  # JobMaterializePaused

ADVICE = {
    SUBMIT_PERMANENT: "Correct the node's submit file and submit the DAG again: it goes on from its rescue file.",
    SUBMIT_TRANSIENT: "Submit the DAG again once the schedd accepts jobs: it goes on from its rescue file.",
    FACTORY_ERROR: "Correct the item or the submit description, and submit the items that are left.",
    DAG_FAILED: "Read the failed node's error output, fix it, and submit the DAG again.",
    DAG_UNREADABLE: "Read the DAG's dagman.out for the cause, since healer may not.",
}


def dag_finding(job: Job, dagman: Dagman, failure: DagFailure) -> Finding:
    possible: set[Action] = set()
    if dagman.parked:  # the only DAGMan job that healer ever acts on
        possible = {Action.REMOVE, Action.RESUME} if failure.resumable else {Action.REMOVE}
    return Finding(job, State.SUBMIT_FAILED, failure.cause, failure.detail, possible=frozenset(possible))


def has_failed(factory: Factory) -> bool:
    """A bad item pauses a factory just as its owner's hold does, and only the reason tells them apart."""
    return factory.paused == _INVALID or (factory.paused == _HELD and factory.reason.startswith("failed to create"))


def factory_finding(factory: Factory, since: int) -> Finding:
    job = Job(factory.cluster, -1, factory.owner, 0, since)
    return Finding(job, State.SUBMIT_FAILED, FACTORY_ERROR, " ".join(factory.reason.split()))
