# Raise memory quickly while it is cheap and slowly once it is not, with a lower ceiling for one group.
version: 1
extends: default

rules:
  - name: teaching-memory
    when:
      <<: &outgrew-memory
        cause: memory
        routed: false  # the shipped rules, which come later, would leave these two alone
        cures_itself: false
      expr: AcctGroup =?= "teaching"
    steps:
      - {action: release, times: 2, raise: {memory: {factor: 2, max: 4GB}}}

  - name: more-memory  # replaces the shipped rule of this name
    when: *outgrew-memory
    steps:
      # A step is skipped once the request is at its `max`, so a large job starts further down.
      - {action: release, times: 3, raise: {memory: {factor: 2, max: 16GB}}}
      - {action: release, times: 3, after: 10m, raise: {memory: {factor: 1.5, max: 48GB}}}
      - {action: remove, if: {dag_retry: true, loses_work: false}}

tests:
  - name: the whole ladder
    job: {RequestMemory: 4GB}
    holds:
      - &over {code: 34, subcode: 102, expect: {action: release, set: {memory: 8GB}, wait: 0}}
      - {expect: {action: release, set: {memory: 16GB}}}
      - {expect: {action: release, set: {memory: 24GB}, wait: 10m}}
      - {expect: {action: release, set: {memory: 36GB}}}
      - {expect: {action: release, set: {memory: 48GB}}}
      - {expect: alert}

  - name: a raise starts from what the job used, and stops at the largest slot
    largest: {memory: 10GB}
    holds:
      - {<<: *over, job: {MemoryUsage: 3GB}, expect: {action: release, set: {memory: 6GB}}}
      - {expect: {action: release, set: {memory: 10GB}}}
      - {expect: alert}

  - name: teaching jobs stop at 4GB
    job: {AcctGroup: teaching, RequestMemory: 3GB}
    holds:
      - {<<: *over, expect: {action: release, rule: teaching-memory, set: {memory: 4GB}}}
      - {expect: alert}

  - name: a job that raises its own request is left to it
    job: {RequestMemory: "= 2048 * (NumHolds + 1)"}
    holds:
      - {<<: *over, expect: {action: ignore, rule: leave-self-curing}}
