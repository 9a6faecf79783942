import re
import runpy
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

from healer.authoring.json_schema import json_schema
from healer.authoring.review import review
from healer.authoring.starter import STARTER
from healer.policy.load import SHIPPED

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLES = {file.name: file.read_text() for file in sorted(STARTER.parent.glob("*.yaml"))}
GUIDE = re.findall(r"```yaml\n(.*?)```", (DOCS / "policies.md").read_text(), re.DOTALL)
POLICIES = {**EXAMPLES, "default": SHIPPED.read_text(), **{f"guide-{n}": text for n, text in enumerate(GUIDE)}}
SCHEMA = Draft202012Validator(json_schema())


@pytest.mark.parametrize("name", POLICIES)
def test_a_published_policy_passes_its_tests_and_the_schema_with_no_warning(tmp_path, name):
    (tmp_path / "p.yaml").write_text(POLICIES[name])
    found = review(tmp_path / "p.yaml")
    assert found.warnings + found.failures == ()
    assert found.tests or name not in EXAMPLES
    SCHEMA.validate(YAML(typ="safe").load(POLICIES[name]))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("version: 1", "version: 2"),
        ("extends: default", "extends: defualt"),
        ("removals_per_hour", "removal_per_hour"),
        ("removals_per_hour: 100", "removals_per_hour: -1"),
        ("7d", "seven days"),
        ("cause: memory\n", "cause: memroy\n"),
        ("cause: memory\n", "cause: [disk, memroy]\n"),
        ("cause: memory\n", "state: hold\n"),
        ("routed: false", "routed:"),
        ("action: remove", "action: remvoe"),
        ("times: 3", "times: 0"),
        ("factor", "factr"),
        ("{memory: {f", "{my memory: {f"),
        ("64GB", "lots"),
        ("dag_retry", "dag_rety"),
        ("expect: alert", "expect: alart"),
        ("holds:", "hold:"),
    ],
)
def test_the_schema_rejects_a_typo(old, new):
    assert not SCHEMA.is_valid(YAML(typ="safe").load(EXAMPLES[STARTER.name].replace(old, new, 1)))


def test_the_schema_is_one():
    Draft202012Validator.check_schema(SCHEMA.schema)


def test_the_guide_lists_every_example():
    assert [name for name in EXAMPLES if name not in (DOCS / "policies.md").read_text()] == []


def test_the_references_are_current():
    pages = runpy.run_path(str(DOCS / "generate.py"))["pages"]()
    assert {path: path.read_text() for path in pages} == pages, "run `python docs/generate.py`"
