"""Follow a DAG node across its retries. Each is a new cluster from the old submit file, and knows nothing."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from healer.decide import moves, raises
from healer.policy.schema import Rule
from healer.records import IDLE, Action, Amounts, Answer, Decision, Finding, Job, Move, Places, State, Status
from healer.rulebook import Rulebook
from healer.snapshot import Snapshot

RULE = "lineage"
CAUSE = "node-retry"

# The top DAGMan's cluster, and the names of the nodes on the way down. A sub-DAG's own cluster changes when it is
# retried. The name of a node in a splice includes the splice's.
NodeKey = tuple[int, str]


class Lesson(NamedTuple):
    """What a node's tries were given."""

    cluster: int = 0  # of the latest try that healer acted on
    raised: Amounts = ()
    avoided: Places = ()
    rungs: Amounts = ()  # reached by that try
    earlier_rungs: Amounts = ()  # and by those before it

    def start(self, rule: Rule) -> int:
        """The rung for a retry to start on: where the earlier tries got to, but with one release left."""
        if not self.earlier_rungs:
            return 0
        last_release = max((rungs[-1] for action, rungs in rule.ladder if action is Action.RELEASE), default=0)
        return min(dict(self.earlier_rungs).get(rule.name, 0), last_release)


NO_LESSON = Lesson()


class Lineage:
    def __init__(self, lessons: dict[NodeKey, Lesson], snapshot: Snapshot) -> None:
        self._lessons = lessons
        self._snapshot = snapshot

    def lesson_for(self, job: Job) -> Lesson:
        key = self._key(job) if self._lessons else None
        lesson = self._lessons.get(key, NO_LESSON) if key else NO_LESSON
        if lesson.cluster in (0, job.cluster):
            return lesson
        return lesson._replace(cluster=job.cluster, rungs=(), earlier_rungs=_most(lesson.earlier_rungs, lesson.rungs))

    def learn(self, job: Job, answer: Answer) -> None:
        """Take in an answer that was carried out."""
        if not (key := self._key(job)):
            return
        lesson = self.lesson_for(job)
        self._lessons[key] = lesson._replace(
            cluster=job.cluster,
            raised=_most(lesson.raised, answer.raised),
            avoided=moves.latest(lesson.avoided, answer.avoided),
            rungs=_most(lesson.rungs, answer.rungs),
        )

    def inheritances(self, rulebook: Rulebook, largest: Mapping[str, int]) -> Iterable[Decision]:
        """For each retry that is still idle, the requests and the places that its last try ended with."""
        ceilings: dict[str, int] = {}  # the policy may have changed since
        for step in (step for rule in rulebook.policy.rules if not rule.dry_run for step in rule.steps):
            for name, spec in step.raise_.items():
                ceilings[name] = max(ceilings.get(name, 0), raises.ceiling(name, spec, largest))
        for job in self._snapshot.fresh.values() if self._lessons else ():
            if job.status != IDLE or not job.dagman or job.fault or self._snapshot.with_opt_out(job).is_deliberate:
                continue
            # A stamp of this kind is from an instance that may have died before it wrote the rest.
            if job.stamp and job.stamp.answer.action is not Action.INHERIT:
                continue
            lesson = self.lesson_for(job)
            capped = ((name, min(value, ceilings.get(name, 0))) for name, value in lesson.raised)
            raised = tuple((name, value) for name, value in capped if _falls_short(job, name, value))
            if raised or (lesson.avoided and not job.stamp):
                answer = Answer(job.holds, RULE, Action.INHERIT, 0, raised=raised, avoided=lesson.avoided, free=True)
                move = Move(answer, "healer: as its last try", moves.formulas_of(job, raised), job.is_answered)
                finding = Finding(job, State.IDLE, CAUSE, f"a retry of the node {job.node}")
                yield Decision(finding, RULE, Action.INHERIT, Status.WAITING, job.since, move)

    def _key(self, job: Job) -> NodeKey | None:
        above = list(self._snapshot.ancestors(job))
        if not (above and job.node):
            return None
        return above[-1].cluster, "/".join(each.node or "" for each in reversed([job, *above[:-1]]))


def _falls_short(job: Job, attribute: str, value: int) -> bool:
    request = job.request(attribute)
    return request is not None and raises.can_rewrite(request) and not request.grows and request.value < value


def _most(first: Amounts, second: Amounts) -> Amounts:
    return tuple(dict(sorted([*first, *second])).items())
