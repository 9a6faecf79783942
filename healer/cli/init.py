"""`healer init`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument

from healer.cli import options, output
from healer.errors import HealerError
from healer.text import printable


def init(
    path: Annotated[Path, Argument(help="A .yaml file to create, or a folder for policy.yaml.")] = Path(),
    as_json: options.Json = False,
) -> None:
    """Write a starter policy, and a JSON Schema for editors. No file is overwritten.

    \b
    Examples:
      healer init
      healer init /etc/healer/policy.yaml
    """
    from healer.authoring import starter

    policy, written = starter.write(path)
    if as_json:
        output.json_lines({"wrote": str(file)} for file in written)
    else:
        for file in written:
            print(printable(f"Wrote {file}"))
    if policy not in written:
        raise HealerError(f"{policy} exists, and is left as it is; name another file for a fresh starter")
    if not as_json:
        name = printable(shlex.quote(str(policy)))
        print(f"Edit it, test it with `healer check {name}`, and preview it with `healer plan --policy {name}`.")
