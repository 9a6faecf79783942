"""How far requests are raised."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from kit import DOUBLE, policy
from planning import NOW, Facts, decide, hungry, ladder, raised, stamped

from healer.decide.raises import round_up
from healer.records import DISK, MEMORY, Action, Answer, Request, Stamp

CEILING = 16384  # of DOUBLE
sizes = st.integers(0, 20_000)


def memory(decision):
    return dict(decision.move.answer.raised).get(MEMORY) if decision.move else None


@pytest.mark.parametrize(
    ("job", "largest", "expected"),
    [
        (hungry(2100), None, [4224, 8448, CEILING]),
        (hungry(32, provided=128), None, [256, 512, 1024, 2048, 4096]),
        (hungry(1000, used=5000), None, [10240, CEILING]),
        (hungry(2100), 6000, [4224, 6000]),
        (hungry(CEILING), None, []),
        (hungry(30_000), None, []),
        (hungry(1000, used=CEILING * 5 // 4), None, [CEILING]),
        (hungry(1000, used=CEILING * 5 // 4 + 1), None, []),
        (hungry(1000, used=8000), 6000, []),
        (hungry(requests=()), None, []),
    ],
)
def test_a_request_climbs_to_what_the_policy_and_the_slots_allow(job, largest, expected):
    *releases, last = ladder(job, DOUBLE, facts=Facts({MEMORY: largest} if largest else {}))
    assert ([*map(memory, releases)], last.action) == (expected, "alert")


@given(sizes, sizes, sizes, st.integers(1, 20_000))
def test_a_raise_is_made_exactly_when_it_could_help(request, provided, used, largest):
    value = memory(decide(hungry(request, provided, used), DOUBLE, facts=Facts({MEMORY: largest})))
    most = min(CEILING, largest)
    if request < most and used <= most * 1.25:  # the schedd rounds usage up by that much
        assert min(2 * max(request, provided, used), most) <= value <= most
    else:
        assert value is None


@given(st.sampled_from([MEMORY, DISK]), st.integers(1, 2**40))
def test_rounding_adds_little_and_stays_on_the_ladder(attribute, value):
    rounded = round_up(attribute, value)
    assert value <= rounded <= value + max(value / 32, 128 if attribute == MEMORY else 1024)
    assert round_up(attribute, rounded) == rounded


def test_like_requests_share_a_rung():
    assert len({round_up(MEMORY, value) for value in range(2**15, 2**16)}) == 33


@given(st.integers(1, CEILING - 1))
def test_a_crash_after_the_raise_does_not_raise_again(request):
    first = decide(job := hungry(request), DOUBLE)
    assert decide(raised(stamped(job, first), first), DOUBLE).move.answer == first.move.answer


@given(st.integers(0, 3), st.integers(0, 2**62), st.integers(0, 12), st.sampled_from(Action), st.booleans())
def test_a_forged_stamp_gains_nothing(hold, value, count, action, free):
    forged = Answer(hold, "test", action, count, (("test", count),), ((MEMORY, value), ("JobPrio", value)), free=free)
    move = decide(hungry(2048, stamp=Stamp(forged, "b", NOW)), DOUBLE).move
    assert move is None or all(name == MEMORY and amount <= 4096 for name, amount in move.answer.raised)


def test_a_sites_own_attribute_is_raised_without_rounding():
    text = policy("[{action: release, times: 5, raise: {MaxRuntime: {factor: 1.5, max: 200}}}]")
    decisions = ladder(hungry(requests=(Request("MaxRuntime", 101),)), text)
    assert [each.move.answer.raised for each in decisions[:-1]] == [(("MaxRuntime", 152),), (("MaxRuntime", 200),)]


@pytest.mark.parametrize(("used", "disk", "names"), [(0, 1, [MEMORY, DISK]), (0, 2**30, [MEMORY]), (6000, 1, None)])
def test_a_step_with_two_raises_needs_the_one_that_cures(used, disk, names):
    text = policy("[{action: release, raise: {memory: {max: 4GB}, disk: {max: 4GB}}}]")
    move = decide(hungry(requests=(Request(MEMORY, 1024, used=used), Request(DISK, disk))), text).move
    assert (move and [name for name, _ in move.answer.raised]) == names


def test_an_owners_formula_is_kept_or_else_left_alone():
    kept, unwritable = (hungry(requests=(Request(MEMORY, 1024, formula=text),)) for text in ("512 * Cpus", 'f("\n")'))
    assert decide(kept, DOUBLE).move.formulas == ((MEMORY, "512 * Cpus"),)
    assert decide(unwritable, DOUBLE).action == "alert"


def test_no_raise_is_made_while_the_slots_are_unknown():
    assert decide(hungry(), DOUBLE, facts=Facts(slots=None)).blocked_by == "collector"
