"""The files in deploy/ agree with their source, with the docs and with each other."""

import re
from pathlib import Path
from typing import Any

import pytest
from ruamel.yaml import YAML

from deploy.monitoring.alerts import ALERTS
from deploy.monitoring.files import generated
from healer import settings
from tests.deploy.support import DEPLOY, ROOT, need, run

NAMES = [alert.name for alert in ALERTS]
RULE_TESTS = sorted(DEPLOY.glob("prometheus/*.test.yaml"))


def load(path: str | Path) -> Any:
    return YAML(typ="safe").load(DEPLOY / path)


def test_generated_files_are_current() -> None:
    stale = [path for path, text in generated().items() if path.read_text() != text]
    assert not stale, "run `python -m deploy.monitoring`"


def test_prometheus_accepts_its_configuration_and_the_rules_pass_their_tests() -> None:
    need("promtool")
    run("promtool", "check", "config", DEPLOY / "prometheus/prometheus.yml")
    run("promtool", "test", "rules", *RULE_TESTS)


@pytest.mark.parametrize("fires", [True, False])
def test_every_alert_is_tested(fires: bool) -> None:
    checks = [check for path in RULE_TESTS for test in load(path)["tests"] for check in test["alert_rule_test"]]
    assert {check["alertname"] for check in checks if ("exp_alerts" in check) == fires} == set(NAMES)


def test_every_alert_has_a_runbook_entry() -> None:
    assert re.findall(r"^### (\w+)$", (ROOT / "docs/runbook.md").read_text(), re.MULTILINE) == NAMES


def test_grafana_is_given_the_data_source_and_the_folder_that_its_files_name() -> None:
    [source] = load("grafana/provisioning/datasources/healer.yaml")["datasources"]
    [group] = load("grafana/provisioning/alerting/healer.yaml")["groups"]
    assert {step["datasourceUid"] for rule in group["rules"] for step in rule["data"]} == {source["uid"], "__expr__"}
    [provider] = load("grafana/provisioning/dashboards/healer.yaml")["providers"]
    mounts = load("compose.yaml")["services"]["grafana"]["volumes"]
    assert f"./grafana/dashboards:{provider['options']['path']}:ro" in mounts


def test_compose_publishes_on_loopback_only_and_has_no_default_password() -> None:
    services = load("compose.yaml")["services"]
    assert {port.partition(":")[0] for service in services.values() for port in service["ports"]} == {"127.0.0.1"}
    assert services["grafana"]["environment"]["GF_SECURITY_ADMIN_PASSWORD"].startswith("${GRAFANA_PASSWORD:?")


def test_every_example_in_the_env_file_is_a_valid_setting(tmp_path: Path) -> None:
    env_file = tmp_path / "healer.env"
    env_file.write_text((DEPLOY / "systemd/healer.env").read_text().replace("#HEALER_", "HEALER_"))
    chosen = settings.load(env_file)
    assert chosen.dry_run
    assert chosen.schedd == ["ap1.example.org", "ap2.example.org"]
