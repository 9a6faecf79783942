# Give a job more time when the site's own limit holds it. This goes with a schedd that has:
#
#   SYSTEM_PERIODIC_HOLD = JobStatus == 2 && time() - EnteredCurrentStatus > MaxRuntime
#   SYSTEM_PERIODIC_HOLD_SUBCODE = 201
#
# `max: 3d` is read as seconds. For an attribute in minutes or hours, write a bare number.
version: 1
extends: default

causes:
  - {name: over-max-runtime, code: 26, subcode: 201, advice: Ask for a larger MaxRuntime or make the job checkpoint.}

rules:
  - name: more-time
    # The shipped rules, which come later, would leave routed and self-curing jobs alone.
    when: {cause: over-max-runtime, routed: false, cures_itself: false}
    steps:
      # Only twice, since each release repeats the whole run.
      - {action: release, times: 2, raise: {MaxRuntime: {factor: 2, max: 3d}}}

tests:
  - name: the limit doubles, up to three days
    job: {MaxRuntime: 86400}
    holds:
      - {code: 26, subcode: 201, expect: {action: release, set: {MaxRuntime: 2d}}}
      - {expect: {action: release, set: {MaxRuntime: 3d}}}
      - {expect: alert}

  - name: a job with no MaxRuntime would only be held again
    holds:
      - {code: 26, subcode: 201, expect: alert}

  - name: the site's other holds are not about time
    job: {MaxRuntime: 3600}
    holds:
      - {code: 26, subcode: 7, expect: {action: alert, cause: site-policy}}
