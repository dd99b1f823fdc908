"""Writes null-move.csv: the nodes without the null move, over those with it, beside reverse futility and alone."""

from pathlib import Path

import pandas as pd

import workbench

rows = []
for dropped in ([], ["reverse_futility"]):
    sides = [
        workbench.searcher("modern-2026", workbench.search({"extends": "engine-2026", "memory": "game"}, drop=drop))
        for drop in (dropped, [*dropped, "verified_null_move"])
    ]
    found = workbench.compare(*sides, positions="turns-validation", limit=192, depth=[10, 11]).frame
    rows.append(found.assign(reverse_futility=not dropped)[["reverse_futility", "depth", "ratio", "low", "high"]])
pd.concat(rows).round(3).to_csv(Path(__file__).with_name("null-move.csv"), index=False)
