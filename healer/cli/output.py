"""Tables for people and JSON Lines for programs. Job text is only ever shown as text."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from healer.text import printable


def json_lines(rows: Iterable[Mapping[str, object]]) -> None:
    encode = json.JSONEncoder().encode
    sys.stdout.writelines(f"{encode(row)}\n" for row in rows)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    """The last column wraps, and the others keep to one line."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=box.SIMPLE_HEAD, title=title and Text(printable(title)), title_justify="left", pad_edge=False)
    for heading in headings:
        grid.add_column(heading, overflow="fold")
    for row in rows:
        grid.add_row(*(Text(printable("" if cell is None else str(cell))) for cell in row))
    Console(width=None if sys.stdout.isatty() else 240).print(grid)


def warn(message: str) -> None:
    print(f"healer: {printable(message)}", file=sys.stderr)


@contextmanager
def progress(message: str) -> Iterator[None]:
    """Show a spinner on a terminal while long work runs."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console

    with Console(stderr=True).status(message):
        yield
