"""`healer plan` on saved ads, at ten times the jobs and at ten times the rules."""

import json

from benchmarks import measure, queues
from healer.condor.jobs import projection
from healer.records import Wanted
from sandbox.healer import COMMAND, Healer
from sandbox.pool import Pool


def policy(rules: int) -> str:
    """Rules that every job has to be tried on, ahead of the default ones."""
    rule = "- {{name: rule{0}, when: {{owner: user{0}, reason: 'disk{0}'}}, steps: [{{action: ignore}}]}}\n"
    return "version: 1\nextends: default\nrules:\n" + "".join(map(rule.format, range(rules)))


def plan(pool: Pool, jobs: int, rules: int) -> dict[str, object]:
    """The pool's own ads are repeated under new ids, with the attributes that healer reads."""
    healer = Healer(pool, policy(rules))
    ads = pool.jobs("true", *projection(Wanted()))
    with (saved := healer.folder / "jobs.jsonl").open("w") as file:
        for number in range(jobs):
            cluster, index = divmod(number, len(ads))
            file.write(json.dumps(ads[index] | {"clusterid": cluster + 1, "procid": index}) + "\n")
    command: measure.Command = [COMMAND, "plan", "--jobs", saved]
    seconds, peak = measure.seconds(command, healer.env), measure.peak_megabytes(command, healer.env)
    saved.unlink()
    return {"jobs": jobs, "rules": rules, "seconds": round(seconds, 2), "peak_mb": peak}


def run() -> dict[str, object]:
    with Pool(config=queues.QUEUE_ONLY) as pool:
        queues.fill(pool, 500, queues.DOWNLOAD_FAILED)
        queues.fill(pool, 500, queues.MEMORY_EXCEEDED)
        return {
            "jobs": [plan(pool, jobs, rules=10) for jobs in (100_000, 1_000_000)],
            "rules": [plan(pool, 10_000, rules) for rules in (200, 2000)],
        }
