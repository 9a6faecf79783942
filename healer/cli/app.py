"""All the commands."""

from typing import Annotated

import typer

from healer.cli import check, plan, run

# Plain help keeps the examples' line breaks, and spares loading rich.
app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)

for command in (run.run, plan.plan, check.check):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"healer {version('htcondor-healer')}")
        raise typer.Exit


@app.callback()
def healer(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Find held, stuck and failed HTCondor jobs, name the cause, and apply the site's policy."""
