"""What DAGMan's command line says about its files."""

import re
import shlex
from itertools import pairwise
from posixpath import basename, join
from typing import NamedTuple

MAX_ARGUMENTS_LENGTH = 32_768
MAX_PATH_LENGTH = 4096

# HTCondor's quoting: single quotes group, and within them two quotes stand for one.
_QUOTED = re.compile(r"'((?:[^']|'')*+)'")
_WORD = re.compile(r"(?:[^\s']++|'(?:[^']|'')*+')++")

# Options that shape a run, and that condor_submit_dag takes under the same name.
_SWITCHES = ("-usedagdir", "-alwaysrunpost", "-dontalwaysrunpost", "-import_env")
_SETTINGS = ("-maxidle", "-maxjobs", "-maxpre", "-maxpost", "-priority", "-outfile_dir", "-include_env")


class Command(NamedTuple):
    folder: str  # the job's Iwd, which the other paths start from
    dags: tuple[str, ...]
    log: str  # the full path of dagman.out
    options: tuple[str, ...] = ()  # those to repeat in a rerun
    uses_newest_rescue: bool = True  # otherwise a restart repeats finished nodes
    forced: bool = False  # -force, which makes sub-DAGs discard their rescue files

    @property
    def use_dag_dir(self) -> bool:
        return "-usedagdir" in self.options

    def beside_dag(self, suffix: str) -> str:
        """DAGMan names its files after the first DAG file."""
        return join(self.folder, self.dags[0] + suffix)

    def rerun(self) -> str:
        """The shell command that continues from the newest rescue file."""
        return f"cd {shlex.quote(self.folder)} && {shlex.join(['condor_submit_dag', *self.options, *self.dags])}"


def command_from(folder: str, arguments: str) -> Command | None:
    """Read a job's Iwd and Arguments. None if they name no DAG file."""
    if not folder.startswith("/") or len(folder) > MAX_PATH_LENGTH or len(arguments) > MAX_ARGUMENTS_LENGTH:
        return None
    words = [_QUOTED.sub(_unquote, word) if "'" in word else word for word in _WORD.findall(arguments)]
    flags = [(word.lower(), value) for word, value in pairwise([*words, ""]) if word.startswith("-")]
    dags = tuple(value for flag, value in flags if flag == "-dag" and value)
    if not dags:
        return None
    given = dict(flags)
    log = join(given["-outfile_dir"], basename(dags[0])) if "-outfile_dir" in given else dags[0]
    options = [flag for flag in _SWITCHES if flag in given]
    options += [word for flag in _SETTINGS if flag in given for word in (flag, given[flag])]
    fixed_start = given.get("-dorescuefrom", "0") != "0" or "-load_save" in given or "-rescuefile" in given
    return Command(
        folder,
        dags,
        join(folder, f"{log}.dagman.out"),
        tuple(options),
        uses_newest_rescue=not fixed_start and given.get("-autorescue") != "0",
        forced="-force" in given,
    )


def _unquote(quoted: re.Match[str]) -> str:
    return quoted[1].replace("''", "'")
