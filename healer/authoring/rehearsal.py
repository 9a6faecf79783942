"""Play a test's job through the path that real jobs take, with an ad standing in for the schedd."""

import time
from collections.abc import Mapping
from typing import NamedTuple

from healer.authoring.cases import Case, Hold
from healer.condor import expressions, queue, stamps
from healer.condor.bindings import classad
from healer.decide.plan import Past, Planner
from healer.diagnose import findings
from healer.records import DISK, HELD, MEMORY, Decision, Job, JobId, Places, Removal, Stamp, State
from healer.rulebook import Rulebook
from healer.snapshot import Snapshot

_PLAIN_JOB = {"ClusterId": 2, "ProcId": 0, "Owner": "alice", "JobUniverse": 5, "TotalSubmitProcs": 1}
_PLAIN_JOB |= {MEMORY: 2048, DISK: 2**20, "LastRemoteHost": "slot1@worker1", "NumHolds": 0}
_AS_A_NODE = {"DAGManJobId": 1, "DAGNodeName": "node"}


class Seen(NamedTuple):
    first: Decision  # when healer first looks
    blocked_by: str | None  # once the action is due


class Rehearsal:
    def __init__(self, case: Case, rulebook: Rulebook) -> None:
        self._case = case
        self._rulebook = rulebook
        self._ad = classad.ClassAd(_PLAIN_JOB | (_AS_A_NODE if case.dag_retry is not None else {}))
        self._edit(case.job)

    def hold(self, hold: Hold) -> Seen:
        """Hold the job, and carry out healer's answer when it falls due."""
        now = int(time.time())  # the real time, which an `expr` may ask for
        ad = self._ad
        if type(holds := ad.get("NumHolds")) is int:  # anything else makes the job malformed
            ad["NumHolds"] = holds + 1
        ad.update({"JobStatus": HELD, "EnteredCurrentStatus": now - int(hold.held_for)})
        if not hold.is_a_repeat:
            ad.update({"HoldReasonCode": hold.code, "HoldReasonSubCode": hold.subcode, "HoldReason": hold.reason})
        self._edit(hold.job)

        first = due = self._decide(now)
        if first.move and (first.due_at or 0) > now:
            due = self._decide(now := first.due_at or 0)
        if due.move and due.is_due(now):
            self._edit({"Healer": stamps.encode(Stamp(due.move.answer, "test", now))})
            ad.update(dict(due.move.answer.raised))
        return Seen(first, due.blocked_by)

    def _decide(self, now: int) -> Decision:
        jobs = {job.id: job for job in queue.page_of([self._ad], self._rulebook.wanted).jobs}
        snapshot = Snapshot(self._case.schedd, now, 1, jobs, jobs, {})
        found = findings.held(snapshot, self._rulebook.holds)
        return Planner(self._rulebook, snapshot, Past(), self, now).plan(State.HELD, found)[0]

    def _edit(self, attributes: Mapping[str, str]) -> None:
        for name, text in attributes.items():
            self._ad[name] = expressions.parse(text)

    # What the planner would otherwise ask of the pool and of a DAG's files.

    def largest(self) -> Mapping[str, int]:
        return {name: int(value) for name, value in self._case.largest.items()}

    def removals(self, jobs: list[Job], snapshot: Snapshot) -> list[Removal]:
        return [Removal(bool(self._case.dag_retry), live_siblings=job.has_siblings) for job in jobs]

    def fit_elsewhere(self, jobs: Mapping[JobId, Places]) -> set[JobId]:
        return set(jobs)
