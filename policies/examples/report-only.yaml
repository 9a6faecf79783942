# Name every problem and change no job: for a first week, or for a site that only wants the metrics.
# There is no `extends`, so no shipped rule applies, and a job that no rule matches is shown as needing a person.
version: 1

rules:
  - name: leave-owner-policy
    when: {cause: owner-policy}
    steps: [{action: ignore}]

  - name: just-waiting
    when:
      state: idle
      cause: [not-due, schedd-limit, concurrency-limit, no-local-match, pool-busy, over-quota]
    steps: [{action: ignore}]

  # This only reports what it would do. Take out `dry_run` once you trust it.
  - name: retry-transfers
    dry_run: true
    when: {cause: transfer-transient, routed: false, cures_itself: false}
    steps: [{action: release, times: 5, after: 1m, backoff: 2, max_wait: 15m}]

tests:
  - name: a failed download is reported, with what a release rule would do
    holds:
      - code: 13
        reason: "Transfer input files failure using protocol https: 503 Service Unavailable"
        expect: {action: alert, cause: transfer-transient, rule: none, dry_run: release}

  - name: not even a DAG node with a RETRY is touched
    dag_retry: true
    holds:
      - {code: 34, subcode: 102, expect: {action: alert, cause: memory}}

  - name: an owner's own hold is not a problem
    holds:
      - {code: 3, expect: ignore}
