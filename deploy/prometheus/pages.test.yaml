# promtool test rules pages.test.yaml
# Each test also holds series that must not fire, since the list of expected alerts has to match exactly.
rule_files: [healer.rules.yaml]

tests:
  - name: an outage pages, and a restart or another job's outage does not
    interval: 1m
    input_series:
      - {series: 'up{job="healer", instance="a"}', values: 1 0 0 1x6 0x10}
      - {series: 'up{job="node", instance="a"}', values: 0x20}
    alert_rule_test:
      - {alertname: HealerDown, eval_time: 2m}
      - {alertname: HealerDown, eval_time: 9m}
      - alertname: HealerDown
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: page, job: healer, instance: a}
            exp_annotations: &down
              summary: Prometheus cannot scrape healer.
              runbook: docs/runbook.md#healerdown
      - {alertname: HealerBlind, eval_time: 20m}

  - name: a target that has gone from Prometheus pages
    interval: 1m
    input_series:
      - {series: 'up{job="healer", instance="a"}', values: 1 stale}
    alert_rule_test:
      - alertname: HealerDown
        eval_time: 7m
        exp_alerts: [{exp_labels: {severity: page, job: healer}, exp_annotations: *down}]

  - name: a schedd that is no longer read pages, and one that is read seldom does not
    interval: 1m
    input_series:
      - {series: 'up{job="healer", instance="a"}', values: 1x30}
      - {series: 'healer_interval_seconds{instance="a"}', values: 30x30}
      - {series: 'healer_last_success_timestamp_seconds{instance="a", schedd="lost"}', values: 0+60x4 240x25}
      - {series: 'healer_last_success_timestamp_seconds{instance="a", schedd="well"}', values: 0+60x30}
      - {series: 'healer_interval_seconds{instance="hourly"}', values: 3600x30}
      - {series: 'healer_last_success_timestamp_seconds{instance="hourly", schedd="well"}', values: 60x30}
    alert_rule_test:
      - {alertname: HealerBlind, eval_time: 19m}
      - alertname: HealerBlind
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: page, instance: a, schedd: lost}
            exp_annotations:
              summary: healer runs, but cannot read the queue of lost.
              runbook: docs/runbook.md#healerblind

  - name: a healer that never finds a schedd pages
    interval: 1m
    input_series:
      - {series: 'up{job="healer", instance="a"}', values: 1x15}
    alert_rule_test:
      - alertname: HealerBlind
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: page, job: healer, instance: a}
            exp_annotations:
              summary: healer runs, but cannot read the queue of any schedd.
              runbook: docs/runbook.md#healerblind

  - name: a refused release pages, and a refused nudge or a lost race does not
    interval: 1m
    input_series:
      - {series: 'healer_actions_total{schedd="ap1", action="release", result="denied"}', values: 0x4 1x25}
      - {series: 'healer_actions_total{schedd="ap2", action="reschedule", result="denied"}', values: 0+1x30}
      - {series: 'healer_actions_total{schedd="ap2", action="release", result="raced"}', values: 0+1x30}
    alert_rule_test:
      - {alertname: HealerRefused, eval_time: 4m}
      - alertname: HealerRefused
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: page, schedd: ap1}
            exp_annotations:
              summary: ap1 refuses to let healer change jobs.
              runbook: docs/runbook.md#healerrefused
      - {alertname: HealerRefused, eval_time: 25m}

  - name: the removal limit pages, and another limit or a dry run does not
    interval: 1m
    input_series:
      - {series: 'healer_dry_run{instance="a"}', values: 0x20}
      - {series: 'healer_blocked_jobs{instance="a", schedd="ap1", blocked_by="removals_per_hour"}', values: _x5 7x9 stale}
      - {series: 'healer_blocked_jobs{instance="a", schedd="ap1", blocked_by="releases_per_minute"}', values: 900x20}
      - {series: 'healer_dry_run{instance="dry"}', values: 1x20}
      - {series: 'healer_blocked_jobs{instance="dry", schedd="ap1", blocked_by="removals_per_hour"}', values: 7x20}
    alert_rule_test:
      - {alertname: HealerRemovalLimit, eval_time: 8m}
      - alertname: HealerRemovalLimit
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: page, instance: a, schedd: ap1, blocked_by: removals_per_hour}
            exp_annotations:
              summary: healer has reached its removal limit on ap1, and has more jobs to remove.
              runbook: docs/runbook.md#healerremovallimit
      - {alertname: HealerRemovalLimit, eval_time: 17m}
