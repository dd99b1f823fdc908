"""Asks whether the add-on wins at 2+0.02 if it is kept from growing the tree. It takes an hour and a half of one core.

It is used only near the leaves, or the odds of a check are divided by 1.8, since checks are dearer to search.
"""

import runpy
from pathlib import Path

import pandas as pd

import workbench

HERE = Path(__file__).parent
example = runpy.run_path(HERE.parents[1] / "examples/ethereal/build.py")
LINES = [
    *example["option"]("MostDepth", 128),
    *example["option"]("CheckCost", 5_000),
    ("search.c", '#include "uci.h"', "int MostDepth = 128, CheckCost = 0;"),
    ("search.c", "movePicker.depth = depth, ", "if (depth > MostDepth) movePicker.depth = 0;"),
    ("search.c", "movePicker.depth = depth / 2", "if (depth / 2 > MostDepth) movePicker.depth = 0;"),
    ("add_on.h", "#include <stdio.h>", "extern int CheckCost;"),
    ("add_on.h", "int total = 0;", "total -= check * CheckCost;"),
]
FORMS = {"up to depth 2": {"MostDepth": 2}, "up to depth 4": {"MostDepth": 4}, "dear checks": {"CheckCost": 590}}

example["build"](HERE / "tables.toml", "restraint", LINES)
plain, rows = example["ethereal"]("restraint", AddOnScale=0), []
how = {"tc": "2+0.02", "games": 300, "positions": "openings-train", **example["GAMES"]}
for form, options in FORMS.items():
    match = workbench.match(example["ethereal"]("restraint", **options), plain, out=example["BUILD"] / form, **how)
    rows.append(match.frame.assign(form=form))
    columns = ["form", "games", "elo", "low", "high", "nodes_a", "nodes_b", "faults_a", "faults_b"]
    pd.concat(rows)[columns].round(1).to_csv(HERE / "restraint.csv", index=False)
