"""How conditions relate: whether one includes another, and whether two can both hold."""

from collections import defaultdict
from typing import Any

from healer.policy.schema import Condition, Rule

# A condition's keys. Each has the set of values that it allows, but for `attempts`, which has the least.
Terms = dict[str, Any]

_OVERLAPPING = ("reason", "expr")  # two different values of these may both hold
_MOST_TELLING_FIRST = ("expr", "reason", "owner", "schedd", "subcode", "code", "cause", "state")


def terms_of(condition: Condition) -> Terms:
    terms: Terms = {}
    for key, value in condition:
        if key == "attempts" and value:
            terms[key] = value
        elif isinstance(value, bool):
            terms[key] = {value}
        elif isinstance(value, tuple) and value:
            terms[key] = {each.lower() for each in value} if key in ("owner", "schedd") else set(value)
    if terms.get("dag_retry") == {True}:
        terms.setdefault("dag_node", {True})
    return terms


def terms_of_rule(rule: Rule) -> Terms:
    return terms_of(rule.when) | {"state": set(rule.states)}


def includes(wide: Terms, narrow: Terms) -> bool:
    """Whether `wide` surely holds wherever `narrow` does."""
    return all(
        key in narrow and (narrow[key] >= value if key == "attempts" else narrow[key] <= value)
        for key, value in wide.items()
    )


def conflict(first: Terms, second: Terms) -> str | None:
    """A key on which the two cannot both hold."""
    shared = (key for key in first if key in second and key not in ("attempts", *_OVERLAPPING))
    return next((key for key in shared if first[key].isdisjoint(second[key])), None)


class Earlier:
    """The rules so far, filed under their most telling key so that a long policy is not compared pair by pair."""

    def __init__(self) -> None:
        self._filed: dict[tuple[str, object], list[tuple[str, Terms]]] = defaultdict(list)

    def add(self, name: str, terms: Terms) -> None:
        key = next(key for key in _MOST_TELLING_FIRST if key in terms)
        for value in terms[key]:
            self._filed[key, value].append((name, terms))

    def takers(self, terms: Terms) -> list[str]:
        """The rules that between them take every job that these terms match. Empty if some job gets past."""
        names = []
        for state in sorted(terms["state"]):
            for cause in sorted(terms.get("cause", [None])):
                if not (name := self._taker(terms | {"state": {state}} | ({"cause": {cause}} if cause else {}))):
                    return []
                names.append(name)
        return list(dict.fromkeys(names))

    def _taker(self, terms: Terms) -> str | None:
        places = ((key, min(terms[key])) for key in _MOST_TELLING_FIRST if key in terms)
        rules = (rule for place in places for rule in self._filed.get(place, ()))
        return next((name for name, earlier in rules if includes(earlier, terms)), None)
