"""The one source of the alert rules and the dashboard. `python -m deploy.monitoring` writes their files."""
