"""Why a job is idle. Pure: ads go in, a cause and its evidence come out."""
