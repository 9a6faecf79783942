"""The two peers of the bulk release: `python bulk_peer.py floor`, or `cron JOBS`."""

import sys
import time

import htcondor2

ATTRIBUTES = [
    *("ClusterId", "ProcId", "Owner", "JobStatus", "EnteredCurrentStatus", "NumHolds"),
    *("HoldReasonCode", "HoldReasonSubCode", "HoldReason", "RequestMemory", "MemoryUsage", "DAGManJobId"),
]


def floor(schedd: htcondor2.Schedd) -> None:
    """One projected query and one bulk release, with no thought in between."""
    held = schedd.query("JobStatus == 5", ATTRIBUTES)
    assert schedd.act(htcondor2.JobAction.Release, "JobStatus == 5")["TotalSuccess"] == len(held)


def cron(schedd: htcondor2.Schedd, sample: int) -> None:
    """One query, then one call a job, or two to raise its memory. It stops after `sample` jobs."""
    held = schedd.query("JobStatus == 5", ATTRIBUTES)
    started = time.perf_counter()
    for ad in held[:sample]:
        job = [f"{ad['ClusterId']}.{ad['ProcId']}"]
        if ad["HoldReasonCode"] == 34:
            schedd.edit(job, "RequestMemory", str(2 * ad["RequestMemory"]))
        assert schedd.act(htcondor2.JobAction.Release, job)["TotalSuccess"] == 1
    print((time.perf_counter() - started) * (len(held) / sample - 1))  # what the other jobs would have taken


if __name__ == "__main__":
    if sys.argv[1] == "floor":
        floor(htcondor2.Schedd())
    else:
        cron(htcondor2.Schedd(), int(sys.argv[2]))
