"""The report of a count, and the parts that a comparison's shares with it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Protocol

import chess
import numpy as np

from workbench.judging.comparisons import listed
from workbench.measure.timing import Sample
from workbench.reports.cutoffs import FIRST_MOVE, MEANING, WARNING, cutoff_tables
from workbench.reports.page import Answer, Block, Chart, Diagram, Facts, Page, chart, plural, table
from workbench.reports.recipes import recipe, setup, size_text, what_it_is
from workbench.rows import Row, cells_of

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_SERIES = 11  # orderers in a figure with a line or a bar for each
SEEN = "Each board is seen from the side to move, with the move that the search chose lit."
DIAGRAMS = 6
TOTALS = {
    "orderer": ("orderer", ""),
    "depth": ("depth", "d"),
    "nodes": ("nodes", ",d"),
    "main_nodes": ("main", ",d"),
    "quiescence_nodes": ("quiescence", ",d"),
    "seconds": ("seconds", ",.3f"),
    **FIRST_MOVE,
    "solved": ("solved", ",.0f"),
    "budget_hit": ("at the budget", ",.0f"),
}


class Counted(Protocol):
    frame: "DataFrame"
    provenance: dict[str, Any]

    @property
    def totals(self) -> "DataFrame": ...

    @property
    def cutoffs_by_index(self) -> "DataFrame": ...

    @property
    def cutoffs_by_rule(self) -> "DataFrame": ...

    @property
    def cutoffs_by_depth(self) -> "DataFrame": ...

    @property
    def cutoffs_by_stage(self) -> "DataFrame": ...


def among(frame: "DataFrame", names: Sequence[str]) -> "DataFrame":
    """These orderers' rows, in the order of the names."""
    places = frame.orderer.map({name: place for place, name in enumerate(names)}).dropna()
    return frame.loc[places.sort_values(kind="stable").index]


def tree_charts(counts: Counted, few: Sequence[str]) -> list[Chart]:
    frames = counts.frame, counts.cutoffs_by_index, counts.cutoffs_by_rule
    rows, by_index, by_rule = (among(frame, few) for frame in frames)
    growth = "The geometric mean over the positions of nodes^(1/depth)."
    charts = []
    if by_index.cutoffs.any():
        place = "In the main search. An early cutoff is not always a cheap one."
        charts.append(chart("Cutoffs by move index", place, "cutoffs_by_index", by_index, order=few))
    if by_rule.cutoffs.any():
        charts.append(
            chart("Cutoffs by rule", "The rule that scored the move that cut off.", "cutoffs_by_rule", by_rule)
        )
    if rows.quiescence_nodes.notna().any():
        caption = " ".join(["Quiescence nodes lie past the horizon.", *_unknown_in(rows)])
        charts.append(chart("Main and quiescence nodes", caption, "main_and_quiescence", rows, order=few))
    return [*charts, chart("Effective branching factor", growth, "branching_factor", rows, order=few)]


def cutoff_blocks(counts: Counted, few: Sequence[str]) -> list[Block]:
    tables, rows = (
        cutoff_tables(counts.cutoffs_by_depth, counts.cutoffs_by_stage, few),
        among(counts.cutoffs_by_depth, few),
    )
    caption = "The nodes under the moves that were tried before the one that cut off."
    charts = [chart("Nodes before the cutoff", caption, "cutoffs_by_depth", rows, order=few)]
    return [MEANING, charts if rows.waste.notna().any() else "", *tables] if tables else []


def diagram(row: Any, *lines: str) -> Diagram:
    board, move = chess.Board(row.fen), row.best_move
    with suppress(ValueError):  # a user's own search may name any move
        move = move and board.san(board.parse_uci(move))
    turn = f"{chess.COLOR_NAMES[board.turn].capitalize()} to move" + (f": {move}" if move else "")
    return Diagram(row.id, [*lines, turn], row.fen, row.best_move)


def budget_notes(rows: "DataFrame") -> list[str]:
    notes = []
    for (name, depth), ids in rows[rows.budget_hit].groupby(["orderer", "depth"], sort=False).id:
        notes.append(f"{name} hit the node budget at depth {depth}, and is counted at it, in {listed(ids, 10)}.")
    return notes


def unknown_parts(orderers: Sequence[str], quiescence_nodes: Sequence[int | None]) -> list[str]:
    names = dict.fromkeys(name for name, nodes in zip(orderers, quiescence_nodes, strict=True) if nodes is None)
    return [f"Main and quiescence nodes are unknown for {', '.join(names)}."] if names else []


