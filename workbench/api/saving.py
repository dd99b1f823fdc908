"""A count or a comparison as one file of gzipped JSON, beside the inputs that would make it again."""

import gzip
import json
import zlib
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import chess

from workbench import documents
from workbench.api.comparison import Comparison
from workbench.api.count import Counts
from workbench.api.repeating import INPUTS
from workbench.errors import InputError
from workbench.files import write_whole
from workbench.measure.searcher import Profile

if TYPE_CHECKING:
    from pandas import DataFrame

FORMAT = 1
RESULT, STUDY = "result.json.gz", "summary.json"
MAX_BYTES = 2**31  # unpacked
POSITION_COLUMNS = ("id", "fen", "phase", "game")  # the same for every orderer and depth, so stored once


def _pack_frame(frame: "DataFrame") -> dict[str, Any]:
    def cells(column: Any) -> list[Any]:
        return column.astype(object).where(column.notna(), None).tolist()

    kinds = {name: "text" if frame[name].dtype.kind == "O" else str(frame[name].dtype) for name in frame}
    return {name: {"type": kind, "values": cells(frame[name])} for name, kind in kinds.items()}


def _unpack_frame(columns: dict[str, Any], size: int | None = None) -> "DataFrame":
    """A column that is shorter than `size` repeats."""
    import pandas as pd

    def series(column: dict[str, Any]) -> Any:
        values = column["values"] * (size // len(column["values"]) if size else 1)
        return pd.array(values, dtype=str if column["type"] == "text" else column["type"])

    return pd.DataFrame({name: series(column) for name, column in columns.items()})


def _pack_counts(counts: Counts) -> dict[str, Any]:
    columns = _pack_frame(counts.frame.round({"seconds": 7}))
    size = max(len(counts.frame) // max(len(counts.profiles), 1), 1)
    for values in (columns[name]["values"] for name in POSITION_COLUMNS):
        if values == values[:size] * (len(values) // size):
            del values[size:]
    profiles = [{"orderer": name, "depth": depth, **asdict(own)} for (name, depth), own in counts.profiles.items()]
    return {"provenance": counts.provenance, "profiles": profiles, "size": len(counts.frame), "columns": columns}


def _unpack_counts(packed: dict[str, Any]) -> Counts:
    profiles = {(own.pop("orderer"), own.pop("depth")): Profile(**own) for own in packed["profiles"]}
    return Counts(_unpack_frame(packed["columns"], packed["size"]), profiles, packed["provenance"])


def _pack(result: Counts | Comparison) -> dict[str, Any]:
    if isinstance(result, Counts):
        return {"kind": "count", "counts": _pack_counts(result)}
    return {
        "kind": "comparison",
        "baseline": result.baseline,
        "ablation": result.ablation,
        "columns": _pack_frame(result.frame),
        "counts": _pack_counts(result.counts),
        "limit": result.limit and _pack(result.limit),
    }


def _unpack(packed: dict[str, Any]) -> Any:
    counts = _unpack_counts(packed["counts"])
    if packed["kind"] == "count":
        return counts
    limit = packed["limit"] and _unpack(packed["limit"])
    return Comparison(_unpack_frame(packed["columns"]), packed["baseline"], counts, limit, packed["ablation"])


def _counts_of(result: Counts | Comparison) -> Counts:
    return result if isinstance(result, Counts) else result.counts


def check_folder(folder: Path) -> None:
    """Refuse, before any search, a folder that `save` could not use."""
    if "\0" in str(folder) or any(path.exists() and not path.is_dir() for path in (folder, *folder.parents)):
        raise InputError(f"{folder}: cannot be used as a folder: a file is in its path")
    if (folder / STUDY).exists():
        raise InputError(f"{folder}: holds a study, whose report this one would replace; choose another folder")


def save(result: Counts | Comparison, folder: Path) -> None:
    check_folder(folder)
    text = json.dumps({"format": FORMAT, **_pack(result)}, separators=(",", ":"), default=lambda value: value.tolist())
    for name, content in _counts_of(result).inputs.items():
        write_whole(folder / INPUTS / name, content)
    write_whole(folder / RESULT, gzip.compress(text.encode(), compresslevel=6, mtime=0))


def load(path: Path) -> Counts | Comparison:
    try:
        with gzip.open(path) as file:
            packed = json.loads(file.read(MAX_BYTES))
        documents.check_format(packed, str(path), FORMAT)
        result = _unpack(packed)
        counts = _counts_of(result)
        inputs = [path.parent / INPUTS / Path(name).name for name in counts.provenance.get("files", ())]
        counts.inputs = {file.name: file.read_bytes() for file in inputs if file.is_file()}
    except InputError:
        raise
    except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else getattr(error, "strerror", None) or error
        raise InputError(f"{path}: not a saved result, or a damaged one: {cause}") from None
    return result


def load_csv(path: Path) -> Counts:
    """The rows that `count --csv` wrote. They lack the profiles and the provenance."""
    from workbench.api.studying import read_rows

    kinds = dict.fromkeys(("depth", "nodes", "main_nodes", "quiescence_nodes"), "int64") | {"budget_hit": "bool"}
    kinds |= {"score": "Int64", "seconds": "float64", "solved": "boolean"}
    try:
        frame = read_rows(path, (*POSITION_COLUMNS, "orderer", "best_move"), kinds)
        for fen in frame.fen.unique():
            chess.Board(fen)
    except (OSError, ValueError, OverflowError) as error:
        raise InputError(f"{path}: not the CSV of a count (save other results with --out): {error}") from None
    return Counts(frame, {}, {})
