"""Ask the collector for what healing can do without, so that a collector that is down never stops it."""

import time
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

from healer.errors import HealerError
from healer.observe.worker import Worker

P = ParamSpec("P")
T = TypeVar("T")

DEADLINE = 10
FRESH_FOR = 20  # seconds, for an answer
REST_AFTER_SLOW_FAILURE = 45


class Collector:
    def __init__(self, problems: list[str]) -> None:
        self._problems = problems
        self.worker = Worker("asking the collector", DEADLINE)
        self._rest_until = 0.0
        self._last_error = ""
        self._answers: dict[object, tuple[float, Any]] = {}

    def ask(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T | None:
        """None if the collector cannot be reached, which is then listed as a problem."""
        started = time.monotonic()
        if started >= self._rest_until:
            try:
                return self.worker.call(function, *args, **kwargs)
            except HealerError as error:
                self._last_error = str(error)
                if time.monotonic() - started > 2:  # one that hangs would delay every cycle
                    self._rest_until = time.monotonic() + REST_AFTER_SLOW_FAILURE
        if self._last_error not in self._problems:
            self._problems.append(self._last_error)
        return None

    def recall(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T | None:
        """The latest answer from `function`, asked for again if it is not fresh."""
        expires, answer = self._answers.get(function, (0.0, None))
        if time.monotonic() >= expires and (fresh := self.ask(function, *args, **kwargs)) is not None:
            answer = fresh
            self._answers[function] = time.monotonic() + (FRESH_FOR if fresh else 0), fresh
        return cast("T | None", answer)
