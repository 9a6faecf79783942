"""One healer for several schedds."""

from kit import IDLE, RELEASE, column

from sandbox.healer import Healer
from sandbox.pool import Pool, wait_for
from sandbox.stage import DOWNLOAD_ERROR, extra_schedds, held_jobs

CONFIG = "DAEMON_LIST = MASTER COLLECTOR SCHEDD\n" + extra_schedds("two", "three")


def start(pool):
    wait_for(lambda: len(pool.run("condor_status", "-schedd", "-af", "Name").split()) == 3, "the schedds")
    return [pool.at_schedd(name) for name in ("two", "three")]


def test_only_the_named_schedds_are_healed(series):
    with Pool(series, CONFIG) as pool:
        two, three = start(pool)
        for schedd in (pool, two, three):
            held_jobs(schedd, DOWNLOAD_ERROR)
        healer = Healer(pool, RELEASE)
        assert len({row["schedd"] for row in healer.rows("plan", "--all-schedds")}) == 3
        healer.once("--pool", pool.address, "--schedd", "two@localhost", "--schedd", "three@localhost")
        assert [column(schedd, "JobStatus") for schedd in (pool, two, three)] == [[5], [IDLE], [IDLE]]


def test_schedds_come_hang_and_go_without_delaying_the_others():
    with Pool(25, CONFIG) as pool:
        two, three = start(pool)
        pool.run("condor_off", "-daemon", "THREE")
        wait_for(lambda: "three" not in pool.run("condor_status", "-schedd", "-af", "Name"), "a schedd to leave")
        with (healer := Healer(pool, RELEASE)).service("--all-schedds"):
            wait_for(lambda: healer.metric("healer_last_success_timestamp_seconds", schedd="localhost"), "a cycle")
            pool.daemon("schedd").suspend()
            held_jobs(two, DOWNLOAD_ERROR)
            wait_for(lambda: column(two, "JobStatus") == [IDLE], "a release beside the frozen schedd")
            assert healer.metric("healer_cycle_errors_total", schedd="localhost") == 0  # its call is still waiting

            pool.run("condor_on", "-daemon", "THREE")
            wait_for(lambda: "three@" in healer.get("/metrics"), "the new schedd")
            held_jobs(three, DOWNLOAD_ERROR)
            wait_for(lambda: column(three, "JobStatus") == [IDLE], "a release on the new schedd")

            pool.run("condor_off", "-daemon", "TWO")
            wait_for(lambda: "two@" not in healer.get("/metrics"), "its metrics to go")
