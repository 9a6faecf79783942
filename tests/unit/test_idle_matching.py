"""The matcher takes shortcuts. HTCondor's own `symmetricMatch`, pair by pair, says whether they are sound."""

import random

import pytest

from healer.condor.bindings import classad
from healer.diagnose.idle.ads import as_text
from healer.diagnose.idle.clauses import Trial
from healer.diagnose.idle.matching import Matcher
from healer.diagnose.idle.mismatch import mismatch
from healer.diagnose.idle.syntax import form_of

OF_JOBS = [
    "TARGET.Memory >= RequestMemory",
    "Memory - 300 < MY.RequestMemory * 2",
    "RequestMemory - 2 * TARGET.Memory > -3000",
    "TARGET.Memory * TARGET.Memory - 4000 * TARGET.Memory > -3000000",
    "TARGET.Memory % 7 < 3",
    "TARGET.Memory > Half",
    "TARGET.Load <= 0.5",
    "TARGET.Load * -2 + TARGET.Cpus > 1",
    'TARGET.Site == "site3"',
    'Site =!= "SITE4"',
    "TARGET.Site != Avoid",
    'TARGET.Site =?= "a && (b"',
    'regexp("^site\\\\d$", TARGET.Site)',
    "TARGET.Fast",
    "Fast",
    "TARGET.Cpus",
    "TARGET.Site",
    "Picky",
    "TARGET.Policy",
    "TARGET.Nothing > 1",
    "countMatches(MY.RequireGPUs, TARGET.AvailableGPUs) >= 1",
    "true",
]
OF_SLOTS = [
    "TARGET.RequestMemory <= MY.Memory",
    "RequestMemory < Memory + 200",
    'TARGET.Owner == "ann"',
    'Owner =!= "bob"',
    "TARGET.Avoid != Site",
    "Load < 0.8",
    "Fast",
    "TARGET.Fast",
    "TARGET.Picky",
    "TARGET.Half > 900",
    "TARGET.Owner > 3",
    "true",
]
TEMPLATES = [
    *["{} && {}", "({}) && ({})", "{} || {}", "({} || {} || {})"] * 2,
    *["({} ? {} : {})", "({} ? {} ? {} : {} : {})", "ifThenElse({}, {}, {})", "!({})", "({}) ?: ({})", "Fast ?: ({})"],
]


def expression(chance, clauses, depth):
    if depth == 0 or chance.random() < 0.2:
        return chance.choice(clauses)
    template = chance.choice(TEMPLATES)
    return template.format(*(expression(chance, clauses, depth - 1) for _ in range(template.count("{}"))))


def ad_of(chance, requirements, **attributes):
    kept = "".join(f"{name} = {text};" for name, text in attributes.items() if chance.random() < 0.9)
    return classad.ClassAd(f"[{kept} Requirements = {requirements}]")


def random_pool(seed):
    chance = random.Random(seed)
    policies = [expression(chance, OF_SLOTS, 2) for _ in range(5)]
    slots = [
        ad_of(
            chance,
            chance.choice(["Policy", "Policy || Fast", "MY.Policy && Cpus > 1"]),
            Policy=chance.choice(policies),
            Memory=chance.choice([chance.randrange(4000)] * 8 + ['"lots"', "Cpus * 500", "1500.5"]),
            Cpus=chance.randrange(4),
            Load=round(chance.random(), 2),
            Site=chance.choice([f'"{chance.choice(["site", "SITE"])}{chance.randrange(12)}"'] * 8 + ['"a && (b"', "7"]),
            Fast=chance.choice(["true", "false", "Load < 0.3"]),
            AvailableGPUs=chance.choice(["{}", "{GPUs_a}", "{GPUs_a, GPUs_b}"]),
            GPUs_a=f"[Capability = {chance.choice([6.1, 8.0])}]",
            GPUs_b="[Capability = 9.0]",
        )
        for _ in range(80)
    ]
    jobs = [
        ad_of(
            chance,
            expression(chance, OF_JOBS, chance.randrange(4)),
            Owner=chance.choice(['"ann"', '"bob"', '"ANN"']),
            RequestMemory=chance.choice([chance.randrange(3000), 1000, "TARGET.Cpus * 400"]),
            Half=chance.choice(["RequestMemory / 2", "TARGET.Memory % 1000 * 3"]),
            Avoid=chance.choice(['"site1"', '"site2"', "TARGET.Site"]),
            Picky=expression(chance, OF_JOBS[:9], 1),
            Fast=chance.choice(["true", "false"]),
        )
        for _ in range(40)
    ]
    for job in jobs:  # never missing: after a countMatches without it, HTCondor loses TARGET
        job["RequireGPUs"] = classad.ExprTree(chance.choice(["Capability > 7", "Capability > 8.5"]))
    for job in jobs[::2]:
        job.pop("Fast", None)
    return jobs, slots


@pytest.mark.parametrize("seed", range(25))
def test_every_pair_gets_the_verdict_of_symmetric_match(seed):
    jobs, slots = random_pool(seed)
    matcher = Matcher(list(as_text(slots)))
    matches = 0
    for job, text in zip(jobs, as_text(jobs), strict=True):
        match = matcher.match(text)
        expected = [job.symmetricMatch(slot) for slot in slots]
        assert [bool(match.mutual >> row & 1) for row in range(len(slots))] == expected, job
        matches += sum(expected)
        if not any(expected):
            assert mismatch(match).cause in ("too-big", "requirements-unmet", "rejected-by-slots")
    assert 0 < matches < len(jobs) * len(slots)


def test_thresholds_and_names_are_not_tried_slot_by_slot(monkeypatch):
    evaluations = []
    evaluate = Trial.value
    monkeypatch.setattr(Trial, "value", lambda *arguments: evaluations.append(1) or evaluate(*arguments))
    start = "TARGET.RequestDisk + 10 <= MY.Disk"
    matcher = Matcher([{"machine": f'"n{n}"', "disk": str(n), "requirements": start} for n in range(5000)])
    job = {"requestdisk": "990", "requirements": 'TARGET.Disk >= RequestDisk && TARGET.Machine != "N4000"'}

    assert (matcher.match(job).mutual & matcher.table.present).bit_count() == 3999
    assert len(evaluations) < 50


@pytest.mark.parametrize(
    ("text", "operands"),
    [
        ('(a == "x && y") && b', ('(a == "x && y")', "b")),
        (r'a == "\" && (" && b', (r'a == "\" && ("', "b")),
        ("'a && b' && f(c && d, {e && g})", ("'a && b'", "f(c && d, {e && g})")),
        ("((a && b || c))", ("a && b", "c")),
        ("(a) && (b)", ("(a)", "(b)")),
        ("a && b ? c ? d : e : f && g", ("a && b", "c ? d : e", "f && g")),
        ("a ?: b && c", ("a ?: b", "c")),
        ("ifThenElse(a, f(b, c), d)", ("a", "f(b, c)", "d")),
        ("1.0E+05 < a", ("1.0E+05", "a")),
    ],
)
def test_an_expression_is_split_at_its_outermost_operator(text, operands):
    assert form_of(text).operands == operands
