"""Find in a hold reason what many holds would share in an outage.

Owners control this text, so every pattern here is possessive or bounded, and yields a short, plain name.
"""

import re
from collections.abc import Callable

from healer.policy.causes import SourceKind

_HOST = r"(?:[A-Za-z0-9_][A-Za-z0-9_.-]{0,252}+|\[[0-9A-Fa-f:.]{2,45}+\])"
_ADDRESS = rf"({_HOST}(?::[0-9]{{1,5}}+)?+)"
_URL = re.compile(rf"://(?:[^ /?#]{{0,2000}}@)?+{_ADDRESS}(?![\w@]|:[^ ])")
_NAMESPACE = re.compile(r"([A-Za-z][A-Za-z0-9+]{0,19}):///([\w.-]{1,64})", re.ASCII)
_SERVER = re.compile(
    rf" (?:from|to|at|host:?|lookup|server|cache|origin|schedd) (?=[\w-]{{1,63}}+\.[\w.-]{{0,200}}[A-Za-z0-9])"
    rf"(?<!Error from )(?<!STARTER at )(?<!SHADOW at ){_ADDRESS}(?![\w@/])"
)
_SLOT = re.compile(rf"@({_HOST})(?![\w@])")
_WORKER = re.compile(rf"(?:Error from|STARTER at|(?<!the )execution point) ({_HOST})(?![\w@])")
_PATH = re.compile(r"""(?:^|[ '"(=]|file://)(/[^ '":;,)|]++)""")
_SCRATCH = re.compile(r"/(?:execute|dir_[0-9]++|glide_\w{1,16}|\.?condor_exec\.exe)(?![^/])|_plugin[^/]{0,8}$")
_ROOT = re.compile(
    # These folders hold mount points. Elsewhere the second part is often an owner's name, which would split an outage.
    r"/(?:(?:cvmfs|afs|pnfs|mnt|net|media|autofs)/(?=[^/]++/))?[\w+-][\w.+-]{0,63}",
    re.ASCII,
)


def server(reason: str) -> str | None:
    """Return the server that a transfer failed with: its host, and its port if that is not the web's usual one."""
    # HTCondor names the job's own URL last, after any of a proxy or a redirect.
    start = reason.find("://", max(reason.rfind("URL file = "), 0))
    if start < 0:
        start = reason.find("://")
    found = _URL.match(reason, start) if start >= 0 else None
    if found is None:
        if "file:///" in reason:
            return filesystem(reason)
        found = _SERVER.search(reason) or _URL.search(reason)
    if found:
        return found[1].lower().removesuffix(":443").removesuffix(":80").rstrip(".")
    found = _NAMESPACE.search(reason, max(start - 20, 0))
    return f"{found[1].lower()}:///{found[2]}" if found else None


def execute_host(reason: str) -> str | None:
    """Return the worker's name, without the slot's or the glidein's."""
    for words in ("Error from ", "execution point "):
        if (start := reason.find(words)) >= 0:
            start += len(words)
            end = reason.find(" ", start)
            if found := _SLOT.search(reason, start, end if end >= 0 else len(reason)):
                return found[1].lower().rstrip(".")
    found = _WORKER.search(reason) or _SLOT.search(reason)
    return found[1].lower().rstrip(".") if found else None


def filesystem(reason: str) -> str | None:
    """Return the likely mount point of the first path that lies outside the job's own scratch folder."""
    text = reason.partition(" with arguments ")[0].partition("invalid interpreter")[0]
    for found in _PATH.finditer(text):
        if not _SCRATCH.search(found[1]) and (root := _ROOT.match(found[1])):
            return root[0].rstrip(".")
    return None


FINDERS: dict[SourceKind, Callable[[str], str | None]] = {"url": server, "host": execute_host, "filesystem": filesystem}
