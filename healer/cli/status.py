"""`healer status`."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from healer.cli import filters, options, output, pause
from healer.errors import HealerError
from healer.text import span

if TYPE_CHECKING:
    from healer.report.summary import Group, Summary


def status(
    owner: filters.Owner = None,
    cause: filters.Cause = None,
    rule: filters.Rule = None,
    job: filters.Job = None,
    since: filters.Since = None,
    until: filters.Until = None,
    live: Annotated[bool, Option("--live", help="Read the queue, even if the service has just done so.")] = False,
    as_json: options.Json = False,
    policy: options.Policy = None,
    state_dir: options.StateDir = None,
    pool: options.Pool = None,
    schedd: options.Schedd = None,
    all_schedds: options.AllSchedds = None,
    elastic_pool: options.Elastic = None,
    deadline: options.Deadline = None,
    env_file: options.EnvFile = None,
) -> None:
    """Show the problems now, by cause and owner.

    It reports the service's last cycle. If that is over five minutes old, or with --job, --since or --until, it reads
    the queue. Times are those at which jobs entered their state.

    \b
    Examples:
      healer status
      healer status --owner alice --cause memory
      healer status --since 30m --json
    """
    flags = options.settings_among(locals())
    with output.progress("Reading the queue"):
        from healer import settings
        from healer.report.journal import Journal
        from healer.service.status import overview

        picked, chosen = filters.selection(owner, cause, rule, job, since, until), settings.load(**flags)
        summaries, is_live, problems = overview(chosen, picked, live)
    if (picked.causes or picked.rules) and not any(summary.groups for summary in summaries.values()):
        from healer.rulebook import Rulebook

        filters.check_names(picked, Rulebook.read(chosen.policy))
    for name, summary in sorted(summaries.items()):
        output.json_lines(_rows(name, summary, is_live)) if as_json else _show(name, summary, is_live)
    try:
        for each in Journal(chosen.state_dir, read_only=True).pauses():
            if each.is_active(time.time()) and as_json:
                output.json_lines([{"kind": "pause", **each._asdict()}])
            elif each.is_active(time.time()):
                output.say(pause.in_words(each), label="Paused: ")
    except HealerError as error:
        output.warn(f"pauses are not shown: {error}")
    for problem in problems:
        output.warn(problem)
    raise typer.Exit(int(bool(problems)))


def _rows(schedd: str, summary: "Summary", is_live: bool) -> Iterator[dict[str, object]]:
    yield {
        "kind": "schedd",
        "schedd": schedd,
        "at": summary.at,
        "source": "queue" if is_live else "journal",
        "jobs": sum(group.jobs for group in summary.groups),
        "removals_suspended": summary.removals_suspended,
        "dry_run": summary.dry_run,
    }
    for group in summary.groups:
        yield {"kind": "problem", "schedd": schedd, **group._asdict()}
    for cause, source, began, jobs in summary.storms:
        yield {"kind": "storm", "schedd": schedd, "cause": cause, "source": source, "began": began, "jobs": jobs}
    for host, holds in summary.suspect_hosts:
        yield {"kind": "suspect-host", "schedd": schedd, "host": host, "holds": holds}


def _show(schedd: str, summary: "Summary", is_live: bool) -> None:
    age = "read just now" if is_live else f"as of the last cycle, {span(max(time.time() - summary.at, 0))} ago"
    statuses = summary.jobs_by("status")
    needy = f", {statuses['needs_human',]:,} for a person to look at" if statuses["needs_human",] else ""
    output.say(f"{schedd}, {age}: {output.counted(statuses.total())} held, stuck or failed{needy}.", bold=True)
    alike: dict[tuple[str, str, str], list[Group]] = defaultdict(list)
    for group in summary.groups:
        alike[group.state, group.cause, _prospect(group)].append(group)
    rows = []
    for key, groups in alike.items():
        owners: Counter[str] = Counter()
        for group in groups:
            owners[group.owner] += group.jobs
        oldest = min(groups, key=lambda group: group.oldest)
        first = f"{oldest.example}, {span(max(summary.at - oldest.oldest, 0))}"
        rows.append((owners.total(), *key, f"{output.top(owners, 3)}; oldest {first}"))
    print()
    if rows:
        output.table(("Jobs", "State", "Cause", "Next", "Owners"), sorted(rows, reverse=True))
    for cause, source, began, jobs in summary.storms:
        where = f" from {source}" if source else ""
        output.say(f"{cause}{where}, {output.counted(jobs)}, since {output.when(began)}", label="Storm: ")
    for host, holds in summary.suspect_hosts:
        output.say(f"{host}, with {holds:,} holds in the last hour", label="Suspect host: ")
    if summary.dry_run:
        output.say("That cycle was a dry run, and changed no job.")
    if summary.removals_suspended:
        output.say("Removals are suspended: the journal is failing, or was lost within the last hour.")


def _prospect(group: "Group") -> str:
    if group.status == "needs_human":
        return "needs a person"
    return f"blocked: {group.blocked_by}" if group.blocked_by else group.action
