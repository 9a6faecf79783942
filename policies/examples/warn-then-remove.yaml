# Show a hold that only a person can cure as needing one, and remove the job after two weeks.
# Holds that the shipped rules cure are not listed here, so they keep their cures.
version: 1
extends: default

rules:
  - name: expire-holds
    when:
      cause:
        - cannot-execute
        - cannot-open-input
        - cannot-open-output
        - file-denied
        - input-missing
        - iwd-missing
        - output-destination
        - remote-denied
        - remote-missing
        - user-log
      routed: false  # the shipped rules, which come later, would leave these two alone
      cures_itself: false
    steps:
      - {action: alert}
      # Both waits count from the hold. max_hold_age bounds only releases.
      - {action: remove, after: 14d, if: {loses_work: false}}

tests:
  - name: a new hold needs a person, and has two weeks
    holds:
      - {code: 6, subcode: 2, expect: {action: remove, wait: 14d, status: needs_human}}

  - name: a month-old hold is removed
    holds:
      - {code: 14, held_for: 30d, expect: {action: remove, cause: iwd-missing}}

  - name: a job with spooled output is never removed
    job: {SpooledOutputFiles: result.dat}
    holds:
      - {code: 6, subcode: 2, held_for: 30d, expect: alert}

  - name: nor is one that its owner held
    holds:
      - {code: 1, held_for: 30d, expect: ignore}
      - {code: 3, held_for: 30d, expect: ignore}
