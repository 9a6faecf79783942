# A held node stalls its DAG for good. Here a node that no release can cure is removed, so that DAGMan runs its
# RETRY, or fails the DAG and writes a rescue file. Beware that a node's POST script can turn a removal into a success.
version: 1
extends: default

limits:
  removals_per_hour: 500

rules:
  - name: fail-broken-nodes
    when:
      cause: [input-missing, remote-missing, cannot-execute, cannot-open-input, output-missing, iwd-missing]
      dag_node: true
      loses_work: false  # no live sibling, checkpoint or spooled file
      routed: false  # these two would otherwise be left alone by the shipped rules, which come later
      cures_itself: false
    steps:
      - {action: remove, after: 5m}

  # A node gets two quick releases in place of the shipped five, and then fails with or without a RETRY.
  - name: retry-node-transfers
    when: {cause: transfer-transient, dag_node: true, routed: false, cures_itself: false}
    steps:
      - {action: release, times: 2, after: 1m, backoff: 2}
      - {action: remove, if: {loses_work: false}}

tests:
  - name: a node with a missing input is removed, even with no RETRY
    dag_retry: false
    holds:
      - &no-input {code: 13, subcode: 2, expect: {action: remove, cause: input-missing, wait: 5m}}

  - name: a job outside a DAG is kept for its owner
    holds:
      - {<<: *no-input, expect: alert}

  - name: a node with a checkpoint is kept
    dag_retry: true
    job: {CheckpointNumber: 3}
    holds:
      - {<<: *no-input, expect: alert}

  - name: a node's download is tried twice more
    dag_retry: false
    holds:
      - code: 13
        reason: "Transfer input files failure using protocol https: connection timed out"
        expect: {action: release, wait: 1m}
      - {expect: {action: release, wait: 2m}}
      - {expect: remove}
