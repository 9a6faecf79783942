"""Write a first policy, with its schema beside it."""

import json
from pathlib import Path

from healer.authoring.json_schema import json_schema
from healer.errors import HealerError
from healer.policy.load import SHIPPED, SUFFIXES

STARTER = SHIPPED.parent / "examples" / "starter.yaml"
SCHEMA_NAME = "policy.schema.json"


def write(path: Path) -> tuple[Path, list[Path]]:
    """`path` is a YAML file or a folder. Return the policy's path, and those of the two files that were new."""
    policy = path if path.suffix.lower() in SUFFIXES else path / "policy.yaml"
    contents = {
        policy: f"# yaml-language-server: $schema={SCHEMA_NAME}\n{STARTER.read_text(encoding='utf-8')}",
        policy.with_name(SCHEMA_NAME): json.dumps(json_schema(), indent=2) + "\n",
    }
    try:
        policy.parent.mkdir(parents=True, exist_ok=True)
        return policy, [file for file, text in contents.items() if _create(file, text)]
    except OSError as error:
        raise HealerError(f"cannot write {error.filename or policy}: {error.strerror}") from None


def _create(path: Path, text: str) -> bool:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        return False
    return True
