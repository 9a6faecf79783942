# Made by `python -m deploy.monitoring`. Make changes in deploy/monitoring/alerts.py.
groups:
  - name: healer
    rules:
      - alert: HealerDown
        expr: up{job="healer"} == 0 or absent(up{job="healer"})
        for: 5m
        labels:
          severity: page
        annotations:
          summary: Prometheus cannot scrape healer.
          runbook: docs/runbook.md#healerdown
      - alert: HealerBlind
        expr: time() - healer_last_success_timestamp_seconds > on (instance) group_left () 3 * healer_interval_seconds + 300 or (up{job="healer"} == 1 unless on (instance) healer_last_success_timestamp_seconds)
        for: 10m
        labels:
          severity: page
        annotations:
          summary: healer runs, but cannot read the queue of {{ or $labels.schedd "any schedd" }}.
          runbook: docs/runbook.md#healerblind
      - alert: HealerRefused
        expr: sum by (instance, schedd) (increase(healer_actions_total{result="denied", action!="reschedule"}[15m])) > 0
        for: 0s
        labels:
          severity: page
        annotations:
          summary: '{{ $labels.schedd }} refuses to let healer change jobs.'
          runbook: docs/runbook.md#healerrefused
      - alert: HealerRemovalLimit
        expr: healer_blocked_jobs{blocked_by="removals_per_hour"} > 0 unless on (instance) healer_dry_run == 1
        for: 5m
        labels:
          severity: page
        annotations:
          summary: healer has reached its removal limit on {{ $labels.schedd }}, and has more jobs to remove.
          runbook: docs/runbook.md#healerremovallimit
      - alert: HealerStorm
        expr: healer_storm_active > 0
        for: 15m
        labels:
          severity: ticket
        annotations:
          summary: A storm of {{ $labels.cause }} holds on {{ $labels.schedd }} has not passed.
          runbook: docs/runbook.md#healerstorm
      - alert: HealerBacklogGrowing
        expr: sum by (instance, schedd) (healer_jobs{status="needs_human"}) - (sum by (instance, schedd) (healer_jobs{status="needs_human"} offset 1h) or 0 * sum by (instance, schedd) (healer_removals_suspended offset 1h)) >= 50
        for: 15m
        labels:
          severity: ticket
        annotations:
          summary: Jobs that need a person are piling up on {{ $labels.schedd }}.
          runbook: docs/runbook.md#healerbackloggrowing
      - alert: HealerJobsStuckIdle
        expr: healer_jobs{state="idle", status="needs_human"} > 0
        for: 1h
        labels:
          severity: ticket
        annotations:
          summary: 'Jobs on {{ $labels.schedd }} are stuck idle: {{ $labels.cause }}.'
          runbook: docs/runbook.md#healerjobsstuckidle
      - alert: HealerSubmitFailures
        expr: healer_jobs{state="submit-failed", status="needs_human"} > 0
        for: 15m
        labels:
          severity: ticket
        annotations:
          summary: 'DAGs or job factories on {{ $labels.schedd }} have failed: {{ $labels.cause }}.'
          runbook: docs/runbook.md#healersubmitfailures
      - alert: HealerRuleNotHelping
        expr: sum by (instance, schedd, rule) (increase(healer_outcomes_total{outcome="held_again"}[6h])) >= 20 and sum by (instance, schedd, rule) (increase(healer_outcomes_total{outcome="held_again"}[6h])) > 9 * sum by (instance, schedd, rule) (increase(healer_outcomes_total{outcome="recovered"}[6h]))
        for: 1h
        labels:
          severity: ticket
        annotations:
          summary: Nine in ten jobs that the rule {{ $labels.rule }} releases on {{ $labels.schedd }} are held again.
          runbook: docs/runbook.md#healerrulenothelping
      - alert: HealerNudgeRefused
        expr: sum by (instance, schedd) (increase(healer_actions_total{result="denied", action="reschedule"}[6h])) > 0
        for: 0s
        labels:
          severity: ticket
        annotations:
          summary: healer may not ask for a negotiation cycle for {{ $labels.schedd }}.
          runbook: docs/runbook.md#healernudgerefused
      - alert: HealerPolicyBroken
        expr: healer_policy_load_success == 0
        for: 10m
        labels:
          severity: ticket
        annotations:
          summary: healer's policy does not load. The last good one is in force until a restart, which will fail.
          runbook: docs/runbook.md#healerpolicybroken
      - alert: HealerJournalFailing
        expr: sum by (instance, schedd) (increase(healer_part_errors_total{part="journal"}[10m])) > 0 or sum by (instance, schedd) (healer_removals_suspended) > 0
        for: 15m
        labels:
          severity: ticket
        annotations:
          summary: healer's journal is failing or was lost, so it removes no jobs on {{ $labels.schedd }}.
          runbook: docs/runbook.md#healerjournalfailing
      - alert: HealerPartFailing
        expr: sum by (instance, schedd, part) (increase(healer_part_errors_total{part!~"held|journal"}[10m])) > 0
        for: 30m
        labels:
          severity: ticket
        annotations:
          summary: The {{ $labels.part }} part of healer's cycle keeps failing on {{ $labels.schedd }}.
          runbook: docs/runbook.md#healerpartfailing
      - alert: HealerPauseForgotten
        expr: time() - (healer_paused_since_timestamp_seconds > 0) > 86400
        for: 0s
        labels:
          severity: ticket
        annotations:
          summary: A pause of healer has lasted for more than a day.
          runbook: docs/runbook.md#healerpauseforgotten
