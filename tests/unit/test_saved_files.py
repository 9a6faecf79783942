"""`healer plan --jobs`, on files as people save them and as they get damaged."""

import gzip
import json
import os
import subprocess

import pytest
from planning import NOW, download, rulebook

from healer import settings
from healer.cli import plan_report
from healer.condor import saved
from healer.errors import HealerError
from healer.service import plans
from sandbox.healer import COMMAND

BANNER = "\n\n-- Schedd: ap1.example.org : <192.0.2.1:9618?... @ 01/05/27 12:00:00\n"
COMMON = {"ProcId": 0, "Owner": "zoë", "JobStatus": 5, "NumHolds": 1, "EnteredCurrentStatus": NOW, "ServerTime": NOW}
COMMON |= {"GlobalJobId": "ap1#1.0#1", "RequestMemory": 2100, "User": "zoë@example.org"}
ADS = [
    COMMON | {"ClusterId": 1, "HoldReasonCode": 34, "HoldReason": "over memory limit", "MemoryUsage": "/Expr(2098+0)/"},
    COMMON | {"ClusterId": 2, "HoldReasonCode": 13, "HoldReasonSubCode": 1, "HoldReason": download()["reason"]},
    COMMON | {"ClusterId": 3, "HoldReasonCode": 1, "HoldReason": 'via condor_hold: "[later]"'},
    COMMON | {"ClusterId": 4, "HoldReasonCode": 34, "HoldReason": "over memory limit", "HealerIgnore": True},
]


def as_json(ads):
    items = (json.dumps(ad, indent=2, ensure_ascii=False).replace("/", "\\/") for ad in ads)
    return "[\n" + "\n,\n".join(items) + "\n]\n"


def as_jsonl(ads):
    return "".join(json.dumps(ad) + "\n" for ad in ads)


def as_long(ads):
    def text(value):
        return value[6:-2] if str(value).startswith("/Expr(") else json.dumps(value, ensure_ascii=False)

    return "".join("".join(f"{name} = {text(ad[name])}\n" for name in sorted(ad, key=str.lower)) + "\n" for ad in ads)


def renamed(change):
    return [{change(name): value for name, value in ad.items()} for ad in ADS]


SAVINGS = {
    "as printed": lambda form: form(ADS).encode(),
    "CRLF": lambda form: form(ADS).replace("\n", "\r\n").encode(),
    "BOM": lambda form: form(ADS).encode("utf-8-sig"),
    "PowerShell": lambda form: form(ADS).replace("\n", "\r\n").encode("utf-16"),
    "big-endian": lambda form: ("\ufeff" + form(ADS)).encode("utf-16-be"),
    "no last newline": lambda form: form(ADS).rstrip().encode(),
    "banner": lambda form: (BANNER + form(ADS)).encode(),
    "two outputs": lambda form: (BANNER + form(ADS[:1]) + BANNER + form(ADS[1:])).encode(),
    "lower case": lambda form: form(renamed(str.lower)).encode(),
    "upper case": lambda form: form(renamed(str.upper)).encode(),
}


@pytest.fixture
def plan(tmp_path):
    def plan(content):
        (path := tmp_path / "jobs").write_bytes(content)
        return plans.of_saved(path, None, settings.Settings(), rulebook())

    return plan


@pytest.mark.parametrize("form", [as_json, as_jsonl, as_long])
@pytest.mark.parametrize("saving", SAVINGS)
def test_every_form_gives_the_same_plan(plan, form, saving):
    rows = list(plan_report.rows(plan(SAVINGS[saving](form))))
    assert rows == list(plan_report.rows(plan(json.dumps(ADS).encode())))
    assert [(row["schedd"], row["owner"], row["job"], row["action"], row["set"]) for row in rows] == [
        ("ap1", "zoë", "1.0", "release", {"RequestMemory": 4224}),
        ("ap1", "zoë", "2.0", "release", {}),
        ("ap1", "zoë", "3.0", "ignore", {}),
        ("ap1", "zoë", "4.0", "ignore", {}),
    ]
    assert rows[0]["detail"] == "used 2098 MiB of 2100"


