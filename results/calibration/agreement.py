"""Prints how each measure agrees with the games on the held-out variants, and what each costs."""

import numpy as np
import pandas as pd
from variants import HERE

NODES, LARGE = 1500, 25

games = pd.read_csv(HERE / "games.csv").query("nodes == @NODES").set_index("variant")
rows = pd.read_csv(HERE / "held-out.csv", index_col="variant")
games = games.loc[rows.index]
truth = (games.low > 0).astype(int) - (games.high < 0)


def by_nodes(kind):
    return (rows[f"{kind}_high"] < 1).astype(int) - (rows[f"{kind}_low"] > 1), -np.log(rows[f"{kind}_ratio"])


MEASURES = {  # each one's calls, its figure, and its seconds
    "nodes": (*by_nodes("nodes"), rows.nodes_seconds),
    "first-move cutoffs": (np.sign(rows.first_move_change), rows.first_move_change, rows.nodes_seconds),
    "exact-search nodes": (*by_nodes("exact"), rows.exact_seconds),
    "strength": (rows.strength.map({"stronger": 1, "weaker": -1}).fillna(0), rows.elo, rows.strength_seconds),
}
large = games.elo.abs() >= LARGE
print(f"{(truth != 0).sum()} clear results in games; {large.sum()} variants differ by {LARGE} Elo or more")
for name, (calls, figure, seconds) in MEASURES.items():
    right, wrong = (calls * truth > 0).sum(), (calls * truth < 0).sum()
    print(
        f"{name}: {right} right, {wrong} wrong, {(calls[large] != 0).sum()} calls on the large; rank correlation "
        f"{figure.corr(games.elo, 'spearman'):+.2f}; {seconds.median():.0f} s, at most {seconds.max():.0f}"
    )

# The games that would show each difference four times in five, and no fewer than a match needs for an interval.
needed = np.ceil(2 * games.games * ((games.high - games.low) / 2 / games.elo) ** 2).clip(lower=20)
a_game = games.plies / games.games * (games.seconds_a + games.seconds_b) / 2
table = rows[["nodes_ratio", "missed_ratio", "strength", "elo", "elo_low", "elo_high", "strength_seconds"]]
table = table.assign(games=games.elo, low=games.low, high=games.high, games_seconds=(needed * a_game)[large])
print(table.sort_values("games").round(2).to_string())
