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
        None, kinds.NODES, "search each position for N nodes, instead of to a fixed depth", is_usual=True
    )
    search: SearchSource | None = shared.search_option()
    limit: int | None = shared.limit_option()
    skip_invalid: bool = shared.skip_invalid_option()
    cache: bool = shared.cache_option()
    out: str | Path | None = option(None, kinds.FOLDER, "save the result and its report in this folder", is_usual=True)

    def validate(self) -> None:
        if self.nodes and "depth" in self.changes():
            raise InputError(
                "nodes: a number of nodes is used in place of a depth, so give either nodes or depth, not both"
            )

    def depths_for(self, depth: Depths | None) -> list[int]:
        """The depths to search. With a number of nodes, the search deepens until it has spent them."""
        return [MAX_DEPTH] if self.nodes else kinds.check_depths(depth)


@dataclass(frozen=True, eq=False)
class CountSpec(Counting):
    """Count the nodes that one or more orderers or engines need to search a set of positions."""

    orderer: SearcherSources = option(
        REQUIRED, kinds.SIDES, f"one or more orderers or engines. Each is {A_SIDE}", flag=ARGUMENT
    )
    positions: Positions = shared.positions_option()
    depth: Depths = shared.depths_option()


@dataclass(frozen=True, eq=False, kw_only=True)
class _CompareOptions(Counting, Confirming):
    positions: Positions = shared.positions_option()
    depth: Depths | None = shared.odd_and_even_option()
    ablate: bool = option(
        False,
        kinds.SWITCH,
        "run an ablation: also measure the baseline with each of its rules and terms removed in turn",
    )
    oracle: int = option(
        0,
        kinds.whole(0),
        "also run the oracle on the first N positions, or on 20 if you give no N. "
        "The oracle is a slow orderer that cheats, to show how good an order can get",
        bare=20,
    )
    audit: bool = option(
        False, kinds.SWITCH, "also count the refutations that the search missed because it pruned or reduced them"
    )
    minutes: float | None = option(
        None,
        kinds.real(0, metavar="N"),
        "play a confirming match as --confirm does, and stop its games after N minutes",
        is_usual=True,
    )

    @property
    def confirm_keys(self) -> dict[str, Any] | None:
        if self.minutes is None:
            return super().confirm_keys
        return {"minutes": self.minutes, **(super().confirm_keys or {})}


@dataclass(frozen=True, eq=False)
class CompareSpec(_CompareOptions):
    """Compare orderers or engines with a baseline, position by position. `--set` and `--drop` change each candidate. If
    only the baseline is named, they change a copy of it, which becomes the candidate.
    """

    baseline: SearcherSource = option(REQUIRED, kinds.SIDE, f"the baseline: {A_SIDE}", flag=ARGUMENT)
    others: SearcherSources = option(
        (),
        kinds.SIDES,
        "the candidates to compare with the baseline, named in the same way",
        flag=ARGUMENT,
        is_variadic=True,
    )
