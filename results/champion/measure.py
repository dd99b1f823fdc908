"""The champions against `classical`: `python results/champion/measure.py SET NAME`, with SET validation or test."""

import sys
from pathlib import Path

import pandas as pd

import workbench

RUNS = {
    ("validation", "champion"): {6: 2000, 8: 100},
    ("validation", "champion-fast"): {7: 300},
    ("test", "champion"): {6: 500, 8: 30},
    ("test", "champion-fast"): {7: 300},
}
COLUMNS = ["orderer", "depth", "positions", "ratio", "low", "high", "total_ratio", "time_ratio", "budget_hits"]

positions, name = sys.argv[1:]
frames = [
    workbench.compare("classical", name, positions=positions, depth=depth, limit=limit, cache=False).frame[COLUMNS]
    for depth, limit in RUNS[positions, name].items()
]
pd.concat(frames).round(4).to_csv(Path(__file__).with_name(f"{name}-{positions}.csv"), index=False)
print(pd.concat(frames).round(3).to_string(index=False))
