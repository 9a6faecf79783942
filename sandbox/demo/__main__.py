"""Start a real pool and the real service, play the scenes, and print the metrics that counted them."""

import signal
import sys
import time

from sandbox.demo import dags, jobs
from sandbox.demo.show import Show, UntrueError
from sandbox.healer import Healer
from sandbox.htcondor import SandboxError, find
from sandbox.pool import Pool, wait_for
from sandbox.quick import SPEEDUP, quick_policy
from sandbox.stage import MAY_NUDGE, MEMORY_POLICY

CONFIG = f"CLAIM_WORKLIFE = 0\n{MEMORY_POLICY}{MAY_NUDGE}{dags.CONFIG}"
SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def play(show: Show) -> None:
    show.heading(f"HTCondor {show.pool.series} and healer's default policy, with its waits divided by {SPEEDUP}")
    show.say("pool", f"The collector is at {show.pool.address}, and the metrics at http://{show.healer.listen}/metrics")
    held = jobs.hold_on_purpose(show)
    scenes = (jobs.flaky_download, jobs.over_memory, jobs.too_big, dags.held_node, dags.broken_submit, dags.parked)
    show.play("Six kinds of trouble at once", *(scene(show) for scene in scenes))
    show.play("A job that the negotiator has passed over", jobs.stranded(show))
    show.play("A hold that was meant", jobs.owners_hold(show, held))
    print_metrics(show)


def print_metrics(show: Show) -> None:
    healer = show.healer
    wait_for(lambda: healer.metric("healer_outcomes_total", rule="nudge", outcome="recovered"), "the last outcome")
    show.heading("The metrics that counted it")
    for line in healer.get("/metrics").splitlines():
        if line.startswith(("healer_actions_total", "healer_outcomes_total")) and not line.endswith(" 0.0"):
            print(line)
    # Each of healer's releases and resumes answered one hold, which the job's own ad has counted.
    ads = show.pool.history("Healer isnt undefined", "JobStatus", "NumHolds")
    holds = sum(ad["NumHolds"] for ad in ads)
    answers = sum(
        healer.metric("healer_actions_total", action=action, result="ok") for action in ("release", "resume", "remove")
    )
    show.confirm("metrics", f"{answers:.0f} releases, resumes and removals answer {holds} holds.", answers == holds)


def stop(number: int, _: object) -> None:
    """Leave through the `with` blocks, which end every process. A second Ctrl-C must not cut that short."""
    for each in SIGNALS:
        signal.signal(each, signal.SIG_IGN)
    sys.exit(128 + number)


def main() -> None:
    for number in SIGNALS:
        signal.signal(number, stop)
    try:
        find()  # on a first run this unpacks HTCondor, before the clock starts
        started = time.monotonic()
        with Pool(config=CONFIG) as pool:
            wait_for(lambda: pool.run("condor_status", "-af", "Name"), "the slot")
            healer = Healer(pool, quick_policy())
            with healer.service():
                play(Show(pool, healer, started))
    except (UntrueError, SandboxError, TimeoutError) as error:
        sys.exit(f"The demo failed: {error}")


if __name__ == "__main__":
    main()
