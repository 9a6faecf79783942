"""Step 2, diagnose: name the cause of each problem. Pure."""
