import codecs
import json
import pickle
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from healer.authoring.review import review
from healer.decide import guard, lineage
from healer.policy import document, load
from healer.policy.remarks import PolicyError
from healer.report import metrics
from healer.rulebook import Rulebook

CLEAN = """\
version: 1
extends: default
limits:
  releases_per_minute: 1000
  max_hold_age: 7d
storms: {enabled: true}
causes:
  - {name: cvmfs-down, code: 26, subcode: 119, source: host, advice: "Wait, café."}
rules:
  - name: mine
    when:
      state: held
      cause: [memory, cvmfs-down]
      owner: alice
      reason: over
      expr: RequestCpus > 1
      routed: false
    steps:
      - action: release
        times: 3
        after: 90m
        raise: {memory: {factor: 2, max: 64GB}}
        avoid: Machine
      - action: remove
        if:
          dag_retry: true
tests:
  - name: doubles
    job: {RequestCpus: 2, MemoryUsage: 2GB}
    holds:
      - {code: 34, subcode: 102, reason: over, times: 1, expect: {action: release, set: {memory: 4GB}, wait: 90m}}
"""
reusing_a_file = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "p.yaml").write_bytes(content.encode() if isinstance(content, str) else content)
        return Rulebook.read(tmp_path / "p.yaml").policy

    return read


def edited(old, new):
    assert old in CLEAN
    return CLEAN.replace(old, new, 1)


def refusal(read, content):
    with pytest.raises(PolicyError) as caught:
        read(content)
    return caught.value.args[0]


def test_the_values_are_read_in_their_units(read):
    policy = read(CLEAN)
    step = policy.rules[0].steps[0]
    assert (step.after, step.raise_["RequestMemory"].max, policy.limits.max_hold_age) == (5400, 65536, 604800)
    assert read(edited("memory: {f", "disk: {f")).rules[0].steps[0].raise_["RequestDisk"].max == 64 * 2**20
    assert pickle.loads(pickle.dumps(policy)) == policy


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "  \n\n"),
        f"---\n{CLEAN}...\n",
        json.dumps(YAML(typ="safe").load(CLEAN)),
        codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le")),
    ],
    ids=["crlf", "cr", "spaces", "markers", "json", "utf-16-be", "bom", "utf-16", "utf-16-no-bom"],
)
def test_a_file_means_the_same_however_it_is_saved(read, content):
    assert read(content) == read(CLEAN)


SPELLINGS = {
    "64GB": ["64 GB", "64G", "64gib", "64 g", "64Gi", "65536", '"65536"', "65536M", "0.0625TB", "64\u00a0GB"],
    "90m": ["1h30m", "1h 30m", "1H30M", "1.5h", "90 minutes", "5400", "'5400'", "1:30:00"],
    "version: 1": ['version: "1"', "VERSION: 1", "version: 1.0"],
    "times: 3": ['times: "3"', "Times: 3", "times: 3.0", "times: 03"],
    "code: 26": ['code: "26"', "code: [26]"],
    "1000": ["1_000"],
    "retry: true": ["retry: yes", "retry: True", "retry: ON", 'retry: "true"'],
    "routed: false": ["routed: no", "routed: No", "routed: off"],
    "action: release": ["Action: Release", "ACTION: RELEASE"],
    "state: held": ["state: [Held]", "state:\u00a0held"],
    "name: cvmfs-down": ["name: CVMFS-Down"],
    "source: host": ["source: Host"],
    "[memory,": ["[Memory,"],
    "{memory:": ["{Memory:", "{RequestMemory:", "{request_memory:"],
    "avoid: Machine": ["avoid: machine"],
    "extends: default": ["extends: Default"],
}


@pytest.mark.parametrize(("old", "new"), [(old, new) for old, news in SPELLINGS.items() for new in news])
def test_a_value_means_the_same_however_it_is_typed(read, old, new):
    assert read(edited(old, new)) == read(CLEAN)


