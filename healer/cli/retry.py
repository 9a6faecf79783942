"""`healer retry`."""

import sys
from collections import Counter, defaultdict
from typing import TYPE_CHECKING, Annotated

import typer
from typer import BadParameter, Option

from healer.cli import filters, options, output, state

if TYPE_CHECKING:
    from healer.rulebook import Rulebook
    from healer.service.plans import Plan
    from healer.settings import Settings


def retry(
    cause: filters.Cause = None,
    owner: filters.Owner = None,
    job: filters.Job = None,
    since: filters.Since = None,
    until: filters.Until = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask. Needed when not on a terminal.")] = False,
    dry_run: Annotated[bool | None, Option("--dry-run", help="Only preview.")] = None,
    as_json: options.Json = False,
    policy: options.Policy = None,
    state_dir: options.StateDir = None,
    pool: options.Pool = None,
    schedd: options.Schedd = None,
    all_schedds: options.AllSchedds = None,
    deadline: options.Deadline = None,
    env_file: options.EnvFile = None,
) -> None:
    """Release held jobs after a repair, with fresh attempts.

    It previews the jobs and asks. The service then releases them at its usual pace, or with no service this command
    does. Deliberate holds, and jobs that a rule ignores, stay held. Times are those of the holds.

    \b
    Examples:
      healer retry --cause input-missing --since 3h
      healer retry --owner alice --job 12 --yes
    """
    flags = options.settings_among(locals())
    if not (cause or owner or job) and since is None and until is None:
        raise BadParameter("give at least one", param_hint="--cause, --owner, --job, --since or --until")
    with output.progress("Reading the queue"):
        from healer import settings
        from healer.decide.plan import can_retry
        from healer.records import State
        from healer.rulebook import Rulebook
        from healer.service import plans

        picked, chosen = filters.selection(owner, cause, None, job, since, until), settings.load(**flags)
        rulebook = Rulebook.read(chosen.policy)
        filters.check_names(picked, rulebook)
        made = plans.of_live(chosen, rulebook, (State.HELD,))
    going = []
    for plan in made:
        for problem in plan.problems:
            output.warn(problem)
        matching = list(filter(picked.has, plan.decisions))
        able = list(filter(can_retry, matching))
        if spared := len(matching) - len(able):
            output.warn(f"leaving {output.counted(spared)} alone: held on purpose, ignored by a rule or malformed")
        if able:
            going.append(plan._replace(decisions=able))
            _preview(going[-1], as_json)
    state.warn_if_unused(chosen.state_dir)
    all_well = all(plan.now for plan in made)
    if not going:
        output.warn("no job to retry")
    elif _is_confirmed(sum(len(plan.decisions) for plan in going), yes, chosen.dry_run):
        all_well &= all([_carry_out(plan, chosen, rulebook, as_json) for plan in going])  # noqa: C419 - try them all
    raise typer.Exit(0 if all_well else 1)


def _preview(plan: "Plan", as_json: bool) -> None:
    findings = [each.finding for each in plan.decisions]
    if as_json:
        output.json_lines(
            {"kind": "job", "schedd": plan.schedd, "job": each.job.name, "owner": each.job.owner}
            | {"cause": each.cause, "detail": each.detail, "held_at": each.job.since}
            for each in findings
        )
        return
    by_cause = defaultdict(list)
    for each in findings:
        by_cause[each.cause].append(each.job)
    rows = (
        (len(jobs), cause, jobs[0].name, output.top(Counter(job.owner for job in jobs)))
        for cause, jobs in by_cause.items()
    )
    output.table(("Jobs", "Cause", "First", "Owners"), sorted(rows, reverse=True), title=plan.schedd)


def _is_confirmed(count: int, yes: bool, dry_run: bool) -> bool:
    if dry_run or not (yes or sys.stdin.isatty()):
        output.warn(f"nothing was released: {'this is a dry run' if dry_run else 'add --yes to go ahead'}")
        return False
    return yes or typer.confirm(f"Release {output.counted(count)}?", err=True)


def _carry_out(plan: "Plan", chosen: "Settings", rulebook: "Rulebook", as_json: bool) -> bool:
    from healer.report import logs
    from healer.service import retry as retries

    holds = {each.finding.job.id: each.finding.job.holds for each in plan.decisions}
    state.for_writing(chosen.state_dir).add_retries(plan.schedd, holds)
    logs.configure("error", "text")
    pace = f"at up to {rulebook.policy.limits.releases_per_minute:,} a minute"
    with output.progress(f"Releasing {output.counted(len(holds))}, {pace}") as update:
        ends = retries.release(
            plan.schedd, holds, chosen, rulebook, lambda done: update(f"Released {done:,} of {len(holds):,}, {pace}")
        )
    if as_json:
        output.json_lines(
            {"kind": "result", "schedd": plan.schedd, "result": end, "jobs": n} for end, n in ends.items()
        )
    else:
        output.say(f"{plan.schedd}: {', '.join(f'{output.counted(n)} {end}' for end, n in ends.items())}.")
        if retries.HANDED_OVER in ends:
            output.say(f"It releases them {pace}: follow it with `healer history --rule retry`.")
    if stuck := ends.keys() - {retries.RELEASED, retries.GONE, retries.HANDED_OVER}:
        output.warn("the jobs that are still held stay on the list, and the service releases them when it can")
    return not stuck
