"""A self-healing service for HTCondor."""
