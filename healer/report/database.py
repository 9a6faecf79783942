"""Open the journal's SQLite file, which may be missing, full, corrupt or somebody else's."""

import fcntl
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from healer.errors import HealerError

VERSION = 1
FILE_NAME = "journal.sqlite"

_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class JournalError(HealerError):
    pass


class Database:
    """Each use opens the file anew, so that any thread may call, and a deleted file is noticed.

    It keeps SQLite's rollback journal. In WAL mode it could not be read on a full disk, nor without write access.
    """

    def __init__(self, folder: Path, read_only: bool = False) -> None:
        self.path = folder / FILE_NAME
        self.read_only = read_only

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(self._connect()) as connection, connection:
                self._check_version(connection)
                yield connection
        except (sqlite3.Error, OSError) as error:
            is_damaged = getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED
            if is_damaged and not self.read_only:
                kept = self.path.with_suffix(f".damaged-{int(time.time())}")
                with suppress(OSError):
                    self.path.rename(kept)
                    raise JournalError(f"the journal was damaged ({error}), and is kept as {kept}") from None
            raise JournalError(
                f"cannot use the journal {self.path} ({error}): check the folder's owner and free space"
            ) from None

    @contextmanager
    def in_service(self) -> Iterator[None]:
        """Let other commands see that a service uses this journal."""
        try:
            self.path.parent.mkdir(mode=0o750, parents=True, exist_ok=True)
            folder = os.open(self.path.parent, os.O_RDONLY)
        except OSError as error:
            raise JournalError(
                f"cannot use {self.path.parent} ({error.strerror}): choose another --state-dir"
            ) from None
        try:
            fcntl.flock(folder, fcntl.LOCK_SH)
            yield
        finally:
            os.close(folder)

    def has_service(self) -> bool:
        folder = os.open(self.path.parent, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return False
        except BlockingIOError:
            return True
        finally:
            os.close(folder)

    def _connect(self) -> sqlite3.Connection:
        if not self.read_only:
            self.path.parent.mkdir(mode=0o750, parents=True, exist_ok=True)
            return sqlite3.connect(self.path, timeout=20)
        if not self.path.exists():
            return sqlite3.connect(":memory:")
        # `rw` lets it roll back what a killed service left, and still opens a file that cannot be written.
        return sqlite3.connect(f"{self.path.resolve().as_uri()}?mode=rw", uri=True, timeout=20)

    def _check_version(self, connection: sqlite3.Connection) -> None:
        [(version,)] = connection.execute("PRAGMA user_version")
        if version > VERSION:
            raise JournalError(f"{self.path} is from a newer healer: upgrade, or choose another --state-dir")
        if version == 0:
            schema = Path(__file__).with_name("journal.sql").read_text()
            connection.executescript(f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {VERSION}; COMMIT")
