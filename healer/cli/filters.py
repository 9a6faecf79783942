"""The flags that pick jobs, and the reading of their values. A wrong value is a usage error that names its flag."""

import re
import time
from collections.abc import Collection, Iterable
from datetime import date, datetime
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Option

if TYPE_CHECKING:
    from healer.rulebook import Rulebook
    from healer.selection import JobSpec, Selection


def cause_names(rulebook: "Rulebook") -> set[str]:
    from healer.decide import lineage
    from healer.records import State

    return {lineage.CAUSE}.union(*map(rulebook.causes, State))


def rule_names(rulebook: "Rulebook") -> set[str]:
    from healer.decide import guard, lineage

    return {*rulebook.rules, guard.RETRY_RULE, lineage.RULE}


def _usual_rulebook() -> "Rulebook":
    from healer import settings
    from healer.errors import HealerError
    from healer.rulebook import Rulebook

    try:
        return Rulebook.read(settings.load().policy)
    except HealerError:  # a shell that is completing a word has nowhere to show it
        return Rulebook.read(None)


def _complete_cause() -> list[str]:
    return sorted(cause_names(_usual_rulebook()))


def _complete_rule() -> list[str]:
    return sorted(rule_names(_usual_rulebook()))


Names = list[str] | None
Owner = Annotated[Names, Option("--owner", metavar="NAME", help="Only this owner. Repeatable.")]
Cause = Annotated[
    Names, Option("--cause", metavar="NAME", help="Only this cause. Repeatable.", autocompletion=_complete_cause)
]
Rule = Annotated[
    Names, Option("--rule", metavar="NAME", help="Only this rule. Repeatable.", autocompletion=_complete_rule)
]
Job = Annotated[Names, Option("--job", metavar="ID", help="Only this job (12.0) or cluster (12). Repeatable.")]
Since = Annotated[
    str | None, Option("--since", metavar="TIME", help="From so long ago (2h), or a local time (2027-01-04 09:30).")
]
Until = Annotated[str | None, Option("--until", metavar="TIME", help="Up to then. A date alone means its start.")]


def selection(owner: Names, cause: Names, rule: Names, job: Names, since: str | None, until: str | None) -> "Selection":
    from healer.selection import Selection

    start, end = _moment(since, "--since"), _moment(until, "--until")
    if start is not None and end is not None and start > end:
        raise BadParameter(f"{since!r} is later than --until {until!r}", param_hint="--since")
    jobs = tuple(job_spec(text, "--job") for text in job or ())
    return Selection(names(owner, "--owner"), names(cause, "--cause"), names(rule, "--rule"), jobs, start, end)


def names(given: Names, flag: str) -> tuple[str, ...]:
    # An unset shell variable must not come to mean every job.
    if not all(name.strip() and name.isprintable() for name in given or ()):
        raise BadParameter("a name is empty, or has control characters", param_hint=flag)
    return tuple(dict.fromkeys(name.strip().lower() for name in given or ()))


def job_spec(text: str, flag: str) -> "JobSpec":
    from healer.selection import JobSpec

    if not (found := re.fullmatch(r"([0-9]{1,10})(?:\.(?:([0-9]{1,10})|-1)?)?", text.strip())):
        raise BadParameter(f"{text!r} is not a job id such as 12.0, nor a cluster id such as 12", param_hint=flag)
    return JobSpec(int(found[1]), int(found[2]) if found[2] else None)


def seconds(text: str, flag: str, otherwise: str = "") -> float:
    from healer.policy import units

    try:
        return units.seconds(text)
    except (ValueError, OverflowError) as error:
        raise BadParameter(f"{error}{otherwise}", param_hint=flag) from None


def check_names(chosen: "Selection", rulebook: "Rulebook") -> None:
    """A misspelt name would match nothing, which reads as good news."""
    _check(chosen.causes, cause_names(rulebook), "cause")
    _check(chosen.rules, rule_names(rulebook), "rule")


def _check(given: Iterable[str], known: Collection[str], kind: str) -> None:
    from healer.policy.load import nearest

    for name in given:
        if name not in known:
            raise BadParameter(f"unknown {kind} {name!r}{nearest(name, known)}", param_hint=f"--{kind}")


def _moment(text: str | None, flag: str) -> int | None:
    if text is None:
        return None
    if re.fullmatch(r"[0-9]{10}", text):  # as --json prints times
        return int(text)
    is_today = re.fullmatch(r"[0-9]{1,2}(:[0-9]{2}){1,2}", text)  # which would also read as minutes and seconds
    written = f"{date.today()} {'0' * (text[1] == ':')}{text}" if is_today else text
    try:
        return int(datetime.fromisoformat(written).timestamp())
    except (ValueError, OverflowError):
        return int(time.time() - seconds(written, flag, ", nor a date such as 2027-01-04"))
