"""Load a policy from a file or a folder."""

from collections.abc import Collection, Iterable, Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from healer.policy import document
from healer.policy.document import Document
from healer.policy.mistakes import nearest as nearest
from healer.policy.mistakes import refuse, validate
from healer.policy.remarks import Location, PolicyError, Remark
from healer.policy.schema import Limits, Policy, Rule, Storms
from healer.records import Action, State

SHIPPED = Path(str(files("healer_policies"))) / "default.yaml"
SUFFIXES = (".yaml", ".yml")

# What reports and metrics show in place of a rule.
RESERVED = {"none": "jobs that no rule matches", "retry": "`healer retry`", "lineage": "the retries of DAG nodes"}

_STATES_FOR = {
    Action.RELEASE: {State.HELD},
    Action.REMOVE: {State.HELD, State.SUBMIT_FAILED},
    Action.RESCHEDULE: {State.IDLE},
    Action.RESUME: {State.SUBMIT_FAILED},
}


class Part(NamedTuple):
    """One file of a policy."""

    source: Document
    policy: Policy


def load(path: Path, builtin_causes: Collection[str]) -> Policy:
    return combine(parts_of(path), builtin_causes)


def files_of(path: Path) -> list[Path]:
    """A folder's policy files apply in the order of their names."""
    if not path.is_dir():
        return [path]
    found = (file for file in path.iterdir() if file.suffix.lower() in SUFFIXES and file.name[0] != ".")
    table = SHIPPED.with_name("causes.yaml")
    return sorted(file for file in found if not (file.name == table.name and file.samefile(table)))


def parts_of(path: Path) -> list[Part]:
    try:
        sources = [document.read(file, trusted=file == SHIPPED) for file in files_of(path)]
    except OSError as error:
        raise PolicyError(Remark(path, None, str(error.strerror))) from None
    if not sources:
        raise PolicyError(Remark(path, None, "no .yaml file in this folder"))
    return [Part(source, validate(Policy, source)) for source in sources]


def combine(parts: list[Part], builtin_causes: Collection[str]) -> Policy:
    policies = [part.policy for part in parts]
    causes = tuple(cause for each in policies for cause in each.causes)
    refuse(_mistakes_in_rules(parts, {*builtin_causes, *(cause.name for cause in causes)}))
    rules = tuple(rule for each in policies for rule in each.rules)
    extends = next((each.extends for each in policies if each.extends), None)
    if extends:
        own = {rule.name for rule in rules}
        rules += tuple(rule for rule in parts_of(SHIPPED)[0].policy.rules if rule.name not in own)
    elif not any("rules" in part.source.data for part in parts):
        raise PolicyError(parts[0].source.remark((), "there are no rules; add `rules:`, or `extends: default`"))
    return Policy.model_construct(
        version=1,
        extends=extends,
        limits=Limits.model_construct(**_set_keys(each.limits for each in policies)),
        storms=Storms.model_construct(**_set_keys(each.storms for each in policies)),
        causes=causes,
        rules=rules,
    )


def _set_keys(sections: Iterable[BaseModel]) -> dict[str, Any]:
    return {key: getattr(section, key) for section in sections for key in section.model_fields_set}


def _mistakes_in_rules(parts: list[Part], causes: set[str]) -> Iterator[Remark]:
    first_use: dict[str, Remark] = {}
    for source, policy in parts:
        for index, rule in enumerate(policy.rules):
            here = source.remark(("rules", index, "name"), f"duplicate rule name {rule.name!r}")
            if (first := first_use.setdefault(rule.name, here)) is not here:
                yield here._replace(message=f"{here.message}, first used at {first.file}:{first.line}")
            for location, message in _mistakes_in(rule, causes):
                yield source.remark(("rules", index, *location), message)


def _mistakes_in(rule: Rule, causes: set[str]) -> Iterator[tuple[Location, str]]:
    if rule.name in RESERVED:
        yield ("name",), f"the rule name {rule.name!r} is reserved for {RESERVED[rule.name]}; choose another"
    for location, condition in rule.conditions.items():
        for position, name in enumerate(condition.cause):
            if name not in causes:
                yield (*location, "cause", position), f"unknown cause {name!r}{nearest(name, causes)}"
    for index, step in enumerate(rule.steps):
        if (states := _STATES_FOR.get(step.action)) and states.isdisjoint(rule.states):
            fits, has = " or ".join(sorted(states)), " or ".join(rule.states)
            yield ("steps", index, "action"), f"`{step.action}` is for jobs that are {fits}, and this rule's are {has}"
