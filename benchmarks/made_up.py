"""Our tuner beside its peers on the made-up problems of `landscapes.py`: python -m benchmarks.made_up SEED...

A row of results/tuners/made-up.csv has the share of the possible gain that a method found, by the problem's true cost.
The rows that the file has are not run again. The tables give each kind's mean, and our lead with its standard error.
"""

import argparse
import logging
import warnings
from functools import partial
from itertools import product
from pathlib import Path

import pandas as pd

from benchmarks.landscapes import landscapes
from benchmarks.peers import METHODS
from benchmarks.tuners import add_missing_row
from workbench import suites

ROWS = Path(__file__).parents[1] / "results/tuners/made-up.csv"
SEARCHES = 12_000


def figures(problem, method, sets):
    best, spent = METHODS[method]({"start": problem, "parameters": problem.ranges, "depth": 1, **sets}, SEARCHES, 0)
    cost = problem.with_parameters(best.parameters).cost
    return {"kind": problem.kind, "luck": problem.luck, "spent": spent, "found": 1 - cost / problem.cost}


def summary(rows):
    found = rows.pivot_table("found", ["set", "kind", "problem"], "method")
    table = found.groupby(["set", "kind"]).mean()
    for peer in found.columns.drop("ours"):
        leads = (found.ours - found[peer]).groupby(["set", "kind"])
        table[f"lead over {peer}"] = leads.mean()
        table[f"error of {peer}"] = leads.sem()
    return table.round(2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="+", type=int)
    parser.add_argument("--methods", nargs="+", default=["ours", "cma-es", "cma-es-small", "tpe"], choices=METHODS)
    parser.add_argument("--rows", type=Path, default=ROWS)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    sizes = {"train": None, "validation": 1000, "test": 1}
    sets = {part: suites.load(part, limit=size) for part, size in sizes.items()}
    for seed, method in product(arguments.seeds, arguments.methods):
        for problem in landscapes(seed):
            cell = {"set": seed, "problem": problem.name, "method": method}
            add_missing_row(arguments.rows, cell, partial(figures, problem, method, sets))
    rows = pd.read_csv(arguments.rows)
    if "ours" in set(rows.method):
        print(summary(rows).to_string())
