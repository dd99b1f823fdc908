"""Prints the constants of `strength`, fitted on the design half, and how other models fit it."""

import numpy as np
import pandas as pd
from variants import HERE

NODES = 1500
FLOOR = 50  # Elo. A larger effect may be off by as much more, or the few lopsided matches would decide the fit


def fit(rows, cost):
    """The misfit and the two weights, where `cost` is a function of the miss rate."""
    table, scale = figures(rows, cost), np.hypot(rows.elo, FLOOR).to_numpy()
    weights = np.linalg.lstsq(table / scale[:, None], -rows.elo / scale)[0]
    return np.sqrt(np.mean(((rows.elo + table @ weights) / scale) ** 2)), weights


def figures(rows, cost):
    return np.column_stack([np.log(rows.nodes_ratio), cost(rows.miss_rate) - cost(rows.baseline_miss_rate)])


def above(knee):
    return lambda rate: rate.clip(lower=knee)


def best_knee(rows):
    return min(np.arange(0.025, 0.06, 0.001), key=lambda knee: fit(rows, above(knee))[0])


def doubt(rows, at):
    """How far a fit on the other variants misses this one, beyond its games' interval, as a share of the parts."""
    others, row = rows.drop(at), rows.loc[[at]]
    cost = above(best_knee(others))
    parts = -figures(row, cost)[0] * fit(others, cost)[1]
    excess = (row.elo[at] - parts.sum()) ** 2 - ((row.high[at] - row.low[at]) / 2) ** 2
    return np.sqrt(max(excess, 0)) / np.hypot(*parts)


games = pd.read_csv(HERE / "games.csv").query("half == 'design' and nodes == @NODES")
design = pd.read_csv(HERE / "design.csv").dropna(subset="elo").drop(columns="elo").merge(games, on="variant")
knee = best_knee(design)
costs = {"nothing": np.zeros_like, "its log": np.log, "itself": np.positive, "its square": np.square}
for name, cost in (costs | {"its excess over a knee": above(knee)}).items():
    print(f"nodes, and for the miss rate {name}: misfit {fit(design, cost)[0]:.2f}")

(elo_per_log, elo_per_miss), doubts = fit(design, above(knee))[1], sorted(doubt(design, at) for at in design.index)
print(f"ELO_PER_LOG = {elo_per_log:.0f}\nKNEE = {knee:.3f}\nMISS_COST = {elo_per_miss / elo_per_log:.0f}")
print(f"DOUBT = {doubts[-3]:.2f}")  # all intervals but two cover. One that covered those would allow no call at all
