"""Turn YAML's nodes into plain data, within bounds, and note the line of every value.

Values stay text for the schema to read, so that `owner: 007` keeps its zeros and quotes never change a number.
"""

import re
from pathlib import Path
from typing import Any

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from healer.policy.remarks import Location, PolicyError, Remark

MAX_DEPTH = 20
MAX_VALUES = 200_000  # with aliases written out; a long text counts once for each 100 characters

_CURLY_QUOTES = ("\u2018", "\u201c")
_NOT_TEXT = re.compile(r"[\0\ud800-\udfff]")  # the ClassAd bindings stop at the first, and crash on the others
_NO_COLON = re.compile(r"\s*[,}]")
_KEEP_CASE = ("raise", "job", "set", "largest")  # the keys under these are attribute names

# One of these with nothing under it, as when its entries are commented out, is as good as absent. Any other key
# needs a value: `owner:` must not come to mean every owner.
_SECTIONS = {("limits",), ("storms",), ("causes",), ("rules",), ("tests",)}


class Walk:
    def __init__(self, path: Path, text: str) -> None:
        self._path = path
        self._text = text
        self._count = 0
        self.lines: dict[Location, int] = {}

    def value(self, node: Node, location: Location, merges: int = 0) -> Any:
        self._admit(node, len(location) + merges)
        self.lines.setdefault(location, node.start_mark.line + 1)
        if isinstance(node, MappingNode):
            return self._mapping(node, location, merges)
        if isinstance(node, SequenceNode):
            return [self.value(item, (*location, index), merges) for index, item in enumerate(node.value)]
        if node.tag != "tag:yaml.org,2002:null":
            return node.value
        if location in _SECTIONS:
            return None
        what = f"an item of `{location[-2]}`" if isinstance(location[-1], int) else f"`{location[-1][:60]}`"
        raise PolicyError(Remark(self._path, self.lines[location], f"{what} has no value; give one, or leave it out"))

    def _admit(self, node: Node, depth: int) -> None:
        self._count += 1 + len(node.value) // 100
        if depth > MAX_DEPTH:
            raise self._error(node, f"nested more than {MAX_DEPTH} deep")
        if self._count > MAX_VALUES:
            raise self._error(node, f"more than the limit of {MAX_VALUES:,} values, with aliases written out")
        # YAML takes the `!` of `expr: ! (a == b)` for a tag, which would leave the opposite condition.
        if self._text.startswith("!", node.start_mark.index):
            raise self._error(node, "put a value that starts with `!` in quotes")
        if self._text.startswith(_CURLY_QUOTES, node.start_mark.index):
            raise self._error(node, "a curly quote would be part of the value; use a straight one")
        if isinstance(node, ScalarNode) and _NOT_TEXT.search(node.value):
            raise self._error(node, "an escape here gives no valid character; type the character itself")

    def _mapping(self, node: MappingNode, location: Location, merges: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        inherited: dict[str, Any] = {}
        for key_node, value_node in node.value:
            key = self._key(key_node, value_node, location)
            if key == "<<":
                for merged in value_node.value if isinstance(value_node, SequenceNode) else [value_node]:
                    if not isinstance(merged, MappingNode):
                        raise self._error(key_node, "`<<` takes a mapping, or a list of mappings")
                    inherited = self.value(merged, location, merges + 1) | inherited
                continue
            if key in own:
                raise self._error(key_node, f"the key {key[:60]!r} is given twice")
            self.lines[(*location, key)] = key_node.start_mark.line + 1
            own[key] = self.value(value_node, (*location, key), merges)
        return inherited | own

    def _key(self, node: Node, value_node: Node, location: Location) -> str:
        if not isinstance(node, ScalarNode):
            raise self._error(node, "a key must be a word")
        self._admit(node, 0)
        key: str = node.value
        if value_node.value == "" and _NO_COLON.match(self._text, node.end_mark.index):
            fix = "a comma ends a value: put a list in [ ], and write a number as 1.5 or 1500"
            raise self._error(node, f"{key[:60]!r} stands alone; {'a colon needs a space' if ':' in key else fix}")
        return key if location and location[-1] in _KEEP_CASE else key.lower()

    def _error(self, node: Node, message: str) -> PolicyError:
        return PolicyError(Remark(self._path, node.start_mark.line + 1, message))
