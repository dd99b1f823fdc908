"""`count --out` and `compare --out` save a folder with the result, its report, and the inputs that are needed to repeat
it.

`result.json.gz` (format 5) is gzipped JSON. It holds every position's node counts, the statistics of the cutoffs, the
search's other counters, any matches, and how the result was made. The ratios are not stored, since they are computed
from the counts. The file may unpack to at most 2,048 MB.

`inputs/` holds the orderers, engines, searches and positions that are not bundled with the workbench.

`inputs/plugins/` holds each plug-in's file as it was loaded, with the modules beside it, but not any data files that
the plug-in opens. A function from a notebook is saved with the helpers and constants that it reads. Some things cannot
be saved in this way: another module, an object, a table of over 100,000 cells, or a lambda. If the function needs any
of them, the report says so.
"""

import gzip
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from workbench.comparing.findings.comparisons import ComparisonFindings
from workbench.comparing.findings.counts import CountFindings
from workbench.comparing.findings.setup import Setup
from workbench.errors import InputError
from workbench.kernel.settings import Settings
from workbench.matches.page import with_held_out_games
from workbench.reports.page import Page
from workbench.reports.result import Result
from workbench.runs import layout, storing
from workbench.runs.cards import write_report
from workbench.runs.identity import Parts
from workbench.runs.older import results as older
from workbench.runs.run import Run
from workbench.sides.side import Side
from workbench.specs.shared import Heading

FORMAT = 5
MAX_BYTES = 2**31  # unpacked


@dataclass
class Caption:
    """The user's own words, which head each report. Saving a result may change them."""

    title: str | None = None
    notes: list[str] | None = None

    @classmethod
    def of(cls, heading: Heading) -> Self:
        return cls(heading.title, None if heading.notes is None else list(heading.notes))


@dataclass(frozen=True)
class Extras:
    """What is saved with a result besides its findings."""

    caption: Caption = field(default_factory=Caption)
    inputs: dict[str, bytes] = field(default_factory=dict)  # the files that its command reads


@dataclass(frozen=True)
class Saved:
    """What `result.json.gz` holds: the findings of a count, or those of a comparison."""

    caption: Caption
    count: CountFindings | None = None
    comparison: ComparisonFindings | None = None

    @property
    def setup(self) -> Setup | None:
        counts = self.comparison.counts if self.comparison else self.count
        if counts is None:
            raise ValueError("it has no findings")
        return counts.setup


def _lasting(about: dict[str, Any]) -> dict[str, Any]:
    """Leave out of a side's description what does not affect its searches: prose, and settings at their defaults."""
    if "orderer" not in about:
        return about
    orderer = re.sub(r"(?m)^description = .*\n", "", about["orderer"])
    rules = {key: value for key, value in about.get("rules", {}).items() if key != "description"}
    return about | {"orderer": orderer, "search": Settings(**about["search"]).identity, "rules": rules}


def parts_of(setup: Setup, sides: Sequence[Side] = ()) -> Parts:
    """Say what makes it the same count or comparison. Adding a confirming match leaves it the same.

    A result that is saved after its command has ended has no `sides` any longer, but has their identities.
    """
    return {
        "sides": [_lasting(about) for about in setup.searchers.values()],
        "the sides' code": list(sides) or setup.identities,
        "positions": setup.positions.digest,
        "the positions' opcodes": setup.suite,
        "depths": setup.depths,
        "oracle": setup.spec.get("oracle"),
        "audit": setup.spec.get("audit"),
    }


class Savable(Result, ABC):
    """A result that `load_result` gives back whole."""

    _extras: Extras

    @abstractmethod
    def _page(self) -> Page: ...

    @abstractmethod
    def _saved(self) -> Saved: ...

    def _write(self, run: Run) -> None:
        if not run.folder:
            return
        for name, content in self._extras.inputs.items():
            run.write(f"{layout.INPUTS}/{name}", content)
        text = storing.as_json(self._saved(), FORMAT, indent=None)
        run.write(layout.RESULT, gzip.compress(text.encode(), compresslevel=6, mtime=0))
        write_report(with_held_out_games(self._page(), run.folder), run.folder)

    def save(self, folder: str | Path, *, title: str | None = None, notes: str | Sequence[str] | None = None) -> Path:
        """Save the result in a folder that `load_result` can open, write its report there, and return the report's
        path.

        A `title` and `notes` are saved with the result, and appear at the top of each report of it.
        """
        given = Caption.of(Heading(title=title, notes=notes))
        if given.title is not None:
            self._extras.caption.title = given.title
        if given.notes is not None:
            self._extras.caption.notes = given.notes
        saved = self._saved()
        setup = saved.setup
        kind: layout.Kind = "comparison" if saved.comparison else "count"
        parts = parts_of(setup) if setup else {"rows": self.frame.to_csv()}
        with Run.opened(Path(folder), kind, setup.spec if setup else {}, parts) as run:
            self._write(run)
        return Path(folder, layout.REPORT)


def _read_inputs(folder: Path, names: list[str]) -> dict[str, bytes]:
    """Read those of the files that are there. A name or a link that leads out of the folder is ignored."""
    inputs = folder.resolve() / layout.INPUTS
    files = [(inputs / name).resolve() for name in names]
    files = [file for file in files if file.is_relative_to(inputs) and file.is_file()]
    return {file.relative_to(inputs).as_posix(): file.read_bytes() for file in files}


def read(path: Path) -> tuple[Saved, Extras]:
    with storing.reading(f"{path}: not a saved result, or a damaged one"):
        with gzip.open(path) as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(f"{path}: over the limit of {MAX_BYTES / 2**20:,.0f} MB unpacked")
        saved = storing.from_document(Saved, storing.upgraded_document(content, path, FORMAT, older.result))
        inputs = _read_inputs(path.parent, saved.setup.files if saved.setup else [])
    return saved, Extras(saved.caption, inputs)
