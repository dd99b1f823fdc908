"""The champions against `classical`, at fixed nodes and at fixed time. Each match resumes in runs/matches."""

from itertools import product
from pathlib import Path

import pandas as pd

import workbench

LIMITS = {"nodes": 10_000, "movetime": 2}
GAMES = {"champion": 200, "champion-fast": 1000}  # a small difference needs more games

rows = []
for champion, kind in product(GAMES, LIMITS):
    out = f"runs/matches/{champion}-{kind}"
    played = workbench.match(champion, "classical", games=GAMES[champion], out=out, **{kind: LIMITS[kind]})
    print(played, end="\n\n", flush=True)
    rows.append(played.frame.drop(columns=["llr", "sprt"]))
pd.concat(rows).to_csv(Path(__file__).with_name("matches.csv"), index=False, float_format="%.5g")
