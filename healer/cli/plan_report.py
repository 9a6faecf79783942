"""Print a plan."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from healer.cli import output
from healer.records import Decision, State
from healer.service.plans import Plan
from healer.text import span

MAX_ROWS = 50
MAX_DETAIL = 200


def rows(plan: Plan) -> Iterator[dict[str, object]]:
    return (row(plan.schedd, decision) for decision in plan.decisions)


def row(schedd: str, decision: Decision) -> dict[str, object]:
    finding = decision.finding
    return {
        "schedd": schedd,
        "job": finding.job.name,
        "owner": finding.job.owner,
        "state": finding.state,
        "cause": finding.cause,
        "detail": finding.detail,
        "rule": decision.rule,
        "action": decision.action,
        "set": raised(decision),
        "due_at": decision.due_at,
        "blocked_by": decision.blocked_by,
        "status": decision.status,
        "dry_run": [{"rule": each.rule, "action": each.action, "set": raised(each)} for each in decision.trials],
    }


def show(plan: Plan) -> None:
    """Jobs with the same answer share a row."""
    if not plan.decisions:
        output.say(f"{plan.schedd}: no job is held, stuck idle or failed.")
        return
    alike: dict[object, list[Decision]] = defaultdict(list)
    for each in plan.decisions:
        finding = each.finding
        detail = None if finding.state is State.HELD else finding.detail  # a hold's reason differs in every job
        answer = (each.rule, each.action, each.blocked_by, each.move and each.move.answer.raised)
        alike[finding.state, finding.cause, detail, answer, each.is_due(plan.now)].append(each)
    largest = sorted(alike.values(), key=len, reverse=True)
    title = f"{plan.schedd}: {output.counted(len(plan.decisions))} held, stuck or failed. This plan changes nothing."
    shown = [_row(group, plan.now) for group in largest[:MAX_ROWS]]
    headings = ("Jobs", "First", "State", "Cause", "Next")
    output.table(headings, [cells for *cells, _ in shown], title, notes=[str(detail) for *_, detail in shown])
    if rest := largest[MAX_ROWS:]:
        output.say(f"{sum(map(len, rest)):,} more jobs have {len(rest):,} other answers: see --json.")
        print()
    _sum_up(plan.decisions)


def _sum_up(decisions: list[Decision]) -> None:
    owners: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for each in decisions:
        owners[each.rule or "(none)", each.action][each.finding.job.owner] += 1
    rows = ((by.total(), rule, action, output.top(by)) for (rule, action), by in owners.items())
    output.table(("Jobs", "Rule", "Action", "Owners"), sorted(rows, reverse=True))


def next_action(decision: Decision, now: int) -> str:
    words = decision.action + "".join(f", {name} {value}" for name, value in raised(decision).items())
    if decision.blocked_by:
        words += f" (blocked by {decision.blocked_by})"
    elif decision.due_at is not None:
        words += f" in {span(decision.due_at - now)}" if decision.due_at > now else " now"
    return words + "".join(f"; dry run of {each.rule}: {each.action}" for each in decision.trials)


def raised(decision: Decision) -> dict[str, int]:
    return dict(decision.move.answer.raised) if decision.move else {}


def _row(group: list[Decision], now: int) -> tuple[object, ...]:
    first = min(group, key=lambda each: each.due_at or 0)
    finding = first.finding
    limit = MAX_DETAIL if finding.state is State.HELD else 10 * MAX_DETAIL
    detail = finding.detail if len(finding.detail) <= limit else f"{finding.detail[:limit]}..."
    return len(group), finding.job.name, finding.state, finding.cause, next_action(first, now), detail
