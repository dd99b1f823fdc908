"""The parts of a report that look inside the searches: their nodes, their cutoffs and the waste before those."""

import math
from collections.abc import Sequence
from dataclasses import asdict, replace
from statistics import fmean
from typing import TYPE_CHECKING

from workbench.comparing import count_frames
from workbench.comparing.findings.counts import CountFindings, Series
from workbench.comparing.pages.recipe import setup_line
from workbench.kernel.constants import MAX_DEPTH
from workbench.measure import cutoffs
from workbench.reports.page import Block, Chart, Columns, Facts, Table, chart, plural, table
from workbench.reports.recipes import what_it_is
from workbench.rows import Row

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_SERIES = 11  # sides in a figure with a line or a bar for each
NAME = {"orderer": ("orderer", "")}
FIRST_MOVE = {"first_move_rate": ("first-move cutoffs", ".1%")}
CUTOFFS = {"cutoffs": ("cutoffs", ",d")}
WASTE = {"waste": ("waste", ",d"), "waste_per_cutoff": ("waste per cutoff", ",.2f")}
BY_DEPTH = {
    **NAME,
    "depth_left": ("depth left", "d"),
    **CUTOFFS,
    **FIRST_MOVE,
    **WASTE,
    "waste_share": ("of all nodes", ".1%"),
}
BY_STAGE = {**NAME, "stage": ("stage", ""), **CUTOFFS, "share": ("of all cutoffs", ".1%"), **WASTE}
YARDSTICKS = {**NAME, "depth": ("depth", "d"), **FIRST_MOVE, "stage": ("most waste comes before", "")}
NODES = {
    "suite": ("suite", ""),
    **NAME,
    "depth": ("depth", "d"),
    "total": ("total nodes", ",d"),
    "mean": ("mean", ",.0f"),
    "geometric": ("geometric mean", ",.0f"),
    "growth": ("branching factor", ".2f"),
    "saving": ("saving", "z.1%"),
}
MEANING_OF_WASTE = (
    "Here, waste is the nodes spent on the moves before the one that cut off. "
    "It includes the waste deeper in the tree, so the rows do not add up to a total."
)
FIRST_MOVE_WARNING = (
    "A higher first-move cutoff rate is not always better: it counts only the cutoffs that were found, "
    "and it gives a cheap cutoff the same weight as an expensive one."
)


def among(frame: "DataFrame", names: Sequence[str]) -> "DataFrame":
    """Keep these sides' rows, in the order of the names."""
    places = frame.orderer.map({name: place for place, name in enumerate(names)}).dropna()
    return frame.loc[places.sort_values(kind="stable").index]


def unknown_parts_note(counts: CountFindings, names: Sequence[str]) -> str:
    unknown = {series.orderer for series in counts.series if None in series.quiescence_nodes}
    named = [name for name in names if name in unknown]
    return f"Main and quiescence nodes are unknown for {', '.join(named)}." if named else ""


def counter_blocks(counts: CountFindings) -> list[Block]:
    """Make a table of the counters that a user's own search returned, if it returned any."""
    if not counts.counter_names:
        return []
    rows = []
    for series in counts.series:
        row: Row = {"orderer": series.orderer, "depth": series.depth}
        for name, cells in series.counters.items():
            row[f"counters.{name}"] = round(sum(cells), 3)
        rows.append(row)
    columns = NAME | {"depth": ("depth", "d")}
    columns |= {f"counters.{name}": (name, ",") for name in counts.counter_names}
    return [table(rows, columns, "counters", "The search's own counters, summed over the positions.")]


def _mean_log(series: Series, places: Sequence[int]) -> float:
    return fmean(math.log(max(series.nodes[place], 1)) for place in places)


def _node_row(counts: CountFindings, series: Series, suite: str, baseline: str) -> Row:
    places = counts.suites[suite]
    total = sum(series.nodes[place] for place in places)
    log = _mean_log(series, places)
    row: Row = {"suite": suite or None, "orderer": series.orderer}
    row |= {"total": int(total), "mean": total / len(places), "geometric": math.exp(log)}
    if MAX_DEPTH not in counts.depths:
        row |= {"depth": series.depth, "growth": math.exp(log / series.depth)}
    if series.orderer != baseline:
        baseline_log = _mean_log(counts.series_of(baseline, series.depth), places)
        row["saving"] = 1 - math.exp(log - baseline_log)
    return row


