"""The answer and the report of a count."""

from workbench.comparing import count_frames
from workbench.comparing.findings.counts import CountFindings
from workbench.comparing.pages import trees
from workbench.comparing.pages.notes import budget_notes, count_notes
from workbench.comparing.pages.recipe import recipe, setup_line, size_text
from workbench.reports.page import Answer, Block, Diagram, Page, chart, plural, table
from workbench.reports.positions import DIAGRAMS, SEEN, diagram

TOTALS = {
    "suite": ("suite", ""),
    "orderer": ("orderer", ""),
    "depth": ("depth", "d"),
    "nodes": ("nodes", ",d"),
    "main_nodes": ("main", ",d"),
    "quiescence_nodes": ("quiescence", ",d"),
    "seconds": ("seconds", ",.3f"),
    **trees.FIRST_MOVE,
    "solved": ("solved", ",.0f"),
    "budget_hit": ("budget hits", ",.0f"),
}


def _sentence(counts: CountFindings) -> str:
    """Name the side with the fewest nodes at the greatest depth."""
    depth = max(counts.depths)
    nodes = {series.orderer: sum(series.nodes) for series in counts.series if series.depth == depth}
    fewest = min(nodes, key=nodes.__getitem__)
    needs = f"the fewest nodes, {nodes[fewest]:,}," if len(nodes) > 1 else f"{nodes[fewest]:,} nodes"
    positions = plural(len(counts.positions), "position")
    return f"{fewest} needs {needs} for {positions} at {size_text(counts.setup, [depth])}."


def count_answer(counts: CountFindings) -> Answer:
    """Make the short output. It needs no pandas, which is slow to import."""
    rows = [count_frames.total_row(total) | {"budget_hit": total.budget_hits or None} for total in counts.totals]
    blocks: list[Block] = [
        table(rows, TOTALS, "totals"),
        *trees.counter_blocks(counts),
        *trees.yardstick_blocks(counts),
    ]
    if note := trees.unknown_parts_note(counts, counts.names):
        blocks.append(note)
    return Answer(setup_line(counts.setup), [*blocks, *count_notes(counts)], _sentence(counts))


def _dearest_positions(counts: CountFindings) -> list[Diagram]:
    """Draw the positions with the most nodes at the greatest depth, each with its most expensive search."""
    deepest = [series for series in counts.series if series.depth == max(counts.depths)]
    searches = [(series, place) for series in deepest for place in range(len(counts.positions))]
    searches.sort(key=lambda search: search[0].nodes[search[1]], reverse=True)
    diagrams: dict[tuple[str, str], Diagram] = {}
    for series, place in searches:
        position = counts.positions[place]
        if len(diagrams) < DIAGRAMS and (position.id, position.fen) not in diagrams:
            lines = (series.orderer, f"{series.nodes[place]:,} nodes")
            diagrams[position.id, position.fen] = diagram(position.id, position.fen, series.best_moves[place], *lines)
    return list(diagrams.values())


def count_page(counts: CountFindings) -> Page:
    names = counts.names
    shown = names[: trees.MAX_SERIES]
    searches = count_frames.searches(counts)
    title = f"How many nodes do these {len(names)} orderers need?"
    if len(names) == 1:
        title = f"How many nodes does {names[0]} need?"
    has_rates = any(total.first_move_rate is not None for total in counts.totals)
    summary: list[Block] = [trees.FIRST_MOVE_WARNING if has_rates else "", *budget_notes(counts)]
    figure = None
    positions_heading = "The position"
    if len(counts.positions) > 1:
        drawn = trees.among(searches, shown)
        figure = chart("Nodes by position", "The marker is the median.", "node_spread", drawn, order=shown)
        positions_heading = "The most expensive positions"
    choice = f"The figures show the first {len(shown)} orderers." if shown != names else ""
    sections: dict[str, list[Block]] = {
        "Node counts": trees.node_blocks(counts, names[0]),
        "Inside the search": [choice, trees.tree_charts(counts, searches, shown)],
        "Cutoffs": trees.cutoff_blocks(counts, shown),
        positions_heading: [SEEN, _dearest_positions(counts)],
        "To repeat it": recipe(counts.setup),
    }
    return Page(title, count_answer(counts), summary, sections, figure=figure)
