# promtool test rules service.test.yaml
# The tickets about healer itself. Each test also holds series that must not fire.
rule_files: [healer.rules.yaml]

tests:
  - name: one refused nudge is a ticket for hours
    interval: 1m
    input_series:
      - {series: 'healer_actions_total{schedd="ap1", action="reschedule", result="denied"}', values: 0x4 1x120}
      - {series: 'healer_actions_total{schedd="ap2", action="reschedule", result="ok"}', values: 0+1x125}
      - {series: 'healer_actions_total{schedd="ap2", action="release", result="denied"}', values: 0+1x125}
    alert_rule_test:
      - {alertname: HealerNudgeRefused, eval_time: 4m}
      - alertname: HealerNudgeRefused
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: ticket, schedd: ap1}
            exp_annotations:
              summary: healer may not ask for a negotiation cycle for ap1.
              runbook: docs/runbook.md#healernudgerefused

  - name: a policy left broken is a ticket, and a typo that is soon mended is not
    interval: 1m
    input_series:
      - {series: 'healer_policy_load_success{instance="a"}', values: 1 0x3 1x9 0x15}
    alert_rule_test:
      - {alertname: HealerPolicyBroken, eval_time: 4m}
      - {alertname: HealerPolicyBroken, eval_time: 14m}
      - alertname: HealerPolicyBroken
        eval_time: 26m
        exp_alerts:
          - exp_labels: {severity: ticket, instance: a}
            exp_annotations:
              summary: healer's policy does not load. The last good one is in force until a restart, which will fail.
              runbook: docs/runbook.md#healerpolicybroken

  - name: a failing journal, a lost one and a failing part are tickets, and a single error is not
    interval: 1m
    input_series:
      - {series: 'healer_part_errors_total{schedd="full", part="journal"}', values: 0+2x40}
      - {series: 'healer_removals_suspended{schedd="full"}', values: 0x40}
      - {series: 'healer_removals_suspended{schedd="lost"}', values: 1x40}
      - {series: 'healer_part_errors_total{schedd="blip", part="journal"}', values: 0 1x40}
      - {series: 'healer_part_errors_total{schedd="blip", part="idle"}', values: 0 1x40}
      - {series: 'healer_removals_suspended{schedd="blip"}', values: 0 1 0x40}
      - {series: 'healer_part_errors_total{schedd="ap1", part="lookup"}', values: 0+2x40}
      - {series: 'healer_part_errors_total{schedd="ap1", part="held"}', values: 0+2x40}
    alert_rule_test:
      - {alertname: HealerJournalFailing, eval_time: 10m}
      - alertname: HealerJournalFailing
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: ticket, schedd: full}
            exp_annotations:
              summary: healer's journal is failing or was lost, so it removes no jobs on full.
              runbook: docs/runbook.md#healerjournalfailing
          - exp_labels: {severity: ticket, schedd: lost}
            exp_annotations:
              summary: healer's journal is failing or was lost, so it removes no jobs on lost.
              runbook: docs/runbook.md#healerjournalfailing
      - {alertname: HealerPartFailing, eval_time: 20m}
      - alertname: HealerPartFailing
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: ticket, schedd: ap1, part: lookup}
            exp_annotations:
              summary: The lookup part of healer's cycle keeps failing on ap1.
              runbook: docs/runbook.md#healerpartfailing

  - name: a pause of more than a day is a ticket, and the zero of no pause is not
    interval: 5m
    input_series:
      - {series: 'healer_paused_since_timestamp_seconds{instance="paused"}', values: 0 300x310}
      - {series: 'healer_paused_since_timestamp_seconds{instance="active"}', values: 0x310}
    alert_rule_test:
      - {alertname: HealerPauseForgotten, eval_time: 23h}
      - alertname: HealerPauseForgotten
        eval_time: 25h
        exp_alerts:
          - exp_labels: {severity: ticket, instance: paused}
            exp_annotations:
              summary: A pause of healer has lasted for more than a day.
              runbook: docs/runbook.md#healerpauseforgotten
