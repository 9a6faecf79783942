"""Reduce a hold reason to the words that tell what went wrong.

A reason quotes paths, URLs, hosts, arguments and expressions, and any of them can hold a word such as "timeout".
Each becomes `_`. Owners control this text, so every pattern here is anchored, possessive or bounded.
"""

import re
from string import digits

# A word with a slash, an at sign, a digit or an inner dot is a name or a figure, save for the few listed.
_NAME = re.compile(
    r"""[ ](?=[^ /\\@.0-9]*+(?!\.\W|\.$)[^ ])
    (?!
        (?: ["'(\[{]*+ (?i:(?:http|status|code|error)[a-z_]*+"?[=:(-]"?)? [45][0-9][0-9]
          | ['(]?(?:[Ii]nput/output|I/O|HTTP/[0-9.]++) | (?:Memory|Disk|Time)/limit
          | \(?(?i:(?:request_?)?(?:memory|disk)(?:usage)?)=[0-9]++
          | (?:Specification|Authorization|Transfer|Contact|Resolution)\.[A-Z][A-Za-z]++
        ) [)\]}:;,."'|]*+ (?![^ ])
    )
    [^ ]*[^ :;,.)|]""",
    re.VERBOSE,
)
# Quotes hold a name, except after a colon or the like, where they hold the error itself.
_QUOTED = re.compile(
    r"""(['"])(?<!\w.)(?:(?=/|\w{1,12}://)|(?<![:=(\[{].)(?<![:,][ ].)(?<![Ee]rror[ ].))(?:(?!\1).)*+\1(?![\w])"""
)
_STREAM = re.compile(r"[/\\ ]_condor_std(?:out|err)(?=:| |$)")

_NOISE = re.compile(
    r"plugin: Failed to execute _, ignoring|\( ?(?:URL file = |with environment|Version: )[^)|]{0,300}\)?"
)
# Names that look like plain words: a file's with a space in it, a host's with no domain.
_FILE = re.compile(
    r"(reading from file|write to file|(?:create|working) directory|(?:reading from|sending file|local file) _)"
    r"(?:(?!stdio-file)[^:;|]){0,300}(?=: |, error )"
)
_HOST = re.compile(
    r"(Error from|(?<!the )(?:access|execution) point|resolve (?:host|proxy):?|lookup(?= [^ ]{1,64}(?::| on))"
    r"|connect to(?= [^ ]{1,64} port)|using protocol) [\w-]++"
)
# A number from 400 to 599 is a status, unless the words beside it make it a port, a size or a duration.
_NUMBER = re.compile(
    r"\b(?:port|after|of|than|size|length|expected|line|offset|pid|job)[ =:]{1,2}\d++"
    r"|(\b[45]\d\d\b(?! ?(?:[kmgt]i?b?\b|\w{0,5}bytes|ms\b|s\b|milli|sec|min|files|total|of |out of)))|\d++",
    re.IGNORECASE,
)

_SCALED = r"(?:[0-9.]++\*)*+([a-z_]++)(?:[*/+][0-9.]++)*+"
_COMPARISON = re.compile(f"{_SCALED}([<>])=?{_SCALED}")
_GUARD = re.compile(r"jobstatus(?:==|=\?=)2|\w++(?:=!=|isnt)undefined|!isundefined\w++")
_OVERRUNS = {
    ("memoryusage", "requestmemory"): "memory",
    ("memoryusage", "memoryprovisioned"): "memory",
    ("residentsetsize", "requestmemory"): "memory",
    ("residentsetsize", "memoryprovisioned"): "memory",
    ("diskusage", "requestdisk"): "disk",
    ("diskusage", "diskprovisioned"): "disk",
}


def outline(reason: str) -> str:
    """Blank the names and figures that differ between holds of one kind. This is quick: it runs for every job."""
    text = " " + reason
    if " with arguments " in text:
        text = _without_arguments(text)
    if "'" in text or '"' in text:
        text = _QUOTED.sub("_", _without_expression(text))
    if "_condor_std" in text:
        text = _STREAM.sub(" stdio-file", text)
    if "://" in reason:
        text = " <url>" + text
    text = text.replace("FILETRANSFER:1:", " plugin: ").replace("</Code>", " ")
    return _NAME.sub(" _", text)


def wording(outlined: str) -> str:
    """Finish what `outline` began, giving the text that the built-in table is matched with."""
    url, text = outlined.startswith(" <url>"), outlined.removeprefix(" <url>")
    text = _HOST.sub(r"\1 _", _FILE.sub(r"\1 _", _NOISE.sub("", text)))
    text = _NUMBER.sub(lambda number: number[1] or number[0].rstrip(digits) + "_", text)
    return " ".join(text.split()) + (" <url>" if url else "")


def _without_arguments(text: str) -> str:
    start = text.index(" with arguments ")
    # Arguments can imitate anything, but HTCondor's own words come last.
    for marker in (": (errno", " (errno", " glexec call ", ": "):
        if (end := text.rfind(marker, start)) >= 0:
            return text[:start] + text[end:]
    return text[:start]


def _without_expression(text: str) -> str:
    start, end = text.find(" expression '"), text.rfind("' evaluated to ")
    if start < 0:
        return text
    if end < start:  # cut short
        return text[:start] + " expression _"
    resource = _overrun(text[start + len(" expression '") : end]) if text[end:].rstrip(". ").endswith("TRUE") else None
    return f" {resource} usage exceeded the request" if resource else f"{text[:start]} expression _{text[end + 1 :]}"


def _overrun(expression: str) -> str | None:
    """Name the resource, if the expression says only that a running job uses more of it than it asked for."""
    if "!(" in expression.replace(" ", ""):
        return None
    bare = re.sub(r"[ ()]|\b(?:my|target)\.", "", expression.lower())
    tests = [test for test in bare.split("&&") if not _GUARD.fullmatch(test)]
    if len(tests) != 1 or not (found := _COMPARISON.fullmatch(tests[0])):
        return None
    larger, smaller = (found[1], found[3]) if found[2] == ">" else (found[3], found[1])
    return _OVERRUNS.get((larger.removesuffix("_raw"), smaller))
