"""Takes matches.csv and tables.toml from what examples/ethereal has built, in its folder or the one that is named."""

import sys
from pathlib import Path

import pandas as pd

import workbench

HERE = Path(__file__).parent
BUILD = Path(sys.argv[1] if sys.argv[1:] else HERE.parents[1] / "examples/ethereal/build")
MATCHES = "ladder", "scales", "fed"
COLUMNS = ["limit", "games", "wins", "draws", "losses", "elo", "low", "high", "faults_a", "faults_b"]

workbench.orderer(BUILD / "trained" / "best.toml").save(HERE / "tables.toml")
rows = pd.concat(workbench.load_result(BUILD / name).frame.assign(match=name) for name in MATCHES)
rows["speed"] = rows.nodes_a / rows.seconds_a / (rows.nodes_b / rows.seconds_b)
rows[["match", *COLUMNS, "speed"]].round(3).to_csv(HERE / "matches.csv", index=False)
