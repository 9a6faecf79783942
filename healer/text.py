"""Text for people."""

import re

# A hold reason may quote a URL with its credentials. No quote or backslash is matched, so JSON stays valid.
_SECRET = re.compile(
    r"(?P<label>(?i:bearer(?: |%20)(?=[\w.~+/-]{20})|[?&][\w-]{0,30}(?:authz|token|signature|sig)=))[\w.%~+/=:-]+"
    r"|eyJ[\w-]{10,}(?:\.[\w-]*){0,2}"
    r"|(?<=://)(?P<user>[\w.%-]{1,100}:)[^\s/@\"\\]{1,500}(?=@)"
)
_SIGNS = ("eyJ", "?", "earer", "EARER")


def without_secrets(text: str) -> str:
    if any(map(text.__contains__, _SIGNS)) or ("://" in text and "@" in text.partition("://")[2]):  # the search is slow
        return _SECRET.sub(r"\g<label>\g<user>(hidden)", text)
    return text


def printable(text: str) -> str:
    """Spell out control characters, so that an owner's text cannot steer a terminal or forge a line."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def span(seconds: float) -> str:
    """A length of time in its largest fitting unit, such as `90s`, `12m` or `3d`."""
    for unit, length in (("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= 2 * length:
            return f"{round(seconds / length)}{unit}"
    return f"{round(seconds)}s"
