"""A real Prometheus, with the shipped rules, scrapes the real service on a pool that has every kind of trouble."""

import json
import re
import subprocess
import urllib.parse
import urllib.request
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pytest

from deploy.monitoring.alerts import ALERTS
from sandbox.healer import Healer
from sandbox.pool import Pool, free_port, wait_for
from sandbox.stage import DOWNLOAD_ERROR, OUT_OF_MEMORY, Hold, held_jobs
from tests.deploy.support import DEPLOY, need

POLICY = """
version: 1
extends: default
limits: {idle_after: 1s, removals_per_hour: 1}
rules:
  - {name: clear-out, when: {code: 26, subcode: 1}, steps: [{action: remove}]}
"""
PANELS = json.loads((DEPLOY / "grafana/dashboards/healer.json").read_text())["panels"]
QUERIES = [target["expr"] for panel in PANELS for target in panel.get("targets", ())]
VARIABLES = {"$schedd": ".*", "$__range": "5m", "$__rate_interval": "5m"}


class Prometheus:
    def __init__(self) -> None:
        self.address = f"127.0.0.1:{free_port()}"

    def query(self, query: str) -> list[dict[str, Any]]:
        for name, value in VARIABLES.items():
            query = query.replace(name, value)
        url = f"http://{self.address}/api/v1/query?{urllib.parse.urlencode({'query': query})}"
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=10) as reply:
            return list(json.load(reply)["data"]["result"])

    def wait_for(self, query: str) -> list[dict[str, Any]]:
        return wait_for(lambda: self.query(query), query, 45)

    def has_seen_cycles_of(self, count: int) -> bool:
        with suppress(OSError):
            return len(self.query("healer_cycle_duration_seconds_count > 0")) == count
        return False


def stage_trouble(pool: Pool) -> None:
    held_jobs(pool, OUT_OF_MEMORY)  # recovers
    held_jobs(pool, DOWNLOAD_ERROR, 12)  # a storm
    held_jobs(pool, Hold(26, 1, "Past its time"), 3)  # more than the removal limit
    held_jobs(pool, Hold(26, 2, "A mystery"), 8, '+LastRemoteHost = "slot1@bad.example.org"')  # a suspect host
    slot = 'MyType = "Machine"\nName = "bad"\nMachine = "bad.example.org"\nTotalCpus = 1\nMyAddress = "<127.0.0.1:1>"'
    pool.run("condor_advertise", "UPDATE_STARTD_AD", pool.workdir({"ad": slot + "\n"}) / "ad")
    pool.submit("executable = /bin/true\nrequest_memory = 1TB\nqueue")  # stuck idle
    pool.submit_dag(pool.workdir({"w.dag": "JOB A missing.sub\n"}), "w.dag")  # cannot be submitted


@pytest.fixture(scope="module")
def prometheus() -> Iterator[Prometheus]:
    """It scrapes three instances: one that works, one that is no super user, and a dry run with no schedd."""
    need("prometheus")
    with Pool(25) as pool:
        good, refused, blind = Healer(pool, POLICY), Healer(pool, POLICY, identity="stranger"), Healer(pool)
        config = (DEPLOY / "prometheus/prometheus.yml").read_text()
        config = re.sub(r"_interval: \w+", "_interval: 1s", config)
        config = config.replace("healer.rules.yaml", str(DEPLOY / "prometheus/healer.rules.yaml"))
        config = config.replace('["healer:9735"]', json.dumps([good.listen, refused.listen, blind.listen]))
        (pool.folder / "prometheus.yml").write_text(config)
        server = Prometheus()
        command = ["prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=samples", "--log.level=warn"]
        with subprocess.Popen([*command, f"--web.listen-address={server.address}"], cwd=pool.folder) as process:
            try:
                with good.service(), refused.service(), blind.service("--dry-run", "--schedd", "gone"):
                    wait_for(lambda: server.has_seen_cycles_of(3), "the first scrapes")
                    stage_trouble(pool)
                    yield server
            finally:
                process.kill()


def test_a_refusal_pages(prometheus: Prometheus) -> None:
    firing = 'ALERTS{alertname="HealerRefused", alertstate="firing", severity="page"}'
    assert len(prometheus.wait_for(firing)) == 1


def test_alerts_that_wait_before_they_fire_see_their_trouble(prometheus: Prometheus) -> None:
    for name in ("Blind", "RemovalLimit", "Storm", "JobsStuckIdle", "SubmitFailures"):
        prometheus.wait_for(f'ALERTS{{alertname="Healer{name}"}}')


def test_every_dashboard_query_returns_data(prometheus: Prometheus) -> None:
    assert len(QUERIES) > 10
    for query in QUERIES:
        prometheus.wait_for(f"({query}) > 0")


def test_alerts_name_only_series_that_healer_exports(prometheus: Prometheus) -> None:
    for selector in {each for alert in ALERTS for each in re.findall(r"healer_\w+(?:{.*?})?", alert.query)}:
        prometheus.wait_for(selector)
