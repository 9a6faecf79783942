"""The problems of each schedd: from the service's last cycle if that is recent, or else from a plan made now."""

from collections import defaultdict
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from healer.report.database import JournalError
from healer.report.journal import Journal
from healer.report.summary import Summary, grouped
from healer.selection import Selection
from healer.settings import Settings

if TYPE_CHECKING:
    from healer.service.plans import Plan


class Overview(NamedTuple):
    summaries: dict[str, Summary]  # by schedd
    is_live: bool
    problems: list[str]  # why it is incomplete


def overview(settings: Settings, chosen: Selection, live: bool = False) -> Overview:
    saved = _saved(settings)
    recent = {name: summary for name, summary in saved.items() if summary.is_recent(settings.interval)}
    will_do = len(recent) >= max(len(settings.schedd), 1)
    if will_do and not (live or chosen.looks_at_single_jobs):  # a summary has no single jobs
        return Overview({name: _narrowed(summary, chosen) for name, summary in saved.items()}, False, [])

    from healer.rulebook import Rulebook
    from healer.service import plans

    made = plans.of_live(settings, Rulebook.read(settings.policy))
    summaries = {plan.schedd: _summary(plan, chosen, recent.get(plan.schedd)) for plan in made if plan.now}
    return Overview(summaries, True, [problem for plan in made for problem in plan.problems])


def _saved(settings: Settings) -> dict[str, Summary]:
    wanted = {name.lower() for name in settings.schedd}
    with suppress(JournalError):
        documents = Journal(settings.state_dir, read_only=True).documents("summary")
        return {
            name: Summary.from_json(body) for name, body in documents.items() if not wanted or name.lower() in wanted
        }
    return {}


def _narrowed(summary: Summary, chosen: Selection) -> Summary:
    return summary._replace(
        groups=[group for group in summary.groups if chosen.has_names(group.owner, group.cause, group.rule)],
        storms=[storm for storm in summary.storms if not chosen.causes or storm[0] in chosen.causes],
    )


def _summary(plan: "Plan", chosen: Selection, recent: Summary | None) -> Summary:
    """Storms and suspect hosts take many cycles to tell, so the service's word on them is better than one look."""
    from healer.decide.weather import STORM

    decisions = list(filter(chosen.has, plan.decisions))
    if recent:
        return _narrowed(recent, chosen)._replace(at=plan.now, groups=grouped(decisions))
    holds = defaultdict(list)
    for each in decisions:
        if each.blocked_by == STORM:
            holds[each.finding.cause, each.finding.source].append(each.finding.job.since)
    storms = [(cause, source, min(times), len(times)) for (cause, source), times in holds.items()]
    return Summary(plan.now, grouped(decisions), storms, [], any(each.blocked_by == "journal" for each in decisions))
