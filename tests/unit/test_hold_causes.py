import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError
from ruamel.yaml import YAML

from healer.diagnose.holds import HoldTable
from healer.policy.causes import Cause, builtin_causes

CASES = YAML(typ="safe").load(Path(__file__).with_name("holds.yaml"))
TABLE = HoldTable()
ACTED_ON = {
    *("transfer-transient", "transfer-unclassified", "output-transient", "host-fault", "grid-transient"),
    *("memory", "disk", "output-missing"),
}
DOWNLOAD = "Transfer input files failure at execution point slot1@wn.test using protocol https. Details: "
UPLOAD = "Transfer output files failure at execution point slot1@wn.test while sending files to access point ap. "


@pytest.mark.parametrize("case", CASES, ids=[f"{case['cause']}-{n}" for n, case in enumerate(CASES)])
def test_a_hold_gets_its_cause_and_source(case):
    found = TABLE.diagnose(case["code"], case["subcode"], case["reason"])
    assert found == (case["cause"], case.get("source", found.source))


@pytest.mark.parametrize("code", [None, *range(50), 1000, 1037, 2000])
def test_every_code_of_htcondor_has_a_name_and_none_is_acted_on_by_accident(code):
    cause = TABLE.diagnose(code, None, "").cause
    assert cause != "unknown"
    assert cause not in ACTED_ON or code in (28, 29, 40)


@pytest.mark.parametrize("code", [-1, 0, 50, 999])
def test_anything_else_is_unknown(code):
    assert TABLE.diagnose(code, 0, "the moon is full") == ("unknown", None)


def test_the_shipped_rows_are_valid_as_site_rows_and_have_advice():
    for row in builtin_causes():
        Cause.model_validate(row.model_dump(exclude_defaults=True))
    assert {*ACTED_ON, "unknown"} <= TABLE.names
    assert all(TABLE.advice(name).endswith(".") for name in TABLE.names)


@pytest.mark.parametrize(
    "row",
    [
        {"name": "x"},
        {"name": "x", "unless": "y"},
        {"name": "Upper", "code": 1},
        {"name": "x\n", "code": 1},
        {"name": "x", "code": True},
        {"name": "x", "code": [], "subcode": 1},
        {"name": "x", "reason": "("},
        {"name": "x", "reason": ""},
        {"name": "x", "code": 1, "source": "disk"},
        {"name": "x", "code": 1, "colour": "red"},
    ],
)
def test_a_bad_site_row_is_refused(row):
    with pytest.raises(ValidationError):
        Cause.model_validate(row)


def test_site_rows_come_first_and_see_the_whole_reason():
    table = HoldTable([Cause(name="cvmfs-down", code=[6, 26], reason=["^x$", "/CVMFS/"], source="filesystem")])
    assert table.diagnose(6, 2, "Failed to execute '/cvmfs/sw.test/a/b'") == ("cvmfs-down", "/cvmfs/sw.test")
    assert table.diagnose(6, 2, "Failed to execute '/home/a/b'") == ("cannot-execute", "/home")
    assert table.diagnose(26, 0, "\udc80 /cvmfs/").cause == "cvmfs-down"
    assert "cvmfs-down" in table.names
    assert table.advice("cvmfs-down")


def test_a_site_row_may_add_to_a_built_in_cause_or_reword_its_advice():
    table = HoldTable([Cause(name="memory", code=26, subcode=7), Cause(name="disk", subcode=8, advice="Call us.")])
    assert table.diagnose(26, 7, "").cause == "memory"
    assert (table.advice("memory"), table.advice("disk")) == (TABLE.advice("memory"), "Call us.")


@pytest.mark.parametrize(("code", "cause"), [(1, "user-hold"), (15, "submitted-on-hold"), (16, "spooling")])
def test_no_site_row_renames_a_deliberate_hold(code, cause):
    assert HoldTable([Cause(name="memory", reason=".")]).diagnose(code, 0, "anything") == (cause, None)


