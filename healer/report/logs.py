"""Logs go to stderr: readable on a terminal, and JSON Lines anywhere else."""

import logging
import sys
from collections.abc import Mapping

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

from healer.records import Result
from healer.report.summary import Summary
from healer.text import printable

log = structlog.get_logger()


def configure(level: str = "info", style: str = "auto") -> None:
    is_readable = style == "text" or (style == "auto" and sys.stderr.isatty())
    processors: list[Processor] = [structlog.processors.add_log_level, structlog.processors.format_exc_info]
    if is_readable:
        renderer = structlog.dev.ConsoleRenderer(colors=sys.stderr.isatty(), pad_event_to=10, sort_keys=False)
        processors += [structlog.processors.TimeStamper("%H:%M:%S", utc=False), _as_text, renderer]
    else:
        processors += [structlog.processors.TimeStamper("iso"), structlog.processors.JSONRenderer()]
    structlog.configure(
        processors=processors,
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
    )
    logging.getLogger("apscheduler").setLevel(logging.ERROR)  # it warns whenever it spares us an overlapping cycle


def _as_text(_: WrappedLogger, __: str, event: EventDict) -> EventDict:
    """Keep escape codes in a job's text from reaching the terminal."""
    return {
        key: printable(value) if isinstance(value, str) and key != "exception" else value
        for key, value in event.items()
    }


def cycle(schedd: str, summary: Summary, results: Mapping[Result, int], seconds: float) -> None:
    """One line that says what was done, or why nothing was."""
    counts = {
        "acted": {result.value: count for result, count in results.items()},
        "jobs": {str(status): count for (status,), count in summary.jobs_by("status").items()},
        "blocked_by": {reason: count for (reason,), count in summary.jobs_by("blocked_by").items() if reason},
    }
    log.info("cycle", schedd=schedd, seconds=round(seconds, 2), **{name: each for name, each in counts.items() if each})


def changes(schedd: str, before: Summary | None, now: Summary) -> None:
    """The incidents that have begun or ended between two cycles."""
    before = before or Summary(0, [], [], [], False)
    old, new = ({(cause, source): jobs for cause, source, _, jobs in each.storms} for each in (before, now))
    for cause, source in new.keys() - old.keys():
        log.warning("storm", schedd=schedd, cause=cause, source=source, jobs=new[cause, source])
    for cause, source in old.keys() - new.keys():
        log.info("storm over", schedd=schedd, cause=cause, source=source)
    for host, holds in now.suspect_hosts:
        if host not in dict(before.suspect_hosts):
            log.warning("this host has far more than its share of holds", schedd=schedd, host=host, holds=holds)
    if now.removals_suspended and not before.removals_suspended:
        log.warning("healer removes nothing while the journal fails, and for an hour after it was lost", schedd=schedd)
