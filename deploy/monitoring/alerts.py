"""The alerts. Each has an entry in docs/runbook.md and tests in deploy/prometheus/."""

from typing import Literal, NamedTuple


class Alert(NamedTuple):
    name: str
    severity: Literal["page", "ticket"]
    query: str  # PromQL: every series that it returns is one alert
    lasting: str
    summary: str  # only $labels, since $value means something else in Grafana


def total(series: str, *labels: str) -> str:
    """Instances are kept apart, since two of them that watch one schedd see the same jobs."""
    return f"sum by ({', '.join(['instance', 'schedd', *labels])}) ({series})"


def growth(counter: str, window: str, *labels: str) -> str:
    return total(f"increase({counter}[{window}])", *labels)


_NEEDY = 'healer_jobs{status="needs_human"}'
# healer_jobs is absent at zero. This series is there whenever a schedd is watched, and so tells zero from unknown.
_NONE_AN_HOUR_AGO = f"0 * {total('healer_removals_suspended offset 1h')}"
_HELD_AGAIN = growth('healer_outcomes_total{outcome="held_again"}', "6h", "rule")
_RECOVERED = growth('healer_outcomes_total{outcome="recovered"}', "6h", "rule")

PAGES = [
    Alert(
        "HealerDown",
        "page",
        'up{job="healer"} == 0 or absent(up{job="healer"})',
        "5m",
        "Prometheus cannot scrape healer.",
    ),
    Alert(
        "HealerBlind",
        "page",
        "time() - healer_last_success_timestamp_seconds > on (instance) group_left () 3 * healer_interval_seconds + 300"
        # Until healer has found a schedd, it has no such series.
        ' or (up{job="healer"} == 1 unless on (instance) healer_last_success_timestamp_seconds)',
        "10m",
        'healer runs, but cannot read the queue of {{ or $labels.schedd "any schedd" }}.',
    ),
    Alert(
        "HealerRefused",
        "page",
        growth('healer_actions_total{result="denied", action!="reschedule"}', "15m") + " > 0",
        "0s",
        "{{ $labels.schedd }} refuses to let healer change jobs.",
    ),
    Alert(
        "HealerRemovalLimit",
        "page",
        'healer_blocked_jobs{blocked_by="removals_per_hour"} > 0 unless on (instance) healer_dry_run == 1',
        "5m",
        "healer has reached its removal limit on {{ $labels.schedd }}, and has more jobs to remove.",
    ),
]

TICKETS = [
    Alert(
        "HealerStorm",
        "ticket",
        "healer_storm_active > 0",
        "15m",
        "A storm of {{ $labels.cause }} holds on {{ $labels.schedd }} has not passed.",
    ),
    Alert(
        "HealerBacklogGrowing",
        "ticket",
        f"{total(_NEEDY)} - ({total(f'{_NEEDY} offset 1h')} or {_NONE_AN_HOUR_AGO}) >= 50",
        "15m",
        "Jobs that need a person are piling up on {{ $labels.schedd }}.",
    ),
    Alert(
        "HealerJobsStuckIdle",
        "ticket",
        'healer_jobs{state="idle", status="needs_human"} > 0',
        "1h",
        "Jobs on {{ $labels.schedd }} are stuck idle: {{ $labels.cause }}.",
    ),
    Alert(
        "HealerSubmitFailures",
        "ticket",
        'healer_jobs{state="submit-failed", status="needs_human"} > 0',
        "15m",
        "DAGs or job factories on {{ $labels.schedd }} have failed: {{ $labels.cause }}.",
    ),
    Alert(
        "HealerRuleNotHelping",
        "ticket",
        # Recoveries are learnt later than failures, so the margin is wide and the wait is long.
        f"{_HELD_AGAIN} >= 20 and {_HELD_AGAIN} > 9 * {_RECOVERED}",
        "1h",
        "Nine in ten jobs that the rule {{ $labels.rule }} releases on {{ $labels.schedd }} are held again.",
    ),
    Alert(
        "HealerNudgeRefused",
        "ticket",
        # Nudges are rare, so a short window would close the ticket with nothing fixed.
        growth('healer_actions_total{result="denied", action="reschedule"}', "6h") + " > 0",
        "0s",
        "healer may not ask for a negotiation cycle for {{ $labels.schedd }}.",
    ),
    Alert(
        "HealerPolicyBroken",
        "ticket",
        "healer_policy_load_success == 0",
        "10m",
        "healer's policy does not load. The last good one is in force until a restart, which will fail.",
    ),
    Alert(
        "HealerJournalFailing",
        "ticket",
        growth('healer_part_errors_total{part="journal"}', "10m") + f" > 0 or {total('healer_removals_suspended')} > 0",
        "15m",
        "healer's journal is failing or was lost, so it removes no jobs on {{ $labels.schedd }}.",
    ),
    Alert(
        "HealerPartFailing",
        "ticket",
        growth('healer_part_errors_total{part!~"held|journal"}', "10m", "part") + " > 0",
        "30m",
        "The {{ $labels.part }} part of healer's cycle keeps failing on {{ $labels.schedd }}.",
    ),
    Alert(
        "HealerPauseForgotten",
        "ticket",
        "time() - (healer_paused_since_timestamp_seconds > 0) > 86400",
        "0s",
        "A pause of healer has lasted for more than a day.",
    ),
]

ALERTS = PAGES + TICKETS
