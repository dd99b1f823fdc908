"""The main findings of the exact search, asked again in `engine` with memory along a game. Writes in-engine.csv."""

import argparse
import runpy
from pathlib import Path

import pandas as pd

import workbench

HERE = Path(__file__).parent
SEARCH, DEPTHS = {"extends": "engine", "memory": "game"}, [5, 6]
TURNS = 16  # of each game in the set

chessml = runpy.run_path(str(HERE / "../chessml/run.py"))
bands_and_pitfalls = [it.named(name) for name, it in chessml["VARIANTS"].items() if not name.startswith("idea")]
QUESTIONS = {  # each with its baseline first
    "vipermate": ["vipermate", "vipermate-tuned", HERE / "../vipermate-held-out/best.toml"],
    "chessml": ["chessml", *bands_and_pitfalls, chessml["ONLY_GROWS"]],
    "rank": [workbench.orderer("rank").without("term.rank").named("without rank"), "rank"],
    "movemap": ["classical", "movemap"],
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=50)
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    options = {"positions": "turns-validation", "limit": TURNS * arguments.games, "jobs": arguments.jobs}
    frames = []
    for question, orderers in QUESTIONS.items():
        comparison = workbench.compare(*orderers, audit=True, depth=DEPTHS, search=SEARCH, **options)
        print(comparison, end="\n\n", flush=True)
        frames.append(comparison.frame.assign(question=question))
        pd.concat(frames).round(4).to_csv(HERE / "in-engine.csv", index=False)