@pytest.mark.parametrize("owner", ["007", "no", "true", "1e3", "2024-01-01"])
def test_a_name_that_looks_like_something_else_is_kept(read, owner):
    assert read(edited("alice", owner)).rules[0].when.owner == (owner,)


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("limits:", "limit:", 3, "unknown key 'limit'; did you mean 'limits'?"),
        ("max_hold_age", "max-hold-age", 5, "did you mean 'max_hold_age'?"),
        ("subcode: 119", "subcod: 119", 8, "did you mean 'subcode'?"),
        ("steps:", "step:", 18, "did you mean 'steps'?"),
        ("factor", "factr", 22, "did you mean 'factor'?"),
        ("dag_retry", "dag_rety", 26, "did you mean 'dag_retry'?"),
        ("[memory,", "[memroy,", 13, "unknown cause 'memroy'; did you mean 'memory'?"),
        ("dag_retry: true", "cause: cvmfs-dwn", 26, "did you mean 'cvmfs-down'?"),
        ("action: remove", "action: delete", 24, "unknown action 'delete'; did you mean"),
        ("action: remove", "action: inherit", 24, "unknown action 'inherit'"),
        ("action: remove", "action: reschedule", 24, "is for jobs that are idle"),
        ("action: release", "action: alert", 19, "go with `release`"),
        ("state: held", "state: hold", 12, "did you mean 'held'?"),
        ("source: host", "source: hots", 8, "did you mean 'host'?"),
        ("default", "defualt", 2, "did you mean 'default'?"),
        ("version: 1", "version: 2", 1, "`version`: should be 1"),
        ("version: 1", "#", 2, "`version` is missing"),
        ("Cpus > 1", "Cpus = 1", 16, "to compare, write =="),
        ("Cpus > 1", "Cpus; b = 1", 16, "not a valid ClassAd expression"),
        ("RequestCpus > 1", "! (RequestCpus > 1)", 16, "starts with `!` in quotes"),
        ("RequestCpus > 1", "!IsGrid", 16, "starts with `!` in quotes"),
        ("RequestCpus > 1", "(" * 5000, 16, "longer than the limit"),
        ("reason: over", "reason: (over", 15, "bad regular expression"),
        ("reason: over", r'reason: "\d+"', 15, "single quotes"),
        ("reason: over", r'reason: "\UFFFFFFFF"', 15, "not valid YAML"),
        ("reason: over", "reason: \u201cover\u201d", 15, "curly quote"),
        ("reason: over, times", r'reason: "\ud800", times', 31, "no valid character"),
        ("rules:", "%YAML 1.3\n---\nrules:", 9, "unknown version"),
        ("name: mine", "name: my rule", 10, "not a valid name"),
        *(("name: mine", f"name: {name}", 10, "reserved") for name in ("None", "retry", "lineage")),
        ("tests:", "  - {name: Mine, steps: [{action: alert}]}\ntests:", 27, "duplicate rule name 'mine', first used"),
        ("times: 3", "times: 3\n        TIMES: 4", 21, "given twice"),
        ("{memory:", "{RequestMemory: {max: 1GB}, memory:", 22, "given twice"),
        ("{memory:", "{memroy:", 22, "only `memory` and `disk` take a size"),
        ("memory: {factor: 2, max: 64GB}", "MaxWallTimeMins: {max: 2d}", 22, "read as seconds"),
        ("times: 3", "times: yes", 20, "not a whole number"),
        ("times: 3", "times: 0", 20, "greater than or equal to 1"),
        ("factor: 2", "factor: .nan", 22, "`factor`"),
        ("    steps:", "\tsteps:", 18, "tab"),
        ("{enabled: true}", "{enabled:true}", 6, "a colon needs a space"),
        ("owner: alice", "owner: alice, bob", 14, "write a list as"),
        ("[memory, cvmfs-down]", "memory, disk", 13, "write a list as"),
        # What could mean two things
        ("90m", "1M", 21, "minutes or months"),
        ("90m", "1:30", 21, "1h30m or 1m30s"),
        ("90m", "1,5h", 21, "comma"),
        ("90m", "1" + " " * 500 + "x", 21, "not a duration"),
        ("90m", "-5m", 21, "not a duration"),
        ("64GB", "1,5GB", 22, "a comma ends a value"),
        ("64GB", "'1,5GB'", 22, "comma"),
        ("64GB", "64", 22, "a bare 64 means 64 MiB"),
        ("64GB", "lots", 22, "not a size"),
        ("1000", "1.000", 4, "could mean 1 or 1000"),
        ("1000", "1,000", 4, "digits only"),
        # What would widen a rule
        *(("owner: alice", f"owner: {empty}", 14, "owner`") for empty in ("", "~", "[]", "''", "[~]")),
        ("reason: over", "reason: ''", 15, "is empty"),
        ("expr: RequestCpus > 1", "expr: ''", 16, "not a valid"),
        ("routed: false", "attempts:", 17, "has no value"),
        ("routed: false", "<<:", 17, "takes a mapping"),
        ("dag_retry: true", "dag_retry:", 26, "`dag_retry` has no value"),
        ("dag_retry: true", "# dag_retry: true", 25, "`if` has no value"),
        ("tests:", "  - {name: b, when: , steps: [{action: remove}]}\ntests:", 27, "`when` has no value"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_gets_its_file_its_line_and_a_fix(read, old, new, line, words):
    assert re.match(rf".*/p\.yaml:{line}: .*{re.escape(words)}", str(refusal(read, edited(old, new))))


def bomb(first, repeat):
    return "\n".join([f"a0: &a0 {first}", *(f"a{n}: &a{n} {repeat(f'*a{n - 1}')}" for n in range(1, 15))])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "starts with `version: 1`"),
        ("version: 1", "there are no rules"),
        (CLEAN.encode("cp1252"), ":8: this is not UTF-8"),
        (edited("alice", "al\0ice"), ":14: not valid YAML"),
        (f"{CLEAN}---\n{CLEAN}", "single document"),
        (CLEAN + "#" * document.MAX_BYTES, "larger than the limit of 512 KiB"),
        ("a: " + "[" * 100_000, "nested more than 20"),
        ("a: &a [*a]", "nested more than 20"),
        ("a: &a {<<: *a}", "nested more than 20"),
        (bomb("x", lambda alias: f"[{', '.join([alias] * 9)}]"), "limit of 200,000 values"),
        (bomb("{}", lambda alias: f"{{<<: [{', '.join([alias] * 9)}]}}"), "limit of 200,000 values"),
        (f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 300}]", "limit of 200,000 values"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_is_no_policy_is_refused(read, content, words):
    assert words in str(refusal(read, content))


