"""Whole outages, cycle by cycle in made-up time, under the shipped policy and limits."""

import dataclasses
import json
import random
from collections import Counter, deque
from itertools import pairwise
from typing import NamedTuple

import pytest
from kit import policy
from planning import DAY, HOUR, MINUTE, NOW, OUT_OF_MEMORY, download, held, hungry, plan, stamped, upload

from healer.decide.pauses import Pause
from healer.decide.plan import Past
from healer.decide.weather import Weather
from healer.records import COMPLETED, HELD, IDLE, RUNNING, Action
from healer.report import memory

MAX_WAIT = 15 * MINUTE


class Release(NamedTuple):
    at: int
    job: tuple[int, int]
    owner: str
    kind: str  # probe, wave or step
    wave: int


class Site:
    """A queue of DAG nodes with a RETRY, which the policy removes once their steps are used up."""

    def __init__(self, count, fails, hold=None, owners=("alice",), interval=30, run_time=0, policy=None):
        self.fails, self.hold, self.policy = fails, hold or download(), policy
        self.interval, self.run_time = interval, run_time
        self.now, self.past, self.max_releases = NOW, Past(), None
        self.queue, self.completed, self.removed, self.releases = {}, [], [], []
        self.most_probes_out = self.submitted = 0
        self._lately = deque()
        for index in range(count):
            self.add(owners[index * len(owners) // count])

    def add(self, owner="alice", **fields):
        self.submitted += 1
        job = held(self.submitted, 0, owner, self.now, dagman=10**6, node="n", **self.hold)._replace(**fields)
        self.queue[job.id] = job
        return job.id

    @property
    def storms(self):
        return self.past.weather.active

    def run(self, seconds, each_cycle=lambda: None):
        end = self.now + seconds
        while self.now < end:
            each_cycle()
            self._cycle()
            self.now += self.interval
        return self

    def restart(self):
        saved = json.loads(json.dumps([dataclasses.asdict(storm) for storm in self.past.weather.storms]))
        self.past.weather = Weather([memory._storm(**fields) for fields in saved])

    def _cycle(self):
        left = self._run_jobs()
        while self._lately and self.now - self._lately[0] >= MINUTE:
            self._lately.popleft()
        self.past.spent = {"releases_per_minute": len(self._lately)}
        jobs = [*self.queue.values(), *left]
        for decision in plan(jobs, self.policy, self.now, self.past, max_releases=self.max_releases):
            if decision.is_due(self.now):
                self._carry_out(decision)
        probes = {each.job for each in self.releases[-5:] if each.kind == "probe"}
        out = sum(job in self.queue and self.queue[job].status != HELD for job in probes)
        self.most_probes_out = max(self.most_probes_out, out)

    def _run_jobs(self):
        left, late = [], self.hold.get("executed", False)
        for job in [job for job in self.queue.values() if job.status != HELD]:
            if late and self.now - job.since < self.run_time:
                self.queue[job.id] = job._replace(status=RUNNING, executed=True)
            elif self.fails(self.now - NOW, job):
                self.queue[job.id] = job._replace(status=HELD, since=self.now, holds=job.holds + 1)
            else:
                left.append(self.queue.pop(job.id)._replace(status=COMPLETED, executed=True))
        self.completed += left
        return left

    def _carry_out(self, decision):
        job, move = decision.finding.job, decision.move
        if decision.action is Action.REMOVE:
            self.removed.append(self.queue.pop(job.id))
            return
        kind = "step" if not move.answer.free else "probe" if "probe" in move.note else "wave"
        storm = self.storms.get((decision.finding.cause, decision.finding.source))
        self.releases.append(Release(self.now - NOW, job.id, job.owner, kind, storm.wave if storm else 0))
        self._lately.append(self.now)
        self.queue[job.id] = stamped(job, decision, self.now)._replace(status=IDLE, since=self.now)
        if move.answer.free:
            self.past.weather.released(decision, self.now)

    def sent(self, kind):
        return [each for each in self.releases if each.kind == kind]

    def is_healed(self):
        return not (self.queue or self.removed or self.storms)


def until(repair):
    return lambda at, _: at < repair


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("count", [20, 400])
def test_an_outage_costs_no_job_and_no_attempt(count, restarts):
    site = Site(count, until(HOUR))
    site.run(HOUR + 30 * MINUTE, site.restart if restarts else lambda: None)
    assert site.is_healed()
    assert {job.stamp.answer.attempts for job in site.completed} == {0}
    probes = [each.job for each in site.sent("probe")]
    assert len(set(probes)) == len(probes) <= 10
    assert len(site.past.weather.storms) == 1


@pytest.mark.parametrize("repair", range(HOUR, HOUR + MAX_WAIT, 100))
def test_the_first_wave_follows_the_repair_within_one_max_wait(repair):
    site = Site(20, until(repair)).run(repair + HOUR)
    assert 0 < site.sent("wave")[0].at - repair <= MAX_WAIT


def test_waves_at_least_double_and_keep_to_the_rate():
    site = Site(2500, until(0)).run(15 * MINUTE)
    assert site.is_healed()
    sizes = list(Counter(each.wave for each in site.sent("wave")).values())
    assert len(sizes) > 3
    assert all(later >= 2 * earlier for earlier, later in pairwise(sizes[:-1]))
    assert max(sum(0 <= each.at - at < MINUTE for each in site.releases) for at in range(0, 900, 30)) == 600


def test_owners_share_each_wave():
    site = Site(200, until(0), owners=["alice"] * 9 + ["bob"]).run(10 * MINUTE)
    waves = site.sent("wave")
    assert Counter(each.owner for each in waves[:4]) == {"alice": 2, "bob": 2}
    assert Counter(each.owner for each in waves[4:20]) == {"alice": 8, "bob": 8}


@pytest.mark.parametrize("relapse", [120, 150, 180])
def test_waves_fall_back_to_probes_when_the_source_fails_again(relapse):
    site = Site(200, lambda at, _: relapse <= at < HOUR, interval=30).run(HOUR + 30 * MINUTE)
    assert {each.kind for each in site.releases if relapse < each.at < HOUR} == {"probe"}
    assert site.is_healed()
    assert not site.sent("step")


def test_an_outage_may_outlast_max_hold_age():
    site = Site(60, until(8 * DAY), interval=4 * HOUR).run(10 * DAY)
    assert site.is_healed()


@pytest.mark.parametrize("seed", range(3))
def test_a_flaky_source_gets_every_job_through(seed):
    dice = random.Random(seed)
    site = Site(200, lambda *_: dice.random() < 0.3).run(2 * HOUR)
    assert site.is_healed()
    assert len(site.releases) < 2 * 200


@pytest.mark.parametrize("broken", [range(1, 6), range(50, 59), range(96, 101), range(1, 100, 20)])
def test_broken_jobs_among_healthy_ones_end_on_the_ordinary_steps(broken):
    site = Site(100, lambda at, job: at < 600 or job.cluster in broken).run(3 * HOUR)
    assert {job.cluster for job in site.removed} == set(broken)
    assert not site.queue
    assert not site.storms
    assert max(Counter(each.job for each in site.releases).values()) <= 8


@pytest.mark.parametrize("arrivals", [2, 6])
def test_one_storm_after_another_gives_a_broken_job_no_endless_free_releases(arrivals):
    site = Site(1, lambda _, job: job.cluster == 1)
    site.run(3 * HOUR, lambda: [site.add() for _ in range(arrivals)])
    assert len(site.past.weather.storms) > 10
    assert [job.cluster for job in site.removed] == [1]
    assert sum(each.job == (1, 0) for each in site.releases) <= 20


def test_an_upload_passes_only_when_its_job_ends_and_two_probes_run_at_most():
    site = Site(30, until(3 * HOUR), upload(), interval=120, run_time=HOUR).run(10 * HOUR)
    assert site.is_healed()
    assert site.most_probes_out == 2
    assert site.sent("wave")[0].at >= 3 * HOUR
    assert not site.sent("step")


def test_holds_with_no_source_form_a_storm_only_by_coming_back():
    assert not Site(20, until(0), download(None)).run(10 * MINUTE).past.weather.storms
    site = Site(20, until(HOUR), download(None)).run(2 * HOUR)
    assert site.is_healed()
    assert {job.stamp.answer.attempts for job in site.completed} == {1}


@pytest.mark.parametrize("gap", [30, 60, 120])
def test_holds_that_trickle_in_become_a_storm_before_any_job_is_removed(gap):
    site = Site(0, until(HOUR))
    site.run(HOUR, lambda: (site.now - NOW) % gap or site.add()).run(HOUR)
    assert site.is_healed()


def test_jobs_with_another_source_carry_on():
    site = Site(20, lambda _, job: job.cluster <= 20)
    other = site.add(**download("other.example.org"))
    assert [job.id for job in site.run(5 * MINUTE).completed] == [other]
    assert site.storms


def test_jobs_that_need_more_memory_make_no_storm():
    past = Past()
    decisions = plan([hungry(cluster=n, owner=f"owner{n}", **OUT_OF_MEMORY) for n in range(50)], past=past)
    assert all(each.is_due(NOW) for each in decisions)
    assert not past.weather.storms


def test_forgotten_jobs_make_no_storm():
    site = Site(0, until(0))
    for _ in range(20):
        site.add(since=NOW - 8 * DAY)
    assert not site.run(HOUR).past.weather.storms
    assert not site.releases


@pytest.mark.parametrize("stuck", [{"since": NOW - 8 * DAY}, {"holds": 9}])
@pytest.mark.parametrize("count", [1, 15])
def test_jobs_that_may_never_be_released_do_not_keep_a_storm_going(stuck, count):
    site = Site(20, until(600))
    site.max_releases = 5
    barred = {site.add(**stuck) for _ in range(count)}
    assert set(site.run(HOUR).queue) == barred
    assert not site.storms
    assert len(site.past.weather.storms) == 1


def test_a_pause_stops_probes_and_costs_no_attempt():
    site = Site(20, until(0))
    site.past.pauses = [Pause(NOW, NOW + HOUR)]
    assert site.run(2 * HOUR).is_healed()
    assert site.releases[0].at == HOUR
    assert not site.sent("step")


def test_one_owners_pause_does_not_hide_the_next_outage():
    site = Site(40, lambda at, _: at >= HOUR, owners=["alice", "bob"], interval=60)
    site.past.pauses = [Pause(NOW, None, owner="bob")]
    assert len(site.run(HOUR).completed) == 20
    for _ in range(20):
        site.add()
    assert not site.run(HOUR).removed
    assert not site.sent("step")


def test_a_storm_of_100_000_jobs_sends_one_probe_and_then_a_wave():
    site = Site(100_000, until(0), owners=["alice", "bob"], interval=70).run(3 * 70)
    assert [each.kind for each in site.releases] == ["probe"] + ["wave"] * 4
    assert [storm.jobs for storm in site.storms.values()] == [100_000 - 1]


def test_a_rule_with_no_wait_does_not_probe_in_every_cycle_for_ever():
    site = Site(20, until(DAY), interval=5, policy=policy("[{action: release}]", more="")).run(30 * MINUTE)
    assert 0 < sum(each.at >= 20 * MINUTE for each in site.releases) <= 10


@pytest.mark.parametrize(("owners", "storms"), [(["alice"], 0), (["alice", "bob", "carol"], 1)])
def test_missing_files_are_a_storm_only_across_owners_and_it_ends_by_itself(owners, storms):
    reason = "Transfer input files failure: reading from file /home/x/in.dat: (errno 2) No such file"
    site = Site(12, until(0), {"code": 13, "subcode": 2, "reason": reason}, owners, interval=HOUR).run(HOUR)
    assert len(site.storms) == storms
    assert not site.run(DAY + HOUR).storms
    assert not site.releases
