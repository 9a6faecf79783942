"""Read one job, cluster or DAG, and no more of the queue than it takes to explain it."""

from dataclasses import dataclass, field

from healer.condor import connect, dagman, expressions, queue
from healer.condor.bindings import classad, htcondor
from healer.condor.connect import Target, reaching
from healer.condor.constraints import one_of
from healer.dag.records import with_sub_dags
from healer.errors import HealerError
from healer.records import HELD, IDLE, Job, JobId, Wanted
from healer.selection import JobSpec
from healer.snapshot import Page

SAMPLE = 200  # jobs in each state, of a cluster or a DAG that has more

# What an explanation quotes, beyond what a cycle reads.
_NOTES = (
    *("RemoteHost", "ExitCode", "ExitSignal", "LastHoldReason", "ReleaseReason", "RemoveReason"),
    *("RequestCpus", "RequestGPUs", "RequestMemory", "RequestDisk", "DAG_NodesTotal", "DAG_NodesDone"),
)
_COUNTED = ("Held", "Idle", "Running")

Notes = dict[str, int | str]


@dataclass
class Excerpt:
    """The jobs that were asked about, with their surroundings in `page`."""

    page: Page = field(default_factory=Page)
    named: list[Job] = field(default_factory=list)
    nodes: list[Job] = field(default_factory=list)  # held or idle, if a DAG was named
    dags: set[int] = field(default_factory=set)  # that DAG and its sub-DAGs
    notes: dict[JobId, Notes] = field(default_factory=dict)
    totals: dict[str, int] = field(default_factory=dict)  # by state, if only a sample was read


def read(target: Target, spec: JobSpec, wanted: Wanted) -> Excerpt:
    reader = _Reader(target, wanted)
    found = reader.excerpt
    named = f"ClusterId == {spec.cluster}" + ("" if spec.proc is None else f" && ProcId == {spec.proc}")
    found.named = reader.sample(named) if spec.proc is None else reader.first(named)
    if not found.named and not any(factory.paused for factory in found.page.factories):
        found.named = reader.departed(named, SAMPLE if spec.proc is None else 1)
    if not (found.named or found.page.factories):
        raise HealerError(f"job {spec} is in neither the queue nor the history of {target}: check the id and --schedd")
    if found.named and (found.named[0].dagman or found.page.dagmans):
        reader.add_dags(found.named[0])
    return found


class _Reader:
    """It asks for whole ads: they are few, and a job with tangled references can stall any other query."""

    def __init__(self, target: Target, wanted: Wanted) -> None:
        self.excerpt = Excerpt()
        self._target = target
        self._wanted = wanted
        self._schedd = connect.schedd(target)

    def first(self, constraint: str) -> list[Job]:
        """The limit ends the schedd's scan."""
        return self._take(self._query(constraint, 1))

    def sample(self, constraint: str) -> list[Job]:
        """All the jobs that match or, if they are many, some of each kind of trouble."""
        ads = self._query(constraint, SAMPLE + 1)
        if len(ads) > SAMPLE:
            [summary] = self._query(constraint, -1, htcondor.QueryOpt.SummaryOnly)
            self.excerpt.totals = totals = {name.lower(): summary.get(name, 0) for name in _COUNTED}
            for status, name in ((HELD, "held"), (IDLE, "idle")):
                if totals[name] and not any(ad.get("JobStatus") == status for ad in ads):
                    ads += self._query(f"{constraint} && JobStatus == {status} && ProcId >= 0", SAMPLE)
        return self._take(ads)

    def departed(self, constraint: str, most: int) -> list[Job]:
        with reaching(f"the history of {self._target}"):
            return self._take(self._schedd.history(constraint, [], match=most))

    def add_dags(self, job: Job) -> None:
        """The DAGs above a job, and those below it with their nodes."""
        found = self.excerpt
        own = next(iter(found.page.dagmans), None)
        theirs = f"Owner == {classad.quote(job.owner)}"
        others = f"JobUniverse == {dagman.SCHEDULER_UNIVERSE} && {theirs} && ProcId >= 0 && ClusterId != {job.cluster}"
        self._take(self._query(others, -1))
        if own is None:
            return
        if own.failed:  # it may take its cause from a sub-DAG that has left
            found.page.add(queue.history(self._target, f"{others} && ClusterId > {own.cluster}", None, own.started)[0])
        found.dags = with_sub_dags([own.cluster], found.page.dagmans)
        if not own.left_queue:
            waiting = f"(JobStatus == {HELD} || JobStatus == {IDLE})"
            found.nodes = self.sample(f"{waiting} && {theirs} && ProcId >= 0 && {one_of('DAGManJobId', found.dags)}")

    def _query(
        self, constraint: str, limit: int, opts: int = htcondor.QueryOpt.IncludeClusterAd
    ) -> list[classad.ClassAd]:
        with reaching(str(self._target)):
            return list(self._schedd.query(constraint, [], limit=limit, opts=opts))

    def _take(self, ads: list[classad.ClassAd]) -> list[Job]:
        page = queue.page_of(ads, self._wanted, vet=True)
        self.excerpt.page.add(page)
        for job, ad in zip(page.jobs, (ad for ad in ads if "ProcId" in ad), strict=False):
            self.excerpt.notes[job.id] = _notes(ad)
        return sorted(page.jobs, key=lambda job: job.id)


def _notes(ad: classad.ClassAd) -> Notes:
    values = expressions.plain(ad)
    found = ((name, values.get(name.lower())) for name in _NOTES)
    return {
        name: value if type(value) is int else value[:2000]
        for name, value in found
        if type(value) in (int, str) and value is not None and not expressions.is_expression(value)
    }