def test_the_reserved_names_are_those_that_reports_use():
    assert set(load.RESERVED) == {metrics.NO_RULE, guard.RETRY_RULE, lineage.RULE}


def test_an_anchor_may_be_used_again(read, recwarn):
    assert read(edited("alice", "&a alice").replace("90m", "&a 90m")) == read(CLEAN)
    assert not recwarn


def test_a_section_may_be_commented_out(read):
    assert read("version: 1\nextends: default\nlimits:\nrules:\ntests:\n").rules == Rulebook.read(None).policy.rules


def test_the_shipped_policy_is_the_same_when_read_as_a_sites(read):
    assert read(load.SHIPPED.read_bytes()) == Rulebook.read(None).policy


def test_a_folder_is_read_in_the_order_of_its_names(tmp_path):
    rule = "version: 1\nlimits: {%s}\nrules: [{name: %s, steps: [{action: alert}]}]"
    (tmp_path / "2.YML").write_text(rule % ("attempts_per_job: 2", "more-memory") + "\nextends: default")
    (tmp_path / "1.yaml").write_text(rule % ("attempts_per_job: 1, removals_per_hour: 7", "first"))
    for ignored in (".1.yaml", "1.yaml~", "policy.schema.json"):
        (tmp_path / ignored).write_text("[")
    policy = Rulebook.read(tmp_path).policy
    names = [rule.name for rule in policy.rules]
    assert (names[:3], names.count("more-memory")) == (["first", "more-memory", "leave-owner-policy"], 1)
    assert (policy.limits.attempts_per_job, policy.limits.removals_per_hour) == (2, 7)


@pytest.mark.parametrize(("name", "words"), [("", "no .yaml file"), ("gone", "No such file"), ("x" * 300, "too long")])
def test_a_path_with_no_policy_is_named(tmp_path, name, words):
    with pytest.raises(PolicyError, match=f"{tmp_path}.*{words}"):
        Rulebook.read(tmp_path / name)


PIECES = re.findall(r"[\w.-]+|\s+|.", CLEAN)
ODD = [*"[]{}:,&*!|>'\"%@`#?~=\t\n\0\\", "", "<<", "&a ", "*a", "!!set ", "- ", '"\\ud800"', '"\\0"', "[]", "{}"]
ODD += ["-1", "0", ".inf", "nan", "1e999", "9" * 30, "9" * 5000, "٣", "[a]", "{a: b}", "%YAML 1.3\n---\n", "ProcId"]
WORDS = [index for index, piece in enumerate(PIECES) if piece[0].isalnum()]
mutations = st.dictionaries(
    st.sampled_from(WORDS) | st.sampled_from(range(len(PIECES))),
    st.sampled_from(ODD) | st.sampled_from(PIECES) | st.text(max_size=3),
    min_size=1,
    max_size=2,
).map(lambda changes: "".join(changes.get(index, piece) for index, piece in enumerate(PIECES)).encode())


@reusing_a_file
@given(mutations | st.binary())
def test_any_file_is_either_checked_or_refused_with_a_line(tmp_path, content):
    (tmp_path / "p.yaml").write_bytes(content)
    try:
        found = review(tmp_path / "p.yaml")
        remarks = found.warnings + found.failures
    except PolicyError as error:
        remarks = error.args
    assert all(remark.line and remark.message for remark in remarks)
