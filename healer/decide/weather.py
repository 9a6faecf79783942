"""Notice storms among a schedd's holds, and take their jobs out of the ordinary steps."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from healer.decide import guard, moves
from healer.decide.outcomes import trial_of
from healer.decide.storm import Storm
from healer.policy.schema import Step, Storms
from healer.records import MACHINE, Action, Decision, JobId, Status
from healer.rulebook import Rulebook
from healer.snapshot import Snapshot

STORM = "storm"
BURST_LASTS = 86400  # seconds after its last hold, for a storm whose jobs no rule releases
REMEMBERED_FOR = 30 * 86400

Key = tuple[str, str | None]  # cause and source


class Weather:
    def __init__(self, storms: list[Storm]) -> None:
        self.storms = storms  # ended ones too, since time in them does not count toward max_hold_age
        self.active = {(storm.cause, storm.source): storm for storm in storms if storm.ended is None}
        # Short waits can keep an outage's jobs circling, with few held at any one time.
        self._lately: dict[Key, dict[JobId, int]] = {}

    def apply(
        self,
        decisions: list[Decision],
        snapshot: Snapshot,
        rulebook: Rulebook,
        barrier: Callable[[Decision], str | None],
    ) -> None:
        """Start and end storms, and in place hold back their jobs, all but the probes or the wave that is due."""
        settings, now = rulebook.policy.storms, snapshot.now
        steps = {name: _release_step(rule.steps) for name, rule in rulebook.rules.items()}
        groups: dict[Key, list[int]] = defaultdict(list)
        for index, decision in enumerate(decisions if settings.enabled else ()):
            step = steps.get(decision.rule or "")
            if (
                decision.status is not Status.IGNORED
                and decision.rule != guard.RETRY_RULE
                and not (step and step.raise_)
            ):
                groups[decision.finding.cause, decision.finding.source].append(index)

        lately, self._lately = self._lately, {}
        for key in {*groups, *self.active, *lately}:
            held = [decisions[index] for index in groups[key]]
            step = next((step for each in held if (step := steps.get(each.rule or ""))), None)
            if storm := self.active.get(key):
                storm.take_news(snapshot.fresh, {each.finding.job.id for each in held}, now, settings.patience)
            elif self._is_storm(key, held, step is not None, lately.get(key, {}), settings, now):
                began = min((each.finding.job.since for each in held if each.move), default=now)
                began = max(began, now - int(settings.window))  # not so far back that it would wake forgotten jobs
                storm = self.active[key] = Storm(*key, began, probed_at=began)
                self.storms.append(storm)
            else:
                continue
            members = [index for index in groups[key] if _is_member(storm, decisions[index], step is None, now)]
            storm.jobs = len(members) + len(storm.out)
            if not settings.enabled or _is_over(storm, bool(members), settings, now):
                self.active.pop(key).ended = now
                continue
            for index in groups[key]:
                if decisions[index].action is Action.REMOVE:
                    decisions[index] = guard.blocked(decisions[index], STORM)
            _ration(storm, members, decisions, steps, barrier, now)
        self.storms[:] = [storm for storm in self.storms if now - (storm.ended or now) < REMEMBERED_FOR][-1000:]

    def released(self, decision: Decision, now: int) -> None:
        storm = self.active.get((decision.finding.cause, decision.finding.source))
        if storm and decision.move and decision.move.answer.free and decision.rule != guard.RETRY_RULE:
            storm.sent(decision.finding.job.id, trial_of(decision), now)

    def spans(self, decision: Decision) -> Iterator[guard.Span]:
        for storm in self.storms:
            if storm.cause == decision.finding.cause and storm.source == decision.finding.source:
                yield storm.began, storm.ended or float("inf")

    def _is_storm(
        self, key: Key, held: list[Decision], curable: bool, lately: dict[JobId, int], settings: Storms, now: int
    ) -> bool:
        has_source = key[1] is not None
        if held and not curable:
            jobs = [each.finding.job for each in held if has_source and now - each.finding.job.since < BURST_LASTS]
            return _arrived_together([(job.since, job.owner) for job in jobs], settings, settings.min_owners)
        # A job that used up its steps long ago says nothing about now.
        held = [each for each in held if each.move or now - each.finding.job.since <= settings.window]
        bounced = [each for each in held if _came_straight_back(each, settings.window)]
        arrivals = {job_id: since for job_id, since in lately.items() if now - since <= settings.window}
        arrivals |= {each.finding.job.id: each.finding.job.since for each in (held if has_source else bounced)}
        together = _arrived_together([(since, "") for since in arrivals.values()], settings, 1)
        if held and (together or len(bounced) >= settings.min_jobs):
            return True
        if arrivals:
            self._lately[key] = arrivals
        return False


def _release_step(steps: tuple[Step, ...]) -> Step | None:
    """The step that sets a storm's pace: the first release's wait, with the backoff of any later one."""
    releases = [step for step in steps if step.action is Action.RELEASE]
    if not releases:
        return None
    pace = max(releases, key=lambda step: step.backoff)
    return pace.model_copy(update={"after": releases[0].after})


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


def _is_member(storm: Storm, decision: Decision, is_burst: bool, now: int) -> bool:
    since = decision.finding.job.since
    if is_burst:
        return now - since < BURST_LASTS
    if storm.waves_since is not None and since > storm.waves_since:
        return False  # it failed while others pass, so the fault is its own
    return decision.move is not None or since >= storm.began


def _is_over(storm: Storm, has_members: bool, settings: Storms, now: int) -> bool:
    if storm.waves_since is not None:
        return not has_members and storm.wave_has_passed
    is_settled = storm.has_passed or now - storm.began > 2 * settings.window  # else its jobs may still be circling
    return storm.jobs == 0 or (storm.jobs < settings.min_jobs and is_settled)


def _ration(
    storm: Storm,
    members: list[int],
    decisions: list[Decision],
    steps: dict[str, Step | None],
    barrier: Callable[[Decision], str | None],
    now: int,
) -> None:
    note = f"{storm.cause} storm, {'probe' if storm.waves_since is None else 'wave'} that costs no attempt"
    able, pace = [], None
    for index in members:
        finding, rule, job = decisions[index].finding, decisions[index].rule or "", decisions[index].finding.job
        if step := steps.get(rule):
            pace = step
            avoided = ((MACHINE, storm.source),) if storm.source and (MACHINE, storm.source) in job.places else ()
            move = moves.free_release(job, rule, note, avoided if step.avoid else ())
            decisions[index] = Decision(finding, rule, Action.RELEASE, Status.BLOCKED, None, move, STORM)
            able += [] if barrier(decisions[index]) else [index]
        else:
            decisions[index] = guard.blocked(decisions[index], STORM)
    if pace:
        count, due_at = storm.next_release(pace, now)
        # A failed probe is held anew, so taking the longest-held job takes a different one each time.
        for _, index in zip(range(count), guard.in_turns(able, decisions), strict=False):
            if due_at <= now:
                decisions[index] = decisions[index]._replace(status=Status.WAITING, due_at=due_at, blocked_by=None)
            else:
                decisions[index] = decisions[index]._replace(due_at=due_at)
