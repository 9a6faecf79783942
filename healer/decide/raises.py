"""How far a request is raised."""

import math
from collections.abc import Mapping

from healer.condor.text import is_writable
from healer.decide.conditions import OVERRUN_REQUEST
from healer.policy.schema import Raise, Step
from healer.records import DISK, MEMORY, Amounts, Finding, Request

# The finest rung of the ladder. A slot rounds memory up to 128 MiB anyway.
_FINEST = {MEMORY: 128, DISK: 1024}
_OVERSTATED = 1.25  # the schedd rounds usage up by as much as a quarter


def round_up(attribute: str, value: float) -> int:
    """Round to a ladder with 32 rungs in each doubling, so that jobs with like requests share a batch."""
    if attribute not in _FINEST:
        return math.ceil(value)
    rung = max(_FINEST[attribute], 2 ** (int(value).bit_length() - 6))
    return math.ceil(value / rung) * int(rung)


def ceiling(attribute: str, spec: Raise, largest: Mapping[str, int]) -> int:
    return min(spec.max, largest.get(attribute) or spec.max)


def can_rewrite(request: Request | None) -> bool:
    return request is not None and (request.formula is None or is_writable(request.formula))


def raised(finding: Finding, step: Step, largest: Mapping[str, int], learnt: Mapping[str, int]) -> Amounts:
    """The new value of each request that the step can still raise. `learnt` is what the node's last try was given."""
    job = finding.job
    # A raise stamped on this very hold may have been written already, so it is not made again.
    # The stamp may be forged, so it can only lower the result.
    promised = dict(job.progress.raised) if job.is_answered else {}
    amounts = []
    for attribute, spec in step.raise_.items():
        request = job.request(attribute)
        most = ceiling(attribute, spec, largest)
        if request is None or not can_rewrite(request) or request.used > most * _OVERSTATED:
            continue  # with the last, it would only overrun again
        grown = round_up(attribute, max(request.value, request.provided, request.used, 1) * spec.factor)
        value = min(max(grown, learnt.get(attribute, 0)), most)
        if attribute in promised:
            amounts.append((attribute, min(promised[attribute], value)))
        elif value > request.value:
            amounts.append((attribute, value))
    overrun = OVERRUN_REQUEST.get(finding.cause)
    if overrun in step.raise_ and overrun not in dict(amounts):
        return ()  # more of something else would not cure it
    return tuple(amounts)
