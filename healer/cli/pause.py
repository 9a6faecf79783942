"""`healer pause` and `healer unpause`."""

import getpass
import math
import os
import time
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Option

from healer.cli import filters, options, output, state
from healer.errors import HealerError

if TYPE_CHECKING:
    from healer.decide.pauses import Pause


def pause(
    rule: filters.Rule = None,
    owner: filters.Owner = None,
    schedd: options.OnlySchedd = None,
    reason: Annotated[str, Option(metavar="TEXT", help="Shown by `status` and `explain`.", show_default=False)] = "",
    length: Annotated[str | None, Option("--for", metavar="TIME", help="Default: until `healer unpause`.")] = None,
    as_json: options.Json = False,
    policy: options.Policy = None,
    state_dir: options.StateDir = None,
    env_file: options.EnvFile = None,
) -> None:
    """Stop acting on all jobs, or on some.

    It takes effect before the service's next batch, and lasts through restarts. Reports go on.

    \b
    Examples:
      healer pause --reason "storage upgrade" --for 2h
      healer pause --rule more-memory --owner alice
    """
    from healer import settings
    from healer.decide.pauses import Pause

    schedds, rules, owners = _scope(schedd, rule, owner)
    lasts = None if length is None else filters.seconds(length, "--for")
    if lasts == 0:
        raise BadParameter(f"a pause of {length} would be over at once", param_hint="--for")
    chosen = settings.load(env_file, policy=policy, state_dir=state_dir)
    _check_rules(rules, chosen.policy)
    state.warn_if_unused(chosen.state_dir)
    journal, now = state.for_writing(chosen.state_dir), time.time()
    if known := [name.lower() for name in journal.documents("lost_until")]:
        for name in set(schedds).difference(known):
            output.warn(f"the journal knows no schedd {name!r}, only {', '.join(known)}")
    ends = None if lasts is None else math.ceil(now + lasts)
    scopes = product(schedds or [None], rules or [None], owners or [None])
    pauses = [Pause(int(now), ends, *scope, output.shown(reason), _author()) for scope in scopes]
    journal.add_pauses(pauses)
    _report("Paused", pauses, as_json)


def unpause(
    rule: filters.Rule = None,
    owner: filters.Owner = None,
    schedd: options.OnlySchedd = None,
    as_json: options.Json = False,
    policy: options.Policy = None,
    state_dir: options.StateDir = None,
    env_file: options.EnvFile = None,
) -> None:
    """End every pause, or those that name a rule, owner or schedd.

    \b
    Examples:
      healer unpause
      healer unpause --rule more-memory
    """
    from healer import settings
    from healer.report.journal import Journal

    schedds, rules, owners = _scope(schedd, rule, owner)
    chosen, now = settings.load(env_file, policy=policy, state_dir=state_dir), int(time.time())
    active = [each for each in state.for_reading(chosen.state_dir).pauses() if each.is_active(now)]
    ending = [
        each
        for each in active
        if all(
            not named or own in named
            for named, own in ((schedds, each.schedd), (rules, each.rule), (owners, each.owner))
        )
    ]
    if not ending:
        _check_rules(rules, chosen.policy)
        output.warn("no pause matches" if active else "nothing was paused")
    for each in ending:
        Journal(chosen.state_dir).end_pause(each, now)
    _report("Unpaused", [each._replace(ends=now) for each in ending], as_json)
    for each in active:
        if each not in ending:
            output.warn(f"still paused: {in_words(each)}")


def in_words(pause: "Pause") -> str:
    named = {"rule": pause.rule, "owner": pause.owner, "schedd": pause.schedd}
    words = ", ".join(f"{kind} {name}" for kind, name in named.items() if name) or "all actions"
    if pause.is_active(time.time()):
        words += f" until {output.when(pause.ends) if pause.ends else '`healer unpause`'}"
    return f"{words} (by {pause.author} at {output.when(pause.began)}{pause.reason and ': '}{pause.reason})"


def _scope(schedd: filters.Names, rule: filters.Names, owner: filters.Names) -> list[tuple[str, ...]]:
    return [filters.names(schedd, "--schedd"), filters.names(rule, "--rule"), filters.names(owner, "--owner")]


def _check_rules(rules: tuple[str, ...], policy: Path | None) -> None:
    if not rules:
        return
    from healer.rulebook import Rulebook
    from healer.selection import Selection

    try:
        filters.check_names(Selection(rules=rules), Rulebook.read(policy))
    except HealerError:  # the service runs on with its last good policy, and must still be stoppable
        output.warn("the policy cannot be read, so the rule's name is not checked: see `healer check`")


def _author() -> str:
    try:
        return os.environ.get("SUDO_USER") or getpass.getuser()
    except (KeyError, OSError):  # as in a container
        return f"uid {os.getuid()}"


def _report(verb: str, pauses: list["Pause"], as_json: bool) -> None:
    if as_json:
        output.json_lines(each._asdict() for each in pauses)
        return
    for each in pauses:
        output.say(f"{verb} {in_words(each)}.")
