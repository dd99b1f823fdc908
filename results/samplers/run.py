"""Which sampler should be the default? Each tunes three problems, with three seeds.

The test set is never read. A depth that studies.csv already has is not run again.
"""

import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import workbench
from workbench import suites
from workbench.measure.paired import estimate

ROWS, DEPTHS = Path(__file__).with_name("studies.csv"), (4, 3)
SAMPLERS, SEEDS, TRAIN = ("cma-es", "tpe", "random", "coordinate"), range(3), 100
PROBLEMS = {
    "4 weights": {"experiment": "quickstart", "trials": 40},
    "modern's weights": {"start": "modern", "parameters": "rule.*.add.*", "trials": 70},
    "30 cells": {"experiment": "vipermate-held-out", "trials": 120},
}
NO_EXTRAS = {"transfer": [], "ties": 0, "agreement": 0, "patience": 0, "progress": False, "report": False}


def studies(depth):
    train, validation = (suites.load(name).positions for name in ("train", "validation"))
    for seed in SEEDS:
        sets = {"train": train[seed * TRAIN :][:TRAIN], "validation": validation[:100], "test": validation[1000:1500]}
        for problem, keys in PROBLEMS.items():
            for sampler in SAMPLERS:
                with tempfile.TemporaryDirectory() as out:
                    found = workbench.tune(
                        **keys, **sets, **NO_EXTRAS, depth=depth, sampler=sampler, seed=seed, out=out, jobs=1
                    )
                yield {
                    "depth": depth,
                    "problem": problem,
                    "sampler": sampler,
                    "seed": seed,
                    "searches": found.frame.positions.sum(),
                    "train": found.summary["train"]["ratio"],
                    **{key: found.summary["test"][key] for key in ("ratio", "low", "high")},
                }


def show(rows):
    means = rows.pivot_table("ratio", "sampler", "problem", lambda ratios: np.exp(np.log(ratios).mean()))
    print(
        means.assign(all=np.exp(np.log(means).mean(axis=1)), searches=rows.groupby("sampler").searches.sum()).round(3)
    )
    logs = np.log(rows.pivot(index=["problem", "seed"], columns="sampler", values="ratio"))
    for other in SAMPLERS[1:]:
        print(f"cma-es against {other}: {estimate(logs['cma-es'] - logs[other], range(len(logs)))}")


if __name__ == "__main__":
    warnings.simplefilter("ignore", workbench.InputWarning)  # the training sets are small on purpose
    for depth in DEPTHS:
        if not ROWS.exists() or depth not in pd.read_csv(ROWS).depth.tolist():
            pd.DataFrame(studies(depth)).round(4).to_csv(ROWS, mode="a", header=not ROWS.exists(), index=False)
        print(f"Depth {depth}:")
        show(pd.read_csv(ROWS).query("depth == @depth"))
