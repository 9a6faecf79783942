"""Scenes about single jobs. Nothing is made up: each hold is HTCondor's own answer to a real fault."""

from datetime import datetime
from itertools import pairwise
from pathlib import Path

from healer.records import COMPLETED, HELD
from sandbox.demo.show import Ad, Scene, Show
from sandbox.pool import OWNER
from sandbox.stage import SLEEPY_NEGOTIATOR, WebServer, hungry_job, strand_a_job

FAILED_DOWNLOADS = 3
ASKED, USED = 128, 300  # MiB


def succeeded(ad: Ad) -> bool:
    return (ad["JobStatus"], ad.get("ExitCode")) == (COMPLETED, 0)


def flaky_download(show: Show) -> Scene:
    topic = "download"
    with WebServer(lambda _, earlier: earlier < FAILED_DOWNLOADS) as server:
        transfer = f"should_transfer_files = yes\ntransfer_input_files = {server.url}/input.dat"
        job = show.pool.submit(f"executable = /bin/true\nbatch_name = {topic}\n{transfer}\nlog = log\nqueue")
        show.say(topic, f"Job {job}.0 needs a file from a server that will answer 503 {FAILED_DOWNLOADS} times.")
        ad = yield from show.end_of(job)
    # The job's own log has the times: event 012 is a hold, and 013 a release.
    with Path(ad["UserLog"]).open() as log:
        events = [line.split() for line in log if line.startswith(("012 (", "013 ("))]
    times = [datetime.fromisoformat(f"{words[2]} {words[3]}") for words in events]
    waits = [int((released - held).total_seconds()) for held, released in list(pairwise(times))[::2]]
    backed_off = len(waits) == FAILED_DOWNLOADS and all(wait >= 2**repeat - 1 for repeat, wait in enumerate(waits))
    show.confirm(
        topic,
        f"released after holds of {', '.join(map(str, waits))} s; then the download worked and the job completed.",
        succeeded(ad) and backed_off and len(show.actions("release", job)) == len(waits),
    )


def over_memory(show: Show) -> Scene:
    topic = "memory"
    description = f"executable = job.sh\nbatch_name = {topic}\nrequest_memory = {ASKED}\nqueue"
    job = show.pool.submit(description, files={"job.sh": hungry_job(USED, seconds=15)})
    show.say(topic, f"Job {job}.0 asks for {ASKED} MiB and will use {USED}.")
    ad = yield from show.end_of(job)
    show.confirm(
        topic,
        f'held for "{ad.get("LastHoldReason")}", then completed with a request of {ad["RequestMemory"]} MiB.',
        succeeded(ad) and ad["RequestMemory"] >= USED and show.actions("release", job),
    )


def owners_hold(show: Show, job: int) -> Scene:
    """Play this after the others, so that healer has had every chance to touch the job."""
    [ad] = show.pool.jobs(f"ClusterId == {job}")
    seen = [row["action"] for row in show.healer.rows("plan") if row["job"] == f"{job}.0"]
    cycles = show.healer.metric("healer_cycle_duration_seconds_count")
    show.confirm(
        "owner",
        f"after {cycles:.0f} cycles, job {job}.0 is still held as its owner left it.",
        (ad["JobStatus"], ad["HoldReasonCode"], seen) == (HELD, 1, ["ignore"])
        and not {"Healer", "ReleaseReason", "LastReleaseReason"} & ad.keys(),
    )
    yield


def hold_on_purpose(show: Show) -> int:
    job = show.pool.submit("executable = /bin/sleep\narguments = 600\nbatch_name = owner\nqueue")
    show.pool.run("condor_hold", str(job), user=OWNER)
    show.say("owner", f"The owner of job {job}.0 holds it with condor_hold.")
    return job


def too_big(show: Show) -> Scene:
    topic = "idle"
    job = show.pool.submit(f"executable = /bin/true\nbatch_name = {topic}\nrequest_memory = 64GB\nqueue")
    show.say(topic, f"Job {job}.0 stays idle, and its owner cannot tell why.")
    yield from show.until(lambda: show.actions("alert", job), "the idle job to be noticed")
    explanation = show.healer.run("explain", f"{job}.0").stdout
    show.say(topic, f"$ healer explain {job}.0\n{explanation.strip()}")
    largest = max(map(int, show.pool.run("condor_status", "-af", "TotalSlotMemory").split()))
    show.pool.run("condor_qedit", str(job), "RequestMemory", "1024", user=OWNER)
    ad = yield from show.end_of(job)
    show.confirm(
        topic,
        f"the largest slot has {largest} MiB, as healer says. Once the owner asked for less, the job completed.",
        "too-big" in explanation and str(largest) in explanation.replace(",", "") and succeeded(ad),
    )


def stranded(show: Show) -> Scene:
    """Play this alone, since any release starts a negotiation cycle."""
    topic = "nudge"
    show.pool.reconfigure(SLEEPY_NEGOTIATOR)
    yield from show.until(lambda: "Late" in show.pool.run("condor_status", "-af:r", "Start"), "the slot's new START")
    interval = int(show.pool.run("condor_config_val", "-negotiator", "NEGOTIATOR_INTERVAL"))
    show.say(topic, f"The negotiator now runs only every {interval // 60} minutes.")
    job = strand_a_job(show.pool, f"batch_name = {topic}")
    show.say(topic, f"The slot refused job {job}.0 in the last cycle. It would take it now, but nobody asks again.")
    ad = yield from show.end_of(job)
    yield from show.until(lambda: show.actions("reschedule", job), "healer to log its nudge")
    [first, *_] = (row for row in show.healer.rows("history", "--job", str(job)) if row["action"] == "reschedule")
    show.confirm(
        topic,
        f"healer's nudge started a cycle, and the job ran {ad['JobStartDate'] - ad['QDate']} s after its submission.",
        succeeded(ad) and first["at"] <= ad["JobStartDate"],
    )
