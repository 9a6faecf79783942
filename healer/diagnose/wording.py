"""Reduce a hold reason to the words that tell what went wrong.

A reason quotes paths, URLs, hosts, arguments and expressions, and any of them can hold a word such as "timeout".
Each becomes `_`. Owners control this text, so every pattern here is anchored, possessive or bounded.
"""

import re

# A word with a slash, an at sign, a digit or an inner dot is a name or a figure, save for the few listed.
_NAME = re.compile(
    r"""[ ](?=[^ /\\@.0-9]*+(?!\.\W|\.$)[^ ])
    (?!
        (?: ["'(\[{]*+ (?i:(?:http|status|code|error)[a-z_]*+"?[=:(-]"?)? [45][0-9][0-9]
          | ['(]?(?:[Ii]nput/output|I/O|HTTP/[0-9.]++) | (?:Memory|Disk|Time)/limit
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
_STREAM = re.compile(r"[/\\]_condor_std(?:out|err)(?=:| |$)")

_NOISE = re.compile(r"plugin: Failed to execute _, ignoring|\( ?URL file = [^)|]{0,300}|\(with environment[^)]{0,300}")
# Names that look like plain words: a file's with a space in it, a host's with no domain.
_FILE = re.compile(
    r"(reading from file|write to file|(?:create|working) directory|(?:reading from|sending file|local file) _)"
    r"(?:(?!stdio-file)[^:;|]){0,300}(?=: |, error )"
)
_HOST = re.compile(
    r"(Error from|(?<!the )(?:access|execution) point|resolve (?:host|proxy):?|lookup(?= [^ ]{1,64}(?::| on))"
    r"|connect to(?= [^ ]{1,64} port)|using protocol) [\w-]++"
)
# A number is an HTTP status only where the words around it say so: it could be a port, a size or a duration.
_NUMBER = re.compile(
    r"((?:error|status|code|http|HTTP/[0-9.]{1,3}|returned|response|respon\w{1,3} with|replied|answered|got|received"
    r"|failed with|says|said|gave)\W{0,4}[45]\d\d\b(?! ?(?:[kmg]i?b|bytes|ms|milli|sec|of |out of))"
    r"|(?:^ |[:(\[] ?)[45]\d\d(?=: | (?-i:[A-Z][a-z])|[)\]]|\.?$)"
    r"|\b[45]\d\d (?=error|response|status|\(?(?-i:[A-Z][a-z])))"
    r"|\d++",
    re.IGNORECASE,
)

_FACTOR = r"(?:[0-9.]++\*)*+{}(?:[*/+][0-9.]++)*+"
_GUARD = re.compile(r"jobstatus(?:==|=\?=)2|\w++(?:=!=|isnt)undefined|!isundefined\w++")
_OVERRUNS = {
    resource: re.compile(f"{used}>=?{asked}|{asked}<=?{used}")
    for resource, usage in (("memory", "memoryusage|residentsetsize"), ("disk", "diskusage"))
    for used, asked in [
        (_FACTOR.format(f"(?:{usage})(?:_raw)?"), _FACTOR.format(f"(?:request{resource}|{resource}provisioned)"))
    ]
}


def outline(reason: str) -> str:
    """Blank the names and figures that differ between holds of one kind. This is quick: it runs for every job."""
    text = " " + reason
    if "'" in text or '"' in text:
        text = _QUOTED.sub("_", _without_expression(_without_arguments(text)))
    if "_condor_std" in text:
        text = _STREAM.sub(" stdio-file", text)
    if "://" in text:
        text = " <url>" + text
    text = text.replace("FILETRANSFER:1:", " plugin: ").replace("</Code>", " ")
    return _NAME.sub(" _", text)


def wording(outlined: str) -> str:
    """Finish what `outline` began, giving the text that the built-in table is matched with."""
    url, text = outlined.startswith(" <url>"), outlined.removeprefix(" <url>")
    text = _HOST.sub(r"\1 _", _FILE.sub(r"\1 _", _NOISE.sub("", text)))
    text = _NUMBER.sub(lambda number: number[1] or "_", text)
    return " ".join(text.split()) + (" <url>" if url else "")


def _without_arguments(text: str) -> str:
    start = text.find(" with arguments ")
    if start < 0:
        return text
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
    if len(tests) != 1:
        return None
    return next((resource for resource, pattern in _OVERRUNS.items() if pattern.fullmatch(tests[0])), None)
