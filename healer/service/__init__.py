"""The long-running service: its schedule and its HTTP endpoints."""
