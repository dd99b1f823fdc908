"""How soon a search finds its cutoffs, and what the moves before them cost."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from workbench.reports.page import Block, Table, table

if TYPE_CHECKING:
    from pandas import DataFrame

FIRST_MOVE = {"first_move_rate": ("first-move cutoffs", ".1%")}
WASTE = {"waste": ("waste", ",d"), "waste_per_cutoff": ("waste per cutoff", ",.2f")}
NAME = {"orderer": ("orderer", "")}
CUTOFFS = {"cutoffs": ("cutoffs", ",d")}
BY_DEPTH = NAME | {"depth_left": ("depth left", "d")} | CUTOFFS | FIRST_MOVE | WASTE
BY_DEPTH |= {"waste_share": ("of all nodes", ".1%")}
BY_STAGE = NAME | {"stage": ("stage", "")} | CUTOFFS | {"share": ("of all cutoffs", ".1%")} | WASTE
MEANING = (
    "Here, waste is the nodes spent on the moves before the one that cut off. "
    "It includes the waste further down, so the rows do not add up."
)
WARNING = (
    "A higher first-move rate is not always better: it counts only the cutoffs that were found, "
    "and a cheap one as much as a dear one."
)


def _deepest(frame: "DataFrame", names: Sequence[str]) -> "DataFrame":
    return frame[(frame.depth == frame.depth.max()) & frame.orderer.isin(names)]


def cutoff_tables(by_depth: "DataFrame", by_stage: "DataFrame", names: Sequence[str]) -> list[Table]:
    """Of the deepest search. A searcher that does not count its cutoffs has no rows."""
    parts = {
        "depth": (by_depth, BY_DEPTH, "the depth left"),
        "stage": (by_stage, BY_STAGE, "the stage of the move that cut off"),
    }
    tables = [
        table(rows, columns, f"cutoffs-by-{name}", f"Cutoffs in the search to depth {rows.depth.max()}, by {what}.")
        for name, (frame, columns, what) in parts.items()
        if len(rows := _deepest(frame, names))
    ]
    return [replace(table, grouped=True) for table in tables]


def yardstick_blocks(provenance: Mapping[str, Any]) -> list[Block]:
    rows = provenance.get("yardsticks")
    if not rows:
        return []
    columns = NAME | {"depth": ("depth", "d")} | FIRST_MOVE | {"stage": ("most waste comes before", "")}
    caption = "The engine's cutoffs, beside those of three known orders in the exact search on the same positions."
    engine = rows[0]
    worst = f"{engine['orderer']} wastes most before the moves of its stage {engine['stage']}, so those come too late."
    return [table(rows, columns, "yardsticks", caption), worst if engine["stage"] else ""]
