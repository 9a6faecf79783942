"""Everything that touches HTCondor. No other package imports its bindings."""
