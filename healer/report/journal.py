"""The journal: what was done, and what must outlast a restart. Its methods raise JournalError."""

import json
import time
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from healer.decide.pauses import Pause
from healer.records import Action, JobId, Outcome, Result
from healer.report.database import Database

MAX_ENTRIES = 5_000_000  # whatever the retention


class Entry(NamedTuple):
    """One action on one job. The journal, the log and the metrics are all fed from it."""

    at: int
    schedd: str
    batch: str | None
    cluster: int
    proc: int
    hold: int
    owner: str
    state: str
    cause: str
    detail: str
    rule: str
    action: str
    changes: str | None
    late: int
    result: str | None = None
    outcome: str | None = None


COLUMNS = ", ".join(Entry._fields)
NoticeKey = tuple[int, int, int, str, str, str, str]  # cluster, proc, hold, cause, rule, action, result


class Journal(Database):
    def add(self, entries: Sequence[Entry]) -> int:
        """Return the first entry's id. The others follow it."""
        with self.transaction() as db:
            db.executemany(f"INSERT INTO actions ({COLUMNS}) VALUES ({', '.join('?' * len(Entry._fields))})", entries)
            [(last,)] = db.execute("SELECT last_insert_rowid()")
        return int(last) - len(entries) + 1

    def set_results(self, first: int, results: Sequence[Result], outcome_if_ok: Outcome | None) -> None:
        with self.transaction() as db:
            for result, run in groupby(results):
                end = first + sum(1 for _ in run)
                outcome = outcome_if_ok if result is Result.OK else None
                db.execute(
                    "UPDATE actions SET result = ?, outcome = ? WHERE id >= ? AND id < ?", (result, outcome, first, end)
                )
                first = end

    def set_outcomes(self, outcomes: Iterable[tuple[Outcome, int]]) -> None:
        with self.transaction() as db:
            db.executemany("UPDATE actions SET outcome = ? WHERE id = ?", outcomes)

    def entries(self, where: str, values: Sequence[object] = (), tail: str = "") -> list[tuple[int, Entry]]:
        """Entries with their ids. `where` and `tail` are SQL from healer's own code."""
        with self.transaction() as db:
            rows = db.execute(f"SELECT id, {COLUMNS} FROM actions WHERE {where} {tail}", values)
            return [(row[0], Entry._make(row[1:])) for row in rows]

    def batches(self, schedd: str, since: float, actions: Iterable[Action]) -> list[tuple[int, str, str, int]]:
        """Time, action, rule and size of each batch, counting the jobs that it did or may have changed."""
        with self.transaction() as db:
            return db.execute(
                """SELECT at, action, rule, count(*) FROM actions
                WHERE at > ? AND schedd = ? AND batch IS NOT NULL AND action IN (SELECT value FROM json_each(?))
                    AND (coalesce(result, 'ok') IN ('ok', 'error') OR action = 'reschedule')
                GROUP BY at, action, rule ORDER BY at""",
                (since, schedd, json.dumps(list(actions))),
            ).fetchall()

    def unreported(self, schedd: str, keys: Iterable[NoticeKey]) -> set[NoticeKey]:
        query = """SELECT 1 FROM actions WHERE cluster = ? AND proc = ? AND hold = ?
            AND cause = ? AND rule = ? AND action = ? AND result = ? AND schedd = ?"""
        with self.transaction() as db:
            return {key for key in keys if not db.execute(query, (*key, schedd)).fetchone()}

    def prune(self, retention: float) -> None:
        """Age is counted from the newest entry at the latest, so that a clock that jumps ahead erases nothing."""
        with self.transaction() as db:
            [(newest,)] = db.execute("SELECT coalesce(max(at), 0) FROM actions")
            before = min(newest, time.time()) - retention
            db.execute("DELETE FROM actions WHERE at < ?", (before,))
            db.execute("DELETE FROM actions WHERE id <= (SELECT max(id) FROM actions) - ?", (MAX_ENTRIES,))
            db.execute("DELETE FROM pauses WHERE ends < ?", (before,))

    def pauses(self) -> list[Pause]:
        with self.transaction() as db:
            return [Pause(*row) for row in db.execute(f"SELECT {', '.join(Pause._fields)} FROM pauses")]

    def add_pauses(self, pauses: Iterable[Pause]) -> None:
        with self.transaction() as db:
            db.executemany(f"INSERT INTO pauses ({', '.join(Pause._fields)}) VALUES (?, ?, ?, ?, ?, ?, ?)", pauses)

    def end_pause(self, pause: Pause, now: int) -> None:
        with self.transaction() as db:
            same = " AND ".join(f"{name} IS ?" for name in Pause._fields)
            db.execute(f"UPDATE pauses SET ends = ? WHERE {same}", (now, *pause))

    def retries(self, schedd: str) -> dict[JobId, int]:
        with self.transaction() as db:
            rows = db.execute("SELECT cluster, proc, hold FROM retries WHERE schedd = ?", (schedd,))
            return {(cluster, proc): hold for cluster, proc, hold in rows}

    def add_retries(self, schedd: str, holds: Mapping[JobId, int]) -> None:
        with self.transaction() as db:
            rows = ((schedd, *job, hold) for job, hold in holds.items())
            db.executemany("INSERT OR REPLACE INTO retries VALUES (?, ?, ?, ?)", rows)

    def drop_retries(self, schedd: str, holds: Mapping[JobId, int]) -> None:
        with self.transaction() as db:
            rows = ((schedd, *job, hold) for job, hold in holds.items())
            db.executemany("DELETE FROM retries WHERE schedd = ? AND cluster = ? AND proc = ? AND hold = ?", rows)

    def documents(self, name: str) -> dict[str, Any]:
        """The documents of that name, by schedd."""
        with self.transaction() as db:
            rows = db.execute("SELECT schedd, body FROM documents WHERE name = ?", (name,))
            return {schedd: json.loads(body) for schedd, body in rows}

    def document(self, schedd: str, name: str) -> Any:
        with self.transaction() as db:
            row = db.execute("SELECT body FROM documents WHERE schedd = ? AND name = ?", (schedd, name)).fetchone()
            return json.loads(row[0]) if row else None

    def save(self, schedd: str, documents: Mapping[str, object]) -> None:
        with self.transaction() as db:
            rows = ((schedd, name, json.dumps(body)) for name, body in documents.items())
            db.executemany("INSERT OR REPLACE INTO documents VALUES (?, ?, ?)", rows)
