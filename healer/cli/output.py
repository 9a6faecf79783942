"""Tables for people and JSON Lines for programs. Job text is only ever shown as text, and without its tokens."""

import json
import re
import shutil
import sys
import textwrap
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import zip_longest

import typer

from healer.text import printable, without_secrets

GAP = "  "
MIN_WRAP = 28  # columns. With less room than this, a table's last cell goes under its row.

_STYLE = re.compile(r"\x1b\[\d+m")


def shown(value: object) -> str:
    return "" if value is None else printable(without_secrets(str(value)))


def json_lines(rows: Iterable[Mapping[str, object]]) -> None:
    encode = json.JSONEncoder().encode
    sys.stdout.writelines(f"{without_secrets(encode(row))}\n" for row in rows)


def say(text: str = "", *, label: str = "", bold: bool = False, dim: bool = False) -> None:
    """A paragraph, which on a terminal wraps beside its label."""
    indent = len(_STYLE.sub("", label))
    for lead, line in zip_longest([label], _wrapped(shown(text), indent), fillvalue=" " * indent):
        typer.secho(f"{lead}{line}".rstrip(), bold=bold or None, dim=dim or None)


def table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None, notes: Sequence[str] = ()
) -> None:
    """The last column wraps on a terminal, and whole numbers line up on the right. Each note goes under its row."""
    rows = list(rows)
    cells = [[f"{cell:,}" if type(cell) is int else shown(cell) for cell in row] for row in [headings, *rows]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    aligns = [str.rjust if rows and type(rows[0][at]) is int else str.ljust for at in range(len(headings))]
    room = (_columns() or sys.maxsize) - sum(widths[:-1]) - len(GAP) * (len(widths) - 1)
    indent = " " * min(widths[0], 6) + GAP
    if title:
        say(title, bold=True)
        print()
    for number, row in enumerate(cells):
        *first, last = (align(cell, width) for align, cell, width in zip(aligns, row, widths, strict=True))
        lead = "".join(cell + GAP for cell in first)
        if room >= min(widths[-1], MIN_WRAP):
            say(last.rstrip(), label=lead, bold=not number)
        else:
            typer.secho(lead.rstrip(), bold=not number or None)
            if number and row[-1]:
                say(row[-1], label=indent)
        if number and notes and notes[number - 1]:
            say(notes[number - 1], label=indent, dim=True)
    print()


def warn(message: str) -> None:
    sys.stdout.flush()  # keeps the order where both go to one place
    print(f"healer: {shown(message)}", file=sys.stderr)


@contextmanager
def progress(message: str) -> Iterator[Callable[[str], None]]:
    """Show a spinner on a terminal, once the work turns out to be long. The function given changes its message."""
    messages = [message]

    def spin() -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.spinner import Spinner
        from rich.text import Text

        spinner = Spinner("dots")

        def frame() -> Spinner:
            spinner.update(text=Text(shown(messages[-1])))
            return spinner

        stack.enter_context(
            Live(console=Console(stderr=True), get_renderable=frame, transient=True, redirect_stdout=False)
        )

    with ExitStack() as stack:
        timer = threading.Timer(1, spin)
        if sys.stderr.isatty():
            timer.start()
        try:
            yield messages.append
        finally:
            timer.cancel()
            if timer.is_alive():
                timer.join()


def when(at: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(at))


def counted(count: int, noun: str = "job") -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def top(counts: Counter[str], most: int = 5) -> str:
    named = ", ".join(f"{name} {count:,}" for name, count in counts.most_common(most))
    return named + (f" and {len(counts) - most} more" if len(counts) > most else "")


def _columns() -> int | None:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def _wrapped(text: str, indent: int) -> list[str]:
    columns = _columns()
    if columns is None or indent + len(text) <= columns:
        return [text]
    # A path, or a command in backquotes, stays in one piece to be copied.
    glued = re.sub(r"`[^`]*`", lambda quoted: quoted[0].replace(" ", "\0"), text)
    lines = textwrap.wrap(glued, max(columns - indent, MIN_WRAP), break_on_hyphens=False, break_long_words=False)
    return [line.replace("\0", " ") for line in lines] or [""]
