"""What text survives being written to a job."""

import re

# A name or a value that may stand between quotes in a constraint or a stamp, with no need of escapes.
WORD = re.compile(r"[\w.:/@+-]{1,255}( [\w.:/@+-]{1,255}){0,3}", re.ASCII)


def is_writable(expression: str) -> bool:
    """Whether an expression from `source_of` can be written back: it is one line, and was valid UTF-8."""
    return expression.isprintable() and "\N{REPLACEMENT CHARACTER}" not in expression
