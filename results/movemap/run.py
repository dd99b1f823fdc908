"""History, the MoveMap and their blend, on the opening a network was trained on and on the others.

With --preset, it instead trains the preset `movemap`, on all four openings and `train`.
"""

import argparse
import sys
from pathlib import Path

import pandas as pd

import workbench

HERE = Path(__file__).parent
OPENINGS = ["a30", "b84", "d85", "e97"]
BLENDS = [1000, 300, 100, 30]  # what the network's output is divided by before it joins the history
LABEL_DEPTH, DEPTH, POSITIONS = 4, 5, 300
TEST_DEPTHS = [4, 5]


def learn(train, validation):
    """The blend that does best on validation, and the network alone."""
    sets = {"positions": train, "validation": validation, "limit": None, "validation_limit": 500}
    trained = workbench.train("classical", model="movemap", depth=LABEL_DEPTH, **sets).best
    blends = [trained.with_parameters({"rule.quiets.add.movemap.divide": it}).named(str(it)) for it in BLENDS]
    ratios = workbench.compare(
        "classical", *blends, positions=validation, depth=DEPTH, limit=POSITIONS // 2
    ).frame.ratio
    alone = trained.with_parameters({"rule.quiets.add.history": 0, "rule.quiets.add.movemap.divide": 1})
    return blends[ratios.argmin()].named("blend"), alone.named("network")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--preset", action="store_true")
if parser.parse_args().preset:
    preset = learn([f"{name}-train" for name in OPENINGS] + ["train"], "validation")[0]
    preset.terms["movemap"].weights.save(HERE.parents[1] / "workbench/orderers/presets/movemap.npz")
    print("the preset's divisor:", preset.parameters["rule.quiets.add.movemap.divide"])
    sys.exit()

frames = []
for trained_on in OPENINGS:
    orderers = learn(f"{trained_on}-train", f"{trained_on}-validation")
    for tested_on in OPENINGS:
        limit = POSITIONS if tested_on == trained_on else POSITIONS // 2
        found = workbench.compare(
            "classical", *orderers, positions=f"{tested_on}-test", depth=TEST_DEPTHS, limit=limit, cache=False
        )
        frames.append(found.frame.assign(trained_on=trained_on, tested_on=tested_on))
rows = pd.concat(frames)[
    ["trained_on", "tested_on", "orderer", "depth", "positions", "ratio", "low", "high", "time_ratio", "verdict"]
]
rows.round(4).to_csv(HERE / "movemap.csv", index=False)
print(rows.pivot(index=["depth", "orderer", "trained_on"], columns="tested_on", values="ratio").round(3))
