"""The report of a count, and the parts that a comparison's shares with it."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from workbench.comparing.cutoff_tables import FIRST_MOVE, MEANING, WARNING, cutoff_tables, yardstick_blocks
from workbench.reports.page import Answer, Block, Chart, Facts, Page, chart, plural, table
from workbench.reports.positions import DIAGRAMS, SEEN, diagram
from workbench.reports.recipes import recipe, setup, size_text, what_it_is
from workbench.rows import Row, listed, rows_of

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_SERIES = 11  # orderers in a figure with a line or a bar for each
TOTALS = {
    "suite": ("suite", ""),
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
NODES = {
    "suite": ("suite", ""),
    "orderer": ("orderer", ""),
    "depth": ("depth", "d"),
    "total": ("total nodes", ",d"),
    "mean": ("mean", ",.0f"),
    "geometric": ("geometric mean", ",.0f"),
    "growth": ("branching factor", ".2f"),
    "saving": ("saving", "z.1%"),
}


class Counted(Protocol):
    """What a page reads of `Counts`."""

    provenance: dict[str, Any]

    @property
    def frame(self) -> "DataFrame": ...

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
        caption = " ".join(
            ["Quiescence nodes lie past the horizon.", *_unknown_parts(rows_of(rows[["orderer", "quiescence_nodes"]]))]
        )
        charts.append(chart("Main and quiescence nodes", caption, "main_and_quiescence", rows, order=few))
    return [*charts, chart("Effective branching factor", growth, "branching_factor", rows, order=few)]


def cutoff_blocks(counts: Counted, few: Sequence[str]) -> list[Block]:
    tables = cutoff_tables(counts.cutoffs_by_depth, counts.cutoffs_by_stage, few)
    rows = among(counts.cutoffs_by_depth, few)
    charts = []
    if rows.waste.notna().any():
        caption = "The nodes under the moves that were tried before the one that cut off."
        charts.append(chart("Nodes before the cutoff", caption, "cutoffs_by_depth", rows, order=few))
    return [MEANING, charts, *tables] if tables else []


def budget_notes(rows: "DataFrame") -> list[str]:
    notes = []
    for (name, depth), ids in rows[rows.budget_hit].groupby(["orderer", "depth"], sort=False).id:
        notes.append(f"{name} hit the node budget at depth {depth}, and is counted at it, in {listed(ids, 10)}.")
    return notes


def _unknown_parts(rows: Sequence[Row]) -> list[str]:
    names = dict.fromkeys(row["orderer"] for row in rows if row["quiescence_nodes"] is None)
    return [f"Main and quiescence nodes are unknown for {', '.join(names)}."] if names else []


def node_blocks(counts: Counted, baseline: str) -> list[Block]:
    """The table that a reader cites. Its saving is of the geometric means, as a comparison's decision is."""
    frame = counts.frame.assign(log=np.log(counts.frame.nodes.clip(lower=1)))
    groups = frame.assign(suite=frame.get("suite", "")).groupby(["suite", "orderer", "depth"], sort=False)
    sums = groups.agg(total=("nodes", "sum"), mean=("nodes", "mean"), log=("log", "mean"))
    rows = []
    for (suite, name, depth), own in sums.iterrows():
        row = {"orderer": name, "total": int(own["total"]), "mean": own["mean"], "geometric": np.exp(own["log"])}
        row["suite"] = suite or None
        if "reached" not in frame:
            row |= {"depth": depth, "growth": np.exp(own["log"] / depth)}
        if name != baseline:
            row["saving"] = 1 - np.exp(own["log"] - sums.log[suite, baseline, depth])
        rows.append(row)
    caption = f"Nodes in {setup(counts.provenance) or plural(groups.size().max(), 'position') + '.'}"
    caption += " The effective branching factor is the geometric mean of nodes^(1/depth)."
    if frame.orderer.nunique() > 1:
        caption += f" The saving is of the geometric mean, against {baseline}."
    facts = {name: what_it_is(about) for name, about in counts.provenance.get("searchers", {}).items()}
    return [table(rows, NODES, "nodes", caption), Facts(facts) if facts else ""]


def count_answer(totals: list[Row], provenance: Mapping[str, Any], notes: Sequence[str]) -> Answer:
    """It needs no pandas."""
    depth = max(row["depth"] for row in totals)
    deepest: list[Row] = []
    for name in dict.fromkeys(row["orderer"] for row in totals):
        by_suite = [row for row in totals if (row["orderer"], row["depth"]) == (name, depth)]
        deepest.append({"orderer": name} | {key: sum(row[key] for row in by_suite) for key in ("nodes", "positions")})
    first = min(deepest, key=lambda row: row["nodes"])
    needs = f"the fewest nodes, {first['nodes']:,}," if len(deepest) > 1 else f"{first['nodes']:,} nodes"
    positions = plural(first["positions"], "position")
    sentence = f"{first['orderer']} needs {needs} for {positions} at {size_text(provenance, [depth])}."
    shown = table([row | {"budget_hit": row["budget_hit"] or None} for row in totals], TOTALS, "totals")
    return Answer(setup(provenance), [shown, *yardstick_blocks(provenance), *_unknown_parts(totals), *notes], sentence)


def count_page(counts: Counted, answer: Answer) -> Page:
    rows = counts.frame
    names = list(rows.orderer.unique())
    few = names[:MAX_SERIES]
    deepest = rows[rows.depth == rows.depth.max()]
    has_several = len(deepest) > len(names)
    dearest = deepest.sort_values("nodes", ascending=False).drop_duplicates(["id", "fen"]).head(DIAGRAMS)
    diagrams = [
        diagram(row.id, row.fen, row.best_move, row.orderer, f"{row.nodes:,} nodes") for row in dearest.itertuples()
    ]
    spread = chart("Nodes by position", "The marker is the median.", "node_spread", among(rows, few), order=few)
    choice = f"The figures show the first {len(few)} orderers." if few != names else ""
    page = Page(
        f"How many nodes does {names[0]} need?"
        if len(names) == 1
        else f"How many nodes do these {len(names)} orderers need?",
        answer,
        summary=[WARNING if "first_move_rate" in counts.totals else "", *budget_notes(rows)],
        figure=spread if has_several else None,
        sections={
            "Node counts": node_blocks(counts, names[0]),
            "Inside the search": [choice, tree_charts(counts, few)],
            "Cutoffs": cutoff_blocks(counts, few),
            "The dearest positions" if has_several else "The position": [SEEN, diagrams],
            "To repeat it": recipe(counts.provenance),
        },
    )
    return page.headed(**counts.provenance.get("heading", {}))
