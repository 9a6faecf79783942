"""Text for people."""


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
