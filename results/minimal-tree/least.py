"""Each orderer's nodes over those of the minimal tree: python results/minimal-tree/least.py

A position's width b is the root of its leaves, by perft. The minimal tree has b^ceil(d/2) + b^floor(d/2) - 1 nodes at
ply d.
"""

import math
from pathlib import Path

import pandas as pd

import workbench

rows = workbench.run("minimal-tree").frame
positions = rows.query("orderer == 'classical'")
leaves = workbench.perft(list(positions.fen.unique()), list(positions.depth.unique())).frame
width = positions.merge(leaves[["fen", "depth", "leaves"]]).eval("leaves ** (1 / depth)")
least = [
    sum(b ** math.ceil(ply / 2) + b ** (ply // 2) - 1 for ply in range(depth + 1))
    for b, depth in zip(width, positions.depth, strict=True)
]
both = pd.concat([positions.assign(orderer="minimal", nodes=least), rows])
ratios = both.groupby("depth").apply(workbench.paired).reset_index("depth").round(3)
ratios.to_csv(Path(__file__).with_name("ratios.csv"), index=False)
print(ratios)
