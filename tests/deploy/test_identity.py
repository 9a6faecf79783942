"""The install guide's steps give healer the rights that it needs, and no others."""

import json
import subprocess
from collections.abc import Iterator

import pytest

from sandbox.pool import wait_for
from sandbox.stage import OUT_OF_MEMORY, held_jobs
from tests.deploy.host import PREFIX, Site, installed

CAN_NUDGE = "from healer.condor import connect, negotiator; print(negotiator.can_nudge(connect.Target()))"
NUDGE = "from healer.condor import connect, negotiator; print(negotiator.nudge(connect.Target())[0])"
RIGHTS = """
import json, htcondor2
pool = htcondor2.Collector()
def has(daemon, right):
    try:
        return htcondor2.ping(pool.locate(getattr(htcondor2.DaemonType, daemon)), right)["AuthorizationSucceeded"]
    except htcondor2.HTCondorException:
        return False
rights = "ADMINISTRATOR", "DAEMON", "CONFIG", "NEGOTIATOR", "ADVERTISE_SCHEDD", "ADVERTISE_STARTD"
daemons = "Schedd", "Negotiator", "Collector"
print(json.dumps([[daemon, right] for daemon in daemons for right in rights if has(daemon, right)]))
"""


@pytest.fixture(params=[23, 25])
def site(request: pytest.FixtureRequest) -> Iterator[Site]:
    with installed(request.param) as site:
        wait_for(lambda: site.run("condor_status", "-negotiator", "-af", "Name"), "the negotiator")
        yield site


def as_healer(site: Site, program: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    """Only the token counts, as on another host."""
    env = site.env | {"_CONDOR_SEC_CLIENT_AUTHENTICATION_METHODS": "IDTOKENS", "HEALER_DRY_RUN": "false"}
    command = ["runuser", "-u", "healer", "--", str(PREFIX / "bin" / program), *arguments]
    return subprocess.run(command, env=env, cwd="/", capture_output=True, text=True, timeout=90)


def test_the_guide_grants_what_healer_needs_and_no_more(site: Site) -> None:
    held_jobs(site, OUT_OF_MEMORY, extra="requirements = false")
    token = "Give it a token"
    site.env["_CONDOR_HEALER_IDENTITY"] = "healer@localhost"  # so that the token can be tried before the rights
    site.follow(token)
    del site.env["_CONDOR_HEALER_IDENTITY"]
    assert '"denied"' in as_healer(site, "healer", "run", "--once").stderr
    if site.series == 25:
        assert "ADVERTISE_SCHEDD" in as_healer(site, "python", "-c", CAN_NUDGE).stdout

    site.follow("Let it act on jobs", token)
    doctor = as_healer(site, "healer", "doctor")
    assert doctor.returncode == 0, doctor.stdout
    cycle = as_healer(site, "healer", "run", "--once")
    assert cycle.returncode == 0, cycle.stderr
    assert site.jobs("true", "JobStatus", "RequestMemory") == [{"JobStatus": 1, "RequestMemory": 2048}]
    assert as_healer(site, "python", "-c", NUDGE).stdout == "ok\n"
    assert json.loads(as_healer(site, "python", "-c", RIGHTS).stdout) == [["Negotiator", "ADVERTISE_SCHEDD"]]
    assert "condor@*" in site.run("condor_config_val", "-negotiator", "ALLOW_ADVERTISE_SCHEDD")
