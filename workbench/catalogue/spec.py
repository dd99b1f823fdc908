"""What can be asked of `orderers` and `searches`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench.errors import InputError
from workbench.specs import kinds
from workbench.specs.kinds import Kind
from workbench.specs.shared import AN_ORDERER, Changes
from workbench.specs.spec import ARGUMENT, option

if TYPE_CHECKING:
    from workbench.sides.arguments import OrdererSource, SearchSource


@dataclass(frozen=True, eq=False)
class OrderersSpec(Changes):
    """List the preset orderers, the available terms, or the parameters of one orderer."""

    source: OrdererSource | None = option(
        None, kinds.SIDE, f"list this orderer's parameters: {AN_ORDERER}", flag=ARGUMENT
    )
    terms: bool = option(False, kinds.SWITCH, "list the terms that an orderer's rules can use")

    def validate(self) -> None:
        if self.source is None and (self.set or self.drop):
            raise InputError("--set and --drop need an ORDERER")


@dataclass(frozen=True, eq=False)
class SearchesSpec(Changes):
    """List the bundled searches, the available search rules, or the constants of one search."""

    source: SearchSource | None = option(
        None, Kind("SEARCH"), "list this search's constants: a bundled search's name or a search file", flag=ARGUMENT
    )
    rules: bool = option(False, kinds.SWITCH, "list the pruning, reduction and extension rules that a search can use")

    def validate(self) -> None:
        if self.source is None and (self.set or self.drop):
            raise InputError("--set and --drop need a SEARCH")
