"""`healer check`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from healer.cli import options


def check(
    path: Annotated[Path | None, Argument(help="A policy file or folder. Default: the one in the settings.")] = None,
    policy: options.Policy = None,
    env_file: options.EnvFile = None,
) -> None:
    """Validate a policy."""
    from healer import settings
    from healer.rulebook import Rulebook

    path = settings.load(env_file, policy=path or policy).policy
    rulebook = Rulebook.read(path)
    print(f"{path or 'The shipped policy'} is valid: {len(rulebook.rules)} rules.")
