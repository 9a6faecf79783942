"""The shipped policy, the table of hold causes and the example policies."""
