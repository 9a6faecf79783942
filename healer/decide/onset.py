"""Tell when holds with one cause and one source amount to a storm."""

from healer.policy.schema import Storms
from healer.records import Decision, JobId

BURST_LASTS = 86400  # seconds after its last hold, for a storm whose jobs no rule releases


def is_burst(held: list[Decision], settings: Storms, now: int) -> bool:
    """For holds that look permanent. One owner's typing mistake also holds many jobs, so it takes several."""
    jobs = [each.finding.job for each in held if each.finding.source and now - each.finding.job.since < BURST_LASTS]
    return _arrived_together([(job.since, job.owner) for job in jobs], settings, settings.min_owners)


def is_outage(held: list[Decision], lately: dict[JobId, int], settings: Storms, now: int) -> bool:
    """For holds that a rule would release.

    `lately` is brought up to date: it has the recent arrivals, held now or not, since short waits can keep an
    outage's jobs circling with few of them held at any one time.
    """
    # A job that used up its steps long ago says nothing about now.
    held = [each for each in held if each.move or now - each.finding.job.since <= settings.window]
    bounced = [each for each in held if _came_straight_back(each, settings.window)]
    for job_id in [job_id for job_id, since in lately.items() if now - since > settings.window]:
        del lately[job_id]
    arrivals = held if held and held[0].finding.source else bounced
    lately |= {each.finding.job.id: each.finding.job.since for each in arrivals}
    together = _arrived_together([(since, "") for since in lately.values()], settings, min_owners=1)
    return bool(held) and (together or len(bounced) >= settings.min_jobs)


def _came_straight_back(decision: Decision, window: float) -> bool:
    job = decision.finding.job
    if job.stamp is None or job.is_answered or job.stamp.answer.rule != decision.rule:
        return False
    return not job.executed or job.since - job.stamp.at <= window


def _arrived_together(arrivals: list[tuple[int, str]], settings: Storms, min_owners: int) -> bool:
    arrivals.sort()
    last_by_owner: dict[str, int] = {}
    for index, (since, owner) in enumerate(arrivals):
        last_by_owner[owner] = since
        if index + 1 >= settings.min_jobs and since - arrivals[index + 1 - settings.min_jobs][0] <= settings.window:
            last_by_owner = {name: last for name, last in last_by_owner.items() if since - last <= settings.window}
            if len(last_by_owner) >= min_owners:
                return True
    return False
