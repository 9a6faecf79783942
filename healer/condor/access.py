"""Ask a schedd who it takes healer for, and what healer may do. Nothing here changes a job."""

from contextlib import suppress
from typing import NamedTuple

from healer.condor import connect
from healer.condor.bindings import htcondor
from healer.condor.connect import Target, reaching


class Identity(NamedTuple):
    name: str  # such as healer@example.org
    method: str
    may_write: bool


def identity(target: Target) -> Identity | None:
    """None if the schedd grants healer nothing."""
    for level in ("WRITE", "READ"):
        with suppress(htcondor.HTCondorException):
            reply = htcondor.ping(connect.locate(target), level)
            if reply.get("AuthorizationSucceeded") is True:
                return Identity(str(reply.get("MyRemoteUserName")), str(reply.get("AuthMethods")), level == "WRITE")
    return None


def is_super_user(target: Target) -> bool:
    """The schedd says so in its answer to any action, here a release of no job. The public `act` drops that part."""
    with reaching(str(target)):
        act = htcondor.htcondor2_impl._schedd_act_on_job_constraint
        reply = act(connect.locate(target)["MyAddress"], "false", int(htcondor.JobAction.Release), None, "None")
    return reply.get("IsQueueSuperUser") is True


def has_user_record(target: Target, name: str) -> bool:
    with reaching(str(target)):
        return any(
            str(ad.get("User")).lower() == name.lower() for ad in connect.schedd(target).queryUserAds("", ["User"])
        )


def slot_count(target: Target) -> int:
    with reaching("the collector"):
        return len(connect.collector(target).query(htcondor.AdType.Startd, "DynamicSlot =!= true", ["Name"]))


def system_policy(target: Target) -> dict[str, str]:
    """The schedd's SYSTEM_PERIODIC_* settings, by their names in upper case."""
    own = connect.schedd_settings(target, "SCHEDD.SYSTEM_PERIODIC_")
    general = connect.schedd_settings(target, "SYSTEM_PERIODIC_")
    return general | {name.removeprefix("SCHEDD."): value for name, value in own.items()}
