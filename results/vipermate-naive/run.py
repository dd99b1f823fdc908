"""Three tuned tables against ViperMate's hand-made one, on the start position and on positions that none saw."""

import tomllib
from pathlib import Path

import numpy as np
import pandas as pd

import workbench
from workbench.files import bundled
from workbench.measure.paired import estimate

HERE = Path(__file__).parent
SEARCH = tomllib.loads((bundled("experiments") / "vipermate-naive.toml").read_text())["search"]
TABLES = {
    "published": "vipermate-tuned",
    "naive": HERE / "best.toml",
    "held-out": HERE / "../vipermate-held-out/best.toml",
}
MEASURES = (("startpos", 1, 8), ("startpos", 1, 10), ("test", 2000, 4), ("test", 300, 6), ("test", 50, 8))


def rows():
    """By `count`: `compare` would also run a deeper exact search, which at these depths takes hours."""
    for positions, limit, depth in MEASURES:
        hand = workbench.count("vipermate", positions, depth, search=SEARCH, limit=limit).frame
        for name, table in TABLES.items():
            nodes = workbench.count(table, positions, depth, search=SEARCH, limit=limit).frame.nodes
            found = estimate(np.log(nodes / hand.nodes), hand.game.tolist(), comparisons=len(TABLES))
            where = {"set": positions, "positions": limit, "depth": depth, "table": name}
            figures = {key: getattr(found, key) for key in ("ratio", "low", "high", "verdict")}
            yield where | figures | {"nodes": nodes.sum(), "hand_made_nodes": hand.nodes.sum()}


if __name__ == "__main__":
    frame = pd.DataFrame(rows()).round(4)
    frame.to_csv(HERE / "tables.csv", index=False)
    print(frame.to_string(index=False))
