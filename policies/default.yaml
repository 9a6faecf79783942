# healer's shipped policy. It acts only on evidence: a job that no rule matches is shown as needing a person.
# To change it, write a policy with `extends: default`. A rule of the same name replaces the one here.
version: 1

rules:
  # Jobs that someone else looks after.
  - name: leave-owner-policy
    when: {cause: owner-policy}
    steps: [{action: ignore}]

  - name: leave-routed
    when: {routed: true}
    steps: [{action: ignore}]

  - name: leave-self-curing
    when: {cures_itself: true}
    steps: [{action: ignore}, {action: alert, after: 1d}]

  # Holds that a retry can cure. Once the cure is used up, a DAG node is removed if its RETRY would take over.
  - name: retry-transfers
    when: {cause: transfer-transient}
    steps:
      - {action: release, after: 1m}
      - {action: release, times: 4, after: 2m, backoff: 2, max_wait: 15m, avoid: Machine}
      - &hand-to-dagman {action: remove, if: {dag_retry: true, loses_work: false}}

  - name: retry-unclassified-transfers
    when: {cause: transfer-unclassified}
    steps:
      - {action: release, times: 2, after: 5m, backoff: 3, max_wait: 15m, avoid: Machine}
      - *hand-to-dagman

  - name: retry-output  # only once, since the whole run is repeated
    when: {cause: output-transient}
    steps:
      - {action: release, after: 5m, backoff: 2, max_wait: 1h}
      - *hand-to-dagman

  - name: retry-elsewhere
    when: {cause: host-fault}
    steps:
      - {action: release, times: 2, after: 1m, backoff: 2, max_wait: 15m, avoid: Machine}
      - *hand-to-dagman

  - name: retry-grid
    when: {cause: grid-transient}
    steps:
      - {action: release, times: 2, after: 5m, backoff: 3, max_wait: 15m}
      - *hand-to-dagman

  - name: more-memory
    when: {cause: memory}
    steps:
      - {action: release, times: 3, raise: {memory: {factor: 2, max: 64GB}}}
      - *hand-to-dagman

  - name: more-disk
    when: {cause: disk}
    steps:
      - {action: release, times: 3, raise: {disk: {factor: 2, max: 200GB}}}
      - *hand-to-dagman

  - name: failed-program  # it wrote no output, and a release would only repeat that
    when: {cause: output-missing}
    steps: [*hand-to-dagman]

  # Idle jobs.
  - name: just-waiting
    when:
      state: idle
      cause: [not-due, schedd-limit, concurrency-limit, no-local-match, pool-busy, over-quota]
    steps: [{action: ignore}]

  - name: nudge
    when: {state: idle, cause: [not-negotiated, not-offered]}
    steps: [{action: reschedule, times: 3}]

  # Submit failures. Only a DAG that healer's transform has parked can be resumed or removed.
  - name: resume-dags
    when: {state: submit-failed, cause: submit-transient}
    steps:
      - {action: resume, times: 3, after: 2m, backoff: 3}
      - {action: remove}

  - name: ordinary-dag-failure
    when: {state: submit-failed, cause: dag-failed}
    steps: [{action: remove}, {action: ignore}]

  - name: end-parked-dags
    when: {state: submit-failed}
    steps: [{action: remove}]