def node_blocks(counts: CountFindings, baseline: str) -> list[Block]:
    """Make the table that a reader cites. Its saving is of the geometric means, as a comparison's decision is."""
    rows = [_node_row(counts, series, suite, baseline) for series in counts.series for suite in counts.suites]
    largest_suite = max(map(len, counts.suites.values()))
    setup = setup_line(counts.setup) or f"{plural(largest_suite, 'position')}."
    caption = f"Nodes in {setup} The effective branching factor is the geometric mean of nodes^(1/depth)."
    if len(counts.names) > 1:
        caption += f" The saving compares each geometric mean with that of {baseline}."
    blocks: list[Block] = [table(rows, NODES, "nodes", caption)]
    if counts.setup:
        blocks.append(Facts({name: what_it_is(about) for name, about in counts.setup.searchers.items()}))
    return blocks


def tree_charts(counts: CountFindings, searches: "DataFrame", shown: Sequence[str]) -> list[Chart]:
    """`searches` is the count's own frame, and `shown` names the sides to draw."""
    rows = among(searches, shown)
    by_index = among(count_frames.cutoffs_by_index(counts), shown)
    by_rule = among(count_frames.cutoffs_by_rule(counts), shown)
    charts = []
    if by_index.cutoffs.any():
        caption = "Only the main search is counted. An early cutoff is not always a cheap one."
        charts.append(chart("Cutoffs by move index", caption, "cutoffs_by_index", by_index, order=shown))
    if by_rule.cutoffs.any():
        caption = "Each cutoff is credited to the rule that scored the move that caused it."
        charts.append(chart("Cutoffs by rule", caption, "cutoffs_by_rule", by_rule))
    if rows.quiescence_nodes.notna().any():
        caption = f"Quiescence nodes come after the depth has run out. {unknown_parts_note(counts, shown)}".strip()
        charts.append(chart("Main and quiescence nodes", caption, "main_and_quiescence", rows, order=shown))
    caption = "The geometric mean over the positions of nodes^(1/depth)."
    charts.append(chart("Effective branching factor", caption, "branching_factor", rows, order=shown))
    return charts


def _cutoff_table(rows: list[Row], shown: Sequence[str], columns: Columns, name: str, by: str) -> Table | None:
    """Make a table of the deepest search. A searcher that does not count its cutoffs has no rows."""
    depth = max((row["depth"] for row in rows), default=0)
    deepest = [row for row in rows if row["depth"] == depth and row["orderer"] in shown]
    if not deepest:
        return None
    caption = f"Cutoffs in the search to depth {depth}, by {by}."
    return replace(table(deepest, columns, name, caption), grouped=True)


def cutoff_blocks(counts: CountFindings, shown: Sequence[str]) -> list[Block]:
    by_depth = count_frames.cutoff_rows_by_depth(counts)
    by_stage = cutoffs.by_stage(counts.profiles)
    depth_table = _cutoff_table(by_depth, shown, BY_DEPTH, "cutoffs-by-depth", "the depth left")
    stage_table = _cutoff_table(by_stage, shown, BY_STAGE, "cutoffs-by-stage", "the stage of the move that cut off")
    tables = [made for made in (depth_table, stage_table) if made]
    if not tables:
        return []
    charts = []
    drawn = among(count_frames.cutoffs_by_depth(counts), shown)
    if drawn.waste.notna().any():
        caption = "The nodes spent on the moves that were tried before the one that cut off."
        charts.append(chart("Nodes before the cutoff", caption, "cutoffs_by_depth", drawn, order=shown))
    return [MEANING_OF_WASTE, charts, *tables]


def yardstick_blocks(counts: CountFindings) -> list[Block]:
    if not counts.yardsticks:
        return []
    caption = "The engine's cutoffs, beside those of three known orders in the exact search on the same positions."
    blocks: list[Block] = [table(list(map(asdict, counts.yardsticks)), YARDSTICKS, "yardsticks", caption)]
    engine = counts.yardsticks[0]
    if engine.stage:
        before = f"before the moves of its stage {engine.stage}"
        blocks.append(f"{engine.orderer} wastes the most nodes {before}, so those moves come too late.")
    return blocks
