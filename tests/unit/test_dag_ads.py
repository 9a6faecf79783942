"""Recognising DAGMan jobs and reading their command lines."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from healer.condor.dagman import ATTRIBUTES, dagman_from
from healer.dag.command import command_from

AD = {
    "clusterid": 7,
    "jobuniverse": 7,
    "jobstatus": 2,
    "owner": "alice",
    "iwd": "/home/a",
    "arguments": "-f -Dag w.dag",
}
PARKED = AD | {"jobstatus": 5, "holdreasoncode": 3, "holdreasonsubcode": 4325, "healerparks": True}


@pytest.mark.parametrize(
    ("change", "is_dagman"),
    [
        ({}, True),
        ({"jobuniverse": 5}, False),
        ({"arguments": "--dag w.dag"}, False),
        ({"clusterid": "7"}, False),
        ({"arguments": "-Dag " + "x" * 10**6, "dag_status": 0}, True),
        ({"arguments": None, "otherjobremoverequirements": "DAGManJobId =?= 7"}, True),
    ],
)
def test_one_sign_is_enough_to_know_a_dagman(change, is_dagman):
    assert (dagman_from(AD | change) is not None) == is_dagman


@pytest.mark.parametrize(
    "change", [{"jobstatus": 3}, {"holdreasoncode": 1}, {"holdreasonsubcode": 0}, {"healerparks": 1}]
)
def test_only_the_transforms_own_hold_is_parking(change):
    assert dagman_from(PARKED).parked
    assert not dagman_from(PARKED | change).parked


@pytest.mark.parametrize(("value", "opted_out"), [(True, True), ("/Expr(Mine)/", True), (False, False), (None, False)])
def test_an_expression_counts_as_opting_out(value, opted_out):
    assert dagman_from(AD | {"healerignore": value}).opted_out == opted_out


def test_the_key_follows_the_file_and_the_owner():
    key = dagman_from(AD).key
    assert dagman_from(AD | {"clusterid": 8, "iwd": "/home", "arguments": "-Dag ./a/w.dag -MaxJobs 2"}).key == key
    assert dagman_from(AD | {"owner": "bob"}).key != key
    assert dagman_from(AD | {"iwd": "/home/b"}).key != key


def test_an_exit_code_left_from_before_a_release_is_no_failure():
    assert dagman_from(PARKED | {"exitcode": 1}).failed
    assert not dagman_from(AD | {"exitcode": 1}).failed


ANYTHING = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.lists(st.integers())


@given(st.dictionaries(st.sampled_from([name.lower() for name in ATTRIBUTES]), ANYTHING))
def test_mistyped_attributes_never_raise(values):
    hash(dagman_from(AD | values))


@pytest.mark.parametrize(
    ("arguments", "log", "rerun"),
    [
        ("-Dag a -Dag /b", "/x y/a.dagman.out", "a /b"),
        ("-Dag it''''s' 'on -force", "/x y/it's on.dagman.out", """'it'"'"'s on'"""),
        ("-Dag d/a -UseDagDir -outfile_dir o -DoRescueFrom 2", "/x y/o/a.dagman.out", "-usedagdir -outfile_dir o d/a"),
        ("-Dag $(reboot) -MaxJobs 3", "/x y/$(reboot).dagman.out", "-maxjobs 3 '$(reboot)'"),
    ],
)
def test_the_command_line_gives_the_log_and_a_quoted_rerun(arguments, log, rerun):
    command = command_from("/x y", arguments)
    assert command.log == log
    assert command.rerun() == f"cd '/x y' && condor_submit_dag {rerun}"


@pytest.mark.parametrize(
    ("options", "safe"),
    [
        ("-AutoRescue 1 -DoRescueFrom 0", True),
        ("-AutoRescue 0", False),
        ("-DoRescueFrom 2", False),
        ("-RescueFile r", False),
        ("-load_save s", False),
    ],
)
def test_some_options_bypass_the_newest_rescue_file(options, safe):
    assert command_from("/", f"-Dag a {options}").uses_newest_rescue == safe
