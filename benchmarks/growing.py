"""What `--grow` finds from several starts: python -m benchmarks.growing FRESH.epd START...

Each start is grown with the default options. Its winner is then compared with the start and with `champion-fast`, at
depths 5 and 6 together, on the first 600 positions of FRESH.epd, which no study sees. Run it on an idle machine.

The rows are added to the files in results/growing, and a start that has its row is not run again.
"""

import argparse
import tempfile
import time
from functools import partial
from pathlib import Path

import pandas as pd

import workbench
from benchmarks.tuners import add_missing_row

RESULTS = Path(__file__).parents[1] / "results/growing"
RIVAL = "champion-fast"
POSITIONS = 600
DEPTHS = [5, 6]


def save_path(name, tuning, results):
    rows = [
        {"start": name, "step": step.name, "fit": step.fit, "nodes": step.nodes.ratio, "time": step.time.ratio}
        for step in tuning.findings.growth.path
    ]
    file = results / "paths.csv"
    pd.DataFrame(rows).round(4).to_csv(file, mode="a", header=not file.exists(), index=False)
    tuning.best.save(results / f"{name}-grown.toml")


def figures(name, start, fresh, results):
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        tuning = workbench.tune(start=start, grow=True, out=Path(folder, "study"))
        row = {"minutes": (time.perf_counter() - began) / 60, "searches": tuning.findings.trials.searches}
        print(tuning, flush=True)
        save_path(name, tuning, results)
    comparison = workbench.compare(
        tuning.best, start, RIVAL, positions=fresh, limit=POSITIONS, depth=DEPTHS, cache=False
    )
    for against, rival in zip(("start", RIVAL), comparison.findings.rivals.values(), strict=True):
        for unit in ("nodes", "time"):
            theirs = getattr(rival.pooled, unit)  # over the winner's
            ends = {"": theirs.ratio, " low": theirs.high, " high": theirs.low}
            row |= {f"{unit} against {against}{end}": 1 / ratio for end, ratio in ends.items()}
    for depth, at_depth in comparison.frame.groupby("depth"):
        row[f"nodes against start at depth {depth}"] = 1 / at_depth.ratio.iloc[0]
    return row


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fresh")
    parser.add_argument("starts", nargs="+")
    parser.add_argument("--results", type=Path, default=RESULTS)
    arguments = parser.parse_args()
    arguments.results.mkdir(exist_ok=True)
    for start in arguments.starts:
        name = Path(start).stem
        measure = partial(figures, name, start, arguments.fresh, arguments.results)
        add_missing_row(arguments.results / "winners.csv", {"start": name}, measure)
