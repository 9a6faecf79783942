"""Outages on real pools."""

from collections import Counter

import pytest
from kit import HELD, IDLE, column, entries

from sandbox.healer import Healer
from sandbox.pool import AS_ROOT, OTHER_OWNER, OWNER, Pool, wait_for
from sandbox.stage import Hold, WebServer, download_error, held_jobs, hold_again

QUICK = """
version: 1
rules:
  - name: transfers
    when: {cause: [transfer-transient, output-transient]}
    steps:
      - {action: release, times: 2, after: 2s, backoff: 2, max_wait: 6s}
      - {action: remove}
"""


def downloads(pool, url, count, owner=OWNER):
    description = f"executable = /bin/true\ntransfer_input_files = {url}/$(Cluster)-$(Process)\n"
    return pool.submit(f"{description}should_transfer_files = yes\nrequest_memory = 64\nqueue {count}", owner)


def test_an_outage_costs_no_job_even_across_a_restart(series):
    with (
        Pool(series, "NUM_CPUS = 24") as pool,
        WebServer(lambda *_: True) as down,
        WebServer(lambda _, n: not n) as other,
    ):
        downloads(pool, down.url, 10)
        downloads(pool, down.url, 10, OTHER_OWNER)
        wait_for(lambda: column(pool, "JobStatus") == [HELD] * 20, "the outage")
        healer = Healer(pool, QUICK)
        with healer.service():
            wait_for(lambda: len(down.answers) >= 22, "two probes")
            assert healer.metric("healer_storm_active", cause="transfer-transient") == 1
            bystander = downloads(pool, other.url, 1)
            wait_for(lambda: pool.history(f"ClusterId == {bystander}"), "a job with another source to finish")
        with healer.service():
            wait_for(lambda: len(down.answers) >= 25, "more probes than the rule has releases")
            down.fails = lambda *_: False
            wait_for(lambda: not pool.jobs(), "every job to finish")
            wait_for(lambda: healer.metric("healer_storm_active") == 0, "the storm to end")
            healer.wait_cycles()
            assert healer.metric("healer_outcomes_total", outcome="recovered") >= 20
        ended = pool.history(f"ClusterId != {bystander}", "JobStatus", "Healer")
        assert [(ad["JobStatus"], ad["Healer"]["attempts"]) for ad in ended] == [(4, 0)] * 20
        probes = [path for path, status in down.answers[20:] if status == 503]
        assert len(set(probes)) == len(probes) <= 10
        assert len(healer.log("storm over")) == 1
        outcomes = Counter(each.outcome for each in entries(healer) if each.cluster != bystander)
        assert outcomes == {"recovered": 20, "held_again": len(probes)}


def test_a_probe_passes_as_soon_as_its_program_starts():
    with Pool(25) as pool, WebServer(lambda _, earlier: not earlier) as server:
        description = f"executable = /bin/sleep\narguments = 300\ntransfer_input_files = {server.url}/$(Process)\n"
        pool.submit(f"{description}should_transfer_files = yes\nrequest_memory = 64\nqueue 12")
        wait_for(lambda: column(pool, "JobStatus") == [HELD] * 12, "the outage")
        with (healer := Healer(pool, QUICK)).service():
            wait_for(lambda: healer.log("storm over") and column(pool, "JobStatus") == [2] * 12, "the waves")


def test_probes_that_have_not_run_prove_nothing_and_are_two_at_most(still25):
    held_jobs(still25, download_error(), 20)
    with (healer := Healer(still25, QUICK.replace("after: 2s", "after: 0s"))).service():
        healer.wait_cycles(6)
    assert column(still25, "JobStatus").count(IDLE) == 2
    assert {row["blocked_by"] for row in healer.rows("plan")} == {"storm"}


def test_one_broken_job_makes_no_storm(still25):
    held_jobs(still25, download_error())
    healer = Healer(still25, QUICK.replace("after: 2s", "after: 0s"))
    for _ in range(2):
        healer.once()
        hold_again(still25, "true", download_error())
    healer.once()
    assert [each.action for each in entries(healer)] == ["release", "release", "remove"]


def test_missing_files_of_many_owners_are_one_storm_until_the_administrator_retries(still25):
    owners = [OWNER, OTHER_OWNER, "mail"] if AS_ROOT else [OWNER] * 3
    for owner in owners:
        reason = f"Transfer input files failure: reading from file /home/{owner}/in.dat: (errno 2) No such file"
        held_jobs(still25, Hold(13, 2, reason), 4, owner=owner)
    healer = Healer(still25, f"version: 1\nextends: default\nstorms: {{min_owners: {len(set(owners))}}}")
    with healer.service():
        [storm] = wait_for(lambda: healer.log("storm"), "the storm")
        assert (storm["source"], storm["jobs"]) == ("/home", 12)
        healer.wait_cycles()
        assert column(still25, "JobStatus") == [HELD] * 12
        assert healer.run("retry", "--cause", storm["cause"], "--yes").returncode == 0
        wait_for(lambda: healer.metric("healer_actions_total", action="release", result="ok") == 12, "the releases")
        wait_for(lambda: healer.log("storm over"), "the storm to end")
    assert column(still25, "JobStatus") == [IDLE] * 12


def test_a_pause_stops_even_an_action_that_is_already_decided(still25, stepper):
    held_jobs(still25, download_error())
    healer = Healer(still25, QUICK.replace("after: 2s", "after: 0s"))
    cycle = stepper(healer).decide()
    assert healer.run("pause", "--reason", "upgrade").returncode == 0
    cycle.act()
    with healer.service():
        healer.wait_cycles()
        wait_for(lambda: healer.metric("healer_paused") == 1, "the metric")
        assert column(still25, "JobStatus") == [HELD]
        assert healer.run("unpause").returncode == 0
        wait_for(lambda: column(still25, "JobStatus") == [IDLE], "the release")


@pytest.mark.parametrize(("holds_elsewhere", "named"), [(0, ["bad"]), (6, [])])
def test_a_host_with_far_more_than_its_share_of_holds_is_named(still25, holds_elsewhere, named):
    slots = still25.folder / "slots"
    ad = 'MyType = "Machine"\nName = "slot1@{0}"\nMachine = "{0}"\nTotalCpus = 8\nMyAddress = "<127.0.0.1:1>"\n'
    slots.write_text("\n".join(ad.format(host) for host in ("bad", "good", "better")))
    still25.run("condor_advertise", "-multiple", "UPDATE_STARTD_AD", slots)
    for host, count in (("bad", 6), ("good", holds_elsewhere)):
        if count:
            held_jobs(still25, Hold(6, 8, "Exec format error"), count, f'+LastRemoteHost = "slot1_1@{host}"')
    assert [line["host"] for line in Healer(still25).once() if "host" in line] == named
