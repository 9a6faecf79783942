"""The "cron script" peer, run every five minutes: `python cron.py SECONDS_IN_A_MINUTE`."""

import re
import sys
import time

import classad2
import htcondor2

ATTRIBUTES = [
    *("ClusterId", "ProcId", "DAGManJobId", "EnteredCurrentStatus", "NumHolds", "LastRemoteHost", "Requirements"),
    *("HoldReasonCode", "HoldReasonSubCode", "HoldReason", "RequestMemory", "MemoryUsage"),
]
MAX_RELEASES = 5
MAX_WAIT = 15  # minutes
MAX_MEMORY = 4096  # MiB


def treat(schedd: htcondor2.Schedd, ad: classad2.ClassAd, minute: float) -> None:
    job = [f"{ad['ClusterId']}.{ad['ProcId']}"]
    code, subcode = ad["HoldReasonCode"], ad.get("HoldReasonSubCode")
    if code in (21, 34) and subcode == 102:
        if ad.eval("RequestMemory") < MAX_MEMORY:
            memory = 2 * max(ad.eval("RequestMemory"), ad.eval("MemoryUsage"))
            schedd.edit(job, "RequestMemory", str(min(memory, MAX_MEMORY)))
            schedd.act(htcondor2.JobAction.Release, job)
    elif (code, subcode) == (12, 2) and "DAGManJobId" in ad:
        schedd.act(htcondor2.JobAction.Remove, job)  # it wrote no output, so leave it to the DAG's RETRY
    elif code in (12, 13) and subcode != 2 and not re.search("error: 40[134]", ad["HoldReason"]):
        if ad["NumHolds"] > MAX_RELEASES:
            schedd.act(htcondor2.JobAction.Remove, job)
        elif time.time() - ad["EnteredCurrentStatus"] >= minute * min(2 ** (ad["NumHolds"] - 1), MAX_WAIT):
            avoid_last_host(schedd, ad, job)
            schedd.act(htcondor2.JobAction.Release, job)


def avoid_last_host(schedd: htcondor2.Schedd, ad: classad2.ClassAd, job: list[str]) -> None:
    requirements = repr(ad.lookup("Requirements"))
    if "LastRemoteHost" not in requirements:
        elsewhere = 'splitSlotName(MY.LastRemoteHost ?: "")[1] =!= TARGET.Machine'
        schedd.edit(job, "Requirements", f"({requirements}) && {elsewhere}")


if __name__ == "__main__":
    schedd = htcondor2.Schedd()
    for held in schedd.query("JobStatus == 5 && member(HoldReasonCode, {12, 13, 21, 34})", ATTRIBUTES):
        treat(schedd, held, float(sys.argv[1]))
