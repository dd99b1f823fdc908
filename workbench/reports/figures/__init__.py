"""Each figure is a function that takes frames, draws on the axes `ax` or on new axes, and returns the axes.

No figure changes matplotlib's settings. If a figure can show only one depth and the frame has several, it shows the
greatest. To keep each orderer's colour across several figures, give them all the same `order`, which is a list of the
orderers' names.
"""

from workbench.reports.figures.games import elo_over_games, gains, llr_over_games, pair_scores
from workbench.reports.figures.grids import claims, effects, panels
from workbench.reports.figures.paired import ablation, nodes_against_time, ratio_by_depth, ratio_by_phase, ratios
from workbench.reports.figures.positions import branching_factor, main_and_quiescence, node_spread, scatter
from workbench.reports.figures.spending import tree
from workbench.reports.figures.studies import capture_table, estimates, front, importance, paths, progress
from workbench.reports.figures.trees import (
    cutoffs_by_depth,
    cutoffs_by_index,
    cutoffs_by_rule,
    waste_by_kind,
    waste_by_ply,
)

__all__ = [
    "ablation",
    "branching_factor",
    "capture_table",
    "claims",
    "cutoffs_by_depth",
    "cutoffs_by_index",
    "cutoffs_by_rule",
    "effects",
    "elo_over_games",
    "estimates",
    "front",
    "gains",
    "importance",
    "llr_over_games",
    "main_and_quiescence",
    "node_spread",
    "nodes_against_time",
    "pair_scores",
    "panels",
    "paths",
    "progress",
    "ratio_by_depth",
    "ratio_by_phase",
    "ratios",
    "scatter",
    "tree",
    "waste_by_kind",
    "waste_by_ply",
]
