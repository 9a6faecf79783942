"""How long the commands and a scrape take, with a small queue and journal and with large ones."""

import time
from functools import partial

from benchmarks import measure, queues
from healer.report.journal import Entry, Journal
from sandbox.healer import COMMAND, Healer
from sandbox.pool import Pool, wait_for
from sandbox.stage import OUT_OF_MEMORY

# Nothing is ever due, so the queue stays as it is while the service runs.
POLICY = "version: 1\nrules: [{name: later, steps: [{action: release, after: 1d, times: 3}]}]"
POOL = "DAEMON_LIST = MASTER COLLECTOR SCHEDD STARTD"
RULES = (("more-memory", "memory"), ("retry-transfers", "transfer-transient"), ("retry-elsewhere", "host-fault"))
OUTCOMES = ("recovered", "recovered", "held_again", "gave_up")
DAYS = 28


def fill(journal: Journal, count: int) -> None:
    """Batches of a hundred releases, spread evenly over the last weeks."""
    now, entries = int(time.time()), []
    for number in range(count):
        batch, proc = divmod(number, 100)
        rule, cause = RULES[batch % len(RULES)]
        job = (now - DAYS * 86400 * (count - 100 * batch) // count, "localhost", f"{batch:012x}", 1000 + batch, proc, 2)
        what = (f"user{batch % 50}", "held", cause, OUT_OF_MEMORY.reason, rule, "release")
        entries.append(Entry(*job, *what, '{"RequestMemory": [1024, 2048]}', 1, "ok", OUTCOMES[number % len(OUTCOMES)]))
    journal.add(entries)


def time_all(jobs: int, entries: int, rounds: int) -> dict[str, object]:
    with Pool(config=POOL) as pool:
        healer = Healer(pool, POLICY)
        queues.fill(pool, jobs, queues.MEMORY_EXCEEDED)
        idle = pool.submit("executable = /bin/true\nrequest_memory = 99999\nqueue")
        fill(Journal(healer.state), entries)
        commands = {
            "explain a held job": f"explain {idle - 1}.99",
            "explain a cluster": f"explain {idle - 1}",
            "explain an idle job": f"explain {idle}",
        } | {
            words: words
            for words in (
                *("--help", "status", "history", "history --job 1005", "history --owner nobody", "history --by-rule"),
                *("plan", "retry --cause memory --dry-run", "doctor", "check"),
            )
        }
        scrape = partial(healer.get, "/metrics")
        with healer.service("--interval", "1h"):
            wait_for(lambda: healer.cycles, "the first cycle")
            times = {"scrape": [measure.timed(scrape) for _ in range(50)]}
            for name, words in commands.items():
                times[name] = [measure.seconds([COMMAND, *words.split()], healer.env) for _ in range(rounds)]
        with healer.service("--interval", "0.05"):  # one cycle follows another
            wait_for(lambda: healer.cycles, "the first cycle")
            times["scrape during cycles"] = []
            for _ in range(200):
                times["scrape during cycles"].append(measure.timed(scrape))
                time.sleep(0.05)
    return {"jobs": jobs, "entries": entries, "seconds": {name: measure.spread(each) for name, each in times.items()}}


def run(rounds: int = 5) -> dict[str, object]:
    return {"small": time_all(100, 1000, rounds), "large": time_all(100_000, 1_000_000, rounds)}
