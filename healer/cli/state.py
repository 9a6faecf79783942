"""The service's journal, as another command finds it."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from healer.cli import output

if TYPE_CHECKING:
    from healer.report.journal import Journal


def for_reading(folder: Path) -> "Journal":
    from healer.report.journal import Journal

    journal = Journal(folder, read_only=True)
    if _is_missing(journal.path):
        output.warn(f"{folder} has no journal, so it is probably not the service's folder: check --state-dir")
    return journal


def for_writing(folder: Path) -> "Journal":
    """Start a journal if there is none, since an order may come before the service's first start."""
    from healer.report.journal import Journal

    journal = Journal(folder)
    if _is_missing(for_reading(folder).path):
        journal.pauses()
        if os.geteuid() == 0:  # under sudo, the file must still be the service's to write
            os.chown(journal.path, folder.stat().st_uid, folder.stat().st_gid)
    return journal


def _is_missing(path: Path) -> bool:
    try:
        return not path.exists()
    except OSError:  # the journal's own error will say what is wrong
        return False
