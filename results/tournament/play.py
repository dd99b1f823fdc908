"""Plays the matches of matches.csv on the clock, against `modern-tuned`. It goes on where it was stopped.

openings.epd has the openings of the match at 50 ms:

    workbench positions build ../shared/games/book_1.02.pgn.gz --out results/tournament --seed 5 --sets openings=1000 \\
        --min-ply 16 --max-ply 24 --exclude tests/cases/bench.fen positions/*.epd
"""

import argparse
from pathlib import Path

import pandas as pd

import workbench

ROWS = Path(__file__).with_name("matches.csv")
FINAL, SECOND = "openings-final", Path(__file__).with_name("openings.epd")
COLUMNS = ["games", "wins", "draws", "losses", "elo", "low", "high", "pair_scores", "depth_a", "depth_b"]
COLUMNS += ["nodes_a", "nodes_b", "seconds_a", "seconds_b"]

# An orderer, the milliseconds a move, the games and their openings, each fixed before its match began.
MATCHES = {
    "verdict": [("tournament", 10, 2000, FINAL)],
    "longer": [("tournament", 50, 500, SECOND)],
    "others": [("modern", 10, 200, FINAL)],
}
MATCHES["others"] += [(name, 10, 100, FINAL) for name in ("classical", "rank", "movemap", "champion-fast", "champion")]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("groups", nargs="*", help=f"of {', '.join(MATCHES)} (default: all)")
parser.add_argument("--jobs", type=int)
arguments = parser.parse_args()

for name, milliseconds, games, openings in (it for group in arguments.groups or MATCHES for it in MATCHES[group]):
    if ROWS.exists() and len(pd.read_csv(ROWS).query("orderer == @name & movetime == @milliseconds & games == @games")):
        continue
    match = workbench.match(
        name,
        "modern-tuned",
        search="engine",
        movetime=milliseconds,
        games=games,
        positions=openings,
        adjudicate=400,
        out=Path("runs/tournament", f"{name}-{milliseconds}-{games}"),
        jobs=arguments.jobs,
    )
    print(match, flush=True)
    row = pd.concat([pd.DataFrame([{"orderer": name, "movetime": milliseconds}]), match.frame[COLUMNS]], axis=1)
    row.round(6).to_csv(ROWS, mode="a", header=not ROWS.exists(), index=False)
