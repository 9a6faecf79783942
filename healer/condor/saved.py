"""Read what `condor_q` and `condor_status` print with `-json` or `-long`."""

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
_BETWEEN_ADS = re.compile(r"[\s\[\],]*")
_BANNER = re.compile(r"\s*(--|#|$)")  # also a comment or a blank line


def ads_in(path: Path) -> Iterator[classad.ClassAd]:
    """One ad at a time, since the file may be far larger than memory."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            line = next((line for line in iter(lambda: file.readline(_CHUNK), "") if not _BANNER.match(line)), "")
            if "\0" in line:
                raise ValueError("it is not UTF-8 text")
            yield from _json_ads(line, file) if line.lstrip().startswith(("[", "{")) else _long_ads(line, file)
    except OSError as error:
        raise HealerError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise HealerError(f"{path} is not whole `-json` or `-long` output: {error}") from None


def _json_ads(text: str, file: TextIO) -> Iterator[classad.ClassAd]:
    decode = json.JSONDecoder(strict=False).raw_decode
    position = count = 0
    while True:
        position = _BETWEEN_ADS.match(text, position).end()  # type: ignore[union-attr]
        try:
            value, end = decode(text, position)
        except (json.JSONDecodeError, RecursionError):
            more = file.read(max(_CHUNK, len(text) - position))
            if not more and position == len(text):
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
    blocks = (block for is_gap, block in groupby(lines, lambda line: bool(_BANNER.match(line))) if not is_gap)
    for count, block in enumerate(blocks, 1):
        try:
            ad = classad.parseNext("".join(block), classad.ParserType.Old)
        except classad.ClassAdException:
            ad = None
        if not ad:
            raise ValueError(f"ad {count} has a line that is not `Name = value`")
        yield ad
