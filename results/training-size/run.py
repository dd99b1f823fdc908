"""ViperMate's 30 cells, tuned with no guard on 1 to 1,024 positions. Train against test."""

import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import workbench
from workbench import suites

HERE = Path(__file__).parent
SIZES, SEEDS = (1, 4, 16, 64, 256, 1024), range(3)
METHOD = {"sampler": "coordinate", "steps": [300], "trials": 61, "depth": 3}  # one pass of its author's method
UNGUARDED = {"select": "train", "patience": 0, "validation": {"from": "validation", "limit": 20}}
NO_EXTRAS = {"transfer": [], "ties": 0, "agreement": 0, "progress": False, "report": False}


def studies():
    train = suites.load("train").positions
    for seed in SEEDS:
        for size in SIZES:
            keys = {"train": train[seed * max(SIZES) :][:size], "seed": seed, **METHOD}
            with tempfile.TemporaryDirectory() as out:
                summary = workbench.tune(
                    "vipermate-held-out", **keys, **UNGUARDED, **NO_EXTRAS, out=out, jobs=1
                ).summary
            test = {f"test_{key}": summary["test"][key] for key in ("ratio", "low", "high", "verdict")}
            yield {"size": size, "seed": seed, "train_ratio": summary["train"]["ratio"], **test}


def plot(rows, means):
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    ax = figure.subplots()
    for part, colour in (("train", "tab:blue"), ("test", "tab:orange")):
        ax.scatter(rows["size"], rows[f"{part}_ratio"], color=colour, alpha=0.4, s=16)
        ax.plot(means.index, means[f"{part}_ratio"], color=colour, label=part)
    ax.axhline(1, color="grey", linewidth=0.8)
    ax.set_xscale("log", base=4)
    ax.set_xticks(SIZES, [f"{size:,}" for size in SIZES])
    ax.set(xlabel="training positions", ylabel="nodes against the hand-made table", title="A dot is one seed")
    ax.legend()
    figure.savefig(HERE / "training-size.png", dpi=110)


if __name__ == "__main__":
    warnings.simplefilter("ignore", workbench.InputWarning)  # small sets and no guard are the subject
    rows = pd.DataFrame(studies())
    rows.round(4).to_csv(HERE / "studies.csv", index=False)
    means = np.exp(np.log(rows[["train_ratio", "test_ratio"]]).groupby(rows["size"]).mean())
    plot(rows, means)
    print(means.round(3))
