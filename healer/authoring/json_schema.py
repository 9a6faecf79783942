"""The JSON Schema that lets an editor complete and check a policy."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from healer.authoring.cases import TestedPolicy
from healer.records import State
from healer.rulebook import Rulebook


class _ForEditors(GenerateJsonSchema):
    def nullable_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])  # a key may be left out, but not left empty

    def default_schema(self, schema: Any) -> dict[str, Any]:
        generated = super().default_schema(schema)
        return {key: value for key, value in generated.items() if key != "default" or value not in (None, [], {})}

    def dict_schema(self, schema: Any) -> dict[str, Any]:
        return super().dict_schema(schema) | {"additionalProperties": False}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def json_schema() -> dict[str, Any]:
    schema = TestedPolicy.model_json_schema(schema_generator=_ForEditors)
    for section in ("limits", "storms", "causes", "rules", "tests"):  # their entries may all be commented out
        given = schema["properties"][section]
        schema["properties"][section] = {"description": given.pop("description"), "anyOf": [given, {"type": "null"}]}

    # A file with `causes` of its own may use any name. In others an editor can tell a misspelt one.
    shipped = Rulebook.read(None)
    advice = {name: text for state in reversed(State) for name, text in shipped.causes(state).items()}
    known = {"$ref": "#/$defs/BuiltInCause"}
    schema["$defs"]["BuiltInCause"] = {"enum": sorted(advice), "enumDescriptions": [*map(advice.get, sorted(advice))]}
    condition = {"properties": {"cause": {"anyOf": [known, {"type": "array", "items": known}]}}}
    rule = {"properties": {"when": condition, "steps": {"items": {"properties": {"if": condition}}}}}
    only_known_causes = {"if": {"required": ["causes"]}, "else": {"properties": {"rules": {"items": rule}}}}
    return {"$schema": _ForEditors.schema_dialect, **schema, "title": "healer policy", **only_known_causes}
