"""One storm: probe until the source is back, then release its jobs in growing waves."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from healer.decide.outcomes import Trial, outcome
from healer.policy.schema import Step
from healer.records import IDLE, Job, JobId, Outcome

MAX_PROBES = 2  # out at a time
GROWTH = 4  # from each wave to the next
SAMPLE = 500  # jobs of a wave that are followed
FALL_BACK_AT = 3  # failures, beyond two for each success
DEFAULT_MAX_WAIT = 3600
WAIT_IF_NONE = 60  # what the wait between probes grows to, under a rule that has no `after`


@dataclass
class Storm:
    cause: str
    source: str | None
    began: int
    ended: int | None = None
    jobs: int = 0  # waiting or out, at the last count
    probes: int = 0  # sent since the source was last seen to work
    probed_at: int = 0
    waves_since: int | None = None  # None while probing
    has_passed: bool = False  # the source has worked at some time
    wave: int = 0  # the size of the present one
    unsent: int = 0
    followed: int = 0  # of the present wave
    passed: int = 0
    doubt: int = 0
    out: list[tuple[JobId, Trial, int]] = field(default_factory=list)  # with when each was last known to be moving

    def take_news(self, news: Mapping[JobId, Job], failing: set[JobId], now: int, patience: float) -> None:
        """Learn from the jobs that are out. `failing` are those held now for this storm's cause and source."""
        passed = failed = 0
        still_out = []
        for job_id, trial, seen_at in self.out:
            job = news.get(job_id)
            result = outcome(job, *trial) if job else None
            seen_at = now if job and job.status != IDLE else seen_at
            if result is None and job_id not in failing and now - seen_at <= patience:
                still_out.append((job_id, trial, seen_at))
            # One that was removed, or held for something else, proves nothing.
            passed += result is Outcome.RECOVERED
            failed += result is Outcome.HELD_AGAIN and job_id in failing
        self.out = still_out
        self._advance(passed, failed, now)

    def _advance(self, passed: int, failed: int, now: int) -> None:
        if self.waves_since is None:
            if passed > 0 and 2 * passed >= failed:
                self.waves_since, self.has_passed, self.doubt, self.probes = now, True, 0, 0
                self._start_wave(GROWTH)
            return
        self.passed += passed
        self.doubt = max(self.doubt + failed - 2 * passed, 0)
        if self.doubt >= FALL_BACK_AT or (failed and not self.out and not self.passed):
            self.fall_back(now)
        elif self.unsent <= 0 and self.wave_has_passed:
            self._start_wave(self.wave * GROWTH if self.passed else self.wave)

    def fall_back(self, now: int) -> None:
        self.waves_since, self.probed_at = None, now

    def _start_wave(self, size: int) -> None:
        self.wave = self.unsent = size
        self.followed = self.passed = 0

    @property
    def wave_has_passed(self) -> bool:
        return not self.out or 2 * self.passed >= self.followed

    def next_release(self, step: Step, now: int) -> tuple[int, int]:
        """How many jobs may go next, and when. `step` is the rule's release, which sets the pace of probes."""
        if self.waves_since is not None:
            return self.unsent, now
        # Under max_wait, so that a probe and the first wave both fit into one max_wait after the repair.
        longest = 0.75 * (DEFAULT_MAX_WAIT if step.max_wait is None else step.max_wait)
        wait = step.wait(self.probes) if step.after else min(2 ** min(self.probes, 10) // 4, WAIT_IF_NONE)
        return int(len(self.out) < MAX_PROBES), self.probed_at + int(min(wait, longest))

    def sent(self, job_id: JobId, trial: Trial, now: int) -> None:
        if self.waves_since is None:
            self.probes, self.probed_at = self.probes + 1, now
        self.unsent -= 1
        if len(self.out) < SAMPLE:
            self.out.append((job_id, trial, now))
            self.followed += 1
