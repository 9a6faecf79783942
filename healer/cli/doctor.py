"""`healer doctor`."""

from itertools import groupby

import typer

from healer.cli import options, output

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}


def doctor(
    as_json: options.Json = False,
    policy: options.Policy = None,
    state_dir: options.StateDir = None,
    pool: options.Pool = None,
    schedd: options.Schedd = None,
    all_schedds: options.AllSchedds = None,
    deadline: options.Deadline = None,
    env_file: options.EnvFile = None,
) -> None:
    """Check the installation, and print each fix.

    Run it as the service's account. It changes no job, and exits with 1 if healer could not work.

    \b
    Examples:
      sudo -u healer healer doctor
      healer doctor --all-schedds --json
    """
    flags = options.settings_among(locals())
    with output.progress("Checking"):
        from healer import settings
        from healer.service.doctor import examine

        checks = examine(settings.load(**flags))
    levels = [check.level.value for check in checks]
    if as_json:
        output.json_lines(
            {"schedd": each.schedd, "check": each.name, "status": each.level, "detail": each.detail, "fix": each.fix}
            for each in checks
        )
    else:
        for name, group in groupby(checks, lambda check: check.schedd):
            output.say(f"Schedd {name}" if name else "This host", bold=True)
            for check in group:
                level = typer.style(f"{check.level:8}", fg=_COLOURS[check.level])
                output.say(check.detail, label=f"  {level} {check.name:14}")
                if check.fix:
                    output.say(check.fix, label=f"  {'':8} {'  to fix it':14}")
            print()
        warnings = f", with {output.counted(levels.count('warning'), 'warning')}" if "warning" in levels else ""
        output.say("healer cannot work yet." if "failed" in levels else f"healer can work here{warnings}.")
    raise typer.Exit(int("failed" in levels))
