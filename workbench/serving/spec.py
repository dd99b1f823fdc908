"""What can be asked of `uci`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench.specs import kinds, shared
from workbench.specs.shared import AN_ORDERER, Changes
from workbench.specs.spec import ARGUMENT, option

if TYPE_CHECKING:
    from workbench.sides.arguments import SearcherSource, SearchSource


@dataclass(frozen=True, eq=False, kw_only=True)
class _EngineOptions(Changes):
    search: SearchSource | None = shared.search_option()


@dataclass(frozen=True, eq=False)
class EngineSpec(_EngineOptions):
    """Run an orderer as a UCI engine, for a chess GUI or a match runner."""

    orderer: SearcherSource = option("classical", kinds.SIDE, AN_ORDERER, flag=ARGUMENT)
