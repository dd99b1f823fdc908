"""The header of an older folder.

Before 0.3.0 a folder had no `run.json`, and each journal's first line told its run from others in a way of its own. The
other lines are as today's. So the header of such a folder is inferred, and is written once its run goes on.
"""

from dataclasses import replace
from pathlib import Path

from workbench import documents
from workbench.errors import InputError
from workbench.runs import layout
from workbench.runs.defaults import Defaults
from workbench.runs.header import Header
from workbench.runs.older.peeking import NODES, head_of, limit_keys, optuna_lines, ranges_of, study_head
from workbench.runs.storing import Document

BEFORE_FORMAT_2: Document = {"depths": (5,), "skips_choosers": False, "tries_clocks": False}


def _match_header(folder: Path) -> Header:
    head = head_of(folder / layout.MATCH_JOURNAL)
    length = head_of(folder / "length.json")
    documents.check_format(head, str(folder / layout.MATCH_JOURNAL), 3)
    if "limit" not in head:
        return Header("match")
    try:
        terms = limit_keys(head["limit"]) | {key: length.get(key) for key in ("games", "sprt")}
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

    is_begun = any(optuna_lines(folder)) or head_of(folder / layout.SPSA_JOURNAL)
    if is_begun or head_of(folder / layout.SUMMARY).get("kind") == "tuning":
        study = study_head(folder).get("id")
        return Header("study", facts={"id": study} if study else {}, finished=has(layout.SUMMARY))
    if has(layout.RESULT):
        is_comparison = head_of(folder / layout.RESULT).get("kind") == "comparison"
        return Header("comparison" if is_comparison else "count", finished=True)
    if has(layout.ROUNDS_JOURNAL) or "rounds" in head_of(folder / layout.TRAINING):
        return Header("training", finished=has(layout.TRAINING))
    if has(layout.MATCH_JOURNAL):
        return _match_header(folder)
    sizes = [path.parent for path in folder.glob(f"{layout.SIZES}/{layout.MATCH_JOURNAL}")]
    if any(not (size / layout.HEADER).exists() for size in sizes):
        return _ladder_header(folder)
    if has(f"{layout.HELD_OUT}/{layout.MATCH_JOURNAL}"):
        return Header("comparison")  # the second release kept a comparison's games before its counts
    return None


def _defaults(folder: Path, kind: layout.Kind) -> Defaults:
    defaults = Defaults(search={"ties": "square"}, **BEFORE_FORMAT_2)
    if any(path.name in (layout.MATCH_JOURNAL, layout.SPSA_JOURNAL) for path in layout.data_files(folder)):
        defaults = replace(defaults, nodes=NODES, elo="logistic")
    if head_of(folder / layout.SUMMARY).get("seed") or head_of(folder / layout.RESULT).get("seeded"):
        defaults = replace(defaults, in_matches={"tie_seed": 1})  # every side got it, where it alone beat the baseline
    if kind == "study":
        defaults = replace(defaults, ranges=ranges_of(folder), sampler="cma-es", rounding="nearest")
    return defaults


def inferred(folder: Path) -> Header | None:
    """Infer the header of a folder that has no `run.json`. Return None if the folder holds no run."""
    header = _bare_header(folder)
    return header and replace(header, format=0, defaults=_defaults(folder, header.kind))


def upgraded(folder: Path, stored: Document) -> Document:
    """Lay out a `run.json` of format 1 as format 2 does. It keeps its number, since its hashes are older ones."""
    defaults = stored["defaults"]
    defaults |= BEFORE_FORMAT_2
    defaults["in_matches"] = defaults.pop("in matches", {})
    if stored["kind"] == "study":
        defaults["ranges"] = ranges_of(folder)  # some default ranges were narrower
        if not stored["finished"]:  # `climb` was another method. Today's gets what is left of the budget
            stored["facts"].pop("asked", None)
    return stored | {"format": 1}
