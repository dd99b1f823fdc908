"""A count's or a comparison's folder: one file of gzipped JSON, its report, and the inputs that would make it again.

`result.json.gz` (format 4) has every position's counts, the ratios, the cutoffs, the counters and the provenance. It
may unpack to 2,048 MB at most. `inputs/` has the orderers, engines, searches and positions that are not bundled.

`inputs/plugins/` has a plug-in's file as it was loaded, with the modules beside it, but not the data that it opens.
A function from a notebook is written out with the helpers and constants that it reads. The report names what that
lacks: another module, an object, a table of over 100,000 cells, or a lambda's source.
"""

import gzip
import json
import re
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from workbench import documents
from workbench.errors import InputError
from workbench.kernel.settings import Settings
from workbench.matches.page import with_held_out_games
from workbench.reports.page import Page
from workbench.reports.result import Result
from workbench.rows import Row, cells_of
from workbench.runs import layout, older
from workbench.runs.cards import write_report
from workbench.runs.run import Run
from workbench.sides.side import Side
from workbench.specs.shared import Heading

if TYPE_CHECKING:
    from pandas import DataFrame

FORMAT = 4
MAX_BYTES = 2**31  # unpacked

Loaded = TypeVar("Loaded")


def _lasting(about: dict[str, Any]) -> dict[str, Any]:
    """A later setting, at its default, makes no difference; and nor does a description."""
    if "orderer" not in about:
        return about
    orderer = re.sub(r"(?m)^description = .*\n", "", about["orderer"])
    rules = {key: value for key, value in about.get("rules", {}).items() if key != "description"}
    return about | {"orderer": orderer, "search": Settings(**about["search"]).identity, "rules": rules}


def parts_of(provenance: Mapping[str, Any], sides: Sequence[Side] = ()) -> dict[str, Any]:
    """What makes it the same count or comparison. A confirming match may be added to one.

    A result that is saved afterwards no longer has its `sides`, but has their identities.
    """
    return {
        "sides": list(map(_lasting, provenance.get("searchers", {}).values())),
        "the sides' code": list(sides) or provenance.get("identities"),
        "positions": provenance.get("positions", {}).get("digest"),
        "the positions' opcodes": provenance.get("suite"),
        "depths": provenance.get("depths"),
        **{key: provenance.get("spec", {}).get(key) for key in ("oracle", "audit")},
    }


class Savable(Result, ABC):
    """A result that `load_result` gives back whole."""

    provenance: dict[str, Any]  # all that is needed to count again
    inputs: dict[str, bytes]  # the files that its command reads

    @abstractmethod
    def _page(self) -> Page: ...

    @abstractmethod
    def _pack(self) -> dict[str, Any]:
        """As JSON values, with its `kind`."""

    def _write(self, run: Run) -> None:
        if run.folder:
            text = json.dumps(
                {"format": FORMAT, **self._pack()}, separators=(",", ":"), default=lambda cell: cell.tolist()
            )
            for name, content in self.inputs.items():
                run.write(f"{layout.INPUTS}/{name}", content)
            run.write(layout.RESULT, gzip.compress(text.encode(), compresslevel=6, mtime=0))
            write_report(with_held_out_games(self._page(), run.folder), run.folder)

    def _head(self, heading: Heading) -> None:
        if given := heading.changes(Heading):
            self.provenance.setdefault("heading", {}).update(given)

    def save(self, folder: str | Path, *, title: str | None = None, notes: str | Sequence[str] | None = None) -> Path:
        """Save it for `load_result`, and write its report, whose path is returned.

        A `title` and `notes` stay with the result, and head each of its reports.
        """
        self._head(Heading(title=title, notes=notes))
        kind = "comparison" if hasattr(self, "baseline") else "count"
        parts = parts_of(self.provenance) if "searchers" in self.provenance else {"rows": self.frame.to_csv()}
        with Run.opened(Path(folder), kind, self.provenance.get("spec", {}), parts) as run:
            self._write(run)
        return Path(folder, layout.REPORT)


def pack_frame(frame: "DataFrame") -> dict[str, Any]:
    packed = {}
    for name, column in frame.items():
        packed[str(name)] = {
            "type": "text" if column.dtype.kind == "O" else str(column.dtype),
            "values": cells_of(column),
        }
    return packed


def _type_of(cells: Sequence[Any]) -> str:
    """The type that pandas would give a column of these."""
    first = next((cell for cell in cells if cell is not None), "")
    if isinstance(first, str):
        return "text"
    if isinstance(first, bool):
        return "bool"
    return "int64" if all(isinstance(cell, Integral) for cell in cells) else "float64"


def pack_rows(rows: Sequence[Row], types: Mapping[str, str]) -> dict[str, Any]:
    """What `pack_frame` gives for a frame of these rows with these `types`. Making that frame would take far longer."""
    packed = {}
    for name in dict.fromkeys(name for row in rows for name in row):
        cells = [row.get(name) for row in rows]
        cells = [None if cell != cell else cell for cell in cells]  # only NaN differs from itself
        packed[name] = {"type": types.get(name) or _type_of(cells), "values": cells}
    return packed


def unpack_frame(columns: dict[str, Any], size: int | None = None) -> "DataFrame":
    """A column that is shorter than `size` repeats."""
    import pandas as pd

    arrays = {}
    for name, column in columns.items():
        values = column["values"] * (size // len(column["values"]) if size else 1)
        arrays[name] = pd.array(values, dtype=str if column["type"] == "text" else column["type"])
    return pd.DataFrame(arrays)


def read_inputs(folder: Path, names: list[str]) -> dict[str, bytes]:
    """Those that are there. A name or a link that leads out of the folder is passed over."""
    inputs = folder.resolve() / layout.INPUTS
    files = [(inputs / name).resolve() for name in names]
    return {
        file.relative_to(inputs).as_posix(): file.read_bytes()
        for file in files
        if file.is_relative_to(inputs) and file.is_file()
    }


def load(path: Path, unpack: Callable[[dict[str, Any], Path], Loaded]) -> Loaded:
    try:
        with gzip.open(path) as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(f"{path}: over the limit of {MAX_BYTES / 2**20:,.0f} MB unpacked")
        packed = json.loads(content)
        documents.check_format(packed, str(path), FORMAT)
        return unpack(older.result(packed), path.parent)
    except InputError:
        raise
    except (
        OSError,
        EOFError,
        zlib.error,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        ArithmeticError,
    ) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else getattr(error, "strerror", None) or error
        raise InputError(f"{path}: not a saved result, or a damaged one: {cause}") from None
