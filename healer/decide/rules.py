"""Choose the next action for a finding: the first rule that matches, and its next step that applies."""

import zlib
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from healer.decide import conditions, moves, raises
from healer.decide.lineage import NO_LESSON, Lineage
from healer.policy.schema import Rule, Step
from healer.records import Action, Decision, Finding, Job, State, Status
from healer.rulebook import Rulebook

_PASSIVE = {Action.ALERT: Status.NEEDS_HUMAN, Action.IGNORE: Status.IGNORED}


@dataclass
class Context:
    """What a decision depends on, besides the finding and the policy."""

    schedd: str
    now: int
    largest: Mapping[str, int] = field(default_factory=dict)  # by request, the most that any slot can give
    nudges: Mapping[str, Sequence[int]] = field(default_factory=dict)  # by rule, their times in order
    lineage: Lineage | None = None


class Decider:
    def __init__(self, rulebook: Rulebook, context: Context) -> None:
        self._rulebook = rulebook
        self._context = context
        self._most_attempts = rulebook.policy.limits.attempts_per_job
        rules, schedd = rulebook.policy.rules, context.schedd
        self._when = {rule.name: conditions.compiled(rule.when, schedd) for rule in rules}
        self._ifs = {rule.name: [conditions.compiled(step.if_, schedd) for step in rule.steps] for rule in rules}
        self._paces: dict[str, tuple[Step | None, list[conditions.Test]]] = {}
        for rule in rules:
            pairs = zip(rule.steps, self._ifs[rule.name], strict=True)
            if releases := [(step, test) for step, test in pairs if step.action is Action.RELEASE]:
                # The first release's wait, with the backoff of whichever has most.
                pace = max((step for step, _ in releases), key=lambda step: step.backoff)
                pace = pace.model_copy(update={"after": releases[0][0].after})
                self._paces[rule.name] = pace, [test for _, test in releases]

    def decide(self, finding: Finding) -> Decision:
        """May raise RemovalUnknownError."""
        job = finding.job
        if job.is_deliberate:
            return Decision(finding, None, Action.IGNORE, Status.IGNORED)
        # If a job is held anew and NumHolds has not risen, its attempts would go uncounted.
        uncounted = (
            job.stamp is not None and job.is_answered and job.since > job.stamp.at and finding.state is State.HELD
        )
        trials: tuple[Decision, ...] = ()
        for rule in () if job.fault or uncounted else self._rulebook.rules_for(finding.state, finding.cause):
            if self._when[rule.name](finding):
                decision = self._next_step(rule, finding)
                if job.dagman and self._is_out_of_attempts(decision):
                    decision = self._handed_to_dagman(rule, finding) or decision
                if not rule.dry_run:
                    return decision._replace(trials=trials) if trials else decision
                trials += (decision,)
        return Decision(finding, None, Action.ALERT, Status.NEEDS_HUMAN, trials=trials)

    def pace_of(self, decision: Decision) -> Step | None:
        """The step that times this job's releases in a storm. None if no step of its rule would release it."""
        pace, tests = self._paces.get(decision.rule or "", (None, []))
        try:
            return pace if any(applies(decision.finding) for applies in tests) else None
        except conditions.RemovalUnknownError:
            return None

    def _is_out_of_attempts(self, decision: Decision) -> bool:
        if decision.move is None or decision.action is not Action.RELEASE:
            return False
        return decision.move.answer.attempts > self._most_attempts > 0  # 0 says to release nothing, not to remove

    def _handed_to_dagman(self, rule: Rule, finding: Finding) -> Decision | None:
        """The rule's later removal, for a node out of attempts. A limit must lose no job, so it needs a RETRY."""
        later = self._next_step(rule, finding._replace(possible=finding.possible & {Action.REMOVE}))
        is_retried = later.action is Action.REMOVE and conditions.dag_retry(finding)
        return later._replace(finding=finding) if is_retried else None

    def _next_step(self, rule: Rule, finding: Finding) -> Decision:
        """Walk down the steps from the job's rung. A rung is one repeat of one step."""
        job, context = finding.job, self._context
        lesson = context.lineage.lesson_for(job) if context.lineage and job.dagman else NO_LESSON
        if finding.state is State.IDLE:
            rung, since = self._nudged(rule, job)
        else:
            rung, since = dict(job.progress.rungs).get(rule.name, lesson.start(rule)), job.since
        shown: Decision | None = None  # by the latest `alert` or `ignore` on the way
        for step, (_, rungs), applies in zip(rule.steps, rule.ladder, self._ifs[rule.name], strict=True):
            is_passive = step.action in _PASSIVE
            if rung >= rungs.stop or not (is_passive or step.action in finding.possible):
                continue
            raised = raises.raised(finding, step, context.largest, dict(lesson.raised)) if step.raise_ else ()
            if (step.raise_ and not raised) or not applies(finding):
                continue
            repeat = max(rung - rungs.start, 0)
            due_at = since + _jittered(step.wait(repeat), job)
            status = shown.status if shown else Status.WAITING
            if not is_passive:
                move = moves.for_step(finding, rule, step, rungs[repeat], raised, lesson.avoided)
                return Decision(finding, rule.name, step.action, status, due_at, move)
            if due_at > context.now:
                return shown or Decision(finding, rule.name, step.action, status, due_at)
            shown = Decision(finding, rule.name, step.action, _PASSIVE[step.action])
        return shown or Decision(finding, rule.name, Action.ALERT, Status.NEEDS_HUMAN)

    def _nudged(self, rule: Rule, job: Job) -> tuple[int, int]:
        """An idle job's rung, and the time that it waits from. A nudge counts for every job that was due one."""
        times = self._context.nudges.get(rule.name, ())
        rung, since = 0, job.since
        for step, (action, rungs) in zip(rule.steps, rule.ladder, strict=True):
            for repeat in range(step.times if action is Action.RESCHEDULE else 0):
                index = bisect_left(times, since + max(_jittered(step.wait(repeat), job), rung > 0))
                if index == len(times):
                    return rung, since
                rung, since = rungs[repeat] + 1, times[index]
        return rung, since


def _jittered(wait: float, job: Job) -> int:
    """Up to a tenth longer. It depends only on the job's id, so every cycle and instance gets the same time."""
    return int(wait * (1 + zlib.crc32(b"%d.%d" % (job.cluster, job.proc)) / 2**32 / 10)) if wait else 0
