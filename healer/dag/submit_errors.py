"""Tell the submit errors that pass by themselves from those that need a person."""

import re

# Each must start a line, since the rest of a message can quote a file name or a site's own wording.
_TRANSIENT = re.compile(
    r"(?:ERROR: |submit error: )?(?:SCHEDD:\d+:)?(?:"
    r"(?:Failed to|Can't) connect to (?:local )?queue manager"
    r"|Can't find address of (?:local )?schedd"
    r"|(?:Number of submitted jobs would exceed )?MAX_JOBS_(?:SUBMITTED|PER_OWNER)\b"
    r"|on Line \d+ of submit file: expected next ProcId to be \d+, but Schedd says -[123]$"
    r"|on Line \d+ of submit file: failed to get a ClusterId"  # all that 23.x says of a full queue
    r"|Failed to submit job \S+:(?:$| (?:CEDAR|SECMAN):)"  # the connection broke before the schedd could answer
    r")"
)

# Direct submission passes the schedd's refusal on as a bare number.
_REFUSALS = {
    "-1": "the connection was lost",
    "-2": "MAX_JOBS_SUBMITTED",
    "-3": "MAX_JOBS_PER_OWNER",
    "-4": "MAX_JOBS_PER_SUBMISSION",
}
_REFUSAL = re.compile(r"(?<=Schedd says )-[1-4]$")

_NOISE = ("Submitting job(s)", "ERROR: Failed to run condor_submit for node", "ERROR: submit attempt failed")


def is_transient(lines: tuple[str, ...]) -> bool:
    """An error that is not known to pass counts as permanent."""
    return any(_TRANSIENT.match(line) for line in lines)


def own_words(lines: tuple[str, ...]) -> str:
    telling = [line for line in lines if line and not line.startswith(_NOISE)] or lines
    explained = (_REFUSAL.sub(lambda code: f"{code[0]} ({_REFUSALS[code[0]]})", line) for line in telling)
    return "; ".join(line.removeprefix("ERROR: ").rstrip(":. ") for line in explained) or "the log gives no reason"
