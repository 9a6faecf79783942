"""Made-up jobs and a stand-in pool, for testing decisions through `Planner`."""

import tempfile
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from healer.decide.plan import Past, Planner
from healer.diagnose import findings
from healer.records import HELD, MEMORY, Job, Removal, Request, Stamp, State
from healer.rulebook import Rulebook
from healer.snapshot import Snapshot

NOW = 1_800_000_000
MINUTE, HOUR, DAY = 60, 3600, 86400

OUT_OF_MEMORY = {"code": 34, "subcode": 0, "reason": "Job has gone over memory limit", "executed": True}


def download(host="data.example.org"):
    reason = "Transfer input files failure at execution point slot1@ep1: the server returned HTTP 503"
    return {"code": 13, "subcode": 1, "reason": reason + (f" ( URL file = https://{host}/in )" if host else "")}


def upload():
    reason = download()["reason"].replace("input", "output")
    return {"code": 12, "subcode": 1, "reason": reason, "executed": True}


def held(cluster=1, proc=0, owner="alice", since=NOW, **fields):
    return Job(cluster, proc, owner, HELD, since, holds=1, **download())._replace(**fields)


def hungry(request=2100, provided=0, used=0, **fields):
    return held(**OUT_OF_MEMORY | {"requests": (Request(MEMORY, request, provided, used),)} | fields)


def stamped(job, decision, now=NOW):
    return job._replace(stamp=Stamp(decision.move.answer, "b1", now))


def raised(job, decision):
    values = dict(decision.move.answer.raised)
    requests = (each._replace(value=max(each.value, values.get(each.attribute, 0))) for each in job.requests)
    return job._replace(requests=tuple(requests))


def held_again(job, decision):
    return raised(stamped(job, decision), decision)._replace(holds=job.holds + 1)


@cache
def rulebook(text=None):
    """The shipped policy, unless there is a text."""
    if text is None:
        return Rulebook.read(None)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "policy.yaml")).write_text(text)
        return Rulebook.read(path)


@dataclass
class Facts:
    slots: dict | None = field(default_factory=dict)
    dag_retry: bool = True
    live_siblings: bool = False
    others_fit: bool = True

    def largest(self):
        return self.slots

    def removals(self, jobs, snapshot):
        return [Removal(self.dag_retry, self.live_siblings)] * len(jobs)

    def fit_elsewhere(self, jobs):
        return set(jobs) if self.others_fit else set()


def snapshot_of(jobs, now=NOW, max_releases=None):
    fresh = {job.id: job for job in jobs}
    on_hold = {key: job for key, job in fresh.items() if job.status == HELD}
    return Snapshot("ap1", now, len(fresh), on_hold, fresh, {}, max_releases=max_releases)


def plan(jobs, policy=None, now=NOW, past=None, facts=None, max_releases=None, clock=None):
    """The decisions about these jobs, in the order of their ids."""
    book, snapshot = rulebook(policy), snapshot_of(jobs, now, max_releases)
    planner = Planner(book, snapshot, past or Past(), facts or Facts(), clock or now)
    return sorted(planner.plan(State.HELD, findings.held(snapshot, book.holds)), key=lambda each: each.finding.job.id)


def decide(job, policy=None, **options):
    [decision] = plan([job], policy, **options)
    return decision


def ladder(job, policy=None, **options):
    """The decision at each hold of a job that always comes back, up to the first that does not release it."""
    decisions = [decide(job, policy, **options)]
    while decisions[-1].action == "release" and not decisions[-1].blocked_by and len(decisions) < 50:
        job = held_again(job, decisions[-1])
        decisions.append(decide(job, policy, **options))
    return decisions
