"""Read a YAML file into plain data, and remember the line of every value."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode

from healer.policy.remarks import Location, Remark
from healer.policy.remarks import PolicyError as PolicyError
from healer.policy.walk import MAX_DEPTH, Walk

MAX_BYTES = 512 * 1024


class Document(NamedTuple):
    path: Path
    data: dict[str, Any]
    lines: dict[Location, int]

    def remark(self, location: Location, message: str) -> Remark:
        """It points at a value, or at the nearest value around it that the file has."""
        while location and location not in self.lines:
            location = location[:-1]
        return Remark(self.path, self.lines[location], message)


def read(path: Path, trusted: bool = False) -> Document:
    """Only a `trusted` file goes to the faster C parser, which has no depth limit and reads an older YAML."""
    text = _text_of(path).replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a web page
    yaml = YAML(typ="safe", pure=not trusted)
    yaml.max_depth = MAX_DEPTH
    yaml.composer.warn_double_anchors = False  # YAML allows them
    try:
        root = yaml.compose(text)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line if mark else text.count("\n", 0, getattr(error, "position", 0))
        raise PolicyError(Remark(path, line + 1, _in_plain_words(error))) from None
    except (AssertionError, KeyError, ValueError, OverflowError):  # for these two mistakes the parser gives no place
        line = text.count("\n", 0, max(text.rfind("%YAML"), text.rfind("\\U"), 0))
        raise PolicyError(Remark(path, line + 1, "not valid YAML: an unknown version or escape")) from None
    if not isinstance(root, MappingNode):
        raise PolicyError(Remark(path, 1, "a policy is a mapping of keys and values that starts with `version: 1`"))
    walk = Walk(path, text)
    return Document(path, walk.value(root, ()), walk.lines)


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise PolicyError(Remark(path, None, f"larger than the limit of {MAX_BYTES // 1024} KiB"))
        return content.decode(json.detect_encoding(content))  # YAML allows the same encodings as JSON
    except OSError as error:
        raise PolicyError(Remark(path, None, str(error.strerror))) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise PolicyError(Remark(path, line, "this is not UTF-8 text; save the file as UTF-8")) from None


def _in_plain_words(error: Exception) -> str:
    if isinstance(error, MaxDepthExceededError):
        return f"nested more than {MAX_DEPTH} deep"
    problem = str(getattr(error, "problem", None) or error).partition("\n")[0][:200]
    if "'\\t'" in problem:
        return "YAML does not allow a tab here; use spaces"
    if "escape" in problem:
        return "a backslash in double quotes starts an escape; put a regular expression in single quotes"
    if (start := getattr(error, "context_mark", None)) and (context := getattr(error, "context", None)):
        problem += f" ({context} from line {start.line + 1})"
    return f"not valid YAML: {problem}"
