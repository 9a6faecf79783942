# For a pool of glideins or grid sites, where a fault is usually one site's and another may do better.
# Run healer with --elastic-pool, so that the slots present now do not cap a raise.
#
# To avoid a site, healer has to find the last one in the job's ad. On the schedd:
#
#   SYSTEM_JOB_MACHINE_ATTRS = $(SYSTEM_JOB_MACHINE_ATTRS) GLIDEIN_Site
version: 1
extends: default

limits:
  attempts_per_job: 15
  idle_after: 2h  # pilots take a while to start

rules:
  - name: try-another-site
    when:
      cause: [transfer-transient, host-fault, plugin-broken, container-test]
      routed: false  # the shipped rules, which come later, would leave these two alone
      cures_itself: false
    steps:
      - {action: release, after: 2m, avoid: Machine}
      - {action: release, times: 5, after: 5m, backoff: 2, max_wait: 1h, avoid: GLIDEIN_Site}
      - &hand-to-dagman {action: remove, if: {dag_retry: true, loses_work: false}}

  - name: retry-grid  # replaces the shipped rule: a compute element can be down for hours
    when: {cause: grid-transient, routed: false, cures_itself: false}
    steps:
      - {action: release, times: 6, after: 10m, backoff: 2, max_wait: 4h}
      - *hand-to-dagman

tests:
  - name: first another machine, then another site
    job: {MachineAttrGLIDEIN_Site0: Nebraska, LastRemoteHost: glidein_7@node4.example.edu}
    holds:
      - code: 13
        reason: "Transfer input files failure using protocol osdf: connection reset by peer"
        expect: {action: release, wait: 2m, avoid: node4.example.edu}
      - {expect: {action: release, wait: 5m, avoid: [node4.example.edu, Nebraska]}}
      - {times: 4, expect: release}
      - {expect: alert}

  - name: a compute element that is down gets six tries, and then the DAG takes over
    dag_retry: true
    holds:
      - {reason: "Error connecting to schedd ce.example.org: timed out", expect: {action: release, wait: 10m}}
      - {times: 4, expect: release}
      - {expect: {action: release, wait: 4h}}
      - {expect: remove}

  - name: a routed job is the router's
    job: {RoutedToJobId: "7.0"}
    holds:
      - {code: 28, expect: {action: ignore, rule: leave-routed}}
