"""What can be asked of `export` and `import`."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.errors import InputError
from workbench.specs import kinds, shared
from workbench.specs.shared import AN_ORDERER, Changes
from workbench.specs.spec import ARGUMENT, REQUIRED, Spec, option

if TYPE_CHECKING:
    from workbench.sides.arguments import OrdererSource, Positions

CODE = ("c", "cpp", "rust")
TARGETS = (*CODE, "python", "json", "replay")


@dataclass(frozen=True, eq=False, kw_only=True)
class _ExportOptions(Changes):
    code: bool = option(
        False, kinds.SWITCH, "write working code, not just constants (for c, cpp and rust)", is_usual=True
    )
    check: bool = option(
        False,
        kinds.SWITCH,
        "compile the working code into a C++ search, and check that it searches the same nodes as the workbench",
    )
    positions: Positions = shared.positions_option()
    limit: int | None = shared.limit_option(100)
    skip_invalid: bool = shared.skip_invalid_option()
    depth: int = option(5, kinds.DEPTH, "the search depth for --check")
    prefix: str = option("", kinds.text("WORD"), "a prefix for every exported name; in C++ code, the namespace")
    held_out: str | None = option(
        None,
        kinds.text(),
        "the text at the top of the file that says how the orderer did on unseen positions (default: for a preset, "
        "its published result; for a study's winner, its result on the study's test set)",
    )


@dataclass(frozen=True, eq=False)
class ExportSpec(_ExportOptions):
    """Write an orderer for another engine, as working code or as constants. `--positions`, `--limit` and
    `--skip-invalid` select the positions that `--check` searches.
    """

    orderer: OrdererSource = option(REQUIRED, kinds.SIDE, AN_ORDERER, flag=ARGUMENT)
    to: str = option(REQUIRED, kinds.one_of(TARGETS, "LANGUAGE"), "the language or format to write", is_usual=True)

    def validate(self) -> None:
        if self.code or self.check:
            kinds.one_of(CODE).check(self.to, "to")
        if not self.check and self.changes().keys() & {"positions", "limit", "skip_invalid"}:
            raise InputError("--positions, --limit and --skip-invalid are for --check; add it, or leave them out")
        if not re.fullmatch(r"([A-Za-z][A-Za-z0-9_]*)?", self.prefix):
            raise InputError(f"prefix: expected a letter, then letters, digits and underscores, not {self.prefix!r}")


@dataclass(frozen=True, eq=False, kw_only=True)
class _ImportOptions(Spec):
    rows: str | None = option(None, kinds.text("WHAT"), "what the table's rows stand for: victims or attackers")
    pieces: str | None = option(
        None,
        kinds.text("ORDER"),
        "the order of the pieces in the table, with a dot for each unused row or column, such as .PNBRQK; "
        "if the rows and the columns differ, give both orders with a comma between them, the rows first",
    )
    table: str | None = option(None, kinds.text("NAME"), "the name of the table to read, if the source has several")
    into: OrdererSource | None = option(
        None,
        kinds.SIDE,
        "put the table into this orderer (default: a new orderer that tries the hash move first, and then captures "
        "in the table's order)",
    )


@dataclass(frozen=True, eq=False)
class ImportSpec(_ImportOptions):
    """Make an orderer from a capture table in C, C++, Rust or Python source, or from an exported file."""

    source: str | Path = option(
        "-",
        kinds.FILE,
        "the source file, or - for standard input; from Python, you may also pass the source text",
        flag=ARGUMENT,
    )
