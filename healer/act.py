"""Step 5, act: carry out the decisions that are due, in batches, writing each one down first."""

import secrets
import threading
import time
from collections import defaultdict
from collections.abc import Iterator

from healer.condor import write
from healer.decide import guard
from healer.decide.lineage import Lineage
from healer.errors import HealerError
from healer.observe.live import Live
from healer.records import COMPLETED, REMOVED, Action, Decision, Move, Result, State
from healer.report.ledger import Ledger, entry_for
from healer.report.memory import Memory
from healer.snapshot import Snapshot

BATCH_SIZE = 25_000  # jobs, which keep the schedd busy for about a second at each call. More are no faster.


class Actor:
    def __init__(self, live: Live, memory: Memory, ledger: Ledger, stopping: threading.Event) -> None:
        self.busy = threading.Lock()  # held during a batch
        self._live = live
        self._memory = memory
        self._ledger = ledger
        self._stopping = stopping

    def act(self, decisions: list[Decision], snapshot: Snapshot) -> list[Result]:
        """Return a result for each job that was tried, other than by a nudge."""
        due = [decision for decision in decisions if decision.is_due(snapshot.now)]
        if nudges := [decision for decision in due if decision.action is Action.RESCHEDULE]:
            self._nudge(nudges, snapshot)
            return []
        results: list[Result] = []
        for move, batch in _batches(self._still_true(due, snapshot)):
            with self.busy:
                if batch := self._allowed(batch, snapshot):
                    results += self._carry_out(move, batch, snapshot)
        return results

    def settle(self, snapshot: Snapshot) -> None:
        """Find out what became of the batches that a crash or a deadline cut short."""
        while self._ledger.unsettled:
            intent = self._ledger.unsettled[0]
            name, jobs = intent.entries[0].batch or "", [(entry.cluster, entry.proc) for entry in intent.entries]
            results = self._live.worker.call(write.settle, self._live.target, name, jobs)
            for index, job in enumerate(map(snapshot.fresh.get, jobs)):  # it may have left the queue since
                if job and job.status in (REMOVED, COMPLETED) and job.stamp and job.stamp.batch == name:
                    results[index] = Result.OK
            self._ledger.conclude(self._ledger.unsettled.pop(0), results, "the batch was cut short")

    def _still_true(self, due: list[Decision], snapshot: Snapshot) -> list[Decision]:
        """Read again the jobs that come from the cache. One that has changed waits for the next cycle."""
        cached = {job.id: job for each in due if (job := each.finding.job).id not in snapshot.fresh}
        if not cached:
            return due
        now = self._live.queue.read_again(cached)
        changed = {key for key, job in cached.items() if now.get(key) != job}
        return [each for each in due if each.finding.job.id not in changed]

    def _allowed(self, decisions: list[Decision], snapshot: Snapshot) -> list[Decision]:
        """A pause or a signal may have come since the cycle began."""
        past = self._memory.past
        with self._memory.trying():
            past.pauses = self._memory.journal.pauses()
        if self._stopping.is_set():
            return []
        if not past.pauses:
            return decisions
        return [each for each in decisions if not guard.is_paused(each, snapshot.schedd, past.pauses, time.time())]

    def _carry_out(self, move: Move, decisions: list[Decision], snapshot: Snapshot) -> list[Result]:
        memory, answer, now = self._memory, move.answer, snapshot.now
        batch = write.Batch(secrets.token_hex(6), now, move, [each.finding.job.id for each in decisions])
        intent = self._ledger.intend([entry_for(each, snapshot.schedd, now, batch.name) for each in decisions])
        if answer.action is Action.REMOVE and intent.first_id is None:
            return []  # a removal that is not written down could not be counted after a restart
        try:
            results = self._live.worker.call(write.carry_out, self._live.target, batch)
        except HealerError:
            memory.spend(now, answer.action, answer.rule, len(decisions))
            self._ledger.unsettled.append(intent)
            raise
        self._ledger.conclude(intent, results, move.note)
        done = [each for each, result in zip(decisions, results, strict=True) if result is Result.OK]
        memory.spend(now, answer.action, answer.rule, len(done))
        self._live.queue.forget(each.finding.job.id for each in done)
        lineage = Lineage(memory.past.lessons, snapshot)
        for each in done:
            if answer.free:
                memory.past.weather.released(each, now)
            elif each.finding.job.dagman and each.finding.state is State.HELD:
                lineage.learn(each.finding.job, answer)
        return results

    def _nudge(self, decisions: list[Decision], snapshot: Snapshot) -> None:
        """One nudge serves all the jobs. It is written down under the one that has waited longest."""
        from healer.condor import negotiator

        if not (decisions := self._allowed(decisions, snapshot)):
            return
        oldest = min(decisions, key=lambda each: each.finding.job.since)
        intent = self._ledger.intend([entry_for(oldest, snapshot.schedd, snapshot.now, secrets.token_hex(6))])
        for rule in {each.rule or "" for each in decisions}:
            self._memory.spend(snapshot.now, Action.RESCHEDULE, rule, 1)
        try:
            result, said = self._live.worker.call(negotiator.nudge, self._live.target)
        except HealerError as error:
            result, said = Result.ERROR, str(error)
        note = f"for {len(decisions)} idle job(s)"
        self._ledger.conclude(intent, [result], note, "" if result is Result.OK else said)


def _batches(decisions: list[Decision]) -> Iterator[tuple[Move, list[Decision]]]:
    by_move: dict[Move, list[Decision]] = defaultdict(list)
    for decision in decisions:
        assert decision.move
        by_move[decision.move].append(decision)
    for move, alike in by_move.items():
        for start in range(0, len(alike), BATCH_SIZE):
            yield move, alike[start : start + BATCH_SIZE]
