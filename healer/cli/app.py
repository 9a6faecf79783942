"""All the commands."""

import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from healer.cli import check, doctor, explain, history, init, output, pause, plan, retry, run, status

_HELP: dict[str, Any] = {"help_option_names": ["-h", "--help"], "max_content_width": 110}


class _Commands(TyperGroup):
    def main(self, *arguments: Any, **options: Any) -> None:
        """Answer a wrong flag with one line, where the library would print the usage too."""
        name, *rest = sys.argv[1:] or [""]
        if name in self.commands and rest in (["--help"], ["-h"]):  # reading healer's own flags would load pydantic
            self.commands[name].main(rest, f"healer {name}", **_HELP)
        options["standalone_mode"] = False
        try:
            sys.exit(super().main(*arguments, **options))
        except typer.TyperException as error:
            output.warn(" ".join(error.format_message().split()))
            sys.exit(error.exit_code)
        except typer.Abort:
            sys.exit(130)


_EPILOG = """\b
Examples:
  healer doctor           Can healer work here?
  healer plan             What would it do?
  healer explain 12.0     What is wrong with my job?

Exit codes: 0 done, 1 failed, 2 wrong usage, 130 interrupted.
"""

# Plain help keeps the examples' line breaks, and spares loading rich.
app = typer.Typer(
    cls=_Commands,
    epilog=_EPILOG,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings=_HELP,
)

for command in (
    *(explain.explain, status.status, history.history, plan.plan, run.run),
    *(retry.retry, pause.pause, pause.unpause, doctor.doctor, check.check, init.init),
):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"healer {version('htcondor-healer')}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def healer(
    context: typer.Context,
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Find held, stuck and failed HTCondor jobs, name the cause, and apply the site's policy."""
    if context.invoked_subcommand is None:
        print(context.get_help())
        raise typer.Exit(2)
