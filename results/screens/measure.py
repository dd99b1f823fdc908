"""Asks each screen about each change, and adds a row for each answer to a CSV file. It goes on where it was stopped.

    python results/screens/measure.py                   # Ethereal's ablations, into ethereal.csv
    python results/screens/measure.py FOLDER/NAME.csv   # your own, into NAME.csv

Your file has the columns change, elo, before and after. The engines need the probe's audit, and an option `Reduction`
that reduces late moves by a ply less at 0, as usual at 1, and by a ply more at 2.
"""

import functools
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import workbench
from workbench.measure import audit, paired, strength
from workbench.measure.runner import Runner
from workbench.suites import load

TURNS, DEPTH = load("turns-validation", limit=320).positions, 11
GAMES = {2_000: 160, 8_000: 48}  # by nodes a move. Each costs about as much as an audit


@functools.cache
def audited(engine):
    """For each position, the log of its nodes and its part in the log of the miss rate; and the seconds of all."""
    with Runner(progress=False) as runner:
        counts = runner.run(audit.audited(workbench.searcher(engine, {"memory": "game"})), TURNS, DEPTH)
    work = strength.Work.of(counts)
    rates = work.miss_rates
    logs = np.log(work.nodes[0].clip(min=1)), np.log(rates.mean()) + rates / rates.mean() - 1
    return np.array(logs), sum(count.seconds for count in counts)


def screens(before, after):
    """Each screen's name, the gain that it sees with its interval, and its seconds on the changed side."""
    (theirs, _), (ours, seconds) = audited(before), audited(after)
    nodes, misses = ours - theirs
    traded = (audited(f"{before},Reduction=2")[0] - audited(f"{before},Reduction=0")[0]).mean(axis=1)
    costs = {"nodes": nodes, "misses": misses, "exchange rate": nodes - misses * traded[0] / traded[1]}
    for name, cost in costs.items():
        found = paired.estimate(-cost, paired.clusters(TURNS))
        yield name, *np.log([found.ratio, found.low, found.high]), seconds
    for size, games in GAMES.items():
        how = {"adjudicate": 500, "draw": (35, 6, 12), "positions": "openings-train", "progress": False}
        match = workbench.match(after, before, nodes=size, games=games, **how)
        row = match.frame.iloc[0]
        yield f"games at {size:,}", row.elo, row.low, row.high, match.games.plies.sum() * row.seconds_a


if __name__ == "__main__":
    if sys.argv[1:]:
        name, changes = Path(sys.argv[1]).name, pd.read_csv(sys.argv[1])[["change", "elo", "before", "after"]].values
    else:
        import ablations

        name, changes = "ethereal.csv", ablations.changes()
    path = Path(__file__).with_name(name)
    for change, elo, before, after in changes:
        if not path.exists() or change not in pd.read_csv(path).change.array:
            rows = [(change, elo, *row) for row in screens(before, after)]
            frame = pd.DataFrame(rows, columns=["change", "elo", "screen", "gain", "low", "high", "seconds"])
            frame.round(3).to_csv(path, mode="a", header=not path.exists(), index=False)
