"""The service: a cycle for each schedd on a schedule, until a signal ends it."""

import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import structlog
from apscheduler.executors.pool import ThreadPoolExecutor as Executor
from apscheduler.schedulers.background import BackgroundScheduler

from healer.condor.connect import Target
from healer.cycle import Cycle
from healer.errors import HealerError
from healer.observe import worker
from healer.report.journal import Journal
from healer.report.metrics import Metrics
from healer.service import http, schedds
from healer.service.notify import notify
from healer.service.reload import PolicyWatch
from healer.settings import Settings

log = structlog.get_logger()

MAX_SCHEDDS = 500  # each needs a thread of its own, so that one that hangs delays no other
GONE_AFTER = 3  # listings without a schedd that also cannot be reached


class Service:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._policy = PolicyWatch(settings.policy)
        self._journal = Journal(settings.state_dir)
        self._metrics = Metrics()
        self._scheduler = BackgroundScheduler(
            executors={"default": Executor(MAX_SCHEDDS)},
            job_defaults={"max_instances": 1, "coalesce": True, "misfire_grace_time": None},  # cycles never overlap
            timezone=UTC,
        )
        self._cycles: dict[Target, Cycle] = {}
        self._finished: dict[Target, float] = {}
        self._absences: dict[Target, int] = {}
        self._stop, self._reload = threading.Event(), threading.Event()

    def run(self) -> None:
        settings = self._settings
        sys.setswitchinterval(0.001)  # a scrape must get its turns while a cycle computes
        worker.poll_every(0.2)
        checks = {"/healthz": self._is_alive, "/readyz": self._is_ready}
        with self._journal.in_service():
            self._publish()
            if settings.all_schedds:
                self._every(min(settings.interval * 2, 60), "schedds", self._follow_schedds)
            else:
                self._follow_schedds()
            server = http.serve(settings.listen, self._metrics.registry, checks)
            for number in (signal.SIGTERM, signal.SIGINT):
                signal.signal(number, lambda *_: self._stop.set())
            signal.signal(signal.SIGHUP, lambda *_: self._reload.set())
            listen = ":".join(map(str, server.server_address[:2]))
            log.info("started", listen=listen, journal=str(self._journal.path), dry_run=settings.dry_run)
            self._every(3600, "prune", self._prune)
            self._scheduler.start()
            notify("READY=1")
            while not self._stop.wait(min(settings.interval / 2, 1)):
                self._tick()
            notify("STOPPING=1")
            self._scheduler.pause()
            with ThreadPoolExecutor(MAX_SCHEDDS) as threads:
                threads.map(Cycle.stop, list(self._cycles.values()))
            self._scheduler.shutdown()
            server.shutdown()
            log.info("stopped")

    def _every(self, seconds: float, name: str, function: object, *args: object) -> None:
        self._scheduler.add_job(function, "interval", args, seconds=seconds, id=name, next_run_time=datetime.now(UTC))

    def _tick(self) -> None:
        is_asked = self._reload.is_set()
        self._reload.clear()
        self._policy.check(force=is_asked)
        self._publish()
        if self._is_alive():
            notify("WATCHDOG=1")
        # APScheduler goes by the wall clock, and would sleep through a step backwards.
        now = datetime.now(UTC)
        for job in self._scheduler.get_jobs():
            if job.next_run_time > now + job.trigger.interval + timedelta(seconds=1):
                job.reschedule("interval", seconds=job.trigger.interval_length)

    def _publish(self) -> None:
        metrics = self._metrics
        metrics.policy_loaded.set(self._policy.is_good)
        metrics.dry_run.set(self._settings.dry_run)
        metrics.interval.set(self._settings.interval)
        pauses = {pause for cycle in list(self._cycles.values()) for pause in cycle.pauses}
        began = [pause.began for pause in pauses if pause.is_active(time.time())]
        metrics.paused.set(bool(began))
        metrics.paused_since.set(min(began, default=0))

    def _follow_schedds(self) -> None:
        try:
            listed = schedds.targets(self._settings)
        except HealerError as error:
            log.error(str(error))
            return
        for target in listed:
            self._absences[target] = 0
            if target not in self._cycles and not self._stop.is_set():
                live = schedds.open_live(target, self._settings, patience=min(self._settings.interval / 2, 5))
                cycle = Cycle(live, self._journal, self._metrics, self._settings.dry_run)
                cycle.expect(self._policy.rulebook)
                self._finished[target], self._cycles[target] = time.monotonic(), cycle
                self._every(self._settings.interval, str(target), self._run_cycle, target, cycle)
        for target in self._cycles.keys() - set(listed):
            # A collector that has just restarted lists none at first.
            self._absences[target] += not self._cycles[target].has_healed
            if self._absences[target] >= GONE_AFTER:
                self._scheduler.remove_job(str(target))
                (cycle := self._cycles.pop(target)).stop()
                self._metrics.forget(cycle.name)
                log.info("the schedd has left the pool", schedd=cycle.name)

    def _run_cycle(self, target: Target, cycle: Cycle) -> None:
        cycle.run(self._policy.rulebook)
        self._finished[target] = time.monotonic()

    def _prune(self) -> None:
        try:
            self._journal.prune(self._settings.retention)
        except HealerError as error:
            log.error(str(error))

    def _is_alive(self) -> bool:
        """Every loop has come round lately. One that fails is alive, since a restart would not help it."""
        longest = 3 * self._settings.interval + 10 * self._settings.deadline
        return all(time.monotonic() - self._finished[target] < longest for target in list(self._cycles))

    def _is_ready(self) -> bool:
        return any(cycle.has_healed for cycle in list(self._cycles.values()))
