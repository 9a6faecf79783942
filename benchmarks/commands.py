"""How long the commands take with a large queue and a large journal: `python -m benchmarks.commands`."""

import argparse
import resource
import statistics
import time
from collections.abc import Callable
from functools import partial

from healer.report.journal import Entry, Journal
from sandbox.healer import Healer
from sandbox.pool import Pool, wait_for
from sandbox.stage import OUT_OF_MEMORY, held_jobs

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


def measure(label: str, work: Callable[[], object], repeats: int, pause: float = 0) -> None:
    """The CPU time is that of the command with its workers, and leaves out the daemons."""
    seconds, before = [], resource.getrusage(resource.RUSAGE_CHILDREN)
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
        time.sleep(pause)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) / repeats
    spread = f"{statistics.median(seconds):.3f} s ({min(seconds):.3f} to {max(seconds):.3f})"
    print(f"{label:36} {spread}" + f"  CPU {cpu:.2f} s" * (cpu > 0), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=100_000)
    parser.add_argument("--entries", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    with Pool(config=POOL) as pool:
        healer = Healer(pool, POLICY)
        held = held_jobs(pool, OUT_OF_MEMORY, options.jobs)
        idle = pool.submit("executable = /bin/true\nrequest_memory = 99999\nqueue")
        fill(Journal(healer.state), options.entries)
        print(f"{options.jobs:,} held jobs, {options.entries:,} journal entries; median (range)", flush=True)

        def run(words: str) -> None:
            healer.run(*words.split()).check_returncode()

        def wait_for_cycles(count: int) -> None:
            wait_for(lambda: healer.metric("healer_cycle_duration_seconds_count") >= count, "a cycle", timeout=600)

        with healer.service("--interval", "1h"):
            wait_for_cycles(1)
            measure("scrape", partial(healer.get, "/metrics"), 50)
            for words in (
                *(
                    "--help",
                    "explain --help",
                    f"explain {held}.{options.jobs - 1}",
                    f"explain {held}",
                    f"explain {idle}",
                ),
                *("status", "history", "history --job 1500", "history --owner nobody", "history --by-rule"),
            ):
                measure(words, partial(run, words), options.repeats)
        with healer.service("--interval", "0.05"):  # one cycle follows another
            wait_for_cycles(1)
            measure("scrape during cycles", partial(healer.get, "/metrics"), 100, pause=0.05)


if __name__ == "__main__":
    main()
