"""What healer has to say about a place in a policy."""

from pathlib import Path
from typing import NamedTuple

from healer.errors import HealerError

Location = tuple[str | int, ...]  # the keys and indexes that lead to a value


class Remark(NamedTuple):
    file: Path
    line: int | None
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}" if self.line else f"{self.file}: {self.message}"


class PolicyError(HealerError):
    """Its arguments are Remarks, one for each mistake."""

    def __str__(self) -> str:
        return "\n".join(map(str, self.args))
