"""The command with which an owner puts a job right, once the advice for its cause has been followed."""

import shlex
from collections.abc import Mapping, Sequence

from healer.dag.records import Dagman
from healer.decide.raises import round_up
from healer.diagnose.failures import FACTORY_ERROR
from healer.records import DISK, MEMORY, Action, Decision, State

_OVERRUNS = {"memory": MEMORY, "disk": DISK}
_SUBMIT_AGAIN = frozenset({"bad-cron", "missed-start-time", "cloud-request", "script-failed", FACTORY_ERROR})


class Remedies:
    def __init__(self, where: Sequence[str], largest: Mapping[str, int]) -> None:
        """`where` are the flags that lead HTCondor's tools to the schedd. `largest` is the most that a slot gives."""
        self._where = where
        self._largest = {name.lower(): most for name, most in largest.items()}

    def command(self, decision: Decision, notes: Mapping[str, int | str], dagman: Dagman | None) -> str | None:
        finding, job = decision.finding, decision.finding.job
        if finding.cause in _SUBMIT_AGAIN:
            return self._tool("condor_rm", job.cluster if job.proc < 0 else job.name)
        if finding.state is State.IDLE:
            return self._for_idle(decision, notes)
        if finding.state is State.HELD:
            release = [*self._raising(decision), self._tool("condor_release", job.name)]
            return None if finding.cause == "spooling" else " && ".join(release)
        if Action.RESUME in finding.possible:
            return self._tool("condor_release", job.name)
        # The diagnosis offers a rerun only where there is a rescue file to go on from.
        rerun = dagman.command.rerun() if dagman and dagman.command else None
        if not (dagman and rerun and finding.detail.endswith(rerun)):
            return None
        return f"{self._tool('condor_rm', job.name)} && {rerun}" if dagman.parked else rerun

    def _raising(self, decision: Decision) -> list[str]:
        """What healer itself would ask for, or else twice what the job had."""
        job = decision.finding.job
        raised = dict(decision.move.answer.raised) if decision.move else {}
        if not raised and (request := job.request(_OVERRUNS.get(decision.finding.cause, ""))):
            name = request.attribute
            doubled = round_up(name, 2 * max(request.value, request.provided, request.used, 1))
            most = self._largest.get(name.lower(), 0)
            raised[name] = min(doubled, most) if most > request.value else doubled
        return [self._tool("condor_qedit", job.name, name, value) for name, value in raised.items()]

    def _for_idle(self, decision: Decision, notes: Mapping[str, int | str]) -> str | None:
        cause, job = decision.finding.cause, decision.finding.job.name
        if cause == "too-big":
            limits = {name: self._largest.get(name.lower()) for name in notes}
            edits = (
                self._tool("condor_qedit", job, name, most)
                for name, most in limits.items()
                if most and type(asked := notes[name]) is int and asked > most
            )
            return " && ".join(edits) or None
        return (
            self._tool("condor_qedit", job, "Requirements", "NEW EXPRESSION") if cause == "requirements-unmet" else None
        )

    def _tool(self, name: str, *arguments: object) -> str:
        return shlex.join([name, *self._where, *map(str, arguments)])
