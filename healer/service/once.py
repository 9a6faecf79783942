"""One cycle for each schedd, as from cron."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from healer.cycle import Cycle
from healer.report.database import JournalError
from healer.report.journal import Journal
from healer.report.metrics import Metrics
from healer.rulebook import Rulebook
from healer.service import schedds
from healer.settings import Settings


def run_once(settings: Settings) -> bool:
    """Return whether all went well."""
    rulebook, journal, metrics = Rulebook.read(settings.policy), Journal(settings.state_dir), Metrics()
    lives = [schedds.open_live(target, settings) for target in schedds.targets(settings)]
    cycles = [Cycle(live, journal, metrics, settings.dry_run) for live in lives]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ThreadPoolExecutor(len(cycles)) as threads:
        try:
            results = list(threads.map(lambda cycle: cycle.run(rulebook), cycles))
        finally:
            for cycle in cycles:
                cycle.stop()
    with suppress(JournalError):  # the cycles have reported it
        journal.prune(settings.retention)
    return all(results)
