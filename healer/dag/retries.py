"""How many times a DAG's files let DAGMan retry a node whose job was removed."""

from collections import defaultdict
from collections.abc import Callable
from itertools import count
from posixpath import dirname, join
from typing import NamedTuple

from healer.dag.command import Command
from healer.dag.files import UnreadableError
from healer.dag.syntax import commands, normal

MAX_FILES = 2000  # a file counts each time that it is included or spliced
MAX_NESTING = 20
MAX_NAME_LENGTH = 1000

REMOVED_JOB = -1002  # the return value that DAGMan gives a node whose job was removed


class Source(NamedTuple):
    """One reading of one file."""

    number: int
    dag: int  # which of the command line's DAG files led here
    splices: tuple[str, ...]  # the name prefix of each splice around it, outermost first
    folder: str | None  # where its relative paths start, if that is certain
    depth: int

    @property
    def scope(self) -> str:
        return self.splices[-1] if self.splices else ""


class Declaration(NamedTuple):
    source: Source
    position: int


class Retry(NamedTuple):
    source: Source
    position: int
    times: int


class RetryRules:
    """The RETRY lines of a DAG, and whatever overrides them. `read` gives the text at a path."""

    def __init__(self, command: Command, rescue: str | None, read: Callable[[str], str]) -> None:
        self._read = read
        self._use_dag_dir = command.use_dag_dir
        self._files, self._positions = count(), count()
        self._nodes: dict[str, Declaration] = {}
        self._named: dict[str, list[Retry]] = defaultdict(list)
        self._for_all: dict[str, dict[int, Retry]] = defaultdict(dict)  # by scope, the last one of each file
        self._barred_nodes: set[str] = set()
        self._barred_scopes: set[str] = set()
        for index, dag in enumerate(command.dags):
            path = join(command.folder, dag)
            folder = dirname(path) if command.use_dag_dir else command.folder
            # With several files, DAGMan puts each one's number before its names.
            self._load(path, Source(0, index, (), folder, 0), f"{index}." if len(command.dags) > 1 else "")
        if rescue:  # it may lower a RETRY to what was left
            self._load(join(command.folder, rescue), Source(0, -1, (), None, 0), "")

    def __len__(self) -> int:
        return len(self._nodes) + len(self._named) + len(self._barred_nodes)

    def allowed(self, node: str) -> int:
        """The retries that a removal can surely use. Where DAGMan's versions differ, the lowest reading counts."""
        declared = self._nodes.get(node)
        if declared is None or node in self._barred_nodes:
            return 0
        scopes = ("", *declared.source.splices)
        if not self._barred_scopes.isdisjoint(scopes):
            return 0
        for_all = [retry for scope in scopes for retry in self._for_all.get(scope, {}).values()]
        sure = [*self._named.get(node, ()), *(retry for retry in for_all if _surely_reaches(retry, declared))]
        doubtful = [retry.times for retry in for_all if not _surely_reaches(retry, declared)]
        last_of_each_file = {retry.source.number: retry.times for retry in sorted(sure, key=lambda r: r.position)}
        return min([*last_of_each_file.values(), *doubtful]) if sure else 0

    def _load(self, path: str, source: Source, mark: str) -> None:
        source = source._replace(number=next(self._files))
        if source.number >= MAX_FILES or source.depth > MAX_NESTING or len(source.scope) > MAX_NAME_LENGTH:
            raise UnreadableError("it includes too many files")
        prefix = source.scope + mark
        for keyword, words in commands(self._read(path)):
            match keyword, words:
                case ("JOB", [name, _, *_]) | ("SUBDAG", [_, name, _, *_]):
                    self._nodes[prefix + name] = Declaration(source, next(self._positions))
                case "INCLUDE", [file]:
                    self._descend(file, ".", source, mark)
                case "SPLICE", [name, file, *place] if len(place) in (0, 2):
                    inner = source._replace(splices=(*source.splices, f"{prefix}{name}+"))
                    self._descend(file, place[1] if place else ".", inner, mark)
                case "RETRY", [name, times, *unless] if len(unless) in (0, 2):
                    self._add_retry(name, prefix, Retry(source, next(self._positions), _integer(times)))
                    if unless and _integer(unless[1]) == REMOVED_JOB:
                        self._bar(name, prefix, source)
                case _:
                    if barred := _barred_by(keyword, words):
                        self._bar(barred, prefix, source)

    def _descend(self, file: str, directory: str, outer: Source, mark: str) -> None:
        if outer.folder is None or any(character in file + directory for character in "\"'"):
            raise UnreadableError("DAGMan's versions differ on where an included file is")
        folder = join(outer.folder, directory)
        moves = self._use_dag_dir and dirname(file)
        self._load(join(folder, file), outer._replace(folder=None if moves else folder, depth=outer.depth + 1), mark)

    def _add_retry(self, name: str, prefix: str, retry: Retry) -> None:
        if name.upper() == "ALL_NODES":
            self._for_all[retry.source.scope][retry.source.number] = retry
        else:
            earlier = self._named[prefix + name]
            earlier[:] = [*(other for other in earlier if other.source is not retry.source), retry]

    def _bar(self, name: str, prefix: str, source: Source) -> None:
        if name.upper() == "ALL_NODES":
            self._barred_scopes.add(source.scope)
        else:
            self._barred_nodes.add(prefix + name)


def _surely_reaches(for_all: Retry, node: Declaration) -> bool:
    """ALL_NODES covers its own file, and nodes known by then through INCLUDE. Further, it depends on the order."""
    together = (for_all.source.dag, for_all.source.scope) == (node.source.dag, node.source.scope)
    return for_all.source is node.source or (together and node.position < for_all.position)


def _barred_by(keyword: str, words: list[str]) -> str | None:
    """The node, if any, for which this command lets a removal end otherwise than in a retry."""
    match keyword, words:
        case "SCRIPT", _:
            start = 0
            while start < len(words) and normal(words[start]) in ("DEFER", "DEBUG"):  # each takes two values
                start += 3
            if len(words) > start + 1 and normal(words[start]) in ("PRE", "POST", "HOLD"):
                return words[start + 1] if normal(words[start]) == "POST" else None
        case "ABORT_DAG_ON", [name, value, *_]:
            return name if _integer(value) == REMOVED_JOB else None
        case "TOLERANCE", [name, *_]:
            return name
        case "FINAL" | "SERVICE" | "PROVISIONER" | "SUBMIT_DESCRIPTION", _:
            return None  # these declare nothing that is retried
    raise UnreadableError("it has a command that healer cannot follow")


def _integer(word: str) -> int:
    if not (word.isascii() and word.removeprefix("-").isdigit() and len(word) < 10):
        raise UnreadableError("it has a number that healer cannot follow")
    return int(word)
