"""Keep the last good policy in force, and follow changes to its files."""

from pathlib import Path

import structlog

from healer.policy.document import PolicyError
from healer.policy.load import SHIPPED, files_of
from healer.rulebook import Rulebook

log = structlog.get_logger()


class PolicyWatch:
    def __init__(self, path: Path | None) -> None:
        """Raises PolicyError, since there is no earlier policy to fall back on."""
        self._path = path
        self._seen = self._tried = self._fingerprint()
        self.rulebook = Rulebook.read(path)
        self.is_good = True

    def check(self, force: bool = False) -> None:
        # A file must look the same twice running, since half of one may well be a valid and different policy.
        before, self._seen = self._seen, self._fingerprint()
        if not force and (self._seen != before or self._seen == self._tried):
            return
        self._tried = self._seen
        try:
            self.rulebook, self.is_good = Rulebook.read(self._path), True
            log.info("policy reloaded", rules=len(self.rulebook.rules))
        except PolicyError as error:
            self.is_good = False
            log.error("the policy is broken, so the last good one stays in force", mistakes=str(error).splitlines())

    def _fingerprint(self) -> object:
        try:
            stats = [(file, file.stat()) for file in files_of(self._path or SHIPPED)]
        except OSError:
            return None
        return [(file, stat.st_ino, stat.st_size, stat.st_ctime_ns) for file, stat in stats]
