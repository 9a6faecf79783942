"""Read what a diagnosis of idle jobs needs to know of the schedd, its submitters and the negotiator."""

import contextlib

from healer.condor.bindings import classad, htcondor
from healer.condor.connect import Target, collector, locate, reaching, schedd_settings
from healer.condor.idle import Queue
from healer.condor.negotiator import recent_cycles
from healer.diagnose.idle.ads import Ad, as_text, string
from healer.diagnose.idle.daemons import Daemons, short_name
from healer.errors import HealerError

_OF_SUBMITTERS = ["Name", "IdleJobs", "SchedulerJobsRunning"]
_OF_GROUPS = ["Name", "SurplusPolicy", "EffectiveQuota", "SubtreeQuota", "WeightedResourcesUsed"]


def read_daemons(target: Target, queue: Queue) -> Daemons:
    name = classad.quote(str(locate(target)["Name"]))
    with reaching("the collector"):
        query = collector(target).query
        schedd = next(as_text(query(htcondor.AdType.Schedd, f"Name == {name}")), {})
        # The last to be read wins, so put first those that show no idle job: two domains can share a name.
        submitters = query(htcondor.AdType.Submitter, f"ScheddName == {name}", _OF_SUBMITTERS)
        submitters.sort(key=lambda ad: ad.get("IdleJobs") != 0)
        groups = query(htcondor.AdType.Accounting, "IsAccountingGroup", _OF_GROUPS)
    flocks, users = "effectiveflocklist" in schedd, []  # the list stays empty until the home pool has failed a job
    with contextlib.suppress(HealerError):  # a schedd may keep these from an ordinary user
        flocks = flocks or bool(schedd_settings(target, "FLOCK_TO").get("FLOCK_TO"))
        users = queue.capped_users()
    return Daemons(
        schedd,
        flocks,
        recent_cycles(target),
        submitters=_by("name", list(as_text(submitters))),
        groups=_by("name", list(as_text(groups))),
        users=_by("user", users),
    )


def _by(attribute: str, ads: list[Ad]) -> dict[str, Ad]:
    return {short_name(string(ad, attribute)): ad for ad in ads}
