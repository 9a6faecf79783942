import json
import subprocess
import sys

import pytest

from healer.authoring.review import review
from healer.policy.load import SHIPPED
from healer.policy.remarks import PolicyError

ALERT = "steps: [{action: alert}]"


@pytest.fixture
def check(tmp_path):
    def check(*rules, rest=""):
        lines = "".join(f"  - {{name: r{index}, {rule}}}\n" for index, rule in enumerate(rules))
        (tmp_path / "p.yaml").write_text(f"version: 1\nrules:\n{lines}{rest}")
        return review(tmp_path / "p.yaml")

    return check


def when(*conditions):
    return [f"when: {{{condition}}}, {ALERT}" for condition in conditions]


def steps(*each):
    return [f"when: {{cause: memory}}, steps: [{', '.join(f'{{action: {step}}}' for step in each)}]"]


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ([ALERT, *when("cause: disk")], "go first to r0"),
        (when("cause: disk", "cause: memory", "cause: [disk, memory], owner: kim"), "go first to r0, r1"),
        (when("owner: [Kim, lee], attempts: 2", "owner: kim, attempts: 3"), "go first to r0"),
        (when("dag_node: true", "dag_retry: true"), "go first to r0"),
        (when("cause: too-big"), "needs `state: idle`"),
        (when("state: idle, cause: memory"), "needs `state: held`"),
        (when("state: idle, code: 13"), "no hold code"),
        (when("cause: user-hold"), "deliberate"),
        (when("code: [13, 15]"), "code 15 is a deliberate"),
        (when("cause: malformed"), "always alerted"),
        (when("cause: memory, code: 13"), "no `memory` hold has code 13"),
        (when("dag_node: false, dag_retry: true"), "only a DAG node"),
        (when("attempts: 11"), "stops a job at 10"),
        (when("reason: 'quota|'"), "found in every reason"),
        (when(""), "empty condition"),
        (steps("remove, if: {}"), "empty condition"),
        (steps("release, if: {cause: disk}"), "rules out this `cause`"),
        (steps("release, after: 8d"), "past max_hold_age"),
        (steps("release, after: 1d, backoff: 2, times: 4"), "wait of 8d"),
        (steps("release, times: 6", "release, times: 5", "remove"), "11 attempts"),
        (steps("remove", "release"), "removes all others"),
        (steps("ignore", "remove"), "does not stop `remove`"),
        (steps("release, backoff: 2"), "no wait to multiply"),
        (steps("release, after: 1h, max_wait: 5m"), "cuts even the first"),
        (steps("release, raise: {memory: {max: 256}}"), "ceiling of 256 MiB"),
        (steps("release, raise: {RequestMemroy: {max: 8192}}"), "did you mean 'RequestMemory'"),
        (["steps: [{action: remove}]"], "whatever it is held for"),
        (["when: {routed: false}, steps: [{action: release}]"], "owners' own policy"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_what_can_hardly_be_meant_gets_one_warning_at_its_rule(check, rules, words):
    [warning] = check(*rules).warnings
    assert words in warning.message
    assert warning.line == 2 + len(rules)


@pytest.mark.parametrize(
    "rules",
    [
        when("cause: disk", "cause: [disk, memory]"),
        when("cause: disk, owner: kim", "cause: disk"),
        when("attempts: 3", "attempts: 2"),
        when("routed: true", "routed: false"),
        when("state: held", "state: [held, idle]"),
        when("cause: unknown, code: 77", "cause: output-transient, code: 13", "cause: vacated, code: 1007"),
        when("reason: '^$'"),
        [f"dry_run: true, {ALERT}", ALERT],
        steps("alert", "remove, after: 30d"),
        steps("release, times: 10, after: 1d, backoff: 2, max_wait: 2d"),
        steps("release, raise: {RequestCpus: {max: 8}}"),
        ["steps: [{action: remove, if: {dag_retry: true}}]"],
        [*when("code: 3"), "steps: [{action: release}]"],
    ],
    ids=lambda value: str(value)[:60],
)
def test_a_sound_policy_gets_no_warning(check, rules):
    assert check(*rules).warnings == ()


def test_a_limit_that_cuts_a_shipped_rule_short_is_pointed_out(check):
    [warning] = check(rest="extends: default\nlimits: {attempts_per_job: 4}").warnings
    assert (warning.line, warning.message.partition(":")[0]) == (4, "shipped rule retry-transfers")


def test_a_site_cause_for_a_deliberate_hold_is_pointed_out(check):
    [warning] = check(rest="causes: [{name: mine, code: 1}]").warnings
    assert "deliberate" in warning.message


@pytest.mark.parametrize(
    ("holds", "words"),
    [
        ("expect: remove}", "hold 1: expected action remove, got release (cause memory, rule r0)"),
        ("expect: {action: release, cause: disk}}", "expected cause disk, got memory"),
        ("expect: {action: release, rule: none}}", "expected rule none, got r0"),
        ("expect: {action: release, set: {}}}", "expected set nothing, got RequestMemory = 4096"),
        ("expect: {action: release, wait: 50s}}", "expected wait 50s"),
        ("expect: {action: release, wait: 70s}}", "expected wait 70s"),
        ("expect: {action: release, avoid: wn2}}", "expected avoid wn2, got nothing"),
        ("expect: {action: release, status: ignored}}", "got waiting"),
        ("expect: {action: release, dry_run: remove}}", "expected dry_run remove"),
        (
            "times: 2, expect: {action: release, set: {memory: 4GB}}}",
            "hold 2: expected set RequestMemory = 4096, got RequestMemory = 8192",
        ),
        ("times: 3, expect: release}", "hold 3: expected action release, got remove"),
        ("held_for: 8d, expect: release}", "expected blocked_by nothing, got max_hold_age"),
        ("times: 2, expect: release}, {times: 2, expect: remove}", "hold 4 cannot happen"),
        ("job: {NumHolds: = NumHolds}, expect: alert}, {expect: release}", "circular"),
        ("job: {NumHolds: many}, expect: release}", "numholds is not a whole number"),
    ],
)
def test_a_wrong_expectation_fails_at_its_line(check, holds, words):
    rule = steps("release, times: 2, after: 1m, raise: {memory: {max: 64GB}}", "remove")
    [failure] = check(*rule, rest=f"tests:\n  - name: t\n    holds: [{{code: 34, subcode: 102, {holds}]").failures
    assert words in failure.message
    assert failure.line == 6


def test_a_mistake_in_a_test_is_an_error(check):
    with pytest.raises(PolicyError, match=r":5: unknown key 'wiat'; did you mean 'wait'"):
        check(ALERT, rest="tests:\n  - {name: t, holds: [{code: 6, expect: {action: alert, wiat: 1m}}]}")


def healer(*arguments, cwd):
    return subprocess.run([sys.executable, "-m", "healer", *arguments], cwd=cwd, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("rest", "flags", "status", "level"),
    [
        ("causes: [{name: a, code: 1}]", [], 0, "warning"),
        ("causes: [{name: a, code: 1}]", ["--strict"], 1, "warning"),
        ("tests: [{name: t, holds: [{code: 1, expect: release}]}]", [], 1, "failed"),
        ("limts: {}", [], 1, "error"),
    ],
)
def test_the_command_reports_with_file_and_line(tmp_path, rest, flags, status, level):
    (tmp_path / "p.yaml").write_text(f"version: 1\nextends: default\n{rest}")
    text, as_json = (healer("check", "p.yaml", *flags, *more, cwd=tmp_path) for more in ([], ["--json"]))
    remark, summary = map(json.loads, as_json.stdout.splitlines())
    assert (text.returncode, as_json.returncode, summary["ok"]) == (status, status, not status)
    assert (remark["level"], remark["file"], remark["line"]) == (level, "p.yaml", 3)
    assert "p.yaml:3: " in text.stdout + text.stderr


def test_the_folder_of_the_shipped_policy_passes(tmp_path):
    assert healer("check", "--strict", str(SHIPPED.parent), cwd=tmp_path).returncode == 0


def test_init_writes_a_policy_that_passes_and_never_overwrites(tmp_path):
    policy, schema = tmp_path / "etc/policy.yaml", tmp_path / "etc/policy.schema.json"
    assert healer("init", "etc", cwd=tmp_path).returncode == 0
    assert policy.read_text().startswith(f"# yaml-language-server: $schema={schema.name}\n")
    assert "rules" in json.loads(schema.read_text())["properties"]
    assert "2 of 2 tests passed" in healer("check", "--strict", "etc", cwd=tmp_path).stdout

    for file in (policy, schema):
        file.write_text("mine")
    again = healer("init", "etc/policy.yaml", cwd=tmp_path)
    assert (again.returncode, policy.read_text(), schema.read_text()) == (1, "mine", "mine")
    assert "exists" in again.stderr
    assert "cannot write" in healer("init", "etc/policy.schema.json/x", cwd=tmp_path).stderr
