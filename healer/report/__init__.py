"""Step 6, record: the journal, the log and the metrics."""
