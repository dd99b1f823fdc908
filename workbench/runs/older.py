"""The formats of earlier releases. No other module knows them, but for its helper `older_sides.py`.

Before 0.3.0 a folder had no `run.json`, and each journal's first line told its run from others in a way of its own. The
other lines are as today's. So such a folder is read through `header`, and gets a `run.json` when its run goes on.
"""

import gzip
import itertools
import json
import math
import re
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from workbench import documents
from workbench.errors import InputError
from workbench.files import digest
from workbench.kernel.settings import FIRST_SETTINGS, Settings
from workbench.measure.estimates import clusters
from workbench.runs import identity, layout, older_sides
from workbench.runs.header import Header
from workbench.runs.identity import Parts
from workbench.sides.side import Side
from workbench.suites import Suite

Document = dict[str, Any]

LATER_SETTINGS = sorted(Settings.__annotations__.keys() - {*FIRST_SETTINGS, "ties"})
NODES = 10_000  # a move, where no limit was given
LIMITS = ("nodes", "movetime", "tc")
NO_STRENGTH = "'strength' is gone, since it misjudged real patches; tune an orderer for nodes, and a search by games"
START = "start (its numbers, search settings or code)"
PLUG_INS = "start's plug-ins"
COMPUTED = "what the start computes"


def _json(path: Path) -> Document:
    """A file's document, or a journal's first line. Empty where there is none; its reader says what is wrong."""
    with (
        suppress(OSError, ValueError, EOFError, TypeError, zlib.error),
        (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file,
    ):
        return dict(json.loads(file.readline() if path.suffix == ".jsonl" else file.read()))
    return {}


def _optuna_lines(folder: Path) -> Iterator[Document]:
    with suppress(OSError, ValueError), (folder / layout.TRIALS_JOURNAL).open("rb") as file:
        yield from map(json.loads, file)


def _study_head(folder: Path) -> Document:
    heads = [line["user_attr"].get("workbench") for line in _optuna_lines(folder) if "user_attr" in line]
    return heads[-1] if heads and heads[-1] else _json(folder / layout.SPSA_JOURNAL)


def _ranges(folder: Path) -> dict[str, Document]:
    """Of a study's numbers, from its first trial. The first release chose other default ranges."""
    trial: Document = next((line for line in _optuna_lines(folder) if "distributions" in line), {"distributions": {}})
    found = {name: json.loads(text)["attributes"] for name, text in trial["distributions"].items()}
    return {name: {"low": own["low"], "high": own["high"]} for name, own in found.items() if "low" in own}


# Headers


def _limit_keys(limit: str) -> Document:
    """From a match's limit in words, such as "20,000 nodes, equal time"."""
    amount, unit, *rest = re.split(",? ", limit)
    keys: Document = {{"nodes": "nodes", "ms": "movetime", "s": "tc"}[unit]: amount.replace(",", "")}
    if rest:
        keys |= {"odds": rest[1]} if rest[0] == "odds" else {"equal_time": True}
    return keys


def _match_header(folder: Path) -> Header:
    head = _json(folder / layout.MATCH_JOURNAL)
    length = _json(folder / "length.json")
    documents.check_format(head, str(folder / layout.MATCH_JOURNAL), 3)
    if "limit" not in head:
        return Header("match")
    try:
        terms = _limit_keys(head["limit"]) | {key: length.get(key) for key in ("games", "sprt")}
        facts = {"names": head["names"], "engines": length.get("engines", [False, False]), "terms": terms}
        facts |= {"setting": length.get("setting", ""), **head.get("measured", {})}
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"{folder}: a damaged match: {type(error).__name__}: {error}") from None
    return Header("match", facts=facts, finished=True)


def _ladder_header(folder: Path) -> Header:
    """It did not record its sizes. One that has a single size was stopped before its second."""
    names = [path.name.removeprefix("nodes-") for path in folder.glob(layout.SIZES)]
    sizes = sorted(int(name) for name in names if name.isdecimal())
    return Header("match", facts={"sizes": sizes}, finished=len(sizes) > 1)


def _bare_header(folder: Path) -> Header | None:
    def has(*patterns: str) -> bool:
        return any(any(folder.glob(pattern)) for pattern in patterns)

    is_begun = any(_optuna_lines(folder)) or _json(folder / layout.SPSA_JOURNAL)
    if is_begun or _json(folder / layout.SUMMARY).get("kind") == "tuning":
        study = _study_head(folder).get("id")
        return Header("study", facts={"id": study} if study else {}, finished=has(layout.SUMMARY))
    if has(layout.RESULT):
        return Header(
            "comparison" if _json(folder / layout.RESULT).get("kind") == "comparison" else "count", finished=True
        )
    if has(layout.ROUNDS_JOURNAL) or "rounds" in _json(folder / layout.TRAINING):
        return Header("training", finished=has(layout.TRAINING))
    if has(layout.MATCH_JOURNAL):
        return _match_header(folder)
    sizes = [path.parent for path in folder.glob(f"{layout.SIZES}/{layout.MATCH_JOURNAL}")]
    if any(not (size / layout.HEADER).exists() for size in sizes):
        return _ladder_header(folder)
    if has(
        f"{layout.HELD_OUT}/{layout.MATCH_JOURNAL}"
    ):  # the second release kept a comparison's games before its counts
        return Header("comparison")
    return None