@pytest.mark.parametrize("chunk", range(80, 120, 3))
def test_ads_and_banners_may_straddle_the_pieces_that_are_read(plan, monkeypatch, chunk):
    monkeypatch.setattr(saved, "_CHUNK", chunk)
    assert len(plan("".join(BANNER + as_json([ad]) for ad in ADS).encode()).decisions) == len(ADS)


def test_json_that_is_cut_inside_or_between_ads_is_refused(plan):
    whole = as_json(ADS[:2]).rstrip().encode()
    for end in [1, *range(len(whole) // 2 - 50, len(whole) // 2 + 50), len(whole) - 1]:
        with pytest.raises(HealerError, match="cut short"):
            plan(whole[:end])


def test_long_output_that_is_cut_inside_an_ad_is_refused(plan):
    whole = as_long(ADS[:2]).encode()
    for end in range(len(as_long(ADS[:1]).encode()) + 1, whole.rindex(b"User"), 3):
        with pytest.raises(HealerError, match="ad 2 "):
            plan(whole[:end])


def test_a_bad_line_does_not_silently_lose_the_attributes_after_it(plan):
    with pytest.raises(HealerError, match=r"ad 4 .*: HealerIgnore = true &&"):
        plan(as_long(ADS).replace("HealerIgnore = true", "HealerIgnore = true &&").encode())


def test_jobs_that_share_an_id_are_not_lost_in_silence(plan):
    [problem] = plan(as_json([ADS[0], ADS[0] | {"GlobalJobId": "ap2#1.0#1"}]).encode()).problems
    assert "1 ad(s) repeat a job id" in problem


def test_an_ad_with_no_id_is_reported_and_spares_the_rest(plan):
    nameless = {name: value for name, value in ADS[0].items() if name != "ProcId"}
    made = plan(as_json([ADS[1], nameless]).encode())
    assert [each.finding.job.name for each in made.decisions] == ["2.0"]
    assert "no ProcId" in made.problems[0]


@pytest.mark.parametrize(
    ("content", "status", "said"),
    [
        (b"", 0, "no job is held"),  # what condor_q prints for an empty queue
        (as_json(ADS).encode()[:-200], 1, "ad 4 is cut short"),
        (gzip.compress(as_json(ADS).encode(), mtime=0), 1, "not text"),
        (bytes(range(128, 256)), 1, "not whole"),
        (f"{BANNER}OWNER BATCH_NAME SUBMITTED DONE RUN IDLE\nalice ID: 1 1/5 12:00 _ _ 1\n".encode(), 1, "`-long`"),
        (b'<?xml version="1.0"?>\n<classads></classads>\n', 1, "`-long`"),
        (b"[1, 2]", 1, "not an ad"),
        (as_long([{"Name": "slot1@ep1", "Cpus": 1}]).encode(), 1, "output of condor_q"),
        (b"ClusterId = " + b"(" * 200_000 + b"1" + b")" * 200_000, 1, "ad 1"),
        (None, 1, "No such file"),
    ],
    ids=["empty", "cut", "gzip", "binary", "table", "xml", "numbers", "slots", "nested", "missing"],
)
def test_a_file_with_no_jobs_to_read_gets_one_line(tmp_path, content, status, said):
    (tmp_path / "env").touch()
    if content is not None:
        (tmp_path / "jobs").write_bytes(content)
    command = [COMMAND, "plan", "--jobs", tmp_path / "jobs", "--env-file", tmp_path / "env"]
    done = subprocess.run(command, env=os.environ | {"CONDOR_CONFIG": "ONLY_ENV"}, capture_output=True, text=True)
    [line] = (done.stdout + done.stderr).splitlines()
    assert said in line
    assert done.returncode == status
