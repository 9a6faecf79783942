"""Write docs/reference/ from the code. Run it as `python docs/generate.py`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from prometheus_client.metrics import MetricWrapperBase
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from healer.authoring import cases
from healer.policy import causes, schema, units
from healer.records import DELIBERATE_HOLD_CODES, State
from healer.report.metrics import Metrics
from healer.rulebook import Rulebook
from healer.settings import SYSTEM_ENV_FILE, Settings

FOLDER = Path(__file__).parent / "reference"

_SECTIONS: dict[str, type[BaseModel]] = {
    "The file": schema.Policy,
    "`limits`": schema.Limits,
    "`storms`": schema.Storms,
    "A cause, under `causes`": causes.Cause,
    "A rule, under `rules`": schema.Rule,
    "`when` and `if`": schema.Condition,
    "A step, under `steps`": schema.Step,
    "An attribute, under `raise`": schema.Raise,
    "A test, under `tests`": cases.Case,
    "A hold, under `holds`": cases.Hold,
    "`expect`": cases.Expected,
}


def settings_page() -> list[str]:
    rows = (
        (f"`--{name.replace('_', '-')}`", f"`HEALER_{name.upper()}`", _default(field), field.description)
        for name, field in Settings.model_fields.items()
    )
    return [
        "# Settings",
        "A flag, which goes after the command, beats a variable, which beats a line of the env file. That file is "
        f"`{SYSTEM_ENV_FILE}`, unless `--env-file` or `HEALER_ENV_FILE` names another. It may also set "
        "`CONDOR_CONFIG` and `_CONDOR_*` variables, which every command passes on to HTCondor.",
        _table(("Flag", "Variable", "Default", "Meaning"), rows),
    ]


def policy_keys_page() -> list[str]:
    parts = ["# Policy keys", "[Writing a policy](../policies.md) explains how these work together."]
    for title, model in _SECTIONS.items():
        rows = ((f"`{key.alias or name}`", _default(key), key.description) for name, key in model.model_fields.items())
        parts += [f"## {title}", str(model.__doc__), _table(("Key", "Default", "Meaning"), rows)]
    return parts


def causes_page() -> list[str]:
    rulebook = Rulebook.read(None)
    parts = ["# Causes", "The names that `cause` takes in a policy. With no rule, healer alerts."]
    for state in State:
        is_held = state is State.HELD
        rows = (
            (f"`{cause}`", *([_codes(cause)] if is_held else []), _shipped_rule(rulebook, state, cause), advice)
            for cause, advice in rulebook.causes(state).items()
        )
        headings = ("Cause", *(["Hold codes"] if is_held else []), "Shipped rule", "What the owner can do")
        parts += [f"## State `{state}`", _table(headings, rows)]
    return parts


def metrics_page() -> list[str]:
    metrics = Metrics()
    # A family has no label names until it has samples, so they come from whatever makes its samples.
    makers: list[Any] = [each for each in vars(metrics).values() if isinstance(each, MetricWrapperBase)]
    labels = {each.describe()[0].name: each._labelnames for each in makers}
    rows = []
    for family in metrics.registry.collect():
        if family.name.startswith("healer_"):
            names = labels.get(family.name) or getattr(family, "_labelnames", None) or family.samples[0].labels
            name = family.name + ("_total" if family.type == "counter" else "")
            rows.append((f"`{name}`", family.type, ", ".join(f"`{each}`" for each in names), family.documentation))
    return [
        "# Metrics",
        "These are on `/metrics`, beside the usual `process_*` ones. A scrape reads the last finished cycle.",
        _table(("Metric", "Type", "Labels", "Meaning"), sorted(rows)),
    ]


def pages() -> dict[Path, str]:
    makers = {
        "settings": settings_page,
        "policy-keys": policy_keys_page,
        "causes": causes_page,
        "metrics": metrics_page,
    }
    notice = "<!-- Generated from the code by `python docs/generate.py`. -->"
    return {FOLDER / f"{name}.md": "\n\n".join([notice, *make()]) + "\n" for name, make in makers.items()}


def _codes(cause: str) -> str:
    codes = sorted({code for row in causes.builtin_causes() if row.name == cause for code in row.code})
    return ", ".join(map(str, codes))


def _shipped_rule(rulebook: Rulebook, state: State, cause: str) -> str:
    if _codes(cause) in map(str, DELIBERATE_HOLD_CODES):
        return "never touched"
    rules = (rule for rule in rulebook.rules_for(state, cause) if rule.when.model_fields_set <= {"state", "cause"})
    return next((f"`{rule.name}`" for rule in rules), "")


def _default(field: FieldInfo) -> str:
    value = field.default
    if field.is_required():
        return "required"
    if field.default_factory or value in (None, (), [], {}, ""):
        return ""
    if any(getattr(each, "func", None) is units.seconds for each in field.metadata) and value:
        lengths = {"d": 86400, "h": 3600, "m": 60, "s": 1}
        return next(f"`{value // length}{unit}`" for unit, length in lengths.items() if value % length == 0)
    return f"`{str(value).lower() if isinstance(value, bool) else value}`"


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(str(cell).replace("|", r"\|") for cell in line) + " |" for line in lines)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
