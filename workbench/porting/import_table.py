"""`import_table`: an orderer from another engine's source."""

from dataclasses import dataclass, replace
from pathlib import Path

from workbench import documents
from workbench.errors import InputError
from workbench.kernel.constants import PIECE_NAMES
from workbench.orderers.orderer import Orderer
from workbench.porting import importing
from workbench.porting.spec import ImportSpec
from workbench.reports.result import Rows
from workbench.rows import frame_of
from workbench.sides import resolving
from workbench.sides.arguments import OrdererSource
from workbench.specs.spec import command


@dataclass(frozen=True, eq=False, repr=False)
class Import(Rows):
    """The result of `import_table`. `frame` is the `orderer`'s capture table, and `notes` say how it was read."""

    orderer: Orderer
    notes: list[str]

    def __str__(self) -> str:
        return "\n".join([*self.notes, super().__str__()])


def _with_table(into: OrdererSource | None, table: list[list[int]], name: str, notes: list[str]) -> Orderer:
    host = resolving.orderer("vipermate" if into is None else into)
    if "mvv_lva" not in host.terms:
        raise InputError(f"{host.name}: has no mvv_lva term to put the table into; choose another --into")
    if into is None and min(map(min, table)) <= 0:
        notes.append(
            "captures that score 0 or less do not go before the quiet moves; to change that, use --into classical"
        )
    what = "The hash move, then captures by" if into is None else f"{host.name} with"
    return replace(host.with_parameters({"mvv_lva.table": table}), name=name, description=f"{what} an imported table.")


@command(ImportSpec)
def import_table(spec: ImportSpec) -> Import:
    """Make an orderer from a capture table, such as MVV-LVA, in C, C++, Rust or Python source.

    `source` is a file or the source text. The result's `orderer` is the new orderer. Give `rows` and `pieces` only if
    the table's layout cannot be inferred from the source. Given a whole file that `export` wrote as constants, the
    function rebuilds the exported orderer.
    """
    source = spec.source
    is_path = isinstance(source, Path) or ("\n" not in source and (documents.exists(Path(source)) or "," not in source))
    text, place = (documents.read_text(Path(source)), str(source)) if is_path else (str(source), "source")
    plain = spec.changes().keys() <= {"source"}
    if plain and (found := importing.exported_orderer(text, place)):
        notes = [f"{place}: read the whole of the exported orderer {found.name}"]
    else:
        cells, notes = importing.capture_table(text, place, spec.table, spec.rows, spec.pieces)
        found = _with_table(spec.into, cells, Path(place).stem if is_path else "imported", notes)
    cells = found.terms["mvv_lva"].values.get("table", []) if "mvv_lva" in found.terms else []
    named = [[victim, *row] for victim, row in zip(PIECE_NAMES, cells, strict=False)]
    return Import(frame_of(named, ["victim", *PIECE_NAMES]), found, notes)
