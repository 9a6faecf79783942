"""A child process for whatever can hang: HTCondor's calls, and owners' expressions and files.

A thread would not do. The bindings never release the GIL, and some of their calls never return.
"""

import fcntl
import gc
import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import Any, ParamSpec, TypeVar
from weakref import WeakSet

import pebble

from healer.errors import HealerError

P = ParamSpec("P")
T = TypeVar("T")


class Worker:
    """Runs module-level functions one at a time. One that passes the deadline is killed, with its process."""

    def __init__(self, purpose: str, deadline: float) -> None:
        self._purpose = purpose
        self._deadline = deadline
        self._futures: WeakSet[Future[Any]] = WeakSet()
        # The process starts with the first call.
        self._pool = pebble.ProcessPool(1, initializer=_tie_to_parent, context=multiprocessing.get_context("spawn"))

    def call(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return self.finish(self.start(function, *args, **kwargs))

    def start(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        try:
            future: Future[T] = self._pool.schedule(function, list(args), kwargs, timeout=self._deadline)
        except RuntimeError:
            raise HealerError(f"{self._purpose} was stopped") from None
        self._futures.add(future)
        return future

    def finish(self, future: Future[T]) -> T:
        try:
            return future.result()
        except TimeoutError:
            raise HealerError(
                f"{self._purpose} did not finish in {self._deadline:g} s: check for a frozen or overloaded daemon"
            ) from None
        except CancelledError:
            raise HealerError(f"{self._purpose} was stopped") from None
        except pebble.ProcessExpired as error:
            raise HealerError(f"the worker for {self._purpose} died with status {error.exitcode}") from None

    def close(self) -> None:
        """End the process, and with it any call that another thread waits for."""
        self._pool.stop()  # type: ignore[no-untyped-call]
        for future in list(self._futures):
            future.cancel()
        self._pool.join()


def _tie_to_parent() -> None:
    """Have the kernel end this process when the parent's end of a pipe closes, even inside a blocked call."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a Python handler would not run inside such a call
    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # it asks the parent to reload
    gc.set_threshold(200_000)  # records come by the hundred thousand and hold no cycles
    fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, os.O_ASYNC)  # raises SIGIO, which is fatal by default
    if not parent.is_alive():
        os._exit(1)
