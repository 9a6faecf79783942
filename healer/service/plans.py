"""Whole plans for the commands that only look: every state of every schedd, with the journal left as it is."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from healer.condor.connect import Target
from healer.errors import HealerError
from healer.observe.source import Source
from healer.preview import ORDER, Preview
from healer.records import Action, Decision, State
from healer.report.journal import Journal
from healer.report.memory import Memory
from healer.rulebook import Rulebook
from healer.service import schedds
from healer.settings import Settings


class Plan(NamedTuple):
    schedd: str
    now: int
    decisions: list[Decision]  # in the order of the jobs' ids
    problems: list[str]  # why it is incomplete


def of_live(settings: Settings, rulebook: Rulebook, states: tuple[State, ...] = ORDER) -> list[Plan]:
    def one(target: Target) -> Plan:
        live = schedds.open_live(target, settings)
        if State.IDLE in states:
            live.surveys.warm_up()
        try:
            return _plan(live, rulebook, Journal(settings.state_dir, read_only=True), states)
        except HealerError as error:
            return Plan(live.queue.name, 0, [], [str(error)])
        finally:
            live.close()

    with ThreadPoolExecutor(32) as threads:
        return list(threads.map(one, schedds.targets(settings)))


def of_saved(jobs: Path, slots: Path | None, settings: Settings, rulebook: Rulebook) -> Plan:
    from healer.observe.saved import Saved

    source = Saved(jobs, slots, next(iter(settings.schedd), None), settings.elastic_pool)
    return _plan(source, rulebook, Journal(Path(os.devnull), read_only=True), ORDER)


def _plan(source: Source, rulebook: Rulebook, journal: Journal, states: tuple[State, ...]) -> Plan:
    preview = Preview(source, rulebook, Memory(journal))
    decisions: list[Decision] = []
    problems = []
    for state in states:
        try:
            decisions += [each for each in preview.decisions(state) if each.action is not Action.INHERIT]
        except HealerError as error:
            problems.append(str(error))
    decisions.sort(key=lambda each: each.finding.job[:2])
    return Plan(preview.snapshot.schedd, preview.snapshot.now, decisions, [*problems, *source.problems])
