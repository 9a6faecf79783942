"""From the settings to the schedds that they name."""

from healer.condor import connect
from healer.condor.connect import Target
from healer.errors import HealerError
from healer.observe.live import Live
from healer.observe.surveys import Surveys
from healer.observe.worker import Worker
from healer.settings import Settings


def targets(settings: Settings) -> list[Target]:
    names: list[str | None] = list(settings.schedd)
    if settings.all_schedds:
        worker = Worker("listing the pool's schedds", settings.deadline)
        try:
            names += worker.call(connect.schedd_names, settings.pool)
        finally:
            worker.close()
        if not names:
            raise HealerError("the collector knows no schedd: check --pool and `condor_status -schedd`")
    return [Target(settings.pool, name) for name in dict.fromkeys(names or [None])]


def open_live(target: Target, settings: Settings, patience: float | None = None) -> Live:
    """`patience` is how long a cycle waits for the diagnosis of idle jobs. By default it waits for all of it."""
    return Live(target, settings.deadline, settings.elastic_pool, Surveys(patience))
