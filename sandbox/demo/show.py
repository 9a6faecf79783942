"""Play scenes side by side, and print what they and healer do as it happens."""

import time
from collections.abc import Callable, Generator, Iterator
from typing import Any, TypeVar

from rich.console import Console
from rich.table import Table
from rich.text import Text

from healer.records import Action
from sandbox.healer import Healer
from sandbox.pool import Pool

T = TypeVar("T")
Ad = dict[str, Any]
Scene = Iterator[None]  # it yields whenever it has to wait, so that the others get a turn

PATIENCE = 150  # seconds for any one wait


class UntrueError(Exception):
    """The pool does not bear out what the demo was about to say."""


class Show:
    def __init__(self, pool: Pool, healer: Healer, started: float) -> None:
        self.pool = pool
        self.healer = healer
        self._started = started
        self._console = Console(highlight=False)
        self._console.width = min(self._console.width, 140) if self._console.is_terminal else 140
        self._relayed = 0

    def play(self, title: str, *scenes: Scene) -> None:
        self.heading(title)
        playing = list(scenes)
        while playing:
            playing = [scene for scene in playing if next(scene, "over") != "over"]
            self._relay()
            time.sleep(0.5)

    def until(self, condition: Callable[[], T | None], what: str) -> Generator[None, None, T]:
        """Return the first true value of `condition`. Use it with `yield from`."""
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            if time.monotonic() > deadline:
                raise UntrueError(f"waited {PATIENCE} s for {what}")
            yield
        return value

    def end_of(self, cluster: int) -> Generator[None, None, Ad]:
        """The job's ad, once it has left the queue."""
        ads = yield from self.until(lambda: self.pool.history(f"ClusterId == {cluster}"), f"job {cluster} to end")
        return ads[0]

    def actions(self, action: str, cluster: int) -> list[Ad]:
        """healer's log lines for this action on this job."""
        return [line for line in self.healer.log(action) if f"{cluster}.0" in line["jobs"] and line["result"] == "ok"]

    def heading(self, title: str) -> None:
        self._console.print(f"\n{title}", style="bold")

    def say(self, topic: str, text: str, style: str = "") -> None:
        row = Table.grid(padding=(0, 2))
        row.add_column(width=5, justify="right", style="dim")
        row.add_column(width=10, style="bold")
        row.add_column(overflow="fold")
        row.add_row(f"{time.monotonic() - self._started:.0f} s", topic, Text(text, style))
        self._console.print(row)

    def confirm(self, topic: str, claim: str, is_true: object) -> None:
        if not is_true:
            raise UntrueError(f"not so: {claim}")
        self._relay()  # the cause before its effect
        self.say(topic, f"OK: {claim}", "green")

    def _relay(self) -> None:
        """Print the new actions in healer's log, each under the batch name of its job."""
        lines = [line for line in self.healer.log() if line["event"] in set(Action)]
        for line in lines[self._relayed :]:
            job = f"ClusterId == {line['jobs'][0].partition('.')[0]}"
            ads = self.pool.jobs(job, "JobBatchName") or self.pool.history(job, "JobBatchName")
            topic = ads[0].get("JobBatchName", "") if ads else ""
            result = "" if line["result"] == "ok" else f" ({line['result']})"
            said = line["cause"] if line["event"] == Action.ALERT else line.get("reason", "").removeprefix("healer: ")
            self.say(topic, f"healer: {line['event']} {', '.join(line['jobs'])}{result}: {said}", "cyan")
        self._relayed = len(lines)
