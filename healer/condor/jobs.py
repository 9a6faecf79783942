"""Turn job ads, live or saved, into compact records."""

import sys
from typing import Any, TypeVar

from healer.condor import dagman, expressions, stamps
from healer.condor.bindings import classad
from healer.condor.text import WORD
from healer.condor.values import MAX_AD_LENGTH, OddAdError, Value, Values
from healer.records import DISK, HELD, MACHINE, MEMORY, Job, Places, Request, Stamp, Wanted

T = TypeVar("T")

_ROUTER_MARKS = ("routedtojobid", "routedfromjobid", "routedby", "managedmanager")
_SAVED_WORK = ("checkpointnumber", "spooledoutputfiles", "stageinfinish")
_ALWAYS = (
    *("clusterid", "procid", "owner", "jobuniverse", "jobstatus", "enteredcurrentstatus", "totalsubmitprocs"),
    *("numholds", "holdreasoncode", "holdreasonsubcode", "holdreason", "periodicrelease", "healer", "healerignore"),
    *("dagmanjobid", "dagnodename", "otherjobremoverequirements"),
    *("jobcurrentstartdate", "jobcurrentstartexecutingdate", "lastremotehost"),
    *_ROUTER_MARKS,
    *_SAVED_WORK,
)

# By request: what the last slot gave, what the job used, and the mark of `retry_request_...`.
_COMPANIONS = {
    MEMORY: ("memoryprovisioned", "memoryusage", "transformbody_requestmemory"),
    DISK: ("diskprovisioned", "diskusage", "transformbody_requestdisk"),
}

# What condor_submit writes when the owner asks for nothing, in lower case and without spaces.
_STOCK_REQUESTS = {
    "/expr(ifthenelse(memoryusage=!=undefined,memoryusage,(imagesize+1023)/1024))/",
    "/expr(ifthenelse(memoryusageisntundefined,memoryusage,(imagesize+1023)/1024))/",
    "/expr(diskusage)/",
    "/expr(max({1024,(transferinputsizemb+1)*1.25})*1024)/",
    "/expr(max({1024,(transferinputsizemb+1)*1.250000000000000e+00})*1024)/",
}

# A request that refers to one of these changes from try to try.
_GROWTH = frozenset(
    {"memoryusage", "residentsetsize", "diskusage", "memoryprovisioned", "diskprovisioned", "lastholdreasoncode"}
    | {"numholds", "numholdsbyreason", "numjobstarts", "numshadowstarts", "numvacates", "jobruncount"}
)


def projection(wanted: Wanted) -> list[str]:
    names = {*_ALWAYS, *map(str.lower, wanted.requests)}
    names.update(*_COMPANIONS.values(), *map(expressions.names_in, wanted.exprs), *map(_place_names, wanted.places))
    return sorted(names)


