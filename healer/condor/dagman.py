"""Recognise DAGMan jobs in the queue and in history."""

from posixpath import normpath
from typing import Any

from healer.condor.expressions import is_expression
from healer.dag.command import command_from
from healer.dag.records import Dagman
from healer.records import HELD

SCHEDULER_UNIVERSE = 7
MAX_OWNER_LENGTH = 256

# The hold that deploy/htcondor/50-healer-park-dags.conf places. Frameworks use code 3 for their own ends too.
JOB_POLICY_CODE, PARKED_SUBCODE = 3, 4325

PARKED = (
    f"(JobUniverse =?= {SCHEDULER_UNIVERSE} && JobStatus =?= {HELD} && HealerParks =?= true"
    f" && HoldReasonCode =?= {JOB_POLICY_CODE} && HoldReasonSubCode =?= {PARKED_SUBCODE})"
)

# The log's path is worked out from Arguments, which spares fetching Environment.
ATTRIBUTES = (
    "Arguments",
    "ClusterId",
    "DAG_NodesFailed",
    "DAG_Status",
    "DAGManJobId",
    "EnteredCurrentStatus",
    "ExitCode",
    "HealerIgnore",
    "HealerParks",
    "HoldReasonCode",
    "HoldReasonSubCode",
    "Iwd",
    "JobCurrentStartDate",
    "JobStatus",
    "JobUniverse",
    "OtherJobRemoveRequirements",
    "Owner",
)


def dagman_from(values: dict[str, Any]) -> Dagman | None:
    """The DAGMan job that `plain(ad)` describes, or None for any other job.

    One sign is enough, so that a DAGMan job with a damaged ad is still not taken for an ordinary job and removed.
    """
    cluster = _number(values, "clusterid")
    if cluster is None or _number(values, "jobuniverse") != SCHEDULER_UNIVERSE:
        return None
    command = command_from(_text(values, "iwd"), _text(values, "arguments"))
    takes_nodes_along = "dagmanjobid" in str(values.get("otherjobremoverequirements"))[:100].lower()
    if not (command or takes_nodes_along or "dag_status" in values):
        return None
    owner = _text(values, "owner")[:MAX_OWNER_LENGTH]
    status = _number(values, "jobstatus") or 0
    hold = _number(values, "holdreasoncode"), _number(values, "holdreasonsubcode")
    first_file = normpath(command.beside_dag("")) if command else cluster
    ignore = values.get("healerignore")
    return Dagman(
        cluster,
        owner,
        status,
        since=_number(values, "enteredcurrentstatus") or 0,
        parent=_number(values, "dagmanjobid"),
        opted_out=ignore is True or is_expression(ignore),  # it is not evaluated, and may well be true
        parked=status == HELD and hold == (JOB_POLICY_CODE, PARKED_SUBCODE) and values.get("healerparks") is True,
        key=f"{owner}:{first_file}",  # runs that share their first file share their log and lock too
        nodes_failed=_number(values, "dag_nodesfailed") or 0,
        exit_code=_number(values, "exitcode"),
        dag_status=_number(values, "dag_status") or 0,
        started=_number(values, "jobcurrentstartdate") or 0,
        command=command,
    )


def _number(values: dict[str, Any], name: str) -> int | None:
    value = values.get(name)
    return value if type(value) is int and 0 <= value < 2**40 else None


def _text(values: dict[str, Any], name: str) -> str:
    value = values.get(name)
    return value if type(value) is str and not is_expression(value) else ""
