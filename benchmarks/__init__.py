"""Benchmarks on real pools. Run them with `make bench`."""
