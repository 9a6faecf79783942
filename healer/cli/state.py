"""The service's journal, as another command finds it."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from healer.cli import output

if TYPE_CHECKING:
    from healer.report.journal import Journal


def warn_if_unused(folder: Path) -> None:
    from healer.report.database import FILE_NAME

    if _is_missing(folder / FILE_NAME):
        output.warn(f"{folder} has no journal, so it is probably not the service's folder: check --state-dir")


def for_reading(folder: Path) -> "Journal":
    from healer.report.journal import Journal

    warn_if_unused(folder)
    return Journal(folder, read_only=True)


def for_writing(folder: Path) -> "Journal":
    """Start a journal if there is none, since an order may come before the service's first start."""
    from healer.report.journal import Journal

    journal = Journal(folder)
    if _is_missing(journal.path):
        journal.pauses()
        if os.geteuid() == 0:  # under sudo, the file must still be the service's to write
            os.chown(journal.path, folder.stat().st_uid, folder.stat().st_gid)
    return journal


def _is_missing(path: Path) -> bool:
    try:
        return not path.exists()
    except OSError:  # the journal's own error will say what is wrong
        return False
