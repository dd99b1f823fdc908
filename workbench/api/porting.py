"""`export` and `import_table`: to another engine's source, and back."""

import json
import re
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from workbench import documents
from workbench.api import resolving
from workbench.api.result import Result
from workbench.errors import InputError, warn
from workbench.files import write_whole
from workbench.kernel.constants import PIECE_NAMES
from workbench.measure.paired import Estimate
from workbench.orderers.orderer import Orderer
from workbench.porting import exporting, importing
from workbench.porting.vectors import vectors

UNMEASURED = "no figure was measured for this export."


@dataclass(eq=False, repr=False)
class Export(Result):
    """`text` is the source, and `frame` has its test vectors."""

    text: str

    def save(self, path: str | Path) -> None:
        write_whole(Path(path), self.text)

    def __str__(self) -> str:
        return self.text


def _held_out(source: Any, orderer: Orderer) -> str:
    """The test figure of the study beside the orderer's file, if this is that study's winner."""
    is_file = isinstance(source, str | Path) and Path(source).suffix
    if not is_file or not (path := Path(source).with_name("summary.json")).is_file():
        return UNMEASURED
    try:
        summary = json.loads(path.read_bytes())
        test, origin = summary["test"], summary["provenance"]
        winner = tomllib.loads(origin["best"]["orderer"])
        if (
            str(replace(orderer, name=winner["name"], description=winner.get("description", "")))
            == origin["best"]["orderer"]
        ):
            change = Estimate(test["positions"], test["ratio"], test["low"], test["high"])
            return (
                f"{change} {summary['objective']} against {origin['start_name']}, with its 95% interval, on "
                f"{test['positions']:,} test positions at depth {', '.join(map(str, summary['depths']))}. "
                f"Verdict: {summary['verdict']}; {summary['sentence']}."
            )
    except (OSError, ValueError, KeyError, TypeError):
        pass
    warn(f"{path}: is not the study that found this orderer, so its figure is left out")
    return UNMEASURED


def export(orderer: Any, to: str, *, held_out: str | None = None, prefix: str = "") -> Export:
    """An orderer as `c`, `rust`, `python` or `json`: named constants, the rules in order, and test vectors.

    `held_out` states a figure where no study lies beside the orderer's file. `prefix` begins every name.
    """
    import pandas as pd

    target, found = documents.choice(to, "to", exporting.TARGETS), resolving.orderer(orderer)
    if not re.fullmatch(r"([A-Za-z][A-Za-z0-9_]*)?", prefix):
        raise InputError(f"prefix: expected a letter, then letters, digits and underscores, not {prefix!r}")
    at_root, inner = vectors(found)
    text = exporting.write(found, target, held_out or _held_out(orderer, found), (at_root, inner), prefix)
    return Export(pd.DataFrame(at_root + inner), text)


@dataclass(eq=False, repr=False)
class Import(Result):
    """`frame` is the orderer's capture table, and `notes` say how the source was read."""

    orderer: Orderer
    notes: list[str]

    def __str__(self) -> str:
        return "\n".join([*self.notes, super().__str__()])


def _with_table(into: Any, table: list[list[int]], name: str, notes: list[str]) -> Orderer:
    host = resolving.orderer("vipermate" if into is None else into)
    if "mvv_lva" not in host.terms:
        raise InputError(f"{host.name}: has no mvv_lva term to take the table")
    if into is None and min(map(min, table)) <= 0:
        notes.append("captures that score 0 or less do not go before the quiet moves; --into classical puts them there")
    what = "The hash move, then captures by" if into is None else f"{host.name} with"
    return replace(host.with_parameters({"mvv_lva.table": table}), name=name, description=f"{what} an imported table.")


def import_table(
    source: str | Path,
    *,
    rows: str | None = None,
    pieces: str | None = None,
    table: str | None = None,
    into: Any = None,
) -> Import:
    """An orderer from a capture table in C, C++, Rust or Python: a file, or the text itself.

    `rows` is "victims" or "attackers", `pieces` an order such as ".PNBRQK", and `table` the variable's name; each is
    needed only where the source does not tell. The table goes `into` an orderer, by default one with nothing else
    but the hash move. A whole file from `export` gives back its whole orderer.
    """
    import pandas as pd

    is_path = isinstance(source, Path) or ("\n" not in source and (documents.exists(Path(source)) or "," not in source))
    text, place = (documents.read_text(Path(source)), str(source)) if is_path else (str(source), "source")
    plain = rows is None and pieces is None and table is None and into is None
    if plain and (found := importing.exported_orderer(text, place)):
        notes = [f"{place}: read the whole of the exported orderer {found.name}"]
    else:
        cells, notes = importing.capture_table(text, place, table, rows, pieces)
        found = _with_table(into, cells, Path(place).stem if is_path else "imported", notes)
    cells = found.terms["mvv_lva"].values.get("table", []) if "mvv_lva" in found.terms else []
    named = [[victim, *row] for victim, row in zip(PIECE_NAMES, cells, strict=False)]
    return Import(pd.DataFrame(named, columns=["victim", *PIECE_NAMES]), found, notes)
