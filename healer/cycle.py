"""One schedd's cycle: observe, diagnose, decide and guard (a preview), then act and record."""

import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import structlog

from healer.act import Actor
from healer.decide.guard import PACE_LIMITS
from healer.decide.pauses import Pause
from healer.diagnose.hosts import HostRecord
from healer.errors import HealerError
from healer.observe.live import Live
from healer.preview import ORDER, Preview
from healer.records import Action, Decision, Result, State, Status
from healer.report import logs
from healer.report.journal import Entry, Journal
from healer.report.ledger import Ledger, entry_for
from healer.report.memory import Memory
from healer.report.metrics import Metrics
from healer.report.summary import Group, Summary, grouped
from healer.rulebook import Rulebook
from healer.snapshot import Snapshot

log = structlog.get_logger()


class Cycle:
    def __init__(self, live: Live, journal: Journal, metrics: Metrics, dry_run: bool = False) -> None:
        self.live = live
        self.has_healed = False  # the last run got through the held jobs
        self._metrics = metrics
        self._dry_run = dry_run
        self._stopping = threading.Event()
        self._memory = Memory(journal)
        self._ledger = Ledger(self._memory, metrics)
        self._actor = Actor(live, self._memory, self._ledger, self._stopping)
        self._hosts = HostRecord()
        self._groups: dict[State, list[Group]] = {}
        self._results: Counter[Result] = Counter()
        self._failed: list[str] = []
        self._expected: tuple[str, Rulebook] | None = None

    @property
    def name(self) -> str:
        return self.live.queue.name

    @property
    def pauses(self) -> Sequence[Pause]:
        return self._memory.past.pauses

    def run(self, rulebook: Rulebook) -> bool:
        """Return whether all went well. Whatever did not has been logged and counted."""
        started, preview = time.monotonic(), None
        self._results, self._failed = Counter(), []
        with self._part("held"):
            preview = self.look(rulebook)
        for state in ORDER if preview else ():
            with self._part(state):
                assert preview
                self.act(state, preview.decisions(state), preview.snapshot)
        if preview and not self._stopping.is_set():
            with self._part("lookup"):
                self._sum_up(preview.snapshot, started)
        self._count(rulebook, started)
        return not self._failed and not self._results[Result.DENIED]

    def look(self, rulebook: Rulebook) -> Preview:
        preview = Preview(self.live, rulebook, self._memory)
        self.expect(rulebook)
        snapshot = preview.snapshot
        self._hosts.note((job for job in snapshot.fresh.values() if job.id in snapshot.held), snapshot.now)
        if not self._dry_run:
            self._ledger.catch_up(snapshot)
            self._actor.settle(snapshot)
            self._ledger.follow_up(snapshot)
        return preview

    def act(self, state: State, decisions: list[Decision], snapshot: Snapshot) -> None:
        try:
            self._ledger.notice(state, self._notices(decisions, snapshot))
            if not self._dry_run:
                self._results.update(self._actor.act(decisions, snapshot))
        finally:
            if state is State.HELD:  # those just released or removed are problems no more
                decisions = [each for each in decisions if each.finding.job.id in snapshot.held]
            self._groups[state] = grouped(decisions)

    def stop(self) -> None:
        """Start no more batches, give the present one a moment, and end the workers."""
        self._stopping.set()
        if self._actor.busy.acquire(timeout=5):
            self._actor.busy.release()
        self.live.close()

    def _notices(self, decisions: list[Decision], snapshot: Snapshot) -> Iterator[Entry]:
        """What is reported and changes no job: alerts and dry runs."""
        schedd, now = snapshot.schedd, snapshot.now
        for decision in decisions:
            for trial in decision.trials:
                yield entry_for(trial, schedd, now, None, Result.DRY_RUN)
            if decision.status is Status.NEEDS_HUMAN:
                alert = decision._replace(action=Action.ALERT, move=None)
                yield entry_for(alert, schedd, now, None, Result.DRY_RUN if self._dry_run else Result.OK)
            # A dry run uses up no limit, so jobs behind one would never get their turn.
            is_paced = self._dry_run and decision.blocked_by in PACE_LIMITS
            if is_paced or (self._dry_run and decision.is_due(now)):
                yield entry_for(decision, schedd, now, None, Result.DRY_RUN)

    @contextmanager
    def _part(self, part: str) -> Iterator[None]:
        """One part's failure spares the others."""
        try:
            yield
        except HealerError as error:
            self._fail(part, str(error))
        except Exception:
            self._failed.append(part)
            log.exception("healer has a bug: please report this", schedd=self.name, part=str(part))

    def _fail(self, part: str, problem: str) -> None:
        if not self._stopping.is_set():
            self._failed.append(part)
            log.error(problem, schedd=self.name, part=str(part))

    def _sum_up(self, snapshot: Snapshot, started: float) -> None:
        memory = self._memory
        storms = [(each.cause, each.source, each.began, each.jobs) for each in memory.past.weather.active.values()]
        groups = [group for groups in self._groups.values() for group in groups]
        hosts = self._hosts.suspects(self.live.host_cores)
        summary = Summary(snapshot.now, groups, storms, hosts, not memory.past.may_remove, self._dry_run)
        memory.save(summary, and_past=not self._dry_run)
        summary = summary._replace(removals_suspended=not memory.past.may_remove)  # the saving may have failed
        logs.changes(self.name, self._metrics.summaries.get(self.name), summary)
        self._metrics.summaries[self.name] = summary
        for problem in self.live.problems:
            self._fail("lookup", problem)
        if memory.trouble:
            self._fail("journal", f"{memory.trouble}; healer removes nothing meanwhile")
        logs.cycle(self.name, summary, self._results, time.monotonic() - started)

    def expect(self, rulebook: Rulebook) -> None:
        """Start the counters of this schedd and these rules."""
        if self._expected != (self.name, rulebook):
            if self._expected and self._expected[0] != self.name:  # it went by a stand-in until it was found
                self._metrics.forget(self._expected[0])
            self._metrics.expect(self.name, rulebook.policy)
            self._expected = self.name, rulebook

    def _count(self, rulebook: Rulebook, started: float) -> None:
        if self._stopping.is_set():
            return
        self.expect(rulebook)
        metrics = self._metrics
        metrics.duration.labels(self.name).observe(time.monotonic() - started)
        metrics.errors.labels(self.name).inc(bool(self._failed))
        for part in set(self._failed):
            metrics.part_errors.labels(self.name, part).inc()
        self.has_healed = "held" not in self._failed
        if self.has_healed:
            metrics.last_success.labels(self.name).set_to_current_time()
