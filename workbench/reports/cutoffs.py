"""How soon a search finds its cutoffs, and what the moves before them cost: for a terminal and for a report."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol

from workbench.reports.page import Table, table
from workbench.reports.rows import Row, as_text, without_blanks

if TYPE_CHECKING:
    from pandas import DataFrame

IN_A_TERMINAL = 4  # orderers
FIRST_MOVE = {"first_move_rate": ("first-move cutoffs", ".1%")}
WASTE = {"waste": ("waste", ",d"), "waste_per_cutoff": ("waste per cutoff", ",.2f")}
NAME, CUTOFFS = {"orderer": ("orderer", "")}, {"cutoffs": ("cutoffs", ",d")}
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


class WithCutoffs(Protocol):
    @property
    def cutoffs_by_depth(self) -> "DataFrame": ...
    @property
    def cutoffs_by_stage(self) -> "DataFrame": ...


def _deepest(frame: "DataFrame", names: Sequence[str]) -> "DataFrame":
    return frame[(frame.depth == frame.depth.max()) & frame.orderer.isin(names)]


def cutoff_tables(counts: WithCutoffs, names: Sequence[str]) -> list[Table]:
    """Of the deepest search. A searcher that does not count its cutoffs has no rows."""
    parts = {
        "depth": (counts.cutoffs_by_depth, BY_DEPTH, "the depth left"),
        "stage": (counts.cutoffs_by_stage, BY_STAGE, "the stage of the move that cut off"),
    }
    tables = [
        table(rows, columns, f"cutoffs-by-{name}", f"Cutoffs in the search to depth {rows.depth.max()}, by {what}.")
        for name, (frame, columns, what) in parts.items()
        if len(rows := _deepest(frame, names))
    ]
    return [replace(it, grouped=True) for it in tables]


def cutoff_lines(by_depth: list[Row], by_stage: list[Row], names: Sequence[str]) -> list[str]:
    """The same tables for the first few of the names, under the frames' own headings."""
    lines, few = [], names[:IN_A_TERMINAL]
    for rows, what in ((by_depth, "the depth left"), (by_stage, "stage")):
        depth = max((row["depth"] for row in rows), default=0)
        if shown := [row | {"depth": None} for row in rows if row["depth"] == depth and row["orderer"] in few]:
            which = f", for {IN_A_TERMINAL} of the {len(names)} orderers" * (len(names) > IN_A_TERMINAL)
            lines += ["", f"Cutoffs at depth {depth}, by {what}{which}:", as_text(without_blanks(shown, shown[0]))]
    return [*lines, MEANING.replace(". ", ".\n")] if lines else []
