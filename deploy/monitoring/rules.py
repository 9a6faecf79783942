"""The same alerts as a Prometheus rule file and as a Grafana provisioning file."""

from deploy.monitoring.alerts import ALERTS, Alert

DATA_SOURCE = "healer-prometheus"  # as in deploy/grafana/provisioning/datasources/


def for_prometheus() -> dict[str, object]:
    rules = [{"alert": alert.name, "expr": alert.query, **_shared(alert)} for alert in ALERTS]
    return {"groups": [{"name": "healer", "rules": rules}]}


def for_grafana() -> dict[str, object]:
    rules = [_grafana_rule(alert) for alert in ALERTS]
    return {"apiVersion": 1, "groups": [{"name": "healer", "folder": "healer", "interval": "1m", "rules": rules}]}


def _shared(alert: Alert) -> dict[str, object]:
    return {
        "for": alert.lasting,
        "labels": {"severity": alert.severity},
        "annotations": {"summary": alert.summary, "runbook": f"docs/runbook.md#{alert.name.lower()}"},
    }


def _grafana_rule(alert: Alert) -> dict[str, object]:
    query = {
        "refId": "query",
        "datasourceUid": DATA_SOURCE,
        "relativeTimeRange": {"from": 600, "to": 0},
        "model": {"refId": "query", "expr": alert.query, "instant": True, "range": False},
    }
    # Prometheus fires on any series, where Grafana takes a value of 0, as from `up == 0`, to mean that all is well.
    firing = {
        "refId": "firing",
        "datasourceUid": "__expr__",
        "model": {"refId": "firing", "type": "math", "expression": "is_number($query)"},
    }
    return {
        "uid": alert.name,
        "title": alert.name,
        "condition": "firing",
        "data": [query, firing],
        "noDataState": "OK",
        # One alert is enough to say that Prometheus does not answer.
        "execErrState": "Error" if alert.name == "HealerDown" else "KeepLast",
        **_shared(alert),
    }
