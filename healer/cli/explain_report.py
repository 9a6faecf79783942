"""Print an explanation."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from healer.cli import explain_words as words
from healer.cli import history, output, plan_report
from healer.records import Job
from healer.service.explain import Explanation, Story

MOST_STORIES = 8
MOST_NAMED = 8
LABEL_WIDTH = 12

_BUCKETS = {
    "requirements-unmet": "not as required",
    "rejected-by-slots": "refusing it",
    "too-big": "too small",
    "busy": "busy",
    "free": "free",
}


def rows(found: Explanation, policy: Path | None) -> Iterator[dict[str, object]]:
    """A line for each kind of job. It has the keys of `plan`, which are null if nothing is wrong."""
    for story in found.stories:
        job, match = story.job, story.match
        state = words.STATES.get(job.status)
        plain = {"schedd": found.schedd, "job": job.name, "owner": job.owner, "state": state}
        plain |= dict.fromkeys(
            ("cause", "detail", "rule", "action", "set", "due_at", "blocked_by", "status", "dry_run")
        )
        yield {
            **(plan_report.row(found.schedd, story.decision) if story.decision else plain),
            "summary": words.headline(story, found.now),
            "since": job.since,
            "dag": job.dagman,
            "node": job.node,
            "alike": [each.name for each in story.alike],
            "totals": found.totals or None,
            "evidence": list(words.evidence(story)),
            "attempts": job.progress.attempts,
            "done": list(words.done(story)),
            "history": list(map(history.row, story.done)) if found.has_journal else None,
            "steps": [
                {"action": each.action, "set": plan_report.raised(each), "blocked_by": each.blocked_by}
                | {"due_at": at, "after": wait}
                for each, at, wait in story.steps
            ],
            "advice": story.advice,
            "command": story.command,
            "slots": match and match.buckets,
            "clauses": [each._asdict() | {"values": dict(each.values)} for each in match.clauses] if match else [],
            "policy": policy and str(policy),
        }


def show(found: Explanation, policy: Path | None) -> None:
    if found.totals:
        totals = ", ".join(f"{count:,} {state}" for state, count in found.totals.items())
        output.say(f"There are many jobs ({totals}), so this is from a sample.")
        print()
    for story in found.stories[:MOST_STORIES]:
        _show(story, found)
    if rest := found.stories[MOST_STORIES:]:
        output.say(f"{output.counted(len(rest), 'more kind')} of job: see --json.")
    if not found.stories:
        output.say("This cluster is a job factory that is paused or has no jobs in the queue: see `condor_q -factory`.")
    used = f"the policy {policy}" if policy else "the shipped policy, which the site may have changed"
    unseen = (
        "" if found.has_journal else " The service's journal was not available, so pauses and outages are not shown."
    )
    output.say(f"This goes by {used}.{unseen}", dim=True)


def _show(story: Story, found: Explanation) -> None:
    output.say(words.headline(story, found.now), bold=True)
    print()
    if story.alike:
        _section("Others", [f"{len(story.alike):,} more like it: {_named(story.alike)}"])
    if decision := story.decision:
        rule = f"rule {decision.rule}" if decision.rule else "no rule applies"
        _section("Cause", [f"{decision.finding.cause} ({rule})"])
    _section("Evidence", words.evidence(story))
    if story.match and story.match.buckets:
        buckets = (f"{count:,} {_BUCKETS.get(name, name)}" for name, count in story.match.buckets.items())
        _section("Slots", [", ".join(buckets)])
    _section("So far", list(words.done(story)) or ["healer has done nothing to it"] * bool(decision))
    _section("Next", words.prospects(story, found.now, found.has_journal))
    _section("To fix it", filter(None, [story.advice]))
    if story.command:
        print(" " * LABEL_WIDTH + output.shown(story.command))  # on one line, to be copied
    print()
    if story.match and story.match.clauses:
        rows = ((each.verdict, each.side, f"{each.source}: {each.text}") for each in story.match.clauses)
        values = ["; ".join(map(" = ".join, each.values)) for each in story.match.clauses]
        output.table(("Result", "Side", "Clause, and the values in it"), rows, notes=values)


def _section(label: str, lines: Iterable[str]) -> None:
    for number, line in enumerate(lines):
        output.say(line, label=("" if number else f"  {label}").ljust(LABEL_WIDTH))


def _named(jobs: list[Job]) -> str:
    names = [f"{job.name} ({job.node})" if job.node else job.name for job in jobs[:MOST_NAMED]]
    return ", ".join(names + ["..."] * (len(jobs) > MOST_NAMED))
