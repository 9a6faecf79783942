"""Gather all that can be said of one job, cluster or DAG. Decisions come by the same path as the service's."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from healer.condor.connect import Target
from healer.condor.focus import Notes
from healer.dag.records import Dagman
from healer.decide.forecast import Coming, KnownWeather, forecast
from healer.decide.pauses import Pause
from healer.decide.plan import Planner
from healer.decide.storm import Storm
from healer.diagnose.idle.causes import IdleExplanation
from healer.errors import HealerError
from healer.observe.focus import Focus
from healer.preview import ORDER, Preview
from healer.records import HELD, IDLE, Action, Decision, Job, JobId
from healer.report.database import JournalError
from healer.report.history import History
from healer.report.journal import Entry, Journal
from healer.report.memory import Memory
from healer.report.remedies import Remedies
from healer.rulebook import Rulebook
from healer.selection import JobSpec, Selection
from healer.settings import Settings

MOST_ENTRIES = 20


class Story(NamedTuple):
    """One job, which stands for those like it."""

    job: Job
    alike: list[Job]
    notes: Notes
    dagman: Dagman | None
    done: list[Entry]
    decision: Decision | None = None  # None if nothing is wrong with it, and then so is all that follows
    steps: tuple[Coming, ...] = ()
    advice: str | None = None
    command: str | None = None
    match: IdleExplanation | None = None
    pauses: tuple[Pause, ...] = ()
    storm: Storm | None = None


class Explanation(NamedTuple):
    schedd: str
    now: int
    stories: list[Story]
    totals: dict[str, int]  # by state, if there were too many jobs to read them all
    has_journal: bool
    problems: list[str]


def explain(spec: JobSpec, slot: str | None, settings: Settings, policy: Path | None) -> Explanation:
    if len(settings.schedd) > 1:
        raise HealerError(f"a job id belongs to one schedd: choose one of {', '.join(settings.schedd)} with --schedd")
    target = Target(settings.pool, next(iter(settings.schedd), None))
    with closing(Focus(target, settings.deadline, settings.elastic_pool, spec, slot)) as source:
        rulebook, memory = Rulebook.read(policy), Memory(Journal(settings.state_dir, read_only=True))
        preview = Preview(source, rulebook, memory)
        memory.past.weather = KnownWeather(memory.past.weather.storms)
        decisions = [each for state in ORDER for each in preview.decisions(state) if each.action is not Action.INHERIT]
        snapshot = preview.snapshot
        teller = _Teller(source, Planner(rulebook, snapshot, memory.past, source, time.time()), memory.journal)
        stories = list(teller.stories({each.finding.job.id: each for each in decisions}))
        if slot and not source.matches and not source.problems:
            source.problems.append(f"--slot is for idle jobs, and {spec} is not idle")
        has_journal = not memory.trouble and memory.journal.document(snapshot.schedd, "lost_until") is not None
        return Explanation(snapshot.schedd, snapshot.now, stories, source.excerpt.totals, has_journal, source.problems)


class _Teller:
    def __init__(self, source: Focus, planner: Planner, journal: Journal) -> None:
        self._source = source
        self._planner = planner
        self._journal = journal

    def stories(self, decisions: dict[JobId, Decision]) -> Iterator[Story]:
        """A DAG comes before its nodes, and the most common trouble before the rarer."""
        found = self._source.excerpt
        factories = [each.finding.job for each in decisions.values() if each.finding.job.proc < 0]
        idle_clusters = {cluster: decisions[cluster, proc] for cluster, proc in self._source.matches}
        kinds: dict[object, list[Job]] = defaultdict(list)
        for job in (*factories, *found.named, *found.nodes):
            decision = decisions.get(job.id) or (idle_clusters.get(job.cluster) if job.status == IDLE else None)
            ending = found.notes.get(job.id, {}).get("ExitCode") if job.status not in (HELD, IDLE) else None
            kind = decision and (decision.finding.cause, decision.rule, decision.action, decision.status)
            kinds[job.cluster in found.dags, job.status, ending, kind].append(job)
        groups = sorted(
            kinds.values(), key=lambda jobs: (jobs[0].cluster not in found.dags, -_urgency(jobs, decisions))
        )
        for jobs in groups:
            first = next((job for job in jobs if job.id in decisions), jobs[0])
            yield self._story(first, [job for job in jobs if job is not first], decisions.get(first.id))

    def _story(self, job: Job, alike: list[Job], decision: Decision | None) -> Story:
        source, planner = self._source, self._planner
        snapshot, done = planner.snapshot, list[Entry]()
        with suppress(JournalError):
            chosen = Selection(jobs=(JobSpec(*job.id),))
            done, _ = History(self._journal, chosen, [snapshot.schedd]).latest(MOST_ENTRIES)
        story = Story(job, alike, source.excerpt.notes.get(job.id, {}), snapshot.dagmans.get(job.cluster), done)
        if decision is None:
            return story
        finding, target = decision.finding, source.target
        where = [
            word for flag, name in (("-pool", target.pool), ("-name", target.schedd)) if name for word in (flag, name)
        ]
        largest = source.largest() if finding.cause in ("too-big", "memory", "disk") else None
        pauses = (each for each in planner.past.pauses if each.is_active(planner.clock))
        return story._replace(
            job=finding.job,
            decision=decision,
            steps=tuple(forecast(planner, decision)),
            advice=planner.rulebook.causes(finding.state).get(finding.cause),
            command=Remedies(where, largest or {}).command(decision, story.notes, story.dagman),
            match=source.matches.get(job.id),
            pauses=tuple(each for each in pauses if each.covers(decision, snapshot.schedd)),
            storm=planner.past.weather.active.get((finding.cause, finding.source)),
        )


def _urgency(jobs: list[Job], decisions: dict[JobId, Decision]) -> int:
    return len(jobs) if any(job.id in decisions for job in jobs) else 0
