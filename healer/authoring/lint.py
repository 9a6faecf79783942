"""Warn of what is valid in a policy, but can hardly be meant."""

from collections.abc import Iterator

from healer.authoring import lint_steps, overlap
from healer.authoring.lint_conditions import DELIBERATE, ConditionLint, Warnings
from healer.policy.load import Part
from healer.policy.remarks import Remark
from healer.policy.schema import Rule
from healer.records import DELIBERATE_HOLD_CODES, Action, State
from healer.rulebook import Rulebook

# Keys that almost any hold may meet.
_BROAD = {"state", "schedd", "routed", "cures_itself", "loses_work", "dag_node"}


def warnings(parts: list[Part], rulebook: Rulebook) -> Iterator[Remark]:
    conditions, earlier, limits = ConditionLint(rulebook), overlap.Earlier(), rulebook.policy.limits
    for source, policy in parts:
        for index, row in enumerate(policy.causes):
            for code in sorted(set(row.code) & set(DELIBERATE_HOLD_CODES)):
                yield source.remark(("causes", index, "code"), f"cause {row.name}: code {code} {DELIBERATE}")
        for index, rule in enumerate(policy.rules):
            found = [*_of_conditions(rule, conditions), *lint_steps.warnings(rule, limits), *_of_reach(rule, earlier)]
            for location, message in found:
                yield source.remark(("rules", index, *location), f"rule {rule.name}: {message}")
            if not rule.dry_run:
                earlier.add(rule.name, overlap.terms_of_rule(rule))

    # To come before a shipped rule is the point of `extends`, but the site's limits may cut one short unawares.
    own = {rule.name for part in parts for rule in part.policy.rules}
    source = next((part.source for part in reversed(parts) if part.source.data.get("limits")), parts[0].source)
    for rule in rulebook.policy.rules:
        if rule.name not in own and not earlier.takers(overlap.terms_of_rule(rule)):
            for _, message in lint_steps.warnings(rule, limits):
                yield source.remark(("limits",), f"shipped rule {rule.name}: {message}")


def _of_conditions(rule: Rule, conditions: ConditionLint) -> Warnings:
    for place, condition in rule.conditions.items():
        if place == ("when",) and "when" not in rule.model_fields_set:
            continue
        if condition is not rule.when and (
            key := overlap.conflict(overlap.terms_of(condition), overlap.terms_of_rule(rule))
        ):
            yield (*place, key), f"can never happen: the rule's `when` rules out this `{key}`"
            continue
        for location, message in conditions.warnings(condition, rule):
            yield (*place, *location), message


def _of_reach(rule: Rule, earlier: overlap.Earlier) -> Warnings:
    """Whether the rule gets no jobs at all, or far too many."""
    terms = overlap.terms_of_rule(rule)
    if takers := earlier.takers(terms):
        yield ("when",), f"can never match: its jobs go first to {', '.join(takers)}"
        return
    if rule.dry_run or State.HELD not in rule.states or not terms.keys() <= _BROAD:
        return
    spares_owners = earlier.takers(terms | {"state": {State.HELD}, "cause": {"owner-policy"}, "code": {3}})
    for index, step in enumerate(rule.steps):
        if step.if_ and not overlap.terms_of(step.if_).keys() <= _BROAD:
            continue
        if step.action is Action.REMOVE and not step.after:
            yield ("steps", index), "removes a job whatever it is held for, with no wait; add a `cause` or an `after`"
        elif step.action in (Action.RELEASE, Action.REMOVE) and not spares_owners:
            fix = "add a `cause`, or first a rule that ignores `owner-policy`"
            yield ("steps", index), f"`{step.action}` also hits jobs that their owners' own policy held; {fix}"
            return
