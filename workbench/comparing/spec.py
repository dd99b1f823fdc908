"""What can be asked of `count` and `compare`."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.errors import InputError
from workbench.kernel.constants import MAX_DEPTH
from workbench.matches.spec import Confirming
from workbench.specs import kinds, shared
from workbench.specs.shared import A_SIDE, Building, Changes, Heading, Workers
from workbench.specs.spec import ARGUMENT, REQUIRED, option

if TYPE_CHECKING:
    from workbench.sides.arguments import Depths, Positions, SearcherSource, SearcherSources, SearchSource


@dataclass(frozen=True, eq=False, kw_only=True)
class Counting(Heading, Workers, Building, Changes):
    nodes: int | None = option(
        None, kinds.NODES, "search each position to so many nodes, in place of a depth", is_usual=True
    )
    search: SearchSource | None = shared.search_option()
    limit: int | None = shared.limit_option()
    skip_invalid: bool = shared.skip_invalid_option()
    cache: bool = shared.cache_option()
    out: str | Path | None = option(
        None, kinds.FOLDER, "keep the result in this folder, with its report", is_usual=True
    )

    def validate(self) -> None:
        if self.nodes and "depth" in self.changes():
            raise InputError("nodes: it stands in place of a depth, so give only one of them")

    def depths_for(self, depth: Depths | None) -> list[int]:
        """The depths to search. With a number of nodes, the search deepens until it has spent them."""
        return [MAX_DEPTH] if self.nodes else kinds.check_depths(depth)


@dataclass(frozen=True, eq=False)
class CountSpec(Counting):
    """Count the nodes of one orderer or several."""

    orderer: SearcherSources = option(REQUIRED, kinds.SIDES, A_SIDE, flag=ARGUMENT)
    positions: Positions = shared.positions_option()
    depth: Depths = shared.depths_option()


@dataclass(frozen=True, eq=False, kw_only=True)
class _CompareOptions(Counting, Confirming):
    positions: Positions = shared.positions_option()
    depth: Depths | None = shared.odd_and_even_option()
    ablate: bool = option(False, kinds.SWITCH, "also measure the baseline without each of its rules and terms")
    oracle: int = option(0, kinds.whole(0), "also run the oracle, on the first N positions; with no N, on 20", bare=20)
    audit: bool = option(False, kinds.SWITCH, "also count the refutations that pruning hid")
    minutes: float | None = option(
        None, kinds.real(0, metavar="N"), "confirm, and stop the games after so long", is_usual=True
    )

    @property
    def confirm_keys(self) -> dict[str, Any] | None:
        if self.minutes is None:
            return super().confirm_keys
        return {"minutes": self.minutes, **(super().confirm_keys or {})}


@dataclass(frozen=True, eq=False)
class CompareSpec(_CompareOptions):
    """Compare orderers with a baseline. `set` and `drop` change each other one, or else a copy of the baseline."""

    baseline: SearcherSource = option(REQUIRED, kinds.SIDE, A_SIDE, flag=ARGUMENT)
    others: SearcherSources = option((), kinds.SIDES, "what to hold against it", flag=ARGUMENT, is_variadic=True)
