# A healer policy. `healer check FILE` tests it, and `healer plan --policy FILE` previews it on the queue.
version: 1

# The rules below come first, then the shipped ones. A rule with a shipped rule's name replaces it.
extends: default

# For each schedd, under every rule. These are the defaults.
limits:
  releases_per_minute: 600
  removals_per_hour: 100
  attempts_per_job: 10
  max_hold_age: 7d  # older holds are not released, so a first start wakes no forgotten jobs

# Names for your site's own holds, for rules to use. They are tried before the built-in causes.
# causes:
#   - {name: cvmfs-down, code: 26, subcode: 119, advice: Wait for CVMFS to come back.}

# The first rule that matches a job applies. Each new hold takes the next step, and past the last one healer alerts.
rules:
  - name: more-memory
    when:
      cause: memory
      # Your rules come before the shipped ones that leave these jobs alone, so leave them out here.
      routed: false
      cures_itself: false
    steps:
      - {action: release, times: 3, raise: {memory: {factor: 2, max: 64GB}}}
      # Removing a DAG node lets its RETRY take over. Other jobs skip this step, and wait for a person.
      - {action: remove, if: {dag_retry: true, loses_work: false}}

# `healer check` plays each job through its holds, and compares what healer decides.
tests:
  - name: memory doubles three times, and then a person has to look
    job: {RequestMemory: 2GB}
    holds:
      - {code: 34, subcode: 102, expect: {action: release, cause: memory, set: {memory: 4GB}}}
      - {times: 2, expect: release}  # with no code, the same hold again
      - {expect: alert}

  - name: a job held with condor_hold is left alone
    holds:
      - {code: 1, expect: ignore}
