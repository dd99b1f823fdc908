"""Writes matches.csv from the games that examples/ethereal has played, in its folder or the one that is named."""

import sys
from pathlib import Path

import pandas as pd

import workbench

BUILD = Path(sys.argv[1] if sys.argv[1:] else Path(__file__).parents[2] / "examples/ethereal/build")
COLUMNS = ["limit", "games", "wins", "draws", "losses", "elo", "low", "high", "nodes_a", "nodes_b"]
COLUMNS += ["time_losses_a", "time_losses_b", "faults_a", "faults_b"]

names = [name for name in ("ladder", "2+0.02", "8+0.08", "fed") if (BUILD / name).exists()]
rows = pd.concat(workbench.load_result(BUILD / name).frame.assign(match=name) for name in names)
rows["speed"] = rows.nodes_a / rows.seconds_a / (rows.nodes_b / rows.seconds_b)
rows[["match", *COLUMNS, "speed"]].round(3).to_csv(Path(__file__).with_name("matches.csv"), index=False)
