"""Read DAG files and DAGMan's log. Nothing here talks to HTCondor."""
