"""Print a plan."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from healer.cli import output
from healer.records import Decision, State
from healer.service.plans import Plan
from healer.text import printable, span

MAX_ROWS = 50
MAX_DETAIL = 200


def rows(plan: Plan) -> Iterator[dict[str, object]]:
    for decision in plan.decisions:
        finding = decision.finding
        yield {
            "schedd": plan.schedd,
            "job": finding.job.name,
            "owner": finding.job.owner,
            "state": finding.state,
            "cause": finding.cause,
            "detail": finding.detail,
            "rule": decision.rule,
            "action": decision.action,
            "set": _raised(decision),
            "due_at": decision.due_at,
            "blocked_by": decision.blocked_by,
            "status": decision.status,
            "dry_run": [{"rule": each.rule, "action": each.action, "set": _raised(each)} for each in decision.trials],
        }


def show(plan: Plan) -> None:
    """Jobs with the same answer share a row."""
    if not plan.decisions:
        print(f"{printable(plan.schedd)}: no job is held, stuck idle or failed.")
        return
    alike: dict[object, list[Decision]] = defaultdict(list)
    for each in plan.decisions:
        finding = each.finding
        detail = None if finding.state is State.HELD else finding.detail  # a hold's reason differs in every job
        answer = (each.rule, each.action, each.blocked_by, each.move and each.move.answer.raised)
        alike[finding.state, finding.cause, detail, answer, (each.due_at or 0) <= plan.now].append(each)
    largest = sorted(alike.values(), key=len, reverse=True)
    headings = ("Jobs", "State", "Cause", "Next", "Detail of the first")
    output.table(headings, (_row(group, plan.now) for group in largest[:MAX_ROWS]), title=plan.schedd)
    if rest := largest[MAX_ROWS:]:
        print(
            f"{sum(map(len, rest)):,} more jobs have {len(rest):,} other answers: see --json, or `healer explain JOB`."
        )
    owners: dict[str, Counter[str]] = defaultdict(Counter)
    for each in plan.decisions:
        owners[each.rule or "(none)"][each.finding.job.owner] += 1
    output.table(("Rule", "Jobs", "Owners"), ((rule, f"{by.total():,}", _top(by)) for rule, by in owners.items()))


def next_action(decision: Decision, now: int) -> str:
    words = decision.action + "".join(f", {name} {value}" for name, value in _raised(decision).items())
    if decision.blocked_by:
        words += f" (blocked by {decision.blocked_by})"
    elif decision.due_at is not None:
        words += f" in {span(decision.due_at - now)}" if decision.due_at > now else " now"
    return words + "".join(f"; dry run of {each.rule}: {each.action}" for each in decision.trials)


def _raised(decision: Decision) -> dict[str, int]:
    return dict(decision.move.answer.raised) if decision.move else {}


def _row(group: list[Decision], now: int) -> tuple[str, ...]:
    first = min(group, key=lambda each: each.due_at or 0)
    finding = first.finding
    jobs = finding.job.name + (f" +{len(group) - 1:,}" if len(group) > 1 else "")
    limit = MAX_DETAIL if finding.state is State.HELD else 10 * MAX_DETAIL
    detail = finding.detail if len(finding.detail) <= limit else f"{finding.detail[:limit]}..."
    return jobs, finding.state, finding.cause, next_action(first, now), detail


def _top(counts: Counter[str], most: int = 5) -> str:
    named = ", ".join(f"{owner} {count:,}" for owner, count in counts.most_common(most))
    return named + (f" and {len(counts) - most} more" if len(counts) > most else "")
