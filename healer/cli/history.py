"""`healer history`."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

from typer import Option

from healer.cli import filters, options, output, state

if TYPE_CHECKING:
    from healer.report.journal import Entry

OUTCOMES = ("recovered", "held_again", "gave_up", "pending")


def history(
    owner: filters.Owner = None,
    cause: filters.Cause = None,
    rule: filters.Rule = None,
    job: filters.Job = None,
    since: filters.Since = None,
    until: filters.Until = None,
    limit: Annotated[int, Option(min=0, max=10**9, metavar="N", help="The last N entries, or 0 for all.")] = 50,
    by_rule: Annotated[bool, Option("--by-rule", help="Tally what came of each rule's actions.")] = False,
    as_json: options.Json = False,
    schedd: options.OnlySchedd = None,
    policy: options.Policy = None,
    state_dir: options.StateDir = None,
    env_file: options.EnvFile = None,
) -> None:
    """Show what healer has done, and what came of it.

    \b
    Examples:
      healer history --job 12.0
      healer history --owner alice --since 2h
      healer history --by-rule --since 7d
      healer history --limit 0 --json
    """
    from healer import settings
    from healer.report.history import History

    picked = filters.selection(owner, cause, rule, job, since, until)
    chosen = settings.load(env_file, policy=policy, state_dir=state_dir)
    found = History(state.for_reading(chosen.state_dir), picked, filters.names(schedd, "--schedd"))
    with output.progress("Reading the journal"):
        latest, has_more = found.latest(limit or 1)
        tally = found.outcomes() if by_rule and latest else {}
    if not latest:
        if picked.causes or picked.rules:  # only now, since the journal may have names that the policy has lost
            from healer.rulebook import Rulebook

            filters.check_names(picked, Rulebook.read(chosen.policy))
        output.warn("no entry matches")
    elif by_rule:
        _show_tally(tally, as_json)
    else:
        entries = latest if limit else found.everything()
        output.json_lines(map(row, entries)) if as_json else _show(entries)
        if limit and has_more:
            output.warn(f"these are the last {limit:,} entries: --limit 0 shows all")


def row(entry: "Entry") -> dict[str, object]:
    changes = json.loads(entry.changes or "{}")
    return {
        "at": entry.at,
        "schedd": entry.schedd,
        "job": f"{entry.cluster}.{entry.proc}",
        **{name: getattr(entry, name) for name in ("owner", "state", "cause", "detail", "rule", "action")},
        "before": {name: before for name, (before, _) in changes.items()},
        "set": {name: after for name, (_, after) in changes.items()},
        "result": entry.result,
        "outcome": entry.outcome,
        "batch": entry.batch,
    }


def in_words(entry: "Entry") -> str:
    """Such as `release by more-memory, RequestMemory 1024 -> 2048: ok, recovered`."""
    changes = json.loads(entry.changes or "{}")
    values = "".join(f", {name} {before} -> {after}" for name, (before, after) in changes.items())
    rule = "" if entry.rule == "none" else f" by {entry.rule}"
    ends = ", ".join(filter(None, [entry.result or "result unknown", entry.outcome])).replace("_", " ")
    return f"{entry.action}{rule}{values}" + ("" if (entry.action, ends) == ("alert", "ok") else f": {ends}")


def _show(found: Iterable["Entry"]) -> None:
    entries = list(found)
    has_many_schedds = len({entry.schedd for entry in entries}) > 1
    output.table(
        ("Time", "Job", "Owner", "Cause", "Action, result and outcome"),
        (
            (
                output.when(each.at),
                f"{each.schedd}#" * has_many_schedds + f"{each.cluster}.{each.proc}",
                each.owner,
                each.cause,
                in_words(each),
            )
            for each in entries
        ),
    )


def _show_tally(tally: dict[str, Counter[str]], as_json: bool) -> None:
    if as_json:
        output.json_lines(
            {"rule": rule, "actions": counts.total(), **{name: counts[name] for name in OUTCOMES}}
            for rule, counts in tally.items()
        )
        return
    rows = []
    for rule, counts in tally.items():
        known = counts.total() - counts["pending"]
        helped = f"{counts['recovered'] / known:6.0%}" if known else ""
        rows.append((rule, counts.total(), *(counts[name] for name in OUTCOMES), helped))
    output.table(("Rule", "Actions", "Recovered", "Again", "Gave up", "Pending", "Helped"), rows)
    output.say("Again: held again. Helped: the share that recovered, of those with a known outcome.")
