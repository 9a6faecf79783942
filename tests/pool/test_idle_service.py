"""Idle jobs through the service and `healer plan`."""

import time

from kit import IDLE, column, entries

from sandbox.healer import Healer
from sandbox.pool import Pool, wait_for
from sandbox.stage import DOWNLOAD_ERROR, MAY_NUDGE, SLEEPY_NEGOTIATOR, held_jobs, strand_a_job

AT_ONCE = "version: 1\nextends: default\nlimits: {idle_after: 0}\n"


def test_causes_reach_the_metrics_and_the_plan_live_and_saved(series):
    with Pool(series) as pool:
        wait_for(lambda: pool.run("condor_status", "-af", "Name"), "the slot")
        pool.submit("executable = /bin/true\nrequest_memory = 1TB\nqueue 3")
        pool.submit('executable = /bin/true\nrequirements = OpSys == "Plan9"\n+Fussy = true\nqueue')
        assert Healer(pool).rows("plan") == []  # they are younger than idle_after
        rule = "rules: [{name: fussy, when: {state: idle, expr: Fussy}, steps: [{action: ignore}]}]"
        with (healer := Healer(pool, AT_ONCE + rule)).service():
            wait_for(lambda: healer.metric("healer_jobs", cause="too-big", status="needs_human") == 3, "the metric")
            assert healer.metric("healer_jobs", cause="requirements-unmet", status="ignored") == 1
        for name, tool in (("jobs", ("condor_q", "-allusers", "-json")), ("slots", ("condor_status", "-long"))):
            (healer.folder / name).write_text(pool.run(*tool))
        assert healer.rows("plan", "--jobs", healer.folder / "jobs", "--slots", healer.folder / "slots") == (
            healer.rows("plan")
        )
        assert healer.run("plan").stdout.count("too-big") == 1


def test_one_nudge_starts_a_stranded_job(series):
    with Pool(series, SLEEPY_NEGOTIATOR + MAY_NUDGE) as pool:
        strand_a_job(pool)
        with (healer := Healer(pool, AT_ONCE)).service():
            wait_for(lambda: healer.metric("healer_outcomes_total", rule="nudge", outcome="recovered"), "the job")
            assert healer.metric("healer_actions_total", action="reschedule", result="ok") == 1
        assert [(each.action, each.result) for each in entries(healer)] == [("reschedule", "ok")]


def test_a_refused_nudge_says_what_is_missing_and_is_rate_limited():
    with Pool(25, SLEEPY_NEGOTIATOR) as pool:
        strand_a_job(pool)
        with (healer := Healer(pool, AT_ONCE)).service():
            wait_for(lambda: healer.metric("healer_blocked_jobs", blocked_by="nudge_every"), "the limit")
        [line] = healer.log("reschedule")
        assert (line["result"], "ADVERTISE_SCHEDD" in line["fix"]) == ("denied", True)


def test_a_diagnosis_that_hangs_does_not_delay_held_jobs(still25):
    still25.reconfigure("SCHEDD_INTERVAL = 600")  # the schedd itself hangs whenever it updates a frozen collector
    still25.submit("executable = /bin/true\nqueue")
    held_jobs(still25, DOWNLOAD_ERROR)
    rule = "rules: [{name: later, when: {code: 13}, steps: [{action: release, after: 8s}]}]"
    healer = Healer(still25, AT_ONCE + rule)
    time.sleep(2)
    still25.daemon("collector").suspend()
    with healer.service():
        wait_for(lambda: healer.metric("healer_actions_total", action="release", result="ok"), "the release")
        assert healer.metric("healer_part_errors_total", part="idle") == 0  # the diagnosis is still waiting
        assert healer.metric("healer_jobs", state="idle") == 0
    still25.daemon("collector").resume()
    assert column(still25, "JobStatus") == [IDLE] * 2
