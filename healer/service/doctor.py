"""Check an installation: its policy, its state folder and each of its schedds."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from healer.diagnose.checks import Check, Level
from healer.errors import HealerError
from healer.report.journal import Journal
from healer.rulebook import Rulebook
from healer.service import schedds
from healer.service.checkup import Checkup
from healer.settings import Settings


def examine(settings: Settings) -> list[Check]:
    try:
        rulebook = Rulebook.read(settings.policy)
        checks = [Check("policy", Level.OK, f"{settings.policy or 'the shipped one'}, {len(rulebook.rules)} rules")]
    except HealerError as error:
        rulebook = Rulebook.read(None)
        first = str(error).partition("\n")[0]
        checks = [Check("policy", Level.FAILED, first, "Run `healer check`, and correct what it lists.")]
    checks.append(_state_folder(settings.state_dir))
    try:
        targets = schedds.targets(settings)
    except HealerError as error:
        return [*checks, Check("collector", Level.FAILED, str(error), "Check --pool, or COLLECTOR_HOST.")]
    with ThreadPoolExecutor(8) as threads:
        found = threads.map(lambda target: Checkup(target, settings.deadline, rulebook.policy.limits).run(), targets)
        return checks + [check for of_schedd in found for check in of_schedd]


def _state_folder(folder: Path) -> Check:
    name, journal = "state folder", Journal(folder, read_only=True)
    fix = f"Run this as the service's account, give that account {folder}, or choose another --state-dir."
    try:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
            return Check(name, Level.FAILED, f"{nearest} is not a folder that this account may write to", fix)
        if not journal.path.exists():
            return Check(name, Level.OK, f"{folder} has no journal yet: the first run starts one")
        if not os.access(journal.path, os.R_OK | os.W_OK):
            return Check(name, Level.FAILED, f"this account may not write to {journal.path}", fix)
        journal.pauses()
        if os.statvfs(folder).f_bavail == 0:
            return Check(name, Level.FAILED, f"the disk of {folder} is full", "Free some space, or lower --retention.")
        return Check(name, Level.OK, f"{folder}, where {'a' if journal.has_service() else 'no'} service is running")
    except (OSError, HealerError) as error:
        return Check(name, Level.FAILED, str(error), fix)