def header(folder: Path) -> Header | None:
    """Of a folder that has no `run.json`; None where it holds no run."""
    found = _bare_header(folder)
    if found is None:
        return None
    found.format = 0
    found.defaults["search"] = {"ties": "square"}
    if any(path.name in (layout.MATCH_JOURNAL, layout.SPSA_JOURNAL) for path in layout.data_files(folder)):
        found.defaults |= {"nodes": NODES, "elo": "logistic"}
    if _json(folder / layout.SUMMARY).get("seed") or _json(folder / layout.RESULT).get("seeded"):
        found.defaults["in matches"] = {"tie_seed": 1}  # every side got this, where it alone beat the baseline
    if found.kind == "study":
        found.defaults |= {"ranges": _ranges(folder), "sampler": "cma-es", "rounding": "nearest"}
    return found


# Whether it is the same run


def _is_side(side: Side, *digests: str | None) -> bool:
    return set(filter(None, digests)) <= set(map(digest, older_sides.keys(side)))


def _match_differences(folder: Path, parts: Parts) -> Iterator[str]:
    head = _json(folder / layout.MATCH_JOURNAL)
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
        elif computed and older_sides.signature(parts[name]) not in (None, computed):
            yield f"what {name} computes"
    stored = {"limit": head["limit"], "draw": head.get("draw") and tuple(head["draw"])}
    stored["time_margin"] = head.get("time_margin") and round(1000 * head["time_margin"], 6)
    stored["adjudicate"] = None if head["adjudicate"] == 800 else head["adjudicate"]
    yield from (name for name, value in stored.items() if parts.get(name) != value)


def _study_differences(folder: Path, parts: Parts) -> Iterator[str]:
    stored = dict(_study_head(folder).get("identity", {}))
    if stored.get("objective") == digest("strength"):
        raise InputError(f"{folder}: holds a study whose objective {NO_STRENGTH}. Choose another --out.")
    if all(stored.get(key) == digest(None) for key in LIMITS):
        stored["nodes"] = digest(NODES)
    start = parts["the start"]
    if START not in stored or not _is_side(start, stored[START], stored.get(PLUG_INS)):
        yield "the start"
    elif COMPUTED in stored and (signature := older_sides.signature(start)) and stored[COMPUTED] != digest(signature):
        yield COMPUTED
    for name, part in parts.items():
        if isinstance(part, Suite):
            part = [part.digest, clusters(part.positions)]
        is_same = stored.get(name, digest(None)) == digest(part) or name == "the start"
        if not is_same and not (name == "parameters" and _has_ranges(folder, part)):
            yield name


def _has_ranges(folder: Path, parameters: Mapping[str, Any]) -> bool:
    """The first release left the rounding errors in a grid's ends."""
    ranges = _ranges(folder)
    return ranges.keys() == parameters.keys() and all(
        math.isclose(ends[end], parameters[name].get(end, math.nan), abs_tol=1e-9)
        for name, ends in ranges.items()
        for end in ends
    )


def _training_differences(folder: Path, parts: Parts) -> Iterator[str]:
    stored = _json(folder / layout.ROUNDS_JOURNAL).get("identity", {})
    start = parts["the start"]
    signature = older_sides.signature(start)
    if stored.get("start") not in [digest([key, signature]) for key in older_sides.keys(start)]:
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

    if provenance := _json(folder / layout.RESULT).get("counts", {}).get("provenance"):
        if list(map(outline, provenance["searchers"].values())) != list(map(outline, parts["sides"])):
            yield "sides"
        if provenance["positions"]["digest"] != parts["positions"]:
            yield "positions"
        if provenance["depths"] != parts["depths"]:
            yield "depths"


def _first_format_differences(stored: Mapping[str, Any], parts: Parts) -> Iterator[str]:
    """Format 1 of `run.json` had other hashes of suites and of built engines, and a signature of each side."""
    sides = identity.sides_in(parts)
    wanted = identity.identity_of(parts)
    unknown = {"the positions' opcodes"}  # to that format
    if any(side.built for side in sides.values()):
        unknown.add("sides")  # their descriptions held a path in the cache
    for name, part in parts.items():
        if isinstance(part, Suite):
            wanted[name] = digest(part.digest, clusters(part.positions))
        elif isinstance(part, Side):
            wanted[name] = stored[name] if _is_side(part, stored[name]) else ""
            signature = stored.get(f"what {name} computes")
            if wanted[name] and signature and older_sides.signature(part) not in (None, signature):
                yield f"what {name} computes"
        elif name == "the sides' code" and sides:
            identities = [map(digest, older_sides.keys(side)[:3] if side.built else []) for side in part]
            choices = [[side.identity, *others] for side, others in zip(part, identities, strict=True)]
            wanted[name] = stored[name] if stored[name] in map(digest, itertools.product(*choices)) else ""
    for name in identity.differences(stored, wanted):
        if name not in unknown and not name.endswith(" computes"):
            yield name


