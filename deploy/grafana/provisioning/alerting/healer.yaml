# Made by `python -m deploy.monitoring`. Make changes in deploy/monitoring/alerts.py.
apiVersion: 1
groups:
  - name: healer
    folder: healer
    interval: 1m
    rules:
      - uid: HealerDown
        title: HealerDown
        condition: firing
        data:
          - refId: query
            datasourceUid: healer-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: query
              expr: up{job="healer"} == 0 or absent(up{job="healer"})
              instant: true
              range: false
          - refId: firing
            datasourceUid: __expr__
            model:
              refId: firing
              type: math
              expression: is_number($query)
        noDataState: OK
        execErrState: Error
        for: 5m
        labels:
          severity: page
        annotations:
          summary: Prometheus cannot scrape healer.
          runbook: docs/runbook.md#healerdown
      - uid: HealerBlind
        title: HealerBlind
        condition: firing
        data:
          - refId: query
            datasourceUid: healer-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: query
              expr: time() - healer_last_success_timestamp_seconds > on (instance) group_left () 3 * healer_interval_seconds + 300 or (up{job="healer"} == 1 unless on (instance) healer_last_success_timestamp_seconds)
              instant: true
              range: false
          - refId: firing
            datasourceUid: __expr__
            model:
              refId: firing
              type: math
              expression: is_number($query)
        noDataState: OK
        execErrState: KeepLast
        for: 10m
        labels:
          severity: page
        annotations:
          summary: healer runs, but cannot read the queue of {{ or $labels.schedd "any schedd" }}.
          runbook: docs/runbook.md#healerblind
      - uid: HealerRefused
        title: HealerRefused
        condition: firing
        data:
          - refId: query
            datasourceUid: healer-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: query
              expr: sum by (instance, schedd) (increase(healer_actions_total{result="denied", action!="reschedule"}[15m])) > 0
              instant: true
              range: false
          - refId: firing
            datasourceUid: __expr__
            model:
              refId: firing
              type: math
              expression: is_number($query)
        noDataState: OK
        execErrState: KeepLast
        for: 0s
        labels:
          severity: page
        annotations:
          summary: '{{ $labels.schedd }} refuses to let healer change jobs.'
          runbook: docs/runbook.md#healerrefused
      - uid: HealerRemovalLimit
        title: HealerRemovalLimit
        condition: firing
        data:
          - refId: query
            datasourceUid: healer-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: query
              expr: healer_blocked_jobs{blocked_by="removals_per_hour"} > 0 unless on (instance) healer_dry_run == 1
              instant: true
              range: false
          - refId: firing
            datasourceUid: __expr__
            model:
              refId: firing
              type: math
              expression: is_number($query)
        noDataState: OK
        execErrState: KeepLast
        for: 5m
        labels:
          severity: page
        annotations:
          summary: healer has reached its removal limit on {{ $labels.schedd }}, and has more jobs to remove.
          runbook: docs/runbook.md#healerremovallimit
      - uid: HealerStorm
        title: HealerStorm
        condition: firing
        data:
          - refId: query
            datasourceUid: healer-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: query
              expr: healer_storm_active > 0
              instant: true
              range: false
          - refId: firing
            datasourceUid: __expr__
            model:
              refId: firing
              type: math
              expression: is_number($query)
        noDataState: OK
        execErrState: KeepLast
        for: 15m
        labels:
          severity: ticket
        annotations:
          summary: A storm of {{ $labels.cause }} holds on {{ $labels.schedd }} has not passed.
          runbook: docs/runbook.md#healerstorm
      - uid: HealerBacklogGrowing
        title: HealerBacklogGrowing
        condition: firing
        data:
          - refId: query
            datasourceUid: healer-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: query
              expr: sum by (instance, schedd) (healer_jobs{status="needs_human"}) - (sum by (instance, schedd) (healer_jobs{status="needs_human"} offset 1h) or 0 * sum by (instance, schedd) (healer_removals_suspended offset 1h)) >= 50
              instant: true
              range: false
          - refId: firing
            datasourceUid: __expr__
            model:
              refId: firing
              type: math
              expression: is_number($query)
        noDataState: OK
        execErrState: KeepLast
        for: 15m
        labels:
          severity: ticket
        annotations:
          summary: Jobs that need a person are piling up on {{ $labels.schedd }}.
          runbook: docs/runbook.md#healerbackloggrowing
      - uid: HealerJobsStuckIdle
        title: HealerJobsStuckIdle
        condition: firing
        data:
          - refId: query
            datasourceUid: healer-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: query
              expr: healer_jobs{state="idle", status="needs_human"} > 0
              instant: true
              range: false
          - refId: firing
            datasourceUid: __expr__
            model:
              refId: firing
              type: math
              expression: is_number($query)
        noDataState: OK
        execErrState: KeepLast
        for: 1h
        labels:
          severity: ticket
        annotations:
          summary: 'Jobs on {{ $labels.schedd }} are stuck idle: {{ $labels.cause }}.'
          runbook: docs/runbook.md#healerjobsstuckidle
      - uid: HealerSubmitFailures
        title: HealerSubmitFailures
        condition: firing
        data:
          - refId: query
            datasourceUid: healer-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: query
              expr: healer_jobs{state="submit-failed", status="needs_human"} > 0
              instant: true
              range: false
          - refId: firing
            datasourceUid: __expr__
            model:
              refId: firing
              type: math
              expression: is_number($query)
        noDataState: OK
        execErrState: KeepLast
        for: 15m
        labels:
          severity: ticket
        annotations:
          summary: 'DAGs or job factories on {{ $labels.schedd }} have failed: {{ $labels.cause }}.'
          runbook: docs/runbook.md#healersubmitfailures
      - uid: HealerRuleNotHelping
        title: HealerRuleNotHelping
        condition: firing
        data:
          - refId: query
            datasourceUid: healer-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: query
              expr: sum by (instance, schedd, rule) (increase(healer_outcomes_total{outcome="held_again"}[6h])) >= 20 and sum by (instance, schedd, rule) (increase(healer_outcomes_total{outcome="held_again"}[6h])) > 9 * sum by (instance, schedd, rule) (increase(healer_outcomes_total{outcome="recovered"}[6h]))
              instant: true
              range: false
          - refId: firing
            datasourceUid: __expr__
            model:
              refId: firing
              type: math
              expression: is_number($query)
        noDataState: OK
        execErrState: KeepLast
        for: 1h
        labels:
          severity: ticket
        annotations:
          summary: Nine in ten jobs that the rule {{ $labels.rule }} releases on {{ $labels.schedd }} are held again.
          runbook: docs/runbook.md#healerrulenothelping
      - uid: HealerNudgeRefused
        title: HealerNudgeRefused
        condition: firing
        data:
          - refId: query
            datasourceUid: healer-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: query
              expr: sum by (instance, schedd) (increase(healer_actions_total{result="denied", action="reschedule"}[6h])) > 0
              instant: true
              range: false
          - refId: firing
            datasourceUid: __expr__
            model:
              refId: firing
              type: math
              expression: is_number($query)
        noDataState: OK
        execErrState: KeepLast
        for: 0s
        labels:
          severity: ticket
        annotations:
          summary: healer may not ask for a negotiation cycle for {{ $labels.schedd }}.
          runbook: docs/runbook.md#healernudgerefused
      - uid: HealerPolicyBroken
        title: HealerPolicyBroken
        condition: firing
        data:
          - refId: query
            datasourceUid: healer-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: query
              expr: healer_policy_load_success == 0
              instant: true
              range: false
          - refId: firing
            datasourceUid: __expr__
            model:
              refId: firing
              type: math
              expression: is_number($query)
        noDataState: OK
        execErrState: KeepLast
        for: 10m
        labels:
          severity: ticket
        annotations:
          summary: healer's policy does not load. The last good one is in force until a restart, which will fail.
          runbook: docs/runbook.md#healerpolicybroken
      - uid: HealerJournalFailing
        title: HealerJournalFailing
        condition: firing
        data:
          - refId: query
            datasourceUid: healer-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: query
              expr: sum by (instance, schedd) (increase(healer_part_errors_total{part="journal"}[10m])) > 0 or sum by (instance, schedd) (healer_removals_suspended) > 0
              instant: true
              range: false
          - refId: firing
            datasourceUid: __expr__
            model:
              refId: firing
              type: math
              expression: is_number($query)
        noDataState: OK
        execErrState: KeepLast
        for: 15m
        labels:
          severity: ticket
        annotations:
          summary: healer's journal is failing or was lost, so it removes no jobs on {{ $labels.schedd }}.
          runbook: docs/runbook.md#healerjournalfailing
      - uid: HealerPartFailing
        title: HealerPartFailing
        condition: firing
        data:
          - refId: query
            datasourceUid: healer-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: query
              expr: sum by (instance, schedd, part) (increase(healer_part_errors_total{part!~"held|journal"}[10m])) > 0
              instant: true
              range: false
          - refId: firing
            datasourceUid: __expr__
            model:
              refId: firing
              type: math
              expression: is_number($query)
        noDataState: OK
        execErrState: KeepLast
        for: 30m
        labels:
          severity: ticket
        annotations:
          summary: The {{ $labels.part }} part of healer's cycle keeps failing on {{ $labels.schedd }}.
          runbook: docs/runbook.md#healerpartfailing
      - uid: HealerPauseForgotten
        title: HealerPauseForgotten
        condition: firing
        data:
          - refId: query
            datasourceUid: healer-prometheus
            relativeTimeRange:
              from: 600
              to: 0
            model:
              refId: query
              expr: time() - (healer_paused_since_timestamp_seconds > 0) > 86400
              instant: true
              range: false
          - refId: firing
            datasourceUid: __expr__
            model:
              refId: firing
              type: math
              expression: is_number($query)
        noDataState: OK
        execErrState: KeepLast
        for: 0s
        labels:
          severity: ticket
        annotations:
          summary: A pause of healer has lasted for more than a day.
          runbook: docs/runbook.md#healerpauseforgotten
