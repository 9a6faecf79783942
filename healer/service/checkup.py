"""Check that healer can do its work on one schedd."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

from healer.condor import access, connect, negotiator, queue
from healer.condor.connect import Target
from healer.condor.dagman import SCHEDULER_UNIVERSE
from healer.dag.files import UnreadableError, open_owned
from healer.dag.records import Dagman
from healer.diagnose import checks
from healer.diagnose.checks import Check, Level
from healer.errors import HealerError
from healer.observe.worker import Worker
from healer.policy.schema import Limits
from healer.records import Wanted

_TOKEN = (
    "As root on the access point, run `condor_token_create -identity healer@UID_DOMAIN -authz READ -authz WRITE "
    "-authz ADVERTISE_SCHEDD`, and save it with mode 600 in ~/.condor/tokens.d/ of healer's account."
)
_FS_TRAP = "healer's HTCondor library cannot use FS authentication with a 23.x schedd, so it needs a token. "
_DAG_ACCESS = "Give healer's account read access to DAG folders, or the service CAP_DAC_READ_SEARCH: see docs/dags.md."


class Checkup:
    def __init__(self, target: Target, deadline: float, limits: Limits) -> None:
        self._target = target
        self._limits = limits
        self._worker = Worker(f"a call to {target}", deadline)
        self._release = "of an unknown version"

    def run(self) -> list[Check]:
        parts = {
            "identity": self._permissions,
            "collector": self._collector,
            "nudge": self._nudge,
            "DAG logs": self._dag_logs,
            "site policy": self._clashes,
        }
        with closing(self._worker):
            found = [self._connection()]
            for name, part in parts.items() if found[0].level is Level.OK else ():
                try:
                    found.extend(part())
                except HealerError as error:
                    found.append(
                        Check(name, Level.FAILED if name in ("identity", "collector") else Level.WARNING, str(error))
                    )
        address = self._target.address
        return [check._replace(schedd=address.name if address else self._target.schedd or "local") for check in found]

    @property
    def _is_23(self) -> bool:
        return self._release.startswith("23.")

    def _connection(self) -> Check:
        try:
            self._target = self._worker.call(connect.resolve, self._target)
            version = re.search(r"\d+\.\d+\.\d+", self._target.address.version if self._target.address else "")
            self._release = version[0] if version else self._release
            totals = self._worker.call(queue.totals, self._target)
        except HealerError as error:
            said = str(error).removesuffix(": check that it runs, then try `healer doctor`")
            fix = "Check that the schedd runs and `condor_q` reaches it, and check CONDOR_CONFIG, --pool and --schedd."
            if "AUTHENTICATE" in said or "SECMAN" in said:
                fix = _FS_TRAP * self._is_23 + _TOKEN
            return Check("connection", Level.FAILED, said, fix)
        return Check("connection", Level.OK, f"HTCondor {self._release}, {totals.queued:,} jobs, {totals.held:,} held")

    def _permissions(self) -> Iterator[Check]:
        who = self._worker.call(access.identity, self._target)
        if who is None or not who.may_write:
            detail = f"{who.name} may read but not write" if who else "the schedd does not accept healer"
            has_token = who is not None and "TOKEN" in who.method
            fix = "The identity must be in the schedd's ALLOW_WRITE, and its token must allow WRITE. " + _TOKEN
            yield Check("identity", Level.FAILED, detail, _FS_TRAP * (self._is_23 and not has_token) + fix)
            return
        if who.name.partition("@")[0] in ("root", "condor"):
            detail = (
                f"{who.name} by {who.method}, which is more than healer needs and hides what the service would meet"
            )
            yield Check("identity", Level.WARNING, detail, "Run this as the service's own account.")
        else:
            yield Check("identity", Level.OK, f"{who.name} by {who.method}, which may write")
        yield from self._super_user(who.name)

    def _super_user(self, name: str) -> Iterator[Check]:
        call, target = self._worker.call, self._target
        config = {key: value.lower() for key, value in call(connect.schedd_settings, target, "QUEUE_").items()}
        if call(access.is_super_user, target) or config.get("QUEUE_ALL_USERS_TRUSTED") == "true":
            yield Check("super user", Level.OK, "it may act on every owner's jobs")
            yield Check("user record", Level.OK, f"the schedd knows {name}")
            return
        has_record = call(access.has_user_record, target, name)
        listed = config.get("QUEUE_SUPER_USERS", "").replace(",", " ").split()
        if has_record or not {name.lower(), name.lower().partition("@")[0]}.intersection(listed):
            fix = f"Set `QUEUE_SUPER_USERS = $(QUEUE_SUPER_USERS), {name}` for the schedd, and run condor_reconfig."
            yield Check("super user", Level.FAILED, f"{name} may act only on its own jobs", fix)
        else:
            yield Check("super user", Level.OK, f"{name} is in QUEUE_SUPER_USERS")
        if has_record:
            yield Check("user record", Level.OK, f"the schedd knows {name}")
            return
        # On 23.x `condor_qusers -add` reports success and adds nothing, and a refusal shows only in the answer.
        script = f"""python3 -c 'import htcondor2; print(htcondor2.Schedd().addUserRec("{name}"))'"""
        fix = f"As root on the access point, run `{script if self._is_23 else f'condor_qusers -add {name}'}`."
        yield Check("user record", Level.FAILED, f"the schedd has none for {name}, and so refuses it", fix)

    def _collector(self) -> Iterator[Check]:
        yield Check("collector", Level.OK, f"it answers; slots: {self._worker.call(access.slot_count, self._target):,}")

    def _nudge(self) -> Iterator[Check]:
        if refusal := self._worker.call(negotiator.can_nudge, self._target):
            problem, _, fix = refusal.rpartition(": ")
            yield Check("nudge", Level.WARNING, problem, f"{fix[0].upper()}{fix[1:]}.")
        else:
            yield Check("nudge", Level.OK, "healer may ask for a negotiation cycle")

    def _dag_logs(self) -> Iterator[Check]:
        page = self._worker.call(queue.read_dagmans, self._target, f"JobUniverse == {SCHEDULER_UNIVERSE}", Wanted())
        started = [each for each in (page.dagmans if page else ()) if each.started]
        loss = "so healer can neither name submit failures nor hand nodes back to their RETRY"
        if not connect.is_local(self._target):
            yield Check("DAG logs", Level.WARNING, f"they are on another host, {loss}", "Run healer on that host.")
        elif obstacles := self._worker.call(_unreadable_logs, started):
            detail = f"can read {len(started) - obstacles.total():,} of {len(started):,}; for the rest, "
            yield Check("DAG logs", Level.WARNING, f"{detail}{obstacles.most_common(1)[0][0]}, {loss}", _DAG_ACCESS)
        else:
            detail = f"can read {len(started):,} of {len(started):,}" if started else "no DAG is running to try"
            yield Check("DAG logs", Level.OK, detail)

    def _clashes(self) -> Iterator[Check]:
        yield from checks.periodic_clashes(self._worker.call(access.system_policy, self._target))
        yield checks.release_limit(self._worker.call(connect.max_releases, self._target), self._limits.attempts_per_job)


def _unreadable_logs(dagmans: list[Dagman]) -> Counter[str]:
    """Runs in the worker, since a file system may hang. Counts the reasons."""
    reasons: Counter[str] = Counter()
    for each in dagmans:
        try:
            with open_owned(each.command.log if each.command else "", each.owner):
                pass
        except UnreadableError as error:
            reasons[str(error)] += 1
    return reasons
