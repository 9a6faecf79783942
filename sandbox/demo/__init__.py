"""healer at work on a real pool: `python -m sandbox.demo`."""
