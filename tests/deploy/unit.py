"""Start healer as its unit says, where systemd is not in charge.

This copies the account, the environment, the capabilities, the read-only and hidden paths, the system call filter
and the ban on writable code. Run as a script, in a mount namespace of its own, it applies them and becomes healer.
"""

import ctypes
import os
import subprocess
import sys
from pathlib import Path

UNIT = Path("/etc/systemd/system/healer.service")

_ALLOW, _KILL = 0x7FFF0000, 0x80000000  # seccomp's verdicts. Unlike the unit's EPERM, a kill cannot go unnoticed.
_PR_SET_MDWE = 65


def setting(name: str) -> list[str]:
    """The values on the lines that set it."""
    lines = (line.partition("=") for line in UNIT.read_text().splitlines())
    return [value for key, _, value in lines if key == name]


def words(name: str) -> list[str]:
    return " ".join(setting(name)).split()


def environment() -> dict[str, str]:
    lines = Path(words("EnvironmentFile")[0].lstrip("-")).read_text().splitlines()
    return dict(line.split("=", 1) for line in lines if line and not line.startswith("#"))


def command(*program: str) -> list[str]:
    """The command that runs the service, or another program in its place."""
    return ["unshare", "--mount", sys.executable, __file__, *(program or words("ExecStart"))]


def _mount(*arguments: str) -> None:
    subprocess.run(["mount", *arguments], check=True)


def _restrict_paths() -> None:
    private = ["/tmp", "/var/tmp"] if words("PrivateTmp") == ["yes"] else []
    for folder in private:
        _mount("-t", "tmpfs", "tmpfs", folder)
    for path in (word.lstrip("-") for word in words("InaccessiblePaths")):
        if Path(path).is_dir():
            _mount("-t", "tmpfs", "-oro,mode=0", "tmpfs", path)
        elif Path(path).exists():
            _mount("--bind", os.devnull, path)
    if words("ProtectSystem") == ["strict"]:
        for folder in (*words("ReadWritePaths"), f"/var/lib/{words('StateDirectory')[0]}"):
            _mount("--bind", folder, folder)
        for folder in ("/", "/etc", "/opt", "/var/lib"):
            _mount("-o", "remount,bind,ro", folder)


def _calls(name: str) -> set[str]:
    """The system calls in one of systemd's groups."""
    if not name.startswith("@"):
        return {name}
    listing = subprocess.check_output(["systemd-analyze", "syscall-filter", name], text=True).splitlines()
    members = [line.strip() for line in listing[1:] if line.strip() and "#" not in line]
    return {call for member in members for call in _calls(member)}


def _filter() -> tuple[ctypes.CDLL, ctypes.c_void_p]:
    allowed: set[str] = set()
    for line in setting("SystemCallFilter"):
        named = {call for name in line.lstrip("~").split() for call in _calls(name)}
        allowed = allowed - named if line.startswith("~") else allowed | named
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(ctypes.c_uint32(_KILL)))
    for call in allowed:
        seccomp.seccomp_rule_add(rules, _ALLOW, seccomp.seccomp_syscall_resolve_name(call.encode()), 0)
    return seccomp, rules


def _become(program: list[str]) -> None:
    """setpriv needs calls that the filter forbids, so it hands over to a second stage that loads the filter."""

    def capabilities(name: str) -> str:
        return ",".join(["-all", *(f"+{word.removeprefix('CAP_').lower()}" for word in words(name))])

    source = Path(__file__).read_text()  # the account may not be able to reach this file
    _restrict_paths()
    os.umask(int(words("UMask")[0], 8))
    os.chdir("/")
    ambient = capabilities("AmbientCapabilities")
    identity = ["--reuid", *words("User"), "--regid", *words("Group"), "--init-groups", "--no-new-privs"]
    rights = [f"--inh-caps={ambient}", f"--ambient-caps={ambient}"]
    rights.append(f"--bounding-set={capabilities('CapabilityBoundingSet')}")
    os.execvp("setpriv", ["setpriv", *identity, *rights, "/opt/healer/bin/python", "-c", source, *program])


def _confine(program: list[str]) -> None:
    seccomp, rules = _filter()
    if words("MemoryDenyWriteExecute") == ["yes"]:
        ctypes.CDLL(None).prctl(_PR_SET_MDWE, *map(ctypes.c_ulong, (1, 0, 0, 0)))  # from Linux 6.3
    assert seccomp.seccomp_load(rules) == 0
    os.execvp(program[0], program)


if __name__ == "__main__":
    (_confine if os.geteuid() else _become)(sys.argv[1:])
