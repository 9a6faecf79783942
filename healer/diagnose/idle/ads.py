"""Ads as plain text, which is cheap to compare, to group and to change. classad2 still does all evaluation."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from sys import intern

from healer.condor.bindings import classad
from healer.condor.expressions import text_of
from healer.diagnose.idle.syntax import is_number
from healer.text import printable

Ad = dict[str, str]  # each attribute's expression, by its name in lower case


class _Lines(dict[str, tuple[str, str]]):
    """Splits each distinct line once. Ads then share their strings, which saves both time and memory."""

    def __missing__(self, line: str) -> tuple[str, str]:
        name, _, text = line.partition(" = ")
        self[line] = pair = intern(name.lower()), text
        return pair


def as_text(ads: Iterable[classad.ClassAd]) -> Iterator[Ad]:
    split = _Lines().__getitem__
    for ad in ads:
        try:
            printed = ad.printOld()
        except UnicodeDecodeError:
            printed = ""
        lines = printed.split("\n")[:-1]
        # Printing a whole ad is much the quickest, but that syntax has no escapes. Ask again where they matter.
        if len(lines) != len(ad):
            yield {name.lower(): text_of(ad.lookup(name)) for name in ad}
            continue
        texts = dict(map(split, lines))
        if "\\" in printed:
            texts |= {name: text_of(ad.lookup(name)) for name, text in texts.items() if "\\" in text and name in ad}
        yield texts


@lru_cache(maxsize=4096)
def as_classad(attributes: tuple[tuple[str, str | None], ...]) -> classad.ClassAd:
    return classad.ClassAd("[" + "".join(f"'{name}' = {text};" for name, text in attributes if text is not None) + "]")


def number(ad: Ad, name: str, default: float = 0) -> float:
    """The attribute's value if it is a plain number."""
    text = ad.get(name, "")
    return value if is_number(text) and abs(value := float(text)) < 2**63 else default


def string(ad: Ad, name: str) -> str:
    """The attribute's value if it is a plain string. Escapes stay as they are, so it is safe to print."""
    text = ad.get(name, "")
    return text[1:-1] if text.startswith('"') and text.endswith('"') else ""


def shorten(text: str, limit: int) -> str:
    """Cut text down, and escape what a terminal would act on or hide."""
    return printable(text if len(text) <= limit else text[: limit - 3] + "...")