def differences(folder: Path, header: Header, parts: Parts) -> list[str]:
    """The names of the parts in which an older folder's run differs."""
    compare = {"match": _match_differences, "study": _study_differences, "training": _training_differences}
    try:
        if header.identity is not None:
            return list(_first_format_differences(header.identity, parts))
        return list(dict.fromkeys(compare.get(header.kind, _count_differences)(folder, parts)))
    except (LookupError, TypeError, AttributeError):
        return ["what it records of itself"]


# Results


def match_figures(stored: Document) -> Document:
    limit = _limit_keys(stored["limit"])
    is_even = limit.keys() == {"nodes"}
    slowness = stored.get("time_ratio") if is_even and (stored.get("time_ratio") or 0) > 1.05 else None
    outcome = {"better": "won", "worse": "lost"}.get(stored.get("verdict", ""), "undecided")
    usual = {"nodes": int(limit["nodes"]) if "nodes" in limit else None, "slowness": slowness, "outcome": outcome}
    return usual | {"faults_a": 0, "faults_b": 0, "stopped": False, "caveat": ""} | stored


def _about(about: Document) -> Document:
    is_selective = about.get("search", {}).get("algorithm") == "selective"
    return about | {"search": {"ties": "square"} | about["search"]} if is_selective else about


def result(packed: Document) -> Document:
    """A count or a comparison of formats 1 to 3, as format 4 has it."""
    if packed.get("format", 1) > 3:
        return packed
    provenance = packed["counts"]["provenance"]
    abouts = {name: _about(about) for name, about in provenance.get("searchers", {}).items()}
    if abouts:
        provenance["searchers"] = abouts
    if any("uci" in about for about in abouts.values()):  # its command holds paths, and perhaps a build's tokens
        provenance["private_command"] = provenance.pop("command", "")
    elif provenance.get("command") and any("rules" in about for about in abouts.values()):
        provenance["command"] = "\n".join(f"{line} --search ties=square" for line in provenance["command"].split("\n"))
    if packed["kind"] == "comparison":
        _comparison(packed, provenance)
    return packed


def _comparison(packed: Document, provenance: Document) -> None:
    columns = {name: column["values"] for name, column in packed["columns"].items()}
    provenance.setdefault("exact", [] if columns.keys() & {"strength", "move_agreement"} else columns["orderer"])
    if "match_outcome" in columns and "matches" not in provenance:
        played = {name.removeprefix("match_"): values for name, values in columns.items() if name.startswith("match_")}
        provenance["matches"] = {
            name: [{key: values[row] for key, values in played.items()}] for row, name in enumerate(columns["orderer"])
        }
    for name, matches in provenance.get("matches", {}).items():
        provenance["matches"][name] = list(map(match_figures, matches))
    for part in ("limit", "seeded"):
        packed[part] = packed.get(part) and result(packed[part])


def summary(stored: Document) -> Document:
    """A study's summary of formats 1 and 2, as format 3 has it."""
    if stored.get("format", 1) > 2:
        return stored
    stored.setdefault("exact", stored.get("agreement") is None)
    stored.setdefault("confirmation", None)
    if stored["objective"] == "strength":
        stored["objective"] = "effective nodes"
    if stored["objective"] == "games" and stored["test"]:
        stored["test"] = match_figures(stored["test"])
    elif stored["test"]:
        stored["test"].setdefault("time_verdict", "inconclusive")
    if stored["confirmation"]:
        stored["confirmation"] = match_figures(stored["confirmation"])
    provenance = stored["provenance"]
    provenance |= {side: _about(provenance[side]) for side in ("start", "best")}
    return stored


def training(stored: Document) -> Document:
    """A training's summary of format 1, as format 2 has it. Its rounds are then judged by their nodes."""
    is_of_an_engine = "scale" in stored["rounds"][0]
    return {"unit": "tries" if is_of_an_engine else "nodes"} | stored


def experiment(document: Mapping[str, Any]) -> Document:
    """An experiment's keys, less those that stored files have and that no longer mean anything."""
    if document.get("objective") == "strength":
        raise InputError(f"objective: {NO_STRENGTH}")
    return {key: value for key, value in document.items() if key not in ("agreement", "pull")}
