"""ViperMate's 30 cells, tuned with no guard on 1 to 1,024 positions. Train against test.

A depth that studies.csv already has is not run again.
"""

import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import workbench
from workbench import suites

HERE = Path(__file__).parent
ROWS = HERE / "studies.csv"
SIZES, SEEDS, DEPTHS = (1, 4, 16, 64, 256, 1024), range(3), (3, 4)
METHOD = {"sampler": "coordinate", "steps": [300], "trials": 61}  # one pass of its author's method
UNGUARDED = {"select": "train", "patience": 0, "validation": {"from": "validation", "limit": 20}}
NO_EXTRAS = {"transfer": [], "ties": 0, "agreement": 0, "progress": False, "report": False}


def studies(depth):
    train = suites.load("train").positions
    for seed in SEEDS:
        for size in SIZES:
            keys = {"train": train[seed * max(SIZES) :][:size], "seed": seed, "depth": depth, **METHOD}
            with tempfile.TemporaryDirectory() as out:
                summary = workbench.tune(
                    "vipermate-held-out", **keys, **UNGUARDED, **NO_EXTRAS, out=out, jobs=1
                ).summary
            test = {f"test_{key}": summary["test"][key] for key in ("ratio", "low", "high", "verdict")}
            yield {"depth": depth, "size": size, "seed": seed, "train_ratio": summary["train"]["ratio"], **test}


def plot(rows, means):
    figure = Figure(figsize=(9, 4), layout="constrained")
    for depth, ax in zip(DEPTHS, figure.subplots(ncols=len(DEPTHS), sharey=True), strict=True):
        own = rows[rows.depth == depth]
        for part, colour in (("train", "tab:blue"), ("test", "tab:orange")):
            ax.scatter(own["size"], own[f"{part}_ratio"], color=colour, alpha=0.4, s=16)
            ax.plot(means.loc[depth, f"{part}_ratio"], color=colour, label=part)
        ax.axhline(1, color="grey", linewidth=0.8)
        ax.set_xscale("log", base=4)
        ax.set_xticks(SIZES, [f"{size:,}" for size in SIZES])
        ax.set(xlabel="training positions", title=f"Depth {depth}; a dot is one seed")
        ax.legend()
    figure.supylabel("nodes against the hand-made table", fontsize="medium")
    figure.savefig(HERE / "training-size.png", dpi=110)


if __name__ == "__main__":
    warnings.simplefilter("ignore", workbench.InputWarning)  # small sets and no guard are the subject
    for depth in DEPTHS:
        if not ROWS.exists() or depth not in pd.read_csv(ROWS).depth.tolist():
            pd.DataFrame(studies(depth)).round(4).to_csv(ROWS, mode="a", header=not ROWS.exists(), index=False)
    rows = pd.read_csv(ROWS)
    means = np.exp(
        np.log(rows.set_index(["depth", "size"])[["train_ratio", "test_ratio"]]).groupby(level=[0, 1]).mean()
    )
    plot(rows, means)
    print(means.round(3))
