"""Release the jobs of `healer retry` when no service is there to do it: the same cycle, cut down to those jobs."""

import time
from collections import Counter
from collections.abc import Callable, Mapping

from healer.condor.connect import Target
from healer.cycle import Cycle
from healer.decide.guard import PACE_LIMITS, RETRY_RULE
from healer.records import Action, JobId, Result, State
from healer.report.journal import Journal
from healer.report.metrics import Metrics
from healer.report.summary import Summary
from healer.rulebook import Rulebook
from healer.service import schedds
from healer.settings import Settings

RELEASED, GONE, HANDED_OVER, REFUSED = "released", "no longer held", "left to the service", "refused or failed"
LONGEST_WAIT = 10  # seconds between looks, while the pace allows no release


def release(
    schedd: str, holds: Mapping[JobId, int], settings: Settings, rulebook: Rulebook, tell: Callable[[int], None]
) -> Counter[str]:
    """Count the jobs by what became of them. They must be in the journal's retries. `tell` gets the number released."""
    journal, metrics = Journal(settings.state_dir), Metrics()
    target = Target(settings.pool, schedd if settings.schedd or settings.all_schedds else None)
    cycle = Cycle(schedds.open_live(target, settings), journal, metrics)
    left, ends = dict(holds), Counter[str]()

    def count(result: Result) -> int:
        labels = {"schedd": cycle.name, "rule": RETRY_RULE, "action": Action.RELEASE, "result": result}
        return int(metrics.registry.get_sample_value("healer_actions_total", labels) or 0)

    try:
        while left and not _is_served(schedd, journal, settings):
            preview = cycle.look(rulebook)
            snapshot = preview.snapshot
            # Other jobs that are due must not take these jobs' turns.
            snapshot.held = {key: job for key, job in snapshot.held.items() if left.get(key) == job.holds}
            decisions = [each for each in preview.decisions(State.HELD) if each.rule == RETRY_RULE]
            paced = PACE_LIMITS if rulebook.policy.limits.releases_per_minute else ()
            going = [each for each in decisions if each.blocked_by is None or each.blocked_by in paced]
            left = {each.finding.job.id: each.finding.job.holds for each in going}
            if count(Result.DENIED) or count(Result.ERROR):
                ends[REFUSED], left = len(decisions), {}
                break
            ends.update(f"blocked by {each.blocked_by}" for each in decisions if each.finding.job.id not in left)
            before = count(Result.OK)
            cycle.act(State.HELD, going, snapshot)
            tell(count(Result.OK))
            if left and count(Result.OK) == before and not count(Result.DENIED):
                time.sleep(min(settings.interval, LONGEST_WAIT))
    finally:
        cycle.stop()
    ends[RELEASED], ends[HANDED_OVER] = count(Result.OK), len(left)
    ends[GONE] = len(holds) - ends.total()
    return +ends


def _is_served(schedd: str, journal: Journal, settings: Settings) -> bool:
    """Whether a service will release this schedd's jobs. One in a dry run, or for other schedds, will not."""
    saved = journal.document(schedd, "summary") if journal.has_service() else None
    return (
        saved is not None and not (summary := Summary.from_json(saved)).dry_run and summary.is_recent(settings.interval)
    )
