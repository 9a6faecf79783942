"""Load a policy from a file or a folder, and explain its mistakes."""

import difflib
import re
import typing
from collections.abc import Collection, Iterable, Iterator
from importlib.resources import files
from pathlib import Path

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from healer.policy import document
from healer.policy.document import Document, Location, PolicyError
from healer.policy.schema import Condition, Limits, Policy, Storms

SHIPPED = Path(str(files("healer_policies"))) / "default.yaml"
MAX_MISTAKES = 20

# A key with nothing under it, as when its entries are commented out, is as good as absent. That does not go for
# a condition: `owner:` must not come to mean every owner.
_SECTIONS = ("limits", "storms", "causes", "rules", "tests")


def files_of(path: Path) -> list[Path]:
    """A folder's policy files apply in the order of their names."""
    if not path.is_dir():
        return [path]
    found = (file for file in path.glob("[!.]*") if file.suffix.lower() in (".yaml", ".yml"))
    return sorted(file for file in found if file.resolve() != SHIPPED.with_name("causes.yaml").resolve())


def load(path: Path, builtin_causes: Collection[str]) -> Policy:
    documents = [document.read(file) for file in files_of(path)]
    if not documents:
        raise PolicyError(f"{path}: no .yaml file in this folder")
    parts = [_validate(each) for each in documents]
    causes = tuple(cause for part in parts for cause in part.causes)
    _refuse(_naming_mistakes(zip(documents, parts, strict=True), {*builtin_causes, *(cause.name for cause in causes)}))
    rules = tuple(rule for part in parts for rule in part.rules)
    extends = next((part.extends for part in parts if part.extends), None)
    if extends:
        own = {rule.name for rule in rules}
        rules += tuple(rule for rule in _validate(document.read(SHIPPED)).rules if rule.name not in own)
    elif not any("rules" in each.data for each in documents):
        raise PolicyError(f"{documents[0].where(())}: there are no rules; add `rules:`, or `extends: default`")
    return Policy.model_construct(
        version=1,
        extends=extends,
        limits=Limits.model_construct(**_set_keys(part.limits for part in parts)),
        storms=Storms.model_construct(**_set_keys(part.storms for part in parts)),
        causes=causes,
        rules=rules,
    )


def nearest(word: str, valid: Iterable[str]) -> str:
    matches = difflib.get_close_matches(word.lower()[:100], list(valid), n=1, cutoff=0)
    return f"; did you mean {matches[0]!r}?" if matches else ""


def _set_keys(sections: Iterable[BaseModel]) -> dict[str, typing.Any]:
    return {key: getattr(section, key) for section in sections for key in section.model_fields_set}


def _validate(source: Document) -> Policy:
    if not isinstance(source.data, dict):
        raise PolicyError(f"{source.where(())}: a policy is a mapping that starts with `version: 1`")
    try:
        return Policy.model_validate(
            {key: value for key, value in source.data.items() if value is not None or key not in _SECTIONS}
        )
    except ValidationError as error:
        # A list whose only item is wrong is also reported as too short.
        mistakes = [each for each in error.errors() if each["type"] != "too_short" or not each["input"]]
        mistakes.sort(key=lambda each: each["type"] == "missing")  # often it is only misspelt
        _refuse(f"{source.where(each['loc'])}: {_explain(each)}" for each in mistakes)
        raise


def _explain(mistake: ErrorDetails) -> str:
    location, given = mistake["loc"], str(mistake["input"])[:60]
    key = next((str(part) for part in reversed(location) if isinstance(part, str) and part != "[key]"), "policy")
    match mistake["type"]:
        case "extra_forbidden":
            return f"unknown key {key[:60]!r}{nearest(key, _keys_at(location[:-1]))}"
        case "missing":
            return f"`{key}` is missing"
        case "enum" | "literal_error" if valid := re.findall(r"'([\w-]+)'", str(mistake["ctx"]["expected"])):
            return f"unknown {key} {given!r}{nearest(given, valid)}"
        case "string_pattern_mismatch":
            return f"{given!r} is not a valid {'attribute name' if key in ('raise', 'avoid') else 'name'}"
        case "model_type" | "dict_type":
            return f"`{key}` takes a mapping of keys and values here"
        case "tuple_type":
            return f"`{key}` takes a list"
    return f"`{key}`: {mistake['msg'].removeprefix('Value error, ')}"


def _keys_at(location: Location) -> list[str]:
    """The keys that the schema allows in the mapping at `location`."""
    model: type[BaseModel] = Policy
    for part in location:
        fields = {field.alias or name: field for name, field in model.model_fields.items()}
        if part in fields:
            annotation = fields[str(part)].annotation
            kinds = (annotation, *typing.get_args(annotation))
            model = next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, BaseModel)), model)
    return [field.alias or name for name, field in model.model_fields.items()]


def _naming_mistakes(parts: Iterable[tuple[Document, Policy]], causes: set[str]) -> Iterator[str]:
    first_use: dict[str, str] = {}
    for source, part in parts:
        for index, rule in enumerate(part.rules):
            where = source.where(("rules", index, "name"))
            if rule.name in first_use:
                yield f"{where}: duplicate rule name {rule.name!r}, first used at {first_use[rule.name]}"
            first_use.setdefault(rule.name, where)
            conditions: dict[Location, Condition | None] = {("when",): rule.when}
            conditions |= {("steps", number, "if"): step.if_ for number, step in enumerate(rule.steps)}
            for location, condition in conditions.items():
                for position, name in enumerate(condition.cause if condition else ()):
                    if name not in causes:
                        where = source.where(("rules", index, *location, "cause", position))
                        yield f"{where}: unknown cause {name!r}{nearest(name, causes)}"


def _refuse(mistakes: Iterable[str]) -> None:
    if lines := [line for line, _ in zip(mistakes, range(MAX_MISTAKES), strict=False)]:
        raise PolicyError("\n".join(lines))
