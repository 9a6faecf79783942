"""Read a YAML file into plain data, and remember the line of every value."""

from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from healer.errors import HealerError

MAX_BYTES = 512 * 1024
MAX_DEPTH = 20
MAX_VALUES = 200_000  # with aliases written out

Location = tuple[str | int, ...]

_KEEP_CASE = ("raise", "job", "set")  # the keys under these are attribute names


class PolicyError(HealerError):
    """One line for each mistake, each starting with file and line."""


class Document(NamedTuple):
    path: Path
    data: Any
    lines: dict[Location, int]

    def where(self, location: Location) -> str:
        """`file:line` of a value, or of the nearest value around it that the file has."""
        while location and location not in self.lines:
            location = location[:-1]
        return f"{self.path}:{self.lines.get(location, 1)}"


def read(path: Path) -> Document:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise PolicyError(f"{path}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise PolicyError(f"{path}: larger than the limit of {MAX_BYTES // 1024} KiB")
    yaml = YAML(typ="safe", pure=True)
    yaml.max_depth = MAX_DEPTH
    try:
        root = yaml.compose(content)
    except MaxDepthExceededError as error:
        raise PolicyError(f"{path}:{error.problem_mark.line + 1}: nested more than {MAX_DEPTH} deep") from None
    except (YAMLError, AssertionError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = " ".join(str(getattr(error, "problem", None) or error).split())
        raise PolicyError(f"{path}:{mark.line + 1 if mark else 1}: not valid YAML: {problem}") from None
    if root is None:
        raise PolicyError(f"{path}:1: the file is empty; a policy starts with `version: 1`")
    walk = _Walk(path, yaml)
    return Document(path, walk.value(root, ()), walk.lines)


class _Walk:
    def __init__(self, path: Path, yaml: YAML) -> None:
        self._path = path
        self._yaml = yaml
        self._count = 0
        self.lines: dict[Location, int] = {}

    def value(self, node: Node, location: Location, merges: int = 0) -> Any:
        self._count += 1
        if self._count > MAX_VALUES or len(location) + merges > MAX_DEPTH:
            raise self._error(node, f"aliases expand past the limit of {MAX_VALUES:,} values or {MAX_DEPTH} levels")
        self.lines.setdefault(location, node.start_mark.line + 1)
        if isinstance(node, MappingNode):
            return self._mapping(node, location, merges)
        if not isinstance(node, ScalarNode):
            return [self.value(item, (*location, index), merges) for index, item in enumerate(node.value)]
        try:
            return node.value if str(node.tag).endswith(":str") else self._yaml.constructor.construct_object(node)
        except (YAMLError, ValueError, KeyError):
            raise self._error(node, f"cannot read {node.value[:40]!r}; put it in quotes if it is text") from None

    def _mapping(self, node: MappingNode, location: Location, merges: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        inherited: dict[str, Any] = {}
        for key_node, value_node in node.value:
            if not isinstance(key_node, ScalarNode):
                raise self._error(key_node, "a key must be a word")
            key = key_node.value if location and location[-1] in _KEEP_CASE else key_node.value.lower()
            if key == "<<":
                for merged in [value_node] if isinstance(value_node, MappingNode) else value_node.value:
                    if not isinstance(merged, MappingNode):
                        raise self._error(key_node, "`<<` takes a mapping, or a list of mappings")
                    inherited = self.value(merged, location, merges + 1) | inherited
                continue
            if key in own:
                raise self._error(key_node, f"the key {key!r} is given twice")
            self.lines[(*location, key)] = key_node.start_mark.line + 1
            own[key] = self.value(value_node, (*location, key), merges)
        return inherited | own

    def _error(self, node: Node, message: str) -> PolicyError:
        return PolicyError(f"{self._path}:{node.start_mark.line + 1}: {message}")
