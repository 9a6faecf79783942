"""Search the journal for what was done."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from healer.report.journal import Entry, Journal
from healer.selection import Selection

PAGE = 10_000  # entries. The service cannot write during a read, so a slow reader must not hold one open.
PENDING = "pending"


class History:
    def __init__(self, journal: Journal, chosen: Selection, schedds: Sequence[str] = ()) -> None:
        self._journal = journal
        self._values: list[object] = []
        clauses = ["1"]
        names = {"schedd": schedds, "owner": chosen.owners, "cause": chosen.causes, "rule": chosen.rules}
        for column, values in names.items():
            if values:
                clauses.append(f"{column} COLLATE NOCASE IN ({', '.join('?' * len(values))})")
                self._values += values
        if chosen.jobs:
            jobs = (
                f"cluster = {cluster:d}" + ("" if proc is None else f" AND proc = {proc:d}")
                for cluster, proc in chosen.jobs
            )
            clauses.append(f"({' OR '.join(jobs)})")
        # The plus keeps SQLite off the index of times, after which it would sort every match by id.
        clauses += [f"+at >= {chosen.since:d}"] if chosen.since is not None else []
        clauses += [f"+at <= {chosen.until:d}"] if chosen.until is not None else []
        self._where = " AND ".join(clauses)

    def latest(self, count: int) -> tuple[list[Entry], bool]:
        """So many of the last entries, oldest first, and whether there are earlier ones."""
        rows = self._journal.entries(self._where, self._values, f"ORDER BY id DESC LIMIT {count + 1:d}")
        return [entry for _, entry in reversed(rows[:count])], len(rows) > count

    def everything(self) -> Iterator[Entry]:
        last = 0
        while rows := self._journal.entries(
            f"id > {last} AND {self._where}", self._values, f"ORDER BY id LIMIT {PAGE}"
        ):
            yield from (entry for _, entry in rows)
            last = rows[-1][0]

    def outcomes(self) -> dict[str, Counter[str]]:
        """By rule, what came of the actions that were carried out."""
        query = f"""SELECT rule, outcome, count(*) FROM actions
            WHERE result = 'ok' AND batch IS NOT NULL AND action != 'inherit' AND {self._where} GROUP BY 1, 2"""
        tally: dict[str, Counter[str]] = defaultdict(Counter)
        with self._journal.transaction() as db:
            for rule, outcome, count in db.execute(query, self._values):
                tally[rule][outcome or PENDING] += count
        return dict(sorted(tally.items(), key=lambda item: -item[1].total()))
