"""The report of a comparison."""

import math
from collections import defaultdict
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from workbench.comparing import comparison_frames, count_frames
from workbench.comparing.deciding import decide_all, subjects
from workbench.comparing.findings.comparisons import ComparisonFindings
from workbench.comparing.findings.ratios import RatioAtDepth
from workbench.comparing.pages import trees
from workbench.comparing.pages.comparison_answer import comparison_answer
from workbench.comparing.pages.notes import all_notes, budget_notes
from workbench.comparing.pages.ratio_tables import by_depth_table, oracle_table, ratio_tables
from workbench.comparing.pages.recipe import recipe
from workbench.comparing.pages.trees import among
from workbench.matches.page import size_chart
from workbench.reports.page import Answer, Block, Chart, Page, chart, estimate_row, plural, table
from workbench.reports.positions import DIAGRAMS, SEEN, worst_diagrams

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_UNLIKE = 6  # rivals that the figures show beside the best, if there are too many for all
MISSES = {"orderer": ("orderer", ""), "rule": ("rule", ""), "misses": ("misses in 100 cutoffs", ".2f")}
MEANING_OF_A_MISS = (
    "A miss is a node whose result (cutoff or no cutoff) changes when it is searched again without the pruning and "
    "reductions that were applied at that node."
)
ORACLE_IS_A_BOUND = (
    "The oracle is an orderer that cheats: it knows each move's score and cost in nodes before it orders the moves. "
    "Its count comes from a real move order in the same search, so it is an upper bound on the fewest nodes possible. "
    "An even better order may exist."
)


def _deepest(findings: ComparisonFindings) -> dict[str, RatioAtDepth]:
    """Each rival's ratio at the greatest depth."""
    depth = max(findings.counts.depths)
    return {ratio.orderer: ratio for ratio in findings.by_depth if ratio.depth == depth}


def _rivals_to_draw(findings: ComparisonFindings) -> list[str]:
    """Take all the rivals. Of too many for one figure, take the best and those that differ most from the baseline."""
    ratios = {name: ratio.nodes.ratio for name, ratio in _deepest(findings).items()}
    if len(ratios) < trees.MAX_SERIES:
        return list(ratios)
    best = min(ratios, key=ratios.__getitem__)
    most_unlike = sorted(ratios, key=lambda name: max(ratios[name], 1 / ratios[name]), reverse=True)[:MOST_UNLIKE]
    return [name for name in ratios if name == best or name in most_unlike]


def _oracle_ratio(with_oracle: ComparisonFindings | None) -> float | None:
    return _deepest(with_oracle)[with_oracle.oracle].nodes.ratio if with_oracle else None


def _title(findings: ComparisonFindings) -> str:
    if findings.is_ablation:
        return f"What is each part of {findings.baseline} worth?"
    names = subjects(list(findings.rivals))
    subject = names[0] if len(names) == 1 else f"any of {len(names)} orderers"
    return f"Is {subject} better than {findings.baseline}?"


def _games_chart(findings: ComparisonFindings) -> Chart | None:
    rivals = findings.rivals.values()
    first, *others = rivals
    if others:
        return size_chart({rival.name: rival.checks.matches[-1].evidence for rival in rivals})
    return size_chart({match.limit: match.evidence for match in first.checks.matches})


def _first_chart(findings: ComparisonFindings) -> Chart:
    """Draw the evidence that decided, with the answer's own numbers."""
    if decide_all(findings).basis == "games" and (of_games := _games_chart(findings)):
        return of_games
    rivals = findings.ranked
    caption = "The lines are 95% confidence intervals."
    if gains := [{"name": rival.name, **rival.pooled.deeper._asdict()} for rival in rivals if rival.pooled.deeper]:
        return chart("Depth in the same nodes", caption, "gains", gains, unit="plies deeper", spec="+z.2f")
    estimates = {rival.name: rival.pooled.nodes for rival in rivals}
    if len(rivals) == 1 and len(findings.by_depth) > 1:
        estimates = {f"depth {ratio.depth}": ratio.nodes for ratio in findings.by_depth}
        estimates["all"] = rivals[0].pooled.nodes
    rows = [{"name": name, **estimate_row(estimate)} for name, estimate in estimates.items()]
    return chart(f"Nodes against {findings.baseline}", caption, "estimates", rows)


def _ratios_in_full(findings: ComparisonFindings, answer: Answer) -> list[Block]:
    key = (
        "The ratio is the geometric mean, over the positions, of the orderer's nodes divided by the baseline's. "
        "The time is the orderer's total time divided by the baseline's."
    )
    if len(findings.rivals) > 1 and any(ratio.nodes.low for ratio in findings.by_depth):
        key += " The intervals are widened so that, with 95% confidence, they hold for all the candidates at once."
    has_rates = any(ratio.ours.first_move_rate is not None for ratio in findings.by_depth)
    return [
        *ratio_tables(findings),
        key,
        trees.FIRST_MOVE_WARNING if has_rates else "",
        *(note for note in all_notes(findings) if note not in answer.blocks),
        *budget_notes(findings.counts)[: trees.MAX_SERIES],
    ]


