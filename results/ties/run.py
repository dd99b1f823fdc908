"""Plays each orderer with a tie seed against itself without one. Writes ties.csv, and goes on where it was stopped."""

import argparse
from pathlib import Path

import pandas as pd

import workbench

ROWS = Path(__file__).with_name("ties.csv")
COLUMNS = ["games", "elo", "low", "high", "pair_scores"]
BY_PLACE = ["late_move_pruning", "late_move_reduction"]  # the rules that read a move's place in the order

# An orderer, the rules that both sides go without, the nodes a move and the games, fixed before the first game.
MATCHES = [
    ("classical", [], 3000, 400),
    ("classical", BY_PLACE[:1], 3000, 400),
    ("classical", BY_PLACE[1:], 3000, 400),
    ("classical", BY_PLACE, 3000, 400),
    *((name, [], 3000, 400) for name in ("vipermate", "chessml", "rank", "movemap", "modern", "modern-tuned")),
    ("classical", [], 20_000, 300),
    ("classical", BY_PLACE, 20_000, 300),
]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--jobs", type=int)
jobs = parser.parse_args().jobs

for name, dropped, nodes, games in MATCHES[len(pd.read_csv(ROWS)) if ROWS.exists() else 0 :]:
    match = workbench.match(
        workbench.orderer(name, set={"tie_seed": 1}),
        name,
        search=workbench.search("engine", drop=dropped),
        nodes=nodes,
        games=games,
        positions="openings-train",
        adjudicate=400,
        jobs=jobs,
    )
    terms = pd.DataFrame([{"orderer": name, "without": " ".join(dropped), "nodes": nodes}])
    terms.join(match.frame[COLUMNS]).round(1).to_csv(ROWS, mode="a", header=not ROWS.exists(), index=False)
