"""Plays each variant against the baseline, and adds its row to games.csv. It goes on where it was stopped."""

import argparse
from pathlib import Path

import pandas as pd
from variants import BASELINE, HALVES, HERE, searcher

import workbench

ROWS = HERE / "games.csv"
COLUMNS = ["games", "elo", "low", "high", "pair_scores", "depth_a", "depth_b", "seconds_a", "seconds_b"]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", help="variants (default: all)")
parser.add_argument("--nodes", type=int, default=1500)
parser.add_argument("--games", type=int, default=1000)
parser.add_argument("--jobs", type=int)
arguments = parser.parse_args()

for half, names in HALVES.items():
    for name in (name for name in names if name in (arguments.names or names)):
        if ROWS.exists() and len(pd.read_csv(ROWS).query("variant == @name and nodes == @arguments.nodes")):
            continue
        match = workbench.match(
            searcher(half, name),
            BASELINE,
            nodes=arguments.nodes,
            games=arguments.games,
            positions="openings-train",
            adjudicate=400,
            out=Path("runs/calibration", f"{name}-{arguments.nodes}".replace(" ", "-")),
            jobs=arguments.jobs,
        )
        row = match.frame[COLUMNS].assign(plies=match.games.plies.sum())
        row = pd.concat([pd.DataFrame([{"half": half, "variant": name, "nodes": arguments.nodes}]), row], axis=1)
        row.round(6).to_csv(ROWS, mode="a", header=not ROWS.exists(), index=False)
