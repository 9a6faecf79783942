"""The command line. Each command imports what it needs when it runs, so that `--help` and workers start quickly."""

import gc
import os
import sys

from healer.errors import HealerError
from healer.text import printable


def main() -> None:
    from healer.cli.app import app

    gc.set_threshold(200_000)  # records come by the hundred thousand and hold no cycles
    try:
        app()
    except HealerError as error:
        sys.exit("\n".join(f"healer: {printable(line)}" for line in str(error).split("\n")))
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    finally:
        gc.freeze()  # or Python would search all its objects for garbage several times as it ends
