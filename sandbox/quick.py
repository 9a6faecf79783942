"""The shipped policy with a faster clock, for the demo and the benchmarks."""

import json
from typing import Any

from pydantic import BaseModel
from ruamel.yaml import YAML

from healer.policy.load import SHIPPED
from healer.policy.schema import Limits, Step, Storms
from healer.policy.units import seconds

SPEEDUP = 60  # a minute passes in a second


def quick_policy(speedup: float = SPEEDUP) -> str:
    """The text of the default policy with every duration divided, those that it leaves to the schema included."""
    policy = YAML(typ="safe").load(SHIPPED)

    def faster(section: dict[str, Any], model: type[BaseModel], *keys: str) -> dict[str, Any]:
        durations = {key: section.get(key, model.model_fields[key].default) for key in keys}
        return section | {key: round(seconds(value) / speedup, 3) for key, value in durations.items() if value}

    policy["limits"] = faster(policy.get("limits", {}), Limits, "max_hold_age", "idle_after", "nudge_every")
    policy["storms"] = faster(policy.get("storms", {}), Storms, "window", "patience")
    for rule in policy["rules"]:
        rule["steps"] = [faster(step, Step, "after", "max_wait") for step in rule["steps"]]
    return json.dumps(policy, indent=2)  # JSON is YAML
