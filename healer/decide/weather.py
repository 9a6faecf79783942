"""Keep track of a schedd's storms, and take their jobs out of the ordinary steps."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator

from healer.decide import guard, moves, onset
from healer.decide.outcomes import trial_of
from healer.decide.storm import Storm
from healer.policy.schema import Step, Storms
from healer.records import MACHINE, Action, Decision, Job, JobId, Status
from healer.snapshot import Snapshot

STORM = "storm"
REMEMBERED_FOR = 30 * 86400
MAX_REMEMBERED = 1000

Key = tuple[str, str | None]  # cause and source
PaceOf = Callable[[Decision], Step | None]  # the step that times a job's releases, if its rule would release it


class Weather:
    def __init__(self, storms: list[Storm]) -> None:
        self.storms = storms  # ended ones too, since time in them does not count toward max_hold_age
        self.active = {(storm.cause, storm.source): storm for storm in storms if storm.ended is None}
        self._lately: dict[Key, dict[JobId, int]] = defaultdict(dict)

    def apply(
        self, decisions: list[Decision], snapshot: Snapshot, settings: Storms, pace_of: PaceOf, limits: guard.Guard
    ) -> None:
        """Start and end storms, and in place hold back their jobs, all but the probe or the wave that is due."""
        now = snapshot.now
        groups: dict[Key, list[int]] = defaultdict(list)
        for index, decision in enumerate(decisions if settings.enabled else ()):
            if decision.status is not Status.IGNORED and decision.rule != guard.RETRY_RULE:
                groups[decision.finding.cause, decision.finding.source].append(index)

        good_spells = self._good_spells()
        for key in {*groups, *self.active, *self._lately}:
            paces = {index: pace_of(decisions[index]) for index in groups[key]}
            # Jobs that need more memory come back by design, and no outage is to blame.
            paces = {index: pace for index, pace in paces.items() if not (pace and pace.raise_)}
            # Jobs that no repair would help neither start a storm nor keep it going.
            hopeful = {
                index: pace
                for index, pace in paces.items()
                if not (pace and _is_past_help(decisions[index], limits, good_spells[key]))
            }
            held, is_burst = [decisions[index] for index in hopeful], bool(hopeful) and not any(hopeful.values())
            if storm := self.active.get(key):
                failing = {decisions[index].finding.job.id for index in paces}
                storm.take_news(snapshot.fresh, failing, now, settings.patience)
            elif not (storm := self._begin(key, held, is_burst, settings, now)):
                continue
            members = {index: pace for index, pace in hopeful.items() if _is_member(storm, decisions[index], pace, now)}
            storm.jobs = len(members) + len(storm.out)
            if not settings.enabled or _is_over(storm, bool(members), settings, now):
                self.active.pop(key).ended = now
                continue
            for index in paces:
                if index in members or decisions[index].action is Action.REMOVE:
                    decisions[index] = _held_back(storm, decisions[index], members.get(index))
            _let_some_go(storm, members, decisions, limits, now)
        recent = [storm for storm in self.storms if now - (storm.ended or now) < REMEMBERED_FOR]
        self.storms[:] = sorted(recent, key=lambda storm: storm.ended or now + 1)[-MAX_REMEMBERED:]

    def released(self, decision: Decision, now: int) -> None:
        storm = self.active.get((decision.finding.cause, decision.finding.source))
        if storm and decision.rule != guard.RETRY_RULE:
            storm.sent(decision.finding.job.id, trial_of(decision), now)

    def spans(self, decision: Decision) -> Iterator[guard.Span]:
        for storm in self.storms:
            if storm.cause == decision.finding.cause and storm.source == decision.finding.source:
                yield storm.began, storm.ended or float("inf")

    def _good_spells(self) -> dict[Key, list[int]]:
        """When the waves of each ended storm began and ended, in turn: the source was seen to work in between."""
        spells: dict[Key, list[int]] = defaultdict(list)
        for storm in self.storms:
            if storm.waves_since is not None and storm.ended is not None:
                spells[storm.cause, storm.source] += storm.waves_since, storm.ended
        return spells

    def _begin(self, key: Key, held: list[Decision], is_burst: bool, settings: Storms, now: int) -> Storm | None:
        lately = self._lately[key]
        is_storm = onset.is_burst(held, settings, now) if is_burst else onset.is_outage(held, lately, settings, now)
        if is_storm or not lately:
            del self._lately[key]
        if not is_storm:
            return None
        first = min((each.finding.job.since for each in held if each.move), default=now)
        began = max(first, now - int(settings.window))  # not so far back that it would wake forgotten jobs
        self.active[key] = storm = Storm(*key, began, probed_at=began)
        self.storms.append(storm)
        return storm


def _is_past_help(decision: Decision, limits: guard.Guard, good_spells: list[int]) -> bool:
    job = decision.finding.job
    return bool(limits.bars_any_release(decision) or (good_spells and _failed_in_a_wave(job, good_spells)))


def _failed_in_a_wave(job: Job, good_spells: list[int]) -> bool:
    """The fault is then its own. It must take a step before a later storm gives it more free releases."""
    return job.stamp is not None and job.stamp.answer.free and bisect_left(good_spells, job.since) % 2 == 1


def _is_member(storm: Storm, decision: Decision, pace: Step | None, now: int) -> bool:
    since = decision.finding.job.since
    if storm.waves_since is not None and (pace is None or since > storm.waves_since):
        return False  # it failed while others pass, so the fault is its own
    if pace is None:
        return now - since < onset.BURST_LASTS
    return decision.move is not None or since >= storm.began


def _is_over(storm: Storm, has_members: bool, settings: Storms, now: int) -> bool:
    if storm.waves_since is not None:
        return not has_members and storm.wave_has_passed
    is_settled = storm.has_passed or now - storm.began > 2 * settings.window  # else its jobs may still be circling
    return storm.jobs == 0 or (storm.jobs < settings.min_jobs and is_settled)


def _held_back(storm: Storm, decision: Decision, pace: Step | None) -> Decision:
    """Whatever its next step was, a job that can be released now waits for a release that costs no attempt."""
    if pace is None:
        return guard.blocked(decision, STORM)
    job = decision.finding.job
    note = f"{storm.cause} storm, {'probe' if storm.waves_since is None else 'wave'} that costs no attempt"
    bad_host = tuple(place for place in job.places if place == (MACHINE, storm.source)) if pace.avoid else ()
    move = moves.free_release(job, decision.rule or "", note, bad_host)
    return Decision(decision.finding, decision.rule, Action.RELEASE, Status.BLOCKED, None, move, STORM)


def _let_some_go(
    storm: Storm, members: dict[int, Step | None], decisions: list[Decision], limits: guard.Guard, now: int
) -> None:
    able = [index for index, pace in members.items() if pace and not limits.barrier(decisions[index])]
    if not able or not (pace := members[able[0]]):
        if storm.waves_since is not None and storm.wave_has_passed:
            storm.fall_back(now)  # the rest are paused, and the source may fail again before they can go
        return
    count, due_at = storm.next_release(pace, now)
    # A failed probe is held anew, so taking the longest-held job takes a different one each time.
    for _, index in zip(range(count), guard.in_turns(able, decisions), strict=False):
        decisions[index] = decisions[index]._replace(due_at=due_at)
        if due_at <= now:
            decisions[index] = decisions[index]._replace(status=Status.WAITING, blocked_by=None)
