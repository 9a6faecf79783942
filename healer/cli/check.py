"""`healer check`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from healer.cli import options, output
from healer.policy.remarks import PolicyError, Remark
from healer.text import printable


def check(
    path: Annotated[Path | None, Argument(help="A policy file or folder. Default: the one in the settings.")] = None,
    strict: Annotated[bool, Option("--strict", help="Fail on a warning too.")] = False,
    as_json: options.Json = False,
    policy: options.Policy = None,
    env_file: options.EnvFile = None,
) -> None:
    """Validate a policy, warn of dead rules, and run its tests.

    Exits with 1 for a mistake or a failed test. No daemon is contacted.

    \b
    Examples:
      healer check policy.yaml
      healer check /etc/healer/policy.d --strict --json
    """
    from healer import settings
    from healer.authoring.review import Review, review
    from healer.policy.load import SHIPPED

    path = path or settings.load(env_file, policy=policy).policy
    try:
        found, errors = review(path or SHIPPED), ()
    except PolicyError as error:
        if not as_json:
            raise
        found, errors = Review(), error.args
    levels = {"error": errors, "warning": found.warnings, "failed": found.failures}
    remarks = [(level, remark) for level, each in levels.items() for remark in each]
    passed = not (errors or found.failures or (strict and found.warnings))

    if as_json:
        counts = {"rules": found.rules, "tests": found.tests} | {level: len(each) for level, each in levels.items()}
        output.json_lines([*(_row(*each) for each in remarks), {"level": "summary", "ok": passed, **counts}])
    else:
        for level, remark in remarks:
            print(printable(str(remark._replace(message=f"{level}: {remark.message}"))))
        tests = f"{found.tests - len(found.failures)} of {_count(found.tests, 'test')} passed"
        totals = (_count(found.rules, "rule"), _count(len(found.warnings), "warning"), tests if found.tests else "")
        verdict = "is valid" if passed else "fails"
        print(printable(f"{path or 'The shipped policy'} {verdict}: {', '.join(filter(None, totals))}."))
    raise typer.Exit(int(not passed))


def _row(level: str, remark: Remark) -> dict[str, object]:
    return {"level": level, "file": str(remark.file), "line": remark.line, "message": remark.message}


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
