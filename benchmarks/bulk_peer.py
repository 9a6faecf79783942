"""The peers for large queues: `python bulk_peer.py query`, `floor` or `cron`."""

import sys

import htcondor2

ATTRIBUTES = [
    *("ClusterId", "ProcId", "Owner", "JobStatus", "EnteredCurrentStatus", "NumHolds"),
    *("HoldReasonCode", "HoldReasonSubCode", "HoldReason", "RequestMemory", "MemoryUsage", "DAGManJobId"),
]


def query(schedd: htcondor2.Schedd) -> None:
    """One projected query of the held and idle jobs."""
    assert schedd.query("JobStatus == 5 || JobStatus == 1", ATTRIBUTES)


def floor(schedd: htcondor2.Schedd) -> None:
    """One projected query and one bulk release, with no thought in between."""
    held = schedd.query("JobStatus == 5", ATTRIBUTES)
    assert schedd.act(htcondor2.JobAction.Release, "JobStatus == 5")["TotalSuccess"] == len(held)


def cron(schedd: htcondor2.Schedd) -> None:
    """One query, then one call a job, or two to raise its memory."""
    for ad in schedd.query("JobStatus == 5", ATTRIBUTES):
        job = [f"{ad['ClusterId']}.{ad['ProcId']}"]
        if ad["HoldReasonCode"] == 34:
            schedd.edit(job, "RequestMemory", str(2 * ad["RequestMemory"]))
        assert schedd.act(htcondor2.JobAction.Release, job)["TotalSuccess"] == 1


if __name__ == "__main__":
    {"query": query, "floor": floor, "cron": cron}[sys.argv[1]](htcondor2.Schedd())
