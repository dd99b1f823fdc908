"""`import_table`: an orderer from another engine's source."""

from dataclasses import dataclass, replace
from pathlib import Path

from workbench import documents
from workbench.api import resolving
from workbench.api.arguments import OrdererSource
from workbench.errors import InputError
from workbench.kernel.constants import PIECE_NAMES
from workbench.orderers.orderer import Orderer
from workbench.porting import importing
from workbench.results.result import Result


@dataclass(eq=False, repr=False)
class Import(Result):
    """`frame` is the orderer's capture table, and `notes` say how the source was read."""

    orderer: Orderer
    notes: list[str]

    def __str__(self) -> str:
        return "\n".join([*self.notes, super().__str__()])


def _with_table(into: OrdererSource | None, table: list[list[int]], name: str, notes: list[str]) -> Orderer:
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
    into: OrdererSource | None = None,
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
