"""Every preset against `classical`, at depths 4 to 7."""

from pathlib import Path

import pandas as pd

import workbench

PRESETS = [
    *("mvv-lva", "hash", "killers", "history", "see"),
    *("chessml", "rank", "vipermate", "vipermate-tuned"),
    *("modern", "movemap", "champion", "champion-fast"),
]
POSITIONS = {4: (1000, 40), 5: (500, 5), 6: (200, 0), 7: (50, 0)}  # by depth: for these, and for `none`

frames = [
    workbench.compare("classical", *group, depth=depth, limit=limit, cache=False).frame
    for depth, limits in POSITIONS.items()
    for group, limit in zip((PRESETS, ["none"]), limits, strict=True)
    if limit
]
rows = pd.concat(frames)[
    ["orderer", "depth", "positions", "ratio", "low", "high", "total_ratio", "time_ratio", "budget_hits"]
]
rows.round(3).to_csv(Path(__file__).with_name("presets.csv"), index=False)
print(rows.pivot(index="orderer", columns="depth", values="ratio").sort_values(4).round(2))
