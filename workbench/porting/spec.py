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
    code: bool = option(False, kinds.SWITCH, "write working code in c, cpp or rust, not just constants", is_usual=True)
    check: bool = option(
        False, kinds.SWITCH, "build that code into a C++ search, and compare every count with the kernel's"
    )
    positions: Positions = shared.positions_option()
    limit: int | None = shared.limit_option(100)
    skip_invalid: bool = shared.skip_invalid_option()
    depth: int = option(5, kinds.DEPTH, "of the check")
    prefix: str = option("", kinds.text("WORD"), "begin every name with this; in C++ code, the namespace")
    held_out: str | None = option(
        None, kinds.text(), "the held-out figure to state (default: that of the study beside ORDERER)"
    )


@dataclass(frozen=True, eq=False)
class ExportSpec(_ExportOptions):
    """Write an orderer for another engine, as working code or as constants."""

    orderer: OrdererSource = option(REQUIRED, kinds.SIDE, AN_ORDERER, flag=ARGUMENT)
    to: str = option(REQUIRED, kinds.one_of(TARGETS, "LANGUAGE"), "what to write", is_usual=True)

    def validate(self) -> None:
        if self.code or self.check:
            kinds.one_of(CODE).check(self.to, "to")
        if not self.check and self.changes().keys() & {"positions", "limit", "skip_invalid"}:
            raise InputError("--positions, --limit and --skip-invalid are for --check")
        if not re.fullmatch(r"([A-Za-z][A-Za-z0-9_]*)?", self.prefix):
            raise InputError(f"prefix: expected a letter, then letters, digits and underscores, not {self.prefix!r}")


@dataclass(frozen=True, eq=False, kw_only=True)
class _ImportOptions(Spec):
    rows: str | None = option(None, kinds.text("WHAT"), "victims or attackers")
    pieces: str | None = option(
        None, kinds.text("ORDER"), "their order, with a dot for padding, such as .PNBRQK; or ROWS,COLUMNS"
    )
    table: str | None = option(None, kinds.text("NAME"), "which of several tables to read")
    into: OrdererSource | None = option(
        None, kinds.SIDE, "put the table in this orderer (default: one with only the hash move)"
    )


@dataclass(frozen=True, eq=False)
class ImportSpec(_ImportOptions):
    """Make an orderer of a capture table in C, C++, Rust or Python."""

    source: str | Path = option(
        "-", kinds.FILE, "the source, or - for standard input; in Python also the text itself", flag=ARGUMENT
    )
