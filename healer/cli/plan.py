"""`healer plan`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from healer.cli import options, output
from healer.errors import HealerError


def plan(
    jobs: Annotated[
        Path | None, Option(help="Saved `condor_q -json` or `-long` output. No daemon is contacted.")
    ] = None,
    slots: Annotated[Path | None, Option(help="Saved `condor_status -json` or `-long` output, with --jobs.")] = None,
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
    """Show what a cycle would do, and change nothing.

    \b
    Examples:
      healer plan
      healer plan --policy new.yaml --json
      condor_q -allusers -json > jobs.json; healer plan --jobs jobs.json
    """
    flags = {name: value for name, value in locals().items() if name not in ("jobs", "slots", "as_json")}
    if slots and not jobs:
        raise HealerError("--slots goes with --jobs")
    with output.progress("Reading the queue"):
        from healer import settings
        from healer.cli import plan_report
        from healer.rulebook import Rulebook
        from healer.service import plans

        chosen = settings.load(**flags)
        rulebook = Rulebook.read(chosen.policy)
        made = [plans.of_saved(jobs, slots, chosen, rulebook)] if jobs else plans.of_live(chosen, rulebook)
    for each in made:
        if as_json:
            output.json_lines(plan_report.rows(each))
        elif each.decisions or not each.problems:
            plan_report.show(each)
        for problem in each.problems:
            output.warn(problem)
    raise typer.Exit(int(not jobs and any(each.problems for each in made)))  # a daemon could not be reached
