"""Whether the work that is asked for is the run that an older folder holds."""

import itertools
import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from workbench.errors import InputError
from workbench.files import digest
from workbench.kernel.settings import FIRST_SETTINGS, Settings
from workbench.measure.estimates import clusters
from workbench.runs import identity, layout
from workbench.runs.header import Header
from workbench.runs.identity import Parts
from workbench.runs.older import sides
from workbench.runs.older.peeking import NO_STRENGTH, NODES, head_of, ranges_of, study_head
from workbench.runs.storing import Document
from workbench.sides.side import Side
from workbench.suites import Suite

LATER_SETTINGS = sorted(Settings.__annotations__.keys() - {*FIRST_SETTINGS, "ties"})
LIMITS = ("nodes", "movetime", "tc")
START = "start (its numbers, search settings or code)"
PLUG_INS = "start's plug-ins"
COMPUTED = "what the start computes"


def _is_side(side: Side, *digests: str | None) -> bool:
    return set(filter(None, digests)) <= set(map(digest, sides.keys(side)))


def _match_differences(folder: Path, parts: Parts) -> Iterator[str]:
    head = head_of(folder / layout.MATCH_JOURNAL)
    if not head:
        for size in folder.glob(layout.SIZES):
            yield from (name for name in _match_differences(size, parts) if name != "limit")
        if parts.get("limit") != "ladder" and not folder.match(layout.SIZES):
            yield "limit"
        return
    for at, name in enumerate(("the first side", "the second side")):
        computed = head.get("what the sides compute", [None, None])[at]
        if not _is_side(parts[name], head["sides"][at], head.get("plug-ins", [None, None])[at]):
            yield name
        elif computed and sides.signature(parts[name]) not in (None, computed):
            yield f"what {name} computes"
    stored = {"limit": head["limit"], "draw": head.get("draw") and tuple(head["draw"])}
    stored["time_margin"] = head.get("time_margin") and round(1000 * head["time_margin"], 6)
    stored["adjudicate"] = None if head["adjudicate"] == 800 else head["adjudicate"]
    yield from (name for name, value in stored.items() if parts.get(name) != value)


def _study_differences(folder: Path, parts: Parts) -> Iterator[str]:
    stored = dict(study_head(folder).get("identity", {}))
    if stored.get("objective") == digest("strength"):
        raise InputError(f"{folder}: holds a study whose objective {NO_STRENGTH}. Choose another --out.")
    if all(stored.get(key) == digest(None) for key in LIMITS):
        stored["nodes"] = digest(NODES)
    start = parts["the start"]
    if START not in stored or not _is_side(start, stored[START], stored.get(PLUG_INS)):
        yield "the start"
    elif COMPUTED in stored and (signature := sides.signature(start)) and stored[COMPUTED] != digest(signature):
        yield COMPUTED
    for name, part in parts.items():
        if isinstance(part, Suite):
            part = [part.digest, clusters(part.positions)]
        is_same = stored.get(name, digest(None)) == digest(part) or name == "the start"
        if not is_same and not (name == "parameters" and _has_ranges(folder, part)):
            yield name


def _has_ranges(folder: Path, parameters: Mapping[str, Any]) -> bool:
    """The first release left the rounding errors in a grid's ends."""
    ranges = ranges_of(folder)
    return ranges.keys() == parameters.keys() and all(
        math.isclose(ends[end], parameters[name].get(end, math.nan), abs_tol=1e-9)
        for name, ends in ranges.items()
        for end in ends
    )


def _training_differences(folder: Path, parts: Parts) -> Iterator[str]:
    stored = head_of(folder / layout.ROUNDS_JOURNAL).get("identity", {})
    start = parts["the start"]
    signature = sides.signature(start)
    if stored.get("start") not in [digest([key, signature]) for key in sides.keys(start)]:
        yield "the start"
    for name, part in parts.items():
        if name != "the start" and stored.get(name) != digest(part.digest if isinstance(part, Suite) else part):
            yield name


def _count_differences(folder: Path, parts: Parts) -> Iterator[str]:
    def outline(about: Document) -> str:
        search = {key: value for key, value in about.get("search", {}).items() if key in FIRST_SETTINGS}
        later = {key: about.get("search", {}).get(key, getattr(Settings, key)) for key in LATER_SETTINGS}
        return digest(
            re.sub(r"(?m)^description = .*\n", "", about.get("orderer", "")),
            about.get("options"),
            about.get("commit") or about.get("files"),
            search | later,
            about.get("rules", {}).get("rules"),
        )

    if provenance := head_of(folder / layout.RESULT).get("counts", {}).get("provenance"):
        if list(map(outline, provenance["searchers"].values())) != list(map(outline, parts["sides"])):
            yield "sides"
        if provenance["positions"]["digest"] != parts["positions"]:
            yield "positions"
        if provenance["depths"] != parts["depths"]:
            yield "depths"


def _first_format_differences(stored: Mapping[str, Any], parts: Parts) -> Iterator[str]:
    """Format 1 of `run.json` had other hashes of suites and of built engines, and a signature of each side."""
    named_sides = identity.sides_in(parts)
    wanted = identity.identity_of(parts)
    unknown = {"the positions' opcodes"}  # to that format
    if any(side.built for side in named_sides.values()):
        unknown.add("sides")  # their descriptions held a path in the cache
    for name, part in parts.items():
        if isinstance(part, Suite):
            wanted[name] = digest(part.digest, clusters(part.positions))
        elif isinstance(part, Side):
            wanted[name] = stored[name] if _is_side(part, stored[name]) else ""
            signature = stored.get(f"what {name} computes")
            if wanted[name] and signature and sides.signature(part) not in (None, signature):
                yield f"what {name} computes"
        elif name == "the sides' code" and named_sides:
            identities = [map(digest, sides.keys(side)[:3] if side.built else []) for side in part]
            choices = [[side.identity, *others] for side, others in zip(part, identities, strict=True)]
            wanted[name] = stored[name] if stored[name] in map(digest, itertools.product(*choices)) else ""
    for name in identity.differences(stored, wanted):
        if name not in unknown and not name.endswith(" computes"):
            yield name


def differences(folder: Path, header: Header, parts: Parts) -> list[str]:
    """Name the parts in which an older folder's run differs."""
    compare = {"match": _match_differences, "study": _study_differences, "training": _training_differences}
    try:
        if header.identity is not None:
            return list(_first_format_differences(header.identity, parts))
        return list(dict.fromkeys(compare.get(header.kind, _count_differences)(folder, parts)))
    except (LookupError, TypeError, AttributeError):
        return ["what it records of itself"]
