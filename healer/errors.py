"""Failures that healer expects. Their message is one line for a person, with the fix where one is known."""


class HealerError(Exception):
    """Shown without a traceback."""
