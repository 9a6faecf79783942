"""The text of each generated file."""

import io
import json
from pathlib import Path

from grafana_foundation_sdk.cog.encoder import JSONEncoder
from ruamel.yaml import YAML

from deploy.monitoring import dashboard, rules

DEPLOY = Path(__file__).parents[1]


def generated() -> dict[Path, str]:
    return {
        DEPLOY / "prometheus/healer.rules.yaml": _yaml(rules.for_prometheus()),
        DEPLOY / "grafana/provisioning/alerting/healer.yaml": _yaml(rules.for_grafana()),
        DEPLOY / "grafana/dashboards/healer.json": json.dumps(dashboard.build(), cls=JSONEncoder, indent=2) + "\n",
    }


def _yaml(document: object) -> str:
    text = io.StringIO()
    text.write("# Made by `python -m deploy.monitoring`. Make changes in deploy/monitoring/alerts.py.\n")
    writer = YAML()
    writer.width = 1000  # a query stays on one line
    writer.indent(sequence=4, offset=2)
    writer.dump(document, text)
    return text.getvalue()
