"""Split a DAG file into commands.

DAGMan got a new parser between 23.x and 25.x. Text that the two might read differently is refused.
"""

import re
from collections.abc import Iterator

from healer.dag.files import UnreadableError

NODE_KEYWORDS = frozenset({"JOB", "SUBDAG", "FINAL", "SERVICE", "PROVISIONER"})
_RELEVANT = NODE_KEYWORDS | {"ABORT_DAG_ON", "INCLUDE", "RETRY", "SCRIPT", "SPLICE", "SUBMIT_DESCRIPTION", "TOLERANCE"}
_IRRELEVANT = frozenset(
    {"CATEGORY", "CONFIG", "CONNECT", "DONE", "DOT", "ENV", "JOBSTATE_LOG", "MAXJOBS", "NODE_STATUS_FILE", "PARENT"}
    | {"PIN_IN", "PIN_OUT", "PRE_SKIP", "PRIORITY", "SAVE_POINT_FILE", "SET_JOB_ATTR", "VARS", "WEAK"}
)

_WORD = re.compile(r"""(?:[^ \t\r"']++|"[^"]*+"|'[^']*+'|["'])++""")


def commands(text: str) -> Iterator[tuple[str, list[str]]]:
    """The keyword and the other words of each command that bears on retries."""
    lines = (line.strip(" \t\r") for line in text.split("\n"))
    for pieces in _continued(lines):
        keyword = normal((pieces[0].split(maxsplit=1) or [""])[0])
        if keyword in _IRRELEVANT:
            continue
        if keyword not in _RELEVANT:
            raise UnreadableError("it has a command that healer does not know")
        if not all(piece.endswith((" ", "\t")) for piece in pieces[:-1]):
            raise UnreadableError("a line is continued in the middle of a word")
        words = _WORD.findall("".join(pieces))[1:]
        if (keyword in NODE_KEYWORDS or keyword == "SUBMIT_DESCRIPTION") and len(words) > 1:
            _skip_inline_description(words[1], lines)
        yield keyword, words


def normal(keyword: str) -> str:
    return keyword.upper().replace("-", "_")


def _continued(lines: Iterator[str]) -> Iterator[list[str]]:
    """Each command's lines, without their backslashes."""
    pieces: list[str] = []
    after_open_comment = False
    for line in lines:
        if line.startswith(("#", "//")):
            after_open_comment = line.endswith("\\")
            continue
        if (after_open_comment and line) or (pieces and not line):
            raise UnreadableError("a backslash continues a comment, or leads to an empty line")
        after_open_comment = False
        if line.endswith("\\"):
            pieces.append(line[:-1])
        elif line:
            yield [*pieces, line]
            pieces = []
    if pieces:
        raise UnreadableError("it ends in a backslash")


def _skip_inline_description(opening: str, lines: Iterator[str]) -> None:
    if opening.startswith(("{", "@=")):
        closing = "}" if opening.startswith("{") else "@" + opening[2:]
        if not any(line.partition(" ")[0] == closing for line in lines):
            raise UnreadableError("an inline submit description has no end")
