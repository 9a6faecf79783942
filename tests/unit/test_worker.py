"""What keeps a service's memory flat."""

import gc
import os
from collections import Counter
from contextlib import closing

import pytest

from healer.condor import expressions
from healer.condor.bindings import classad
from healer.observe import worker


@pytest.mark.parametrize(("remembers", "calls_by_process"), [(False, [4, 4, 2]), (True, [10])])
def test_processes_are_renewed_without_losing_a_call(monkeypatch, remembers, calls_by_process):
    monkeypatch.setattr(worker, "CALLS_PER_PROCESS", 4)
    with closing(worker.Worker("a test", 60, remembers=remembers)) as one:
        assert list(Counter(one.call(os.getpid) for _ in range(10)).values()) == calls_by_process


def test_evaluating_leaves_no_cycle_that_would_keep_the_ad():
    ad = classad.ClassAd("[a = b + 1; b = 1]")
    gc.collect()
    assert expressions.evaluate("a", ad) == 2
    assert gc.collect() == 0
