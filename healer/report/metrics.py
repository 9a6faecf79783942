"""Prometheus metrics. A scrape reads what the last finished cycle left, and never reaches a schedd."""

from collections import Counter as Tally
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, disable_created_metrics
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from healer.decide.guard import RETRY_RULE
from healer.decide.lineage import RULE as LINEAGE_RULE
from healer.policy.schema import Policy
from healer.records import Action, Outcome, Result, Status
from healer.report.summary import Summary

NO_RULE = "none"
TOP_OWNERS = 5
PARTS = ("held", "submit-failed", "idle", "lookup", "journal")

disable_created_metrics()  # type: ignore[no-untyped-call]


class Metrics(Collector):
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        self.summaries: dict[str, Summary] = {}
        self.actions = Counter(
            "healer_actions_total",
            "Jobs acted on, by what really happened. A nudge counts once, and an alert once per hold.",
            ["schedd", "rule", "action", "result"],
            registry=registry,
        )
        self.outcomes = Counter(
            "healer_outcomes_total",
            "What became of the jobs acted on.",
            ["schedd", "rule", "outcome"],
            registry=registry,
        )
        self.duration = Histogram(
            "healer_cycle_duration_seconds",
            "How long cycles take.",
            ["schedd"],
            buckets=(0.1, 0.3, 1, 3, 10, 30, 100, 300),
            registry=registry,
        )
        self.errors = Counter(
            "healer_cycle_errors_total", "Cycles in which some part failed.", ["schedd"], registry=registry
        )
        self.part_errors = Counter(
            "healer_part_errors_total",
            "Failures by part of the cycle. `lookup` is the collector or the history.",
            ["schedd", "part"],
            registry=registry,
        )
        self.last_success = Gauge(
            "healer_last_success_timestamp_seconds",
            "When a cycle last read and healed the held jobs. Zero before the first.",
            ["schedd"],
            registry=registry,
        )
        self.policy_loaded = Gauge(
            "healer_policy_load_success",
            "0 while the policy on disk is broken and an earlier one is in force.",
            registry=registry,
        )
        self.paused = Gauge("healer_paused", "1 while any pause is in force.", registry=registry)
        self.paused_since = Gauge(
            "healer_paused_since_timestamp_seconds", "When the oldest pause in force began, or zero.", registry=registry
        )
        self.dry_run = Gauge("healer_dry_run", "1 if the service runs with --dry-run.", registry=registry)
        self.interval = Gauge("healer_interval_seconds", "The time between cycles.", registry=registry)
        Gauge("healer_build_info", "Always 1.", ["version"], registry=registry).labels(version("htcondor-healer")).set(
            1
        )
        ProcessCollector(registry=registry)
        registry.register(self)

    def expect(self, schedd: str, policy: Policy) -> None:
        """Start every counter at zero, so that `increase()` sees its first action."""
        pairs = {(rule.name, step.action) for rule in policy.rules for step in rule.steps}
        pairs |= {(name, Action.ALERT) for name in (NO_RULE, *(rule.name for rule in policy.rules))}
        for rule, action in pairs | {(RETRY_RULE, Action.RELEASE), (LINEAGE_RULE, Action.INHERIT)}:
            results = {Action.IGNORE: [], Action.ALERT: [Result.OK, Result.DRY_RUN]}.get(action, list(Result))
            for result in results:
                self.actions.labels(schedd, rule, action, result)
            for outcome in () if action in (Action.IGNORE, Action.ALERT, Action.INHERIT) else Outcome:
                self.outcomes.labels(schedd, rule, outcome)
        for part in PARTS:
            self.part_errors.labels(schedd, part)
        for metric in (self.duration, self.errors, self.last_success):
            metric.labels(schedd)

    def forget(self, schedd: str) -> None:
        self.summaries.pop(schedd, None)
        for metric in (self.actions, self.outcomes, self.duration, self.errors, self.part_errors, self.last_success):
            with suppress(KeyError):
                metric.remove_by_labels({"schedd": schedd})

    def collect(self) -> Iterator[GaugeMetricFamily]:
        def gauge(name: str, meaning: str, *labels: str) -> GaugeMetricFamily:
            return GaugeMetricFamily(f"healer_{name}", meaning, labels=["schedd", *labels])

        jobs = gauge("jobs", "Jobs with a problem, as the last cycle found them.", "state", "cause", "status")
        oldest = gauge("oldest_job_age_seconds", "How long the oldest has been in its state.", "state", "cause")
        blocked = gauge("blocked_jobs", "Jobs whose action a limit, pause or storm holds back.", "blocked_by")
        owners = gauge("owner_jobs", f"Jobs that need a person, for the {TOP_OWNERS} owners with most.", "owner")
        storms = gauge("storm_active", "Storms in progress.", "cause")
        hosts = gauge("suspect_host_holds", "Holds in the last hour, on hosts with far more than their share.", "host")
        suspended = gauge("removals_suspended", "1 while the journal is failing, and for an hour after its loss.")
        for schedd, summary in list(self.summaries.items()):
            for labels, count in summary.jobs_by("state", "cause", "status").items():
                jobs.add_metric([schedd, *labels], count)
            newest_first = sorted(summary.groups, key=lambda group: -group.oldest)
            for labels, since in {(group.state, group.cause): group.oldest for group in newest_first}.items():
                oldest.add_metric([schedd, *labels], max(summary.at - since, 0))
            for (reason,), count in summary.jobs_by("blocked_by").items():
                if reason:
                    blocked.add_metric([schedd, reason], count)
            by_owner = summary.jobs_by("owner", "status").most_common()
            needy = [(owner, count) for (owner, status), count in by_owner if status == Status.NEEDS_HUMAN]
            for owner, count in needy[:TOP_OWNERS]:
                owners.add_metric([schedd, owner], count)
            by_cause = Tally({"transfer-transient": 0, **Tally(storm[0] for storm in summary.storms)})
            for cause, count in by_cause.items():
                storms.add_metric([schedd, cause], count)
            for host, count in summary.suspect_hosts:
                hosts.add_metric([schedd, host], count)
            suspended.add_metric([schedd], summary.removals_suspended)
        yield from (jobs, oldest, blocked, owners, storms, hosts, suspended)
