"""A result's folder: one file of gzipped JSON, its report, and the inputs that would make it again.

`result.json.gz` (format 3) has every position's counts, the ratios, the cutoffs, the counters and the provenance.
Formats 1 and 2 hold no plug-in, look or waste, and format 1 no counters or timed sample. `inputs/` has the orderers,
searches and positions that are not bundled. `card.json` (format 1) only makes an index quick, and can be deleted.

`inputs/plugins/` has a plug-in's file as it was loaded, with the modules beside it, but not the data that it opens.
A function from a notebook is written out with the helpers and constants that it reads. The report names what that
lacks: another module, an object, a table of over 100,000 cells, or a lambda's source.
"""

import gzip
import json
import zlib
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from workbench import documents
from workbench.errors import InputError
from workbench.files import write_whole
from workbench.reports.page import Page
from workbench.results.reporting import write_report
from workbench.results.result import Result
from workbench.results.sources import INPUTS
from workbench.rows import cells_of

if TYPE_CHECKING:
    from pandas import DataFrame
    from pandas.api.extensions import ExtensionArray

FORMAT = 3
RESULT, STUDY = "result.json.gz", "summary.json"
MAX_BYTES = 2**31  # unpacked


class Savable(Result, ABC):
    """A result that `load_result` gives back whole."""

    @abstractmethod
    def _page(self) -> Page: ...

    @abstractmethod
    def _pack(self) -> dict[str, Any]:
        """As JSON values, with its `kind`."""

    @classmethod
    @abstractmethod
    def _unpack(cls, packed: dict[str, Any], folder: Path) -> Self: ...

    @abstractmethod
    def _inputs(self) -> Mapping[str, bytes]:
        """The files that its command reads."""

    @abstractmethod
    def _provenance(self) -> dict[str, Any]: ...

    def save(self, folder: str | Path, *, title: str | None = None, notes: str | Sequence[str] | None = None) -> Path:
        """Save it for `load_result`, and write its report, whose path is returned.

        A `title` and `notes` stay with the result, and head each of its reports.
        """
        if given := heading(title, notes):
            self._provenance().setdefault("heading", {}).update(given)
        save(self, Path(folder))
        return write_report(self, Path(folder))


Saved = TypeVar("Saved", bound=Savable)


def heading(title: object = None, notes: object = None) -> dict[str, Any]:
    """The arguments of `Page.headed` that were given."""
    given: dict[str, Any] = {} if title is None else {"title": documents.text(title, "title")}
    if notes is not None:
        given["notes"] = [documents.text(note, "notes") for note in documents.listed(notes)]
    return given


def pack_frame(frame: "DataFrame") -> dict[str, Any]:
    kinds = {name: "text" if frame[name].dtype.kind == "O" else str(frame[name].dtype) for name in frame}
    return {name: {"type": kind, "values": cells_of(frame[name])} for name, kind in kinds.items()}


def unpack_frame(columns: dict[str, Any], size: int | None = None) -> "DataFrame":
    """A column that is shorter than `size` repeats."""
    import pandas as pd

    def series(column: dict[str, Any]) -> "ExtensionArray":
        values = column["values"] * (size // len(column["values"]) if size else 1)
        return pd.array(values, dtype=str if column["type"] == "text" else column["type"])

    return pd.DataFrame({name: series(column) for name, column in columns.items()})


def check_folder(folder: Path) -> None:
    """Refuse, before any search, a folder that `save` could not use."""
    if "\0" in str(folder) or any(path.exists() and not path.is_dir() for path in (folder, *folder.parents)):
        raise InputError(f"{folder}: cannot be used as a folder: a file is in its path")
    if (folder / STUDY).exists():
        raise InputError(f"{folder}: holds a study, whose report this one would replace; choose another folder")


def save(result: Savable, folder: Path) -> None:
    check_folder(folder)
    text = json.dumps({"format": FORMAT, **result._pack()}, separators=(",", ":"), default=lambda value: value.tolist())
    for name, content in result._inputs().items():
        write_whole(folder / INPUTS / name, content)
    write_whole(folder / RESULT, gzip.compress(text.encode(), compresslevel=6, mtime=0))


def read_inputs(folder: Path, names: list[str]) -> dict[str, bytes]:
    """Those that are there. A name or a link that leads out of the folder is passed over."""
    inputs = folder.resolve() / INPUTS
    files = [file for name in names if (file := (inputs / name).resolve()).is_relative_to(inputs) and file.is_file()]
    return {file.relative_to(inputs).as_posix(): file.read_bytes() for file in files}


def load(path: Path, kinds: Mapping[str, type[Saved]]) -> Saved:
    try:
        with gzip.open(path) as file:
            packed = json.loads(file.read(MAX_BYTES))
        documents.check_format(packed, str(path), FORMAT)
        return kinds[packed["kind"]]._unpack(packed, path.parent)
    except InputError:
        raise
    except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else getattr(error, "strerror", None) or error
        raise InputError(f"{path}: not a saved result, or a damaged one: {cause}") from None
