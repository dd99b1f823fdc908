"""Our tuner beside its peers, with the same budget: python -m benchmarks.tuners FRESH.epd PROBLEM.toml...

Each method's winner is judged on FRESH.epd, which no study sees. The rows are added to results/tuners/studies.csv, and
those that it has are not run again.
"""

import argparse
import logging
import warnings
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

import workbench
from benchmarks.peers import METHODS
from workbench import suites
from workbench.measure.estimates import clusters, estimate
from workbench.tuning.spec import TuneSpec
from workbench.tuning.tune import plan_of

ROWS = Path(__file__).parents[1] / "results/tuners/studies.csv"


def add_missing_row(path, cell, measure):
    """Unless the file has a row for this cell, add one with the figures that `measure()` returns."""
    if path.exists() and cell in pd.read_csv(path)[list(cell)].to_dict("records"):
        return
    row = pd.DataFrame([cell | measure()]).round(5)
    row.to_csv(path, mode="a", header=not path.exists(), index=False)
    print(row.to_string(header=False, index=False), flush=True)


def figures(path, method, budget, seed, fresh):
    best, spent = METHODS[method]({"experiment": path}, budget, seed)
    plan, _ = plan_of(TuneSpec.of({"experiment": path, "train": {"from": "train", "limit": 1}}))
    nodes = [workbench.count(side, fresh, plan.depths, jobs=1).frame.nodes for side in (best, plan.start.searcher)]
    found = estimate(np.log(nodes[0] / nodes[1]), clusters(fresh.positions))
    return {"spent": spent, "ratio": found.ratio, "low": found.low, "high": found.high}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fresh")
    parser.add_argument("problems", nargs="+", type=Path)
    parser.add_argument("--methods", nargs="+", default=["ours", "cma-es", "tpe"], choices=METHODS)
    parser.add_argument("--searches", nargs="+", type=int, default=[12_000])
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--rows", type=Path, default=ROWS)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    fresh = suites.load(arguments.fresh)
    cells = product(range(arguments.seeds), arguments.searches, arguments.problems, arguments.methods)
    for seed, budget, path, method in cells:
        cell = {"problem": path.stem, "method": method, "searches": budget, "seed": seed}
        add_missing_row(arguments.rows, cell, partial(figures, path.absolute(), method, budget, seed, fresh))
