"""What text survives being written to a job. The bindings garble backslashes and all but printable ASCII."""

import re

# A name or a value that may stand between quotes in a constraint or a stamp.
WORD = re.compile(r"[\w.:/@+-]{1,255}( [\w.:/@+-]{1,255}){0,3}", re.ASCII)


def is_writable(expression: str) -> bool:
    return expression.isascii() and expression.isprintable() and "\\" not in expression
