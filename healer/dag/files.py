"""Open a path that a job's owner chose, without lending them healer's access."""

import os
import pwd
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

# One wording for all of these, so that an owner cannot use it to learn what a closed folder holds.
_NOT_THEIRS = "it is missing, or not a regular file that the job's owner owns and can read"


class UnreadableError(Exception):
    """healer may not read a file, or cannot follow it. The message says why and quotes none of it."""


@contextmanager
def open_owned(path: str, owner: str) -> Iterator[BinaryIO]:
    """Open a regular file that `owner` owns and could open too, or raise UnreadableError."""
    try:
        account = pwd.getpwnam(owner)
    except (KeyError, ValueError):
        raise UnreadableError("the job's owner has no account on this host") from None
    try:
        with ExitStack() as stack:
            # O_PATH pins the file without opening it, so a device or a FIFO notices nothing.
            pin = os.open(path, os.O_PATH)
            stack.callback(os.close, pin)
            pinned, found = Path(f"/proc/self/fd/{pin}"), os.fstat(pin)
            theirs = stat.S_ISREG(found.st_mode) and found.st_uid == account.pw_uid and found.st_mode & stat.S_IRUSR
            if not (theirs and all(_may_enter(folder, account) for folder in pinned.readlink().parents)):
                raise UnreadableError(_NOT_THEIRS)
            yield stack.enter_context(pinned.open("rb"))
    except PermissionError:
        raise UnreadableError("healer's account may not read it") from None
    except (OSError, ValueError):
        raise UnreadableError(_NOT_THEIRS) from None


def status_of(path: str, *, follow: bool = True) -> os.stat_result | None:
    try:
        return os.stat(path, follow_symlinks=follow)  # noqa: PTH116 (building a Path costs more than the call)
    except (OSError, ValueError):
        return None


def _may_enter(folder: Path, account: pwd.struct_passwd) -> bool:
    found = folder.stat()
    if found.st_uid == account.pw_uid:
        return True
    by_group, by_others = bool(found.st_mode & stat.S_IXGRP), bool(found.st_mode & stat.S_IXOTH)
    if by_group == by_others:  # the usual case, which needs no trip to the directory service
        return by_others
    return by_group if found.st_gid in os.getgrouplist(account.pw_name, account.pw_gid) else by_others
