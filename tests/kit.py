"""What many tests share."""

from pathlib import Path

from healer.report.journal import Journal

HELD, IDLE = 5, 1


def policy(steps, when="{}", limits="{}", more="storms: {enabled: false}"):
    """A policy of one rule, called `test`."""
    return f"version: 1\nlimits: {limits}\n{more}\nrules:\n- name: test\n  when: {when}\n  steps: {steps}\n"


RELEASE = policy("[{action: release, times: 5}]")
REMOVE = policy("[{action: remove}]")
DOUBLE = policy("[{action: release, times: 5, raise: {memory: {factor: 2, max: 16GB}}}]")


def column(pool, attribute, constraint="true"):
    """One attribute of each job, in the order of their ids."""
    ads = pool.jobs(constraint, "ClusterId", "ProcId", attribute)
    return [ad.get(attribute) for ad in sorted(ads, key=lambda ad: (ad["ClusterId"], ad["ProcId"]))]


def entries(healer, where="batch IS NOT NULL"):
    return [entry for _, entry in Journal(healer.state, read_only=True).entries(where, tail="ORDER BY id")]


def user_log(pool, cluster):
    [ad] = (pool.jobs(f"ClusterId == {cluster}", "UserLog") or pool.history(f"ClusterId == {cluster}", "UserLog"))[:1]
    return Path(ad["UserLog"]).read_text()