def _ratio_charts(findings: ComparisonFindings, searches: "DataFrame", drawn: list[str]) -> list[Chart]:
    deepest = _deepest(findings)
    by_depth = comparison_frames.by_depth(findings)
    coloured = partial(chart, order=[*drawn, findings.baseline])
    has_intervals = any(ratio.nodes.low for ratio in deepest.values())
    caption = "The geometric mean over the positions" + (", with its 95% interval." if has_intervals else ".")
    if findings.is_ablation:
        charts = [coloured("What each part is worth", caption, "ablation", by_depth)]
    else:
        if findings.with_oracle:
            caption += " The oracle's line is from a smaller sample."
        oracle = _oracle_ratio(findings.with_oracle)
        charts = [coloured("Nodes against the baseline", caption, "ratios", by_depth, oracle=oracle)]

    phase_sizes = {ratio.phase: ratio.nodes.positions for ratio in findings.by_phase}
    if len(phase_sizes) > 1:
        sizes = ", ".join(f"{phase} {size:,}" for phase, size in phase_sizes.items())
        by_phase = among(comparison_frames.by_phase(findings), drawn)
        charts.append(coloured("By phase", f"Positions: {sizes}.", "ratio_by_phase", by_phase))
    if len(findings.counts.depths) > 1:
        caption = "A gain should last as the search deepens."
        charts.append(coloured("By depth", caption, "ratio_by_depth", among(by_depth, drawn)))
    if not all(math.isnan(deepest[name].time.ratio) for name in drawn):
        caption = "Above the dotted line, an orderer takes more time per node than the baseline."
        charts.append(coloured("Nodes against time", caption, "nodes_against_time", among(by_depth, drawn)))
    if len(findings.counts.positions) > 1:
        pick = max if findings.is_ablation else min
        name = pick(subjects(list(deepest)), key=lambda name: deepest[name].nodes.ratio)
        caption = f"Each point is a position. Below 1, {name} needs fewer nodes than the baseline."
        charts.append(coloured("Position by position", caption, "scatter", searches, findings.baseline, name))
    return charts


def _miss_blocks(findings: ComparisonFindings, shown: list[str]) -> list[Block]:
    """Make a table of each rule's misses in 100 cutoffs, averaged over the depths."""
    misses = [found for found in findings.missed_by_rule if found.orderer in shown]
    if not misses:
        return []
    depths = len({found.depth for found in misses})
    rates = defaultdict[tuple[str, str], float](float)
    for found in misses:
        rates[found.orderer, found.rule] += 100 * found.rate / depths
    keys = sorted(rates, key=lambda key: (shown.index(key[0]), -rates[key]))
    rows = [{"orderer": name, "rule": rule, "misses": rates[name, rule]} for name, rule in keys]
    made = table(rows, MISSES, "misses", "Misses by the rule that caused them.")
    return [MEANING_OF_A_MISS, replace(made, grouped=True)]


def _oracle_blocks(with_oracle: ComparisonFindings, shown: list[str]) -> list[Block]:
    by_depth = comparison_frames.by_depth(with_oracle)
    rivals = by_depth[by_depth.orderer != with_oracle.oracle]
    caption = "The dashed line is the oracle."
    oracle = _oracle_ratio(with_oracle)
    charts = [chart("Nodes on the oracle's sample", caption, "ratios", rivals, oracle=oracle, order=shown)]
    waste = among(comparison_frames.waste(with_oracle.counts, with_oracle.oracle), shown)
    if len(waste):
        caption = "Here, waste is an orderer's nodes minus the oracle's."
        charts.append(chart("Waste by ply", caption, "waste_by_ply", waste, order=shown))
        charts.append(chart("Waste by kind of move", "By the move that led to the node.", "waste_by_kind", waste))
    size = plural(len(with_oracle.counts.positions), "position")
    sample = f"The oracle is slow, so this section uses only the first {size}."
    gap = f"The gap closed is an orderer's saving over {with_oracle.baseline}, as a share of the oracle's saving."
    return [ORACLE_IS_A_BOUND, f"{sample} {gap}", oracle_table(with_oracle), charts]


def comparison_page(findings: ComparisonFindings) -> Page:
    answer = comparison_answer(findings)
    counts = findings.counts
    searches = count_frames.searches(counts)
    drawn = _rivals_to_draw(findings)
    shown = [*drawn, findings.baseline]
    choice = ""
    if len(drawn) < len(findings.rivals):
        which = "the best, and those that differ most from the baseline"
        choice = f"Most figures show {len(drawn)} of the {len(findings.rivals)} candidates: {which}."
    sections: dict[str, list[Block]] = {
        "Node counts": trees.node_blocks(counts, findings.baseline),
        "Nodes and time": [choice, _ratio_charts(findings, searches, drawn)],
        "With ties broken at random": [by_depth_table(findings.seeded, "seeded")] if findings.seeded else [],
        "Missed refutations": _miss_blocks(findings, shown),
        "Compared with the oracle": _oracle_blocks(findings.with_oracle, shown) if findings.with_oracle else [],
        "Inside the search": [trees.tree_charts(counts, searches, shown)],
        "Cutoffs": trees.cutoff_blocks(counts, shown),
        "The worst positions": [SEEN, worst_diagrams(comparison_frames.worst(findings, DIAGRAMS))],
        "To repeat it": recipe(counts.setup, hidden=findings.rivals if findings.is_ablation else ()),
    }
    return Page(_title(findings), answer, _ratios_in_full(findings, answer), sections, figure=_first_chart(findings))
