# A translation, clause by clause, of a typical pair of schedd settings. Take them out once this is live.
#
#   SYSTEM_PERIODIC_RELEASE = NumHolds <= 5 && time() - EnteredCurrentStatus > 600 && \
#       (HoldReasonCode == 12 || HoldReasonCode == 13 || (HoldReasonCode == 6 && HoldReasonSubCode == 110))
#   SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && time() - EnteredCurrentStatus > 30 * 86400
#
# Unlike them, it spares holds that were made on purpose. As they do, it releases a job whose input is missing
# five times in vain: matching on `cause` in place of `code`, as the shipped policy does, is the next step.
version: 1

limits:
  max_hold_age: 30d

rules:
  - name: leave-owner-policy
    when: {cause: owner-policy}
    steps: [{action: ignore}]

  # All the keys of a `when` must hold, so each side of an || is a rule.
  - name: transfer-errors
    when: {code: [12, 13]}
    steps: &release-then-expire
      - {action: release, times: 5, after: 10m, if: {expr: NumHolds <= 5}}
      - &warn {action: alert}
      - &expire {action: remove, after: 30d}

  - name: start-timeouts
    when: {code: 6, subcode: 110}
    steps: *release-then-expire

  - name: other-holds
    steps: [*warn, *expire]

tests:
  - name: five releases, ten minutes after each hold
    holds:
      - {code: 13, subcode: 2, times: 3, expect: {action: release, wait: 10m}}
      - {code: 6, subcode: 110, times: 2, expect: {action: release, rule: start-timeouts}}
      - {expect: {action: remove, wait: 30d, status: needs_human}}

  - name: any other hold is removed after thirty days
    holds:
      - {code: 6, subcode: 2, expect: {action: remove, rule: other-holds, wait: 30d}}

  - name: but not one that was made on purpose
    holds:
      - {code: 1, held_for: 60d, expect: ignore}
      - {code: 3, held_for: 60d, expect: ignore}
