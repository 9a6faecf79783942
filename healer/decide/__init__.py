"""Steps 3 and 4, decide and guard: choose each next action, then apply the limits. Pure."""
