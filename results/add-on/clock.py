"""Plays Ethereal with tables.toml against itself without, at the clocks that are named or at both. It takes hours.

Each finished batch is a row of batches.csv, so any machine can go on from there. clock.csv pools them.
If the tables or the add-on change, delete both and examples/ethereal/build/batches. The openings serve nothing else:

    workbench positions build ../shared/games/book_1.02.pgn.gz --out results/add-on --seed 6 --sets openings=1000 \\
        --min-ply 16 --max-ply 24 --exclude tests/cases/bench.fen positions/*.epd results/tournament/openings.epd
"""

import runpy
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import workbench
from workbench.matches.elo import estimate

HERE = Path(__file__).parent
ROWS, OPENINGS = HERE / "batches.csv", (HERE / "openings.epd").read_text().splitlines()
PLANNED, PAIRS = {"2+0.02": 1_000, "8+0.08": 500}, 25  # pairs of games, in all and in a batch
COUNTS = ["games", "wins", "draws", "losses", "time_losses_a", "time_losses_b", "faults_a", "faults_b"]
MEANS = ["nodes_a", "nodes_b", "seconds_a", "seconds_b"]


def pooled(rows):
    tally = np.sum([np.array(scores.split(), int) for scores in rows.pair_scores], axis=0).tolist()
    elo, means = pd.Series(estimate(tally), ["elo", "low", "high"]), rows[MEANS].mean()
    speed = means.nodes_a / means.seconds_a / (means.nodes_b / means.seconds_b)
    return {**rows[COUNTS].sum(), **elo.round(1), "nodes": round(means.nodes_b), "speed": round(speed, 3)}


example = runpy.run_path(HERE.parents[1] / "examples/ethereal/build.py")
example["build"](HERE / "tables.toml", "clock")
sides = example["ethereal"]("clock"), example["ethereal"]("clock", AddOnScale=0)
for tc in sys.argv[1:] or PLANNED:
    for first in range(0, PLANNED[tc], PAIRS):
        if ROWS.exists() and first in pd.read_csv(ROWS).query("tc == @tc")["first"].array:
            continue
        fens = [" ".join(line.split()[:4]) for line in OPENINGS[first : first + PAIRS]]
        out = example["BUILD"] / "batches" / f"{tc}-{first}"  # keeps the games, and the cause of any fault
        match = workbench.match(*sides, tc=tc, games=2 * PAIRS, positions=fens, out=out, **example["GAMES"])
        row = match.frame.assign(tc=tc, first=first)[["tc", "first", "pair_scores", *COUNTS, *MEANS]]
        row.round(5).to_csv(ROWS, mode="a", header=not ROWS.exists(), index=False)
        totals = [{"tc": name, **pooled(rows)} for name, rows in pd.read_csv(ROWS).groupby("tc")]
        pd.DataFrame(totals).to_csv(HERE / "clock.csv", index=False)