@pytest.mark.parametrize(
    ("url", "source"),
    [
        ("https://kim:p@ss@Data.Test/a@b?token=1", "data.test"),
        ("https://kim:se/cret@data.test/a", None),
        ("https://data.test:443?x=1", "data.test"),
        ("http://127.0.0.1:8001/a", "127.0.0.1:8001"),
        ("root://[2001:db8::1]:1094//store/a", "[2001:db8::1]:1094"),
        ("osdf:///proj/kim/a", "osdf:///proj"),
        ("file:///mnt/big/kim/a", "/mnt/big"),
    ],
)
def test_a_url_gives_its_server_and_no_secret(url, source):
    assert TABLE.diagnose(13, 256, f"{DOWNLOAD}timed out ( URL file = {url} )|").source == source


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("/home/kim/a", "/home"),
        ("/cvmfs/sw.test/a/b", "/cvmfs/sw.test"),
        ("/var/lib/condor/execute/dir_12/a", None),
        ("relative/a", None),
    ],
)
def test_a_path_gives_its_file_system(path, source):
    assert TABLE.diagnose(6, 2, f"Failed to execute '{path}' with arguments /data/x: (errno=2: '')").source == source


WORDS = "timeout memory disk exceeded request 404 503 forbidden glexec quota crash download plugin oom-killed busy"
misleading = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=4)
FORMS = [
    (13, 256, "-", DOWNLOAD + "returned error: 404 ( URL file = https://{0}.test/{0} )|"),
    (13, 256, "/", DOWNLOAD + 'Get "https://a.test/{0}": connection reset ( URL file = https://a.test/{0} )|'),
    (13, 256, "-", DOWNLOAD + "Could not resolve host: {0}"),
    (13, 256, "_", DOWNLOAD + "odd trouble with {0}.dat on {0}.test"),
    (
        13,
        2,
        " ",
        "Transfer input files failure at access point ap. Details: reading from file {0}: (errno 2) No such file",
    ),
    (12, 2, " ", UPLOAD + "Details: reading from file /execute/dir_1/{0}: (errno 2) No such file or directory"),
    (6, 2, " ", "Error from slot1@wn: Failed to execute '/a/{0}' with arguments {0}: (errno=2: 'No such file')"),
    (7, 2, " ", "Error from slot1@wn: Failed to open '/a/{0}' as standard output: No such file or directory"),
    (21, 0, "-", "Error from slot1@{0}: job was evicted too often"),
    (21, 0, "-", "Error from {0}: memory usage exceeded request_memory"),
    (26, 0, " > ", "The system macro SYSTEM_PERIODIC_HOLD expression '{0}' evaluated to TRUE"),
]


@pytest.mark.parametrize(("code", "subcode", "joint", "form"), FORMS)
@given(words=misleading)
def test_words_in_a_name_never_change_the_cause(code, subcode, joint, form, words):
    plain = TABLE.diagnose(code, subcode, form.format("x")).cause
    assert TABLE.diagnose(code, subcode, form.format(joint.join(words))).cause == plain


@given(st.sampled_from([None, 0, 6, 12, 13, 21, 26]), st.none() | st.integers(), st.text(st.characters()))
def test_any_text_gets_a_known_name(code, subcode, reason):
    assert TABLE.diagnose(code, subcode, reason).cause in TABLE.names


@pytest.mark.parametrize("piece", ["a", " ", " '", "/", "://a@", "1*", " to a-", "reading from file ", "(Version: "])
def test_a_hostile_reason_takes_little_time(piece):
    table = HoldTable(
        [Cause(name=kind, subcode=n, source=kind) for n, kind in enumerate(["url", "host", "filesystem"])]
    )
    started = time.process_time()
    for subcode in range(4):
        table.diagnose(13, subcode, piece * (16_000 // len(piece)))
    assert time.process_time() - started < 0.5
