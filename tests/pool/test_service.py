"""The service as an administrator meets it."""

import signal
import socket
import urllib.error

import psutil
import pytest
from kit import DOUBLE, HELD, IDLE, RELEASE, column, entries, policy

from sandbox.healer import Healer
from sandbox.pool import wait_for
from sandbox.stage import DOWNLOAD_ERROR, OUT_OF_MEMORY, held_jobs


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_counters_start_at_zero_and_gauges_follow_the_queue(still25):
    held_jobs(still25, DOWNLOAD_ERROR, 2)
    healer = Healer(still25)
    with healer.service():
        wait_for(lambda: healer.answers("/readyz"), "readiness")
        page = healer.get("/metrics")
        assert 'healer_actions_total{action="remove",result="ok",rule="more-disk",schedd="localhost"} 0.0' in page
        assert 'schedd="local"' not in page
        assert healer.metric("healer_jobs", state="held", cause="transfer-transient", status="waiting") == 2
        assert healer.metric("healer_last_success_timestamp_seconds") > 0
        with pytest.raises(urllib.error.HTTPError, match="404"):
            healer.get("/other")
        still25.run("condor_rm", "-all")
        wait_for(lambda: healer.metric("healer_jobs") == 0, "the gauge to fall")


def test_a_broken_policy_leaves_the_last_good_one_in_force(still25):
    healer = Healer(still25, RELEASE)
    with healer.service():
        healer.policy.write_text(RELEASE.replace("release,", "relase,"))
        wait_for(lambda: healer.metric("healer_policy_load_success") == 0, "the metric")
        held_jobs(still25, DOWNLOAD_ERROR)
        wait_for(lambda: column(still25, "JobStatus") == [IDLE], "a release by the old policy")

        healer.policy.write_text(policy("[{action: alert}]"))
        wait_for(lambda: healer.metric("healer_policy_load_success") == 1, "the reload")
        healer.wait_cycles()
        held_jobs(still25, DOWNLOAD_ERROR)
        wait_for(lambda: healer.log("alert"), "an alert by the new policy")
    assert column(still25, "JobStatus") == [IDLE, HELD]
    [complaint] = [line for line in healer.log() if "mistakes" in line]
    assert "policy.yaml:7: unknown action 'relase'; did you mean 'release'?" in complaint["mistakes"][0]


def test_an_alert_is_reported_once_per_hold_across_restarts(still25):
    held_jobs(still25, DOWNLOAD_ERROR)
    healer = Healer(still25, policy("[{action: alert}]"))
    assert [[line["event"] for line in healer.once()] for _ in range(2)] == [["alert", "cycle"], ["cycle"]]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL], ids=lambda each: each.name)
def test_no_worker_outlives_the_service_even_in_a_call_that_hangs(still25, ending):
    healer = Healer(still25)
    with healer.service() as process:
        healer.wait_cycles(1)
        still25.daemon("schedd").suspend()
        count = healer.metric("healer_cycle_duration_seconds_count")
        with pytest.raises(TimeoutError):  # cycles do not overlap, and scrapes are answered meanwhile
            wait_for(lambda: healer.metric("healer_cycle_duration_seconds_count") > count + 1, "cycles", timeout=3)
        workers = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(ending)
        assert process.wait(15) == (0 if ending is signal.SIGTERM else -ending)
        wait_for(lambda: all(map(is_gone, workers)), "the workers to end", timeout=10)
    assert workers
    assert "Traceback" not in healer.log_file.read_text()


def test_a_port_in_use_gets_one_line(still25):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = Healer(still25).run("run", "--listen", f"127.0.0.1:{taken.getsockname()[1]}")
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert "Address already in use" in line
    assert "--listen" in line


@pytest.mark.parametrize("command", [("run", "--once"), ("plan",)], ids=" ".join)
def test_an_unknown_schedd_gets_one_line(still25, command):
    done = Healer(still25).run(*command, "--schedd", "nowhere")
    [line] = done.stderr.splitlines()
    assert (done.returncode, "the schedd nowhere" in line) == (1, True)


def test_healing_goes_on_after_the_schedd_is_frozen_and_after_it_restarts(still):
    still.reconfigure("MASTER_BACKOFF_CONSTANT = 1\nMASTER_BACKOFF_CEILING = 2")
    healer = Healer(still, RELEASE)
    with healer.service("--deadline", "3"):
        healer.wait_cycles(1)
        schedd = still.daemon("schedd")
        schedd.suspend()
        wait_for(lambda: not healer.answers("/readyz"), "the deadline")
        assert healer.answers("/healthz")
        schedd.resume()
        held_jobs(still, DOWNLOAD_ERROR)
        wait_for(lambda: column(still, "JobStatus") == [IDLE], "a release after the thaw")

        schedd.kill()
        wait_for(lambda: is_gone(schedd) and still.run("condor_q", "-allusers", "-af", "ProcId", check=False), "it")
        held_jobs(still, DOWNLOAD_ERROR)
        wait_for(lambda: column(still, "JobStatus") == [IDLE] * 2, "a release after the restart")
        assert healer.metric("healer_cycle_errors_total") > 0
    assert "Traceback" not in healer.log_file.read_text()


@pytest.mark.parametrize("interval", ["2", "0.05"], ids=["idle", "busy"])
def test_healing_goes_on_after_its_workers_are_killed(still25, interval):
    with (healer := Healer(still25, RELEASE)).service("--interval", interval) as process:
        for count in (1, 2, 3):
            healer.wait_cycles(1)
            for child in psutil.Process(process.pid).children():
                if "spawn_main" in " ".join(child.cmdline()):
                    child.kill()
            held_jobs(still25, DOWNLOAD_ERROR)
            wait_for(lambda n=count: column(still25, "JobStatus") == [IDLE] * n, "the release", timeout=30)
    assert "Traceback" not in healer.log_file.read_text()


@pytest.mark.parametrize("fault", ["stopped", "frozen"])
def test_without_a_collector_held_jobs_are_healed_and_raises_wait(still25, fault):
    still25.reconfigure("SCHEDD_INTERVAL = 600")  # the schedd itself hangs whenever it updates a frozen collector
    held_jobs(still25, OUT_OF_MEMORY)
    rules = "rules:\n- {name: plain, when: {code: 13}, steps: [{action: release}]}\n"
    healer = Healer(still25, DOUBLE.replace("rules:\n", rules))
    held_jobs(still25, DOWNLOAD_ERROR)
    collector = still25.daemon("collector")
    if fault == "frozen":
        collector.suspend()
    else:
        still25.run("condor_off", "-daemon", "collector", "-fast")
        wait_for(lambda: is_gone(collector), "the collector to stop")
    with healer.service():
        wait_for(lambda: healer.metric("healer_part_errors_total", part="lookup"), "the error")
        assert [(each.rule, each.result) for each in entries(healer)] == [("plain", "ok")]
        assert healer.metric("healer_blocked_jobs", blocked_by="collector") == 1
        if fault == "frozen":
            collector.resume()
        else:
            still25.run("condor_on", "-daemon", "collector")
        wait_for(lambda: healer.metric("healer_actions_total", rule="test", result="ok"), "the raise")
    assert column(still25, "RequestMemory") == [2048, 1024]
