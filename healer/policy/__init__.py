"""The policy language: its schema, and reading it from YAML."""
