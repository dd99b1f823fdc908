"""The champions against `classical`, at fixed nodes and at fixed time. Each match resumes in runs/matches."""

from pathlib import Path

import pandas as pd

import workbench

LIMITS = {"nodes": 10_000, "movetime": 2}
GAMES = {  # as many as a limit on wall time gave; raise them to extend the matches
    ("champion", "nodes"): 58,
    ("champion", "movetime"): 120,
    ("champion-fast", "nodes"): 132,
    ("champion-fast", "movetime"): 120,
}

rows = []
for (champion, kind), games in GAMES.items():
    out = f"runs/matches/{champion}-{kind}"
    played = workbench.match(champion, "classical", games=games, out=out, **{kind: LIMITS[kind]})
    print(played, end="\n\n", flush=True)
    rows.append(played.frame.drop(columns=["llr", "sprt"]))
pd.concat(rows).to_csv(Path(__file__).with_name("matches.csv"), index=False, float_format="%.5g")
