# promtool test rules queue.test.yaml
# The tickets about jobs. Each test also holds series that must not fire.
rule_files: [healer.rules.yaml]

tests:
  - name: a storm that lasts is a ticket, and one that passes is not
    interval: 1m
    input_series:
      - {series: 'healer_storm_active{schedd="ap1", cause="transfer-transient"}', values: 0 1x20}
      - {series: 'healer_storm_active{schedd="ap2", cause="transfer-transient"}', values: 0 1x10 0x10}
    alert_rule_test:
      - {alertname: HealerStorm, eval_time: 10m}
      - alertname: HealerStorm
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: ticket, schedd: ap1, cause: transfer-transient}
            exp_annotations:
              summary: A storm of transfer-transient holds on ap1 has not passed.
              runbook: docs/runbook.md#healerstorm

  - name: growth is a ticket even from no series, and an old backlog is not, even to a new healer
    interval: 1m
    input_series:
      - {series: 'healer_removals_suspended{schedd="from-none"}', values: 0x150}
      - {series: 'healer_jobs{schedd="from-none", cause="memory", status="needs_human"}', values: _x70 30x80}
      - {series: 'healer_jobs{schedd="from-none", cause="disk", status="needs_human"}', values: _x70 30x80}
      - {series: 'healer_removals_suspended{schedd="steady"}', values: 0x150}
      - {series: 'healer_jobs{schedd="steady", cause="memory", status="needs_human"}', values: 900x69 940x80}
      - {series: 'healer_jobs{schedd="steady", cause="memory", status="waiting"}', values: 0+10x150}
      - {series: 'healer_removals_suspended{schedd="new"}', values: _x70 0x80}
      - {series: 'healer_jobs{schedd="new", cause="memory", status="needs_human"}', values: _x70 900x80}
    alert_rule_test:
      - {alertname: HealerBacklogGrowing, eval_time: 80m}
      - alertname: HealerBacklogGrowing
        eval_time: 90m
        exp_alerts:
          - exp_labels: {severity: ticket, schedd: from-none}
            exp_annotations:
              summary: Jobs that need a person are piling up on from-none.
              runbook: docs/runbook.md#healerbackloggrowing
      - {alertname: HealerBacklogGrowing, eval_time: 140m}

  - name: jobs that cannot start and failed submissions are tickets, and a busy pool or a resume is not
    interval: 1m
    input_series:
      - {series: 'healer_jobs{schedd="ap1", state="idle", cause="too-big", status="needs_human"}', values: 2x70 stale}
      - {series: 'healer_jobs{schedd="ap1", state="idle", cause="pool-busy", status="ignored"}', values: 5000x80}
      - {series: 'healer_jobs{schedd="ap1", state="held", cause="memory", status="needs_human"}', values: 9x80}
      - {series: 'healer_jobs{schedd="ap1", state="submit-failed", cause="submit-permanent", status="needs_human"}', values: 1x80}
      - {series: 'healer_jobs{schedd="ap1", state="submit-failed", cause="submit-transient", status="waiting"}', values: 1x80}
    alert_rule_test:
      - {alertname: HealerJobsStuckIdle, eval_time: 50m}
      - alertname: HealerJobsStuckIdle
        eval_time: 65m
        exp_alerts:
          - exp_labels: {severity: ticket, schedd: ap1, state: idle, cause: too-big, status: needs_human}
            exp_annotations:
              summary: "Jobs on ap1 are stuck idle: too-big."
              runbook: docs/runbook.md#healerjobsstuckidle
      - {alertname: HealerJobsStuckIdle, eval_time: 75m}
      - {alertname: HealerSubmitFailures, eval_time: 10m}
      - alertname: HealerSubmitFailures
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: ticket, schedd: ap1, state: submit-failed, cause: submit-permanent, status: needs_human}
            exp_annotations:
              summary: "DAGs or job factories on ap1 have failed: submit-permanent."
              runbook: docs/runbook.md#healersubmitfailures

  - name: a rule whose jobs come back is a ticket, and one that often helps or is seldom used is not
    interval: 1m
    input_series:
      - {series: 'healer_outcomes_total{schedd="ap1", rule="useless", outcome="held_again"}', values: 0+1x120}
      - {series: 'healer_outcomes_total{schedd="ap1", rule="useless", outcome="recovered"}', values: 0x59 2x60}
      - {series: 'healer_outcomes_total{schedd="ap1", rule="useful", outcome="held_again"}', values: 0+4x120}
      - {series: 'healer_outcomes_total{schedd="ap1", rule="useful", outcome="recovered"}', values: 0+1x120}
      - {series: 'healer_outcomes_total{schedd="ap1", rule="rare", outcome="held_again"}', values: 0+1x10 10x110}
      - {series: 'healer_outcomes_total{schedd="ap1", rule="rare", outcome="recovered"}', values: 0x120}
    alert_rule_test:
      - {alertname: HealerRuleNotHelping, eval_time: 60m}
      - alertname: HealerRuleNotHelping
        eval_time: 90m
        exp_alerts:
          - exp_labels: {severity: ticket, schedd: ap1, rule: useless}
            exp_annotations:
              summary: Nine in ten jobs that the rule useless releases on ap1 are held again.
              runbook: docs/runbook.md#healerrulenothelping
