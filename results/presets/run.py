"""Every preset against `classical`, at depths 4 to 7."""

from pathlib import Path

import pandas as pd

import workbench

STRONG = ["hash", "killers", "history", "see", "chessml", "modern", "movemap", "champion", "champion-fast"]
WEAK = ["mvv-lva", "rank", "vipermate", "vipermate-tuned"]
POSITIONS = {4: (300, 300, 40), 5: (150, 80, 5), 6: (50, 20, 0), 7: (15, 6, 0)}  # for STRONG, WEAK and none

frames = [
    workbench.compare("classical", *group, depth=depth, limit=limit, cache=False).frame
    for depth, limits in POSITIONS.items()
    for group, limit in zip((STRONG, WEAK, ["none"]), limits, strict=True)
    if limit
]
rows = pd.concat(frames)[
    ["orderer", "depth", "positions", "ratio", "low", "high", "total_ratio", "time_ratio", "budget_hits"]
]
rows.round(3).to_csv(Path(__file__).with_name("presets.csv"), index=False)
print(rows.pivot(index="orderer", columns="depth", values="ratio").sort_values(4).round(2))
