"""The options that commands share. A setting is None unless its flag is given: see healer.settings."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

Policy = Annotated[Path | None, Option("--policy", metavar="PATH", help="A file or folder. Default: the shipped one.")]
StateDir = Annotated[Path | None, Option("--state-dir", metavar="PATH", help="The folder of the journal.")]
Pool = Annotated[str | None, Option("--pool", metavar="HOST[:PORT]", help="The collector.")]
Schedd = Annotated[list[str] | None, Option("--schedd", metavar="NAME", help="Repeatable. Default: the local schedd.")]
AllSchedds = Annotated[bool | None, Option("--all-schedds", help="Every schedd that the collector knows.")]
Elastic = Annotated[bool | None, Option("--elastic-pool", help="Slots come on demand, so today's are no limit.")]
Deadline = Annotated[str | None, Option("--deadline", metavar="TIME", help="For one call to a schedd. Default: 60s.")]
EnvFile = Annotated[
    Path | None,
    Option("--env-file", metavar="PATH", help="A file of HEALER_* settings. Default: /etc/healer/healer.env."),
]
Json = Annotated[bool, Option("--json", help="Print JSON Lines.")]
# Unlike the setting, this one narrows a command only when it is typed.
OnlySchedd = Annotated[list[str] | None, Option("--schedd", metavar="NAME", help="Only this schedd. Repeatable.")]


def settings_among(arguments: dict[str, Any]) -> dict[str, Any]:
    """Those of a command's arguments that `settings.load` takes."""
    names = ("policy", "state_dir", "pool", "schedd", "all_schedds", "elastic_pool", "deadline", "dry_run", "env_file")
    return {name: arguments[name] for name in names if name in arguments}
