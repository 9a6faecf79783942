"""`healer run`."""

from typing import Annotated

import typer
from typer import Option

from healer.cli import options


def run(
    once: Annotated[bool, Option("--once", help="Run one cycle, and exit with 1 if it failed.")] = False,
    dry_run: Annotated[bool | None, Option("--dry-run", help="Report what would be done, and change no job.")] = None,
    policy: options.Policy = None,
    state_dir: options.StateDir = None,
    interval: Annotated[str | None, Option(metavar="TIME", help="Between cycles. Default: 30s.")] = None,
    listen: Annotated[str | None, Option(metavar="HOST:PORT", help="For metrics. Default: 127.0.0.1:9735.")] = None,
    pool: options.Pool = None,
    schedd: options.Schedd = None,
    all_schedds: options.AllSchedds = None,
    elastic_pool: options.Elastic = None,
    deadline: options.Deadline = None,
    retention: Annotated[str | None, Option(metavar="TIME", help="Of journal entries. Default: 30d.")] = None,
    log_level: Annotated[str | None, Option(metavar="LEVEL", help="debug, info, warning or error.")] = None,
    log_format: Annotated[str | None, Option(metavar="FORMAT", help="json, text or auto.")] = None,
    env_file: options.EnvFile = None,
) -> None:
    """Run the service.

    \b
    Examples:
      healer run --dry-run
      healer run --policy /etc/healer/policy.yaml
      healer run --once --schedd ap1.example.org
    """
    flags = {name: value for name, value in locals().items() if name != "once"}
    from healer import settings
    from healer.report import logs

    chosen = settings.load(**flags)
    logs.configure(chosen.log_level, chosen.log_format)
    if once:
        from healer.service.once import run_once

        raise typer.Exit(0 if run_once(chosen) else 1)

    from healer.service.run import Service

    Service(chosen).run()