def _unknown_in(rows: "DataFrame") -> list[str]:
    return unknown_parts(cells_of(rows.orderer), cells_of(rows.quiescence_nodes))


def time_notes(sample: Sample | None, seconds: Sequence[float | None]) -> list[str]:
    if sample:
        timed, size = len(sample.places), len(seconds) // len(sample.seconds)
        if timed == size:
            return [f"The times are from a second search of {plural(size, 'position')}."]
        return [f"Times are estimated from {timed:,} of the {size:,} positions."]
    return ["Some counts were saved without a time."] if None in seconds else []


def node_blocks(counts: Counted, baseline: str) -> list[Block]:
    """Its means are geometric, so that a saving here is the one that a comparison's decision names."""
    rows = counts.frame.assign(log=np.log(counts.frame.nodes.clip(lower=1)))
    logs = rows.pivot_table("log", "orderer", "depth", sort=False).sort_index(axis=1)
    savings, deepest = 1 - np.exp((logs - logs.loc[baseline]).mean(axis=1)), logs.columns[-1]
    cells = [
        {"orderer": name, "saving": None if name == baseline else savings[name]}
        | {str(depth): np.exp(log) for depth, log in own.items()}
        | {"growth": None if "reached" in rows else np.exp(own[deepest] / deepest)}
        for name, own in logs.iterrows()
    ]
    depths = {str(depth): (size_text(counts.provenance, [depth]), ",.0f") for depth in logs}
    columns = {
        "orderer": ("orderer", ""),
        **depths,
        "saving": ("saving", "z.1%"),
        "growth": ("branching factor", ".2f"),
    }
    caption = f"Nodes a position, as a geometric mean. The saving is against {baseline}, over all the depths."
    about = counts.provenance.get("searchers", {})
    facts = {name: what_it_is(about[name]) for name in logs.index if name in about}
    return [table(cells, columns, "nodes", caption), Facts(facts) if facts else ""]


def count_answer(totals: list[Row], provenance: Mapping[str, Any], notes: Sequence[str]) -> Answer:
    """It needs no pandas."""
    deepest = [row for row in totals if row["depth"] == max(row["depth"] for row in totals)]
    first, rows = (
        min(deepest, key=lambda row: row["nodes"]),
        [it | {"budget_hit": it["budget_hit"] or None} for it in totals],
    )
    needs = f"the fewest nodes, {first['nodes']:,}," if len(deepest) > 1 else f"{first['nodes']:,} nodes"
    size = size_text(provenance, [first["depth"]])
    sentence = f"{first['orderer']} needs {needs} for {plural(first['positions'], 'position')} at {size}."
    return Answer(setup(provenance), [table(rows, TOTALS, "totals"), *notes], sentence)


def count_page(counts: Counted, answer: Answer) -> Page:
    rows, names = counts.frame, list(counts.frame.orderer.unique())
    deepest = rows[rows.depth == rows.depth.max()]
    nodes = deepest.nodes[deepest.orderer == names[0]]
    few, spread = names[:MAX_SERIES], "The marker is the median."
    charts = [chart("Nodes by position", spread, "node_spread", among(rows, few), order=few)] * (len(nodes) > 1)
    dearest = deepest.sort_values("nodes", ascending=False).drop_duplicates(["id", "fen"]).head(DIAGRAMS)
    diagrams = [diagram(row, row.orderer, f"{row.nodes:,} nodes") for row in dearest.itertuples()]
    page = Page(
        f"How many nodes {f'does {names[0]}' if len(names) == 1 else f'do these {len(names)} orderers'} need?",
        answer,
        summary=[WARNING if "first_move_rate" in counts.totals else "", *budget_notes(rows)],
        figure=charts[0] if charts else None,
        sections={
            "Node counts": node_blocks(counts, names[0]),
            "Inside the search": [
                f"The figures show the first {len(few)} orderers." * (len(few) < len(names)),
                tree_charts(counts, few),
            ],
            "Cutoffs": cutoff_blocks(counts, few),
            "The dearest positions" if len(nodes) > 1 else "The position": [SEEN, diagrams],
            "To repeat it": recipe(counts.provenance),
        },
    )
    return page.headed(**counts.provenance.get("heading", {}))
