"""A cycle's steps up to acting: observe, diagnose, decide and guard."""

import time

from healer.decide.plan import Planner
from healer.diagnose import findings
from healer.observe.source import Source
from healer.records import Decision, State
from healer.report.memory import Memory
from healer.rulebook import Rulebook

# Held jobs come first, so that nothing slow delays them.
ORDER = (State.HELD, State.SUBMIT_FAILED, State.IDLE)


class Preview:
    """One look at a queue. The service acts on its decisions, and `healer plan` prints them."""

    def __init__(self, source: Source, rulebook: Rulebook, memory: Memory) -> None:
        self._source = source
        self._rulebook = rulebook
        self._memory = memory
        memory.begin(*source.connect())
        self.snapshot = source.look(rulebook, memory.past)
        memory.refresh(self.snapshot)

    def decisions(self, state: State) -> list[Decision]:
        snapshot, past = self.snapshot, self._memory.past
        if state is State.HELD:
            found = findings.held(snapshot, self._rulebook.holds)
        else:
            found = self._source.idle(snapshot) if state is State.IDLE else self._source.failures(snapshot, past)
        self._memory.tally(snapshot.now, self._rulebook.policy.limits)
        return Planner(self._rulebook, snapshot, past, self._source, time.time()).plan(state, found)
