"""Follow a dagman.out as it grows, and pick one job's latest run out of all that have appended to it."""

import os
import re
from contextlib import suppress
from datetime import datetime
from typing import BinaryIO

from healer.dag.files import UnreadableError, open_owned, status_of
from healer.dag.run import ANY_MESSAGE, Run

MAX_FIRST_READ = 32 * 2**20  # of a longer log, only the end is read
MAX_LATER_READ = 4 * 2**20  # in one cycle
MAX_LINE_LENGTH = 8192
MAX_START_DELAY = 60  # seconds from the schedd's start of DAGMan to its first message

_BLOCK = 2**20
_SEAM = 64  # bytes that are compared to tell a log that grew from one that was rewritten

_LINE = re.compile(
    r"\n(?P<stamp>[-\d/:.T()]{8,30}+(?: \d\d:[\d:.]{5,12}+)?+) (?:\(\S{1,40}\) ){0,4}+"  # D_PID and the like add tags
    r"(?:\*\* (?P<starts>\S+) \(CONDOR_DAGMAN\) STARTING UP"
    r"|Workflow batch-id: <(?P<batch>[\d.]+)>"
    r"|\*{4} \S+ \(condor_DAGMAN\) pid \d+ EXITING WITH STATUS (?P<exits>\d{1,3})"
    rf"|{ANY_MESSAGE}).*",
    re.MULTILINE | re.ASCII,
)


class Log:
    """The part of a dagman.out that the job `cluster` has written since it started at `started`."""

    def __init__(self, cluster: int, started: int) -> None:
        self._cluster, self._started = cluster, started
        self._forget()

    def _forget(self) -> None:
        self.run: Run | None = None
        self._writer: Run | None = None  # the run that the latest lines belong to
        self._assumed = False  # the start of `run` was skipped, so it may be another job's
        self._seen: tuple[int, int, int] | None = None
        self._offset = 0
        self._seam = b""
        self._unfinished = b""

    @property
    def superseded(self) -> bool:
        """Whether the same DAG has been started again since this run."""
        return self._writer is not self.run

    def catch_up(self, path: str, owner: str) -> Run:
        """Read what is new, if anything is. Raises UnreadableError."""
        found = status_of(path)
        if found is None or _signature(found) != self._seen:
            with open_owned(path, owner) as file:
                found = os.fstat(file.fileno())
                self._read(file, found)
        if self.run is None or found.st_mtime < self._started - 1:
            raise UnreadableError("it holds nothing from this run")
        return self.run

    def _read(self, file: BinaryIO, found: os.stat_result) -> None:
        file.seek(self._offset - len(self._seam))
        if self._seen and (found.st_ino != self._seen[0] or file.read(len(self._seam)) != self._seam):
            limit = MAX_LATER_READ
            self._forget()
        else:
            limit = MAX_LATER_READ if self._seen else MAX_FIRST_READ
        if found.st_size - self._offset > limit:
            self._skip_to(found.st_size - limit)
        file.seek(self._offset)
        while block := file.read(max(0, min(_BLOCK, found.st_size - self._offset))):
            self._offset += len(block)
            self._seam = (self._seam + block[-_SEAM:])[-_SEAM:]
            self.feed(block)
        self._seen = _signature(found)

    def _skip_to(self, offset: int) -> None:
        if self.run is None:
            self.run = self._writer = Run(certain=False, ready=True)
            self._assumed = True
        elif self.run.exit_code is None:
            self.run.certain = False
        else:
            self._writer = None
        self._offset, self._seam, self._unfinished = offset, b"", b""

    def feed(self, block: bytes) -> None:
        lines, _, rest = (self._unfinished + block).rpartition(b"\n")
        self._unfinished = rest[:MAX_LINE_LENGTH]
        for line in _LINE.finditer("\n" + lines.decode(errors="replace")):
            name = line.lastgroup or ""
            if name == "starts":
                self._start(line[name], line["stamp"])
            elif self._writer is None:
                continue
            elif name == "batch":
                if line[name] == f"{self._cluster}.0":
                    self.run = self._writer
            elif name == "exits":
                self._exit(self._writer, int(line[name]))
            else:
                self._writer.take(name, line.string[line.start(name) : line.end()][:MAX_LINE_LENGTH])

    def _start(self, program: str, stamp: str) -> None:
        # 23.x names the job here. 25.x names it later as the batch, but a sub-DAG's batch is its parent's.
        self._writer = Run()
        if self._assumed:  # what came before may be any earlier run's
            self.run, self._assumed = None, False
        on_time = 0 <= _seconds(stamp) - self._started <= MAX_START_DELAY
        if program.endswith(f".{self._cluster}.0") or (self.run is None and on_time):
            self.run = self._writer

    def _exit(self, run: Run, code: int) -> None:
        run.exit_code = code
        if self.run and self.run.exit_code is None:
            # A second DAGMan found the lock taken and left. Some of our lines may have been taken for its.
            self._writer = self.run
            self.run.certain = False


def _signature(found: os.stat_result) -> tuple[int, int, int]:
    return found.st_ino, found.st_size, found.st_ctime_ns


def _seconds(stamp: str) -> float:
    """The time of a line in HTCondor's default format, ISO 8601's or Unix time, and otherwise 0."""
    stamp = stamp.strip("()").partition(".")[0]
    with suppress(ValueError, OverflowError):
        if stamp.isdigit():
            return int(stamp)
        if "/" in stamp:
            return datetime.strptime(stamp, "%m/%d/%y %H:%M:%S").timestamp()
        return datetime.fromisoformat(stamp).timestamp()
    return 0
