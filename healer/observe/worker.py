"""A child process for whatever can hang: HTCondor's calls, and owners' expressions and files.

A thread would not do. The bindings never release the GIL, and some of their calls never return.
"""

import fcntl
import gc
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import contextmanager
from typing import Any, ParamSpec, TypeVar
from weakref import WeakSet

import pebble

from healer.errors import HealerError

P = ParamSpec("P")
T = TypeVar("T")

CALLS_PER_PROCESS = 1000  # then a new one takes over, since the bindings leak a little with every query


class Worker:
    """Runs module-level functions one at a time. One that passes the deadline is killed, with its process."""

    def __init__(self, purpose: str, deadline: float, processes: int = 1, remembers: bool = False) -> None:
        """The processes start with the first call. One that `remembers` things between calls is never renewed."""
        self._purpose = purpose
        self._deadline = deadline
        self._processes = processes
        self._max_calls = 0 if remembers else CALLS_PER_PROCESS
        self._pool: pebble.ProcessPool | None = None
        self._is_stopped = False
        self._futures: WeakSet[Future[Any]] = WeakSet()
        self._crew: WeakSet[Worker] = WeakSet()

    def call(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return self.finish(self.start(function, *args, **kwargs))

    def start(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        """Whatever goes wrong is raised by `finish`."""
        future: Future[T] = Future()
        try:
            if self._is_stopped:
                raise RuntimeError
            if self._pool and not self._pool.active:  # the kernel may end even an idle process, when memory is short
                self._discard()
            context = multiprocessing.get_context("spawn")
            pool = self._pool or pebble.ProcessPool(self._processes, self._max_calls, _tie_to_parent, context=context)
            future = pool.schedule(function, list(args), kwargs, timeout=self._deadline)
            self._pool = pool
        except OSError as error:
            future.set_exception(HealerError(f"cannot start a worker ({error.strerror}): check memory and /dev/shm"))
        except RuntimeError:
            future.set_exception(HealerError(f"{self._purpose} was stopped"))
        self._futures.add(future)
        return future

    def finish(self, future: Future[T]) -> T:
        try:
            return future.result()
        except CancelledError:
            raise HealerError(f"{self._purpose} was stopped") from None
        except TimeoutError:
            problem = f"{self._purpose} did not finish in {self._deadline:g} s: check for a frozen or overloaded daemon"
        except (pebble.ProcessExpired, BrokenExecutor):
            problem = f"the worker for {self._purpose} died: check the kernel's log for a lack of memory"
        self._discard()  # a process that was killed may have left a lock taken, or half a message
        raise HealerError(problem)

    @contextmanager
    def crew(self, processes: int) -> Iterator["Worker"]:
        """More processes for a large task. They give their memory back when it is done."""
        crew = Worker(self._purpose, self._deadline, processes)
        self._crew.add(crew)
        try:
            yield crew
        finally:
            crew.close()

    def stop(self) -> None:
        """End the processes, and with them any call that another thread waits for."""
        self._is_stopped = True
        if pool := self._pool:
            pool.stop()  # type: ignore[no-untyped-call]
        for future in list(self._futures):
            future.cancel()
        for crew in list(self._crew):
            crew.stop()

    def close(self) -> None:
        """Stop, and wait until that is done."""
        self.stop()
        self._discard()

    def _discard(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.stop()  # type: ignore[no-untyped-call]
            pool.join()


def poll_every(seconds: float) -> None:
    """How often the threads that mind the workers wake up. A command waits that long for them as it ends."""
    pebble.CONSTS.sleep_unit = seconds


poll_every(0.01)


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