class JobReader:
    """Reads the ads of one query."""

    def __init__(self, wanted: Wanted, vet: bool = False) -> None:
        """With `vet`, even the attributes that are not evaluated must have references that can be followed."""
        self._vet = vet
        self._names = projection(wanted)
        self._exprs = {text: expressions.by_schedd_clock(text) for text in wanted.exprs}
        self._requests = [(name, name.lower(), *_COMPANIONS.get(name, ("", "", ""))) for name in wanted.requests]
        self._places = [(name, _place_names(name)) for name in wanted.places]
        self._memo: dict[tuple[str, str], Value] = {}
        self._copies: dict[Any, Any] = {}

    def values(self, ad: classad.ClassAd) -> Values:
        return Values(ad, self._memo)

    def job(self, values: Values) -> Job:
        """The record of a job. If its ad is odd, the record has little more than the `fault`."""
        try:
            if values.length > MAX_AD_LENGTH and values.length_of(self._names) > MAX_AD_LENGTH:
                raise OddAdError(f"its attributes are longer than {MAX_AD_LENGTH:,} characters")
            if self._vet:
                values.vet([*self._names, *map(str.lower, dagman.ATTRIBUTES)])
            return self._read(values)
        except OddAdError as error:
            cluster, proc, status, since, code = (
                value if type(value) is int and 0 <= value < 2**40 else 0
                for value in map(
                    values.raw.get, ("clusterid", "procid", "jobstatus", "enteredcurrentstatus", "holdreasoncode")
                )
            )
            opted_out = values.raw.get("healerignore") not in (None, False)
            owner = str(values.raw.get("owner"))[:256]
            return Job(cluster, proc, owner, status, since, opted_out, code=code, runs_others=True, fault=str(error))

    def _read(self, values: Values) -> Job:
        raw = values.raw
        cluster, proc, status = values.count("clusterid"), values.count("procid"), values.count("jobstatus")
        since = values.count("enteredcurrentstatus")
        if cluster is None or proc is None or status is None or since is None:
            raise OddAdError("ClusterId, ProcId, JobStatus or EnteredCurrentStatus is missing")
        ignore, executing = values.get("healerignore"), raw.get("jobcurrentstartexecutingdate")
        node = raw.get("dagnodename")
        return Job(
            cluster,
            proc,
            sys.intern(values.typed("owner", str) or ""),
            status,
            since,
            opted_out=ignore is not None and ignore is not False,  # `"true"` and `1` are meant that way too
            dagman=values.count("dagmanjobid"),
            node=node if type(node) is str else None,
            holds=values.count("numholds") or 0,
            code=values.typed("holdreasoncode", int),
            subcode=values.typed("holdreasonsubcode", int),
            reason=sys.intern(values.typed("holdreason", str) or "") if status == HELD else "",
            stamp=_stamp(raw.get("healer")),
            requests=self._requests_of(values),
            places=self._places_of(values),
            executed=type(executing) is int and executing >= values.amount("jobcurrentstartdate") > 0,
            runs_others=raw.get("jobuniverse") == dagman.SCHEDULER_UNIVERSE or "otherjobremoverequirements" in raw,
            releases_itself=bool(raw.get("periodicrelease")),
            routed=any(map(raw.get, _ROUTER_MARKS)),
            has_saved_work=raw.get("checkpointnumber") is not None or any(map(raw.get, _SAVED_WORK)),
            has_siblings=raw.get("totalsubmitprocs") != 1,
            true_exprs=self._true_exprs(values),
        )

    def _shared(self, value: T) -> T:
        """The first value that was equal to this one, so that like jobs keep one copy between them."""
        first: T = self._copies.setdefault(value, value)
        return first

    def _true_exprs(self, values: Values) -> frozenset[str]:
        if not self._exprs:
            return _NONE
        # As in a constraint, a number other than zero is true, and text is not.
        results = ((text, values.evaluate(timed)) for text, timed in self._exprs.items())
        return frozenset(text for text, result in results if result and type(result) is not str) or _NONE

    def _requests_of(self, values: Values) -> tuple[Request, ...]:
        requests = []
        for attribute, name, provided, used, retry in self._requests:
            if (definition := values.raw.get(name)) is None:
                continue
            formula, grows = None, retry in values.raw
            if type(definition) is str:
                if not expressions.is_expression(definition):
                    raise OddAdError(f"{attribute} is not a number")
                if not _is_stock(definition):
                    formula, grows = values.source(name), grows or not _GROWTH.isdisjoint(values.depends_on(name))
            value = values.get(name)
            if type(value) in (int, float) and 0 <= value < 2**60:
                requests.append(
                    Request(attribute, int(value), values.amount(provided), values.amount(used), formula, grows)
                )
        return self._shared(tuple(requests))

    def _places_of(self, values: Values) -> Places:
        places = []
        for attribute, names in self._places:
            for name in names:
                if type(value := values.raw.get(name)) is str:
                    value = value.rpartition("@")[2] if name == "lastremotehost" else value
                    places += [(attribute, value)] if WORD.fullmatch(value) else []
                    break
        return self._shared(tuple(places))


_NONE: frozenset[str] = frozenset()


def _is_stock(definition: str) -> bool:
    return definition.lower().replace(" ", "") in _STOCK_REQUESTS


def _place_names(attribute: str) -> tuple[str, ...]:
    """Where a job's ad may record that attribute of its last slot."""
    name = attribute.lower()
    return (f"machineattr{name}0", f"match_{name}", *(["lastremotehost"] if attribute == MACHINE else []))


def _stamp(value: object) -> Stamp | None:
    try:
        return None if value is None else stamps.decode(value)
    except ValueError:
        raise OddAdError("its Healer attribute was written neither by this version of healer nor by an older") from None
