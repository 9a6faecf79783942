"""`healer explain`."""

import os
from typing import Annotated

import typer
from typer import Argument, Option

from healer.cli import filters, options, output


def explain(
    job: Annotated[str, Argument(metavar="JOB", help="A job (12.0), a cluster (12), or the id of a DAGMan job.")],
    slot: Annotated[str | None, Option(metavar="NAME", help="Try an idle job on this slot, clause by clause.")] = None,
    as_json: options.Json = False,
    policy: options.Policy = None,
    state_dir: options.StateDir = None,
    pool: options.Pool = None,
    schedd: options.Schedd = None,
    elastic_pool: options.Elastic = None,
    deadline: options.Deadline = None,
    env_file: options.EnvFile = None,
) -> None:
    """Say what is wrong with a job or DAG, and how to fix it.

    It also says what healer has done and will do. Any user can run it, and it changes nothing.

    \b
    Examples:
      healer explain 12.0
      healer explain 12 --json
      healer explain 12.0 --slot slot1@ep1.example.org
    """
    flags = options.settings_among(locals())
    spec = filters.job_spec(job, "JOB")
    with output.progress(f"Reading job {spec}"):
        from healer import settings
        from healer.cli import explain_report
        from healer.service import explain as explaining

        chosen = settings.load(**flags)
        path = chosen.policy
        if path and not policy and not os.access(path, os.R_OK):  # a job's owner may not be let into the site's
            output.warn(f"cannot read the policy {path}, so the shipped one stands in for it")
            path = None
        found = explaining.explain(spec, slot, chosen, path)
    if as_json:
        output.json_lines(explain_report.rows(found, path))
    else:
        explain_report.show(found, path)
    for problem in found.problems:
        output.warn(problem)
    raise typer.Exit(int(bool(found.problems)))
