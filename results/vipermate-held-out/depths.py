"""The tuned tables against ViperMate's hand-made one, at an even and an odd depth, without another look at test."""

import tomllib
from pathlib import Path

import numpy as np
import pandas as pd

import workbench
from workbench import suites
from workbench.files import bundled
from workbench.measure import paired

HERE = Path(__file__).parent
SEARCH = tomllib.loads((bundled("experiments") / "vipermate-held-out.toml").read_text())["search"]
TABLES = {
    "published": "vipermate-tuned",
    "naive": HERE / "../vipermate-naive/best.toml",
    "held-out": HERE / "best.toml",
}
POSITIONS = list(suites.load("validation").positions[1000:1500])  # the first 1,000 picked the held-out table


def rows():
    """By `count`: `compare` would also run a deeper exact search."""
    for depth in (4, 5):
        hand = workbench.count("vipermate", POSITIONS, depth, search=SEARCH).frame.nodes
        for name, table in TABLES.items():
            nodes = workbench.count(table, POSITIONS, depth, search=SEARCH).frame.nodes
            found = paired.estimate(np.log(nodes / hand), paired.clusters(POSITIONS), comparisons=len(TABLES))
            figures = {key: getattr(found, key) for key in ("positions", "ratio", "low", "high", "verdict")}
            yield {"table": name, "depth": depth} | figures


if __name__ == "__main__":
    frame = pd.DataFrame(rows()).round(4)
    frame.to_csv(HERE / "depths.csv", index=False)
    print(frame.to_string(index=False))
