import os

import pytest

from healer.condor.connect import Target
from healer.cycle import Cycle
from healer.observe.live import Live
from healer.observe.surveys import Surveys
from healer.records import State
from healer.report.journal import Journal
from healer.report.metrics import Metrics
from healer.rulebook import Rulebook
from sandbox.pool import Pool

# Nothing runs, so a released job stays idle and can be inspected.
STILL = "DAEMON_LIST = MASTER COLLECTOR SCHEDD"


@pytest.fixture(params=[25, 23])
def series(request):
    return request.param


@pytest.fixture
def still(series):
    """A pool of each series in which nothing runs."""
    with Pool(series, STILL) as pool:
        yield pool


@pytest.fixture
def still25():
    with Pool(25, STILL) as pool:
        yield pool


class Stepper:
    """A real cycle, stopped between deciding and acting so that a test can step in."""

    def __init__(self, healer):
        self.rulebook = Rulebook.read(healer.policy)
        self.metrics = Metrics()
        self.cycle = Cycle(Live(Target(), 60, False, Surveys(None)), Journal(healer.state), self.metrics)

    def decide(self):
        preview = self.cycle.look(self.rulebook)
        self.snapshot, self.decisions = preview.snapshot, preview.decisions(State.HELD)
        return self

    def act(self):
        self.cycle.act(State.HELD, self.decisions, self.snapshot)
        return self

    def counts(self):
        samples = next(iter(self.metrics.actions.collect())).samples
        return {(each.labels["action"], each.labels["result"]): each.value for each in samples if each.value}


@pytest.fixture
def stepper(monkeypatch):
    made = []

    def make(healer):
        for name in healer.env.keys() - os.environ.keys():
            if "CONDOR" in name:
                monkeypatch.setenv(name, healer.env[name])
        monkeypatch.setenv("CONDOR_CONFIG", healer.env["CONDOR_CONFIG"])
        made.append(Stepper(healer))
        return made[-1]

    yield make
    for each in made:
        each.cycle.stop()
