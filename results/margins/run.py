"""Tunes the pruning margins of `engine` for nodes and for strength, and mends a bad margin by games."""

import argparse
import json
from pathlib import Path

import workbench

HERE = Path(__file__).parent
RULES = ("reverse_futility", "razoring", "futility", "history_pruning")  # those with a margin that the audit can judge
BY_COUNTING = {
    "search": {"extends": "engine", "memory": "game"},
    "parameters": [f"search.{rule}.margin" for rule in RULES],
    "depth": [5, 6],
    "trials": 40,
    "train": {"from": "turns-train", "limit": 1280},
    "validation": {"from": "turns-validation", "limit": 1280},
    "test": {"from": "turns-test", "limit": 640},
    "transfer": [],
    "ties": 0,
    "agreement": 0,
    "confirm": {"nodes": 3000, "games": 800},
}
SABOTAGED = {
    "search": "engine",
    "set": {"search.reverse_futility.margin": 0},
    "parameters": "search.reverse_futility.margin",
    "objective": "games",
    "nodes": 2000,
    "games": 600,
    "test_games": 300,
}
STUDIES = {"nodes": BY_COUNTING | {"objective": "nodes"}, "strength": BY_COUNTING, "spsa": SABOTAGED}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", help=f"of {', '.join(STUDIES)} (default: all)")
parser.add_argument("--jobs", type=int)
arguments = parser.parse_args()
for name in arguments.names or STUDIES:
    tuning = workbench.tune(start="modern", **STUDIES[name], out=Path("runs/margins", name), jobs=arguments.jobs)
    (HERE / f"{name}.json").write_text(json.dumps(tuning.summary, indent=1) + "\n")
    print(tuning, flush=True)
