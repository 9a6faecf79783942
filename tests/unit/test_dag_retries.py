"""What a DAG's files allow. tests/pool/test_dag_files.py checks the plainer cases against DAGMan itself."""

from posixpath import normpath

import pytest

from healer.dag.command import command_from
from healer.dag.files import UnreadableError
from healer.dag.retries import RetryRules

A = "JOB A a.sub\n"
FILES = {
    "/bare": A,
    "/three": A + "RETRY A 3\n",
    "/all": "RETRY ALL_NODES 2\n",
    "/nested": "SPLICE T three\n",
    "/d/inner": "INCLUDE three\n",
    "/twice": "SPLICE L twice\nSPLICE R twice\n",
    "/many": "INCLUDE all\n" * 100,
}


def rules(text, arguments="-Dag w"):
    files = FILES | {"/w": text}
    return RetryRules(command_from("/", arguments), None, lambda path: files[normpath(path)])


@pytest.mark.parametrize(
    ("text", "node", "allowed"),
    [
        ("RETRY A 3\n" + A, "A", 3),
        (A + "RETRY A 3\nRETRY A 1", "A", 1),
        (A + "RETRY A 1\nRETRY A 3", "A", 3),
        (A + "# RETRY A 3\n// RETRY A 3", "A", 0),
        (A + 'VARS A x="1" \\\n RETRY A 3', "A", 0),
        (A + "RETRY \\\n# why\n A 3", "A", 3),
        (A + "SUBMIT-DESCRIPTION d @=end\nRETRY A 3\n}\n@end\n", "A", 0),
        ("JOB A {\nx = 1\n} DIR d\nRETRY A 3", "A", 3),
        (A + "RETRY ALL_NODES 3", "a", 0),
        ("SERVICE A a.sub\nRETRY ALL_NODES 3", "A", 0),
        ("SUBDAG EXTERNAL A a.dag\nRETRY A 3", "A", 3),
        (A + "RETRY A 3\nSCRIPT PRE A POST\nSCRIPT HOLD A x", "A", 3),
        (A + "RETRY A 3\nscript debug POST all defer 1 1 post A x", "A", 0),
        (A + "JOB B b\nRETRY A 3\nSCRIPT POST B x", "A", 3),
        (A + "RETRY A 3 UNLESS-EXIT -1002\nRETRY A 3", "A", 0),  # DAGMan never clears it
        (A + "RETRY A 3\nabort_dag_on ALL_NODES -1002", "A", 0),
        ("RETRY ALL_NODES 3\nINCLUDE bare", "A", 0),
        ("INCLUDE all\n" + A, "A", 0),
        (A + "INCLUDE all\nRETRY A 5", "A", 2),
        ("SPLICE S nested", "S+T+A", 3),
        ("SPLICE S three\nSPLICE U bare", "U+A", 0),
        ("SPLICE S three\nRETRY ALL_NODES 1", "S+A", 1),
        ("SPLICE S three\nSCRIPT POST ALL_NODES x", "S+A", 0),
    ],
)
def test_allowed_retries(text, node, allowed):
    assert rules(text).allowed(node) == allowed


def test_all_nodes_in_one_dag_file_is_not_trusted_to_reach_another():
    assert rules(A, "-Dag w -Dag all").allowed("0.A") == 0


@pytest.mark.parametrize(
    "text",
    [
        "TELEPORT A",
        "RETRY A three",
        "RETRY A",
        "SCRIPT SOON POST A x",
        "RETRY A 1\\\n0",
        "RETRY A \\\n\n1",
        "RETRY A 1 \\",
        "# comment \\\nRETRY A 0",
        "JOB B {\nRETRY A 1",
        'INCLUDE "three"',
        "INCLUDE w",
        "INCLUDE twice",
        "INCLUDE many\n" * 100,
        "\0\0\0",
    ],
)
def test_what_cannot_be_followed_is_refused(text):
    with pytest.raises(UnreadableError):
        rules(A + text)


def test_use_dag_dir_leaves_an_include_within_another_folder_in_doubt():
    assert rules("INCLUDE d/inner").allowed("A") == 3
    with pytest.raises(UnreadableError):
        rules("INCLUDE d/inner", "-Dag w -UseDagDir")
