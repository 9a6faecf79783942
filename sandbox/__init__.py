"""A real, throw-away HTCondor pool for the demo, the tests and the benchmarks."""
