"""The findings of `healer doctor`, and those that follow from the schedd's configuration alone."""

import re
from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple


class Level(StrEnum):
    OK = "ok"
    WARNING = "warning"  # healer works, but not as well as it could
    FAILED = "failed"


class Check(NamedTuple):
    name: str
    level: Level
    detail: str
    fix: str | None = None
    schedd: str | None = None


_OF_HELD_JOBS = re.compile(r"JobStatus\s*(==|=\?=|is)\s*(5|HELD)\b|HoldReason|Num\w*(Holds|Starts)|JobRunCount", re.I)


def periodic_clashes(config: Mapping[str, str]) -> list[Check]:
    """`config` has the SYSTEM_PERIODIC_* settings, by their names in upper case."""
    name = "site policy"
    clashes = [
        Check(
            name,
            Level.WARNING,
            f"{setting} releases jobs past healer's raises, limits and storms: {text}",
            f"Write it as a rule in healer's policy, then unset {setting} and run condor_reconfig.",
        )
        for setting, text in _expressions(config, "SYSTEM_PERIODIC_RELEASE")
    ]
    clashes += [
        Check(
            name,
            Level.WARNING,
            f"{setting} may remove jobs that healer is still retrying, or keeps waiting in an outage: {text}",
            "Make sure that it allows more time and more starts than healer's rules take, or make it a `remove` step.",
        )
        for setting, text in _expressions(config, "SYSTEM_PERIODIC_REMOVE")
        if _OF_HELD_JOBS.search(text)
    ]
    holds = ", ".join(setting for setting, _ in _expressions(config, "SYSTEM_PERIODIC_HOLD"))
    aside = f"; jobs held by {holds} have code 26, which `causes:` can tell apart by subcode" if holds else ""
    return clashes or [Check(name, Level.OK, f"no SYSTEM_PERIODIC_RELEASE or _REMOVE competes with healer{aside}")]


def release_limit(max_releases: int | None, attempts_per_job: int) -> Check:
    name = "release limit"
    if max_releases is None:
        return Check(name, Level.OK, "SYSTEM_MAX_RELEASES is not set")
    if max_releases >= attempts_per_job:
        return Check(name, Level.OK, f"SYSTEM_MAX_RELEASES is {max_releases}, and healer keeps to it")
    return Check(
        name,
        Level.WARNING,
        f"SYSTEM_MAX_RELEASES is {max_releases}, so healer stops before its attempts_per_job of {attempts_per_job}",
        "Raise SYSTEM_MAX_RELEASES, or lower limits.attempts_per_job. One hold can count as two or three.",
    )


def _expressions(config: Mapping[str, str], base: str) -> Iterator[tuple[str, str]]:
    """The plain setting and the named ones that are in force."""
    names = config.get(f"{base}_NAMES", "").upper().replace(",", " ").split()
    for setting in (base, *(f"{base}_{name}" for name in names)):
        text = " ".join(config.get(setting, "").split())
        if text.lower() not in ("", "false", "0", "not defined"):
            yield setting, text
