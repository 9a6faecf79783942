"""Read what `condor_q` and `condor_status` print with `-json` or `-long`."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import TextIO

from healer.condor import expressions
from healer.condor.bindings import classad
from healer.errors import HealerError

MAX_AD_LENGTH = 50_000_000
_CHUNK = 1 << 20
_BETWEEN_ADS = re.compile(r"(?:[\s\[\],]+|--.*)*")
_BANNER = re.compile(r"\s*(--|#|$)")  # also a comment or a blank line


def ads_in(path: Path) -> Iterator[classad.ClassAd]:
    """One ad at a time, since the file may be far larger than memory."""
    try:
        with path.open("rb") as raw:
            is_utf16 = raw.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # as PowerShell's `>` writes
            file = io.TextIOWrapper(raw, "utf-16" if is_utf16 else "utf-8-sig", errors="replace")
            line = next((line for line in iter(lambda: file.readline(_CHUNK), "") if not _BANNER.match(line)), "")
            if "\0" in line:
                raise ValueError("it is not text")
            yield from _json_ads(line, file) if line.lstrip().startswith(("[", "{")) else _long_ads(line, file)
    except OSError as error:
        raise HealerError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise HealerError(f"{path} is not whole `-json` or `-long` output: {error}") from None


def _json_ads(text: str, file: TextIO) -> Iterator[classad.ClassAd]:
    decode = json.JSONDecoder(strict=False).raw_decode
    position = count = open_lists = 0
    while True:
        between = _BETWEEN_ADS.match(text, position)[0]  # type: ignore[index]
        position, open_lists = position + len(between), open_lists + between.count("[") - between.count("]")
        try:
            value, end = decode(text, position)
        except (json.JSONDecodeError, RecursionError):
            more = file.read(max(_CHUNK, len(text) - position)) + file.readline(_CHUNK)  # never half a banner
            if not more and position == len(text) and open_lists <= 0:
                return
            if not more or len(text) - position > MAX_AD_LENGTH:
                raise ValueError(f"ad {count + 1} is cut short or is not JSON") from None
            text, position = text[position:] + more, 0
            continue
        position, count = end, count + 1
        if not isinstance(value, dict):
            raise ValueError(f"item {count} is not an ad")
        yield _ad_from_json(value)


def _ad_from_json(values: dict[str, object]) -> classad.ClassAd:
    ad = classad.ClassAd()
    for name, value in values.items():
        try:
            ad[name] = _from_json(value)
        except (ValueError, OverflowError, RecursionError, classad.ClassAdException):
            ad[name] = classad.Value.Error  # one odd attribute marks that job, and spares the rest
    return ad


def _from_json(value: object) -> object:
    if isinstance(value, str):
        return expressions.parse(value[6:-2]) if expressions.is_expression(value) else value
    if isinstance(value, dict):
        return _ad_from_json(value)
    return [_from_json(item) for item in value] if isinstance(value, list) else value


def _long_ads(first: str, file: TextIO) -> Iterator[classad.ClassAd]:
    lines = (line for lines in ([first], file) for line in lines if not line.lstrip().startswith("#"))
    count, is_closed = 0, True
    block: list[str] = []
    before: list[str] = []
    for is_closed, group in groupby(lines, lambda line: bool(_BANNER.match(line))):
        if is_closed:
            continue
        count, before, block = count + 1, block, list(group)
        yield _ad_from_lines(block, count)
    if not is_closed and before and _stops_early(block, before):
        raise ValueError(f"ad {count} is cut short")


def _ad_from_lines(lines: list[str], count: int) -> classad.ClassAd:
    try:
        ad = classad.parseNext("".join(lines), classad.ParserType.Old) or classad.ClassAd()
    except classad.ClassAdException:
        ad = classad.ClassAd()
    # At a bad line the parser stops without a word, and gives back the attributes before it.
    unread = (line for line in lines if "=" not in line or _name(line) not in ad)
    if len(ad) < len(lines) and (bad := next(unread, None)):
        raise ValueError(f"ad {count} has a line that is not `Name = value`: {bad.strip()[:60]}")
    return ad


def _stops_early(last: list[str], before: list[str]) -> bool:
    """A blank line ends each ad, but editors drop the last one. The order of the names shows a real cut."""
    names = [*map(_name, last), _name(before[-1])]
    return names == sorted(set(names)) and names[-2] < "user"  # past that come only optional ones


def _name(line: str) -> str:
    return line.partition("=")[0].strip().lower()
