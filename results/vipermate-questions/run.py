"""The questions that ViperMate's author left: two odd cells, and whether a table should vary within the search."""

import tempfile
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd

import workbench
from workbench.files import bundled
from workbench.measure.paired import estimate

HERE = Path(__file__).parent
SEARCH = tomllib.loads((bundled("experiments") / "vipermate-held-out.toml").read_text())["search"]
CELLS = {"bishop takes bishop": "mvv_lva.table.bishop.bishop", "rook takes queen": "mvv_lva.table.queen.rook"}
SPLITS = {"depth": "depth <= 1", "ply": "ply >= 2", "phase": "phase <= 16"}  # where the second table holds
TUNING = {
    "train": {"from": "train", "limit": 320},
    "validation": {"from": "validation", "limit": 320},
    "parameters": {"*.table.*": {"low": 1, "spread": 900}},
    "sampler": "coordinate",  # the start is already good, and most cells have little effect
    "trials": 121,  # the start, and a step each way in 60 cells
}
NO_EXTRAS = {"transfer": [], "ties": 0, "agreement": 0, "report": False}


def against(baseline, orderers, measures):
    for depth, limit in measures:
        base = workbench.count(baseline, "test", depth, search=SEARCH, limit=limit).frame
        for name, orderer in orderers.items():
            nodes = workbench.count(orderer, "test", depth, search=SEARCH, limit=limit).frame.nodes
            found = estimate(np.log(nodes / base.nodes), base.game.tolist(), comparisons=len(orderers))
            figures = {key: getattr(found, key) for key in ("positions", "ratio", "low", "high", "verdict")}
            yield {"change": name, "depth": depth, **figures}


def cells():
    """Each published value alone in the hand-made table, and each taken back out of the published table."""
    hand, published = workbench.orderer("vipermate"), workbench.orderer("vipermate-tuned")
    for table, other in ((hand, published), (published, hand)):
        changed = {
            f"{move} = {other.parameters[cell]}": table.with_parameters({cell: other.parameters[cell]})
            for move, cell in CELLS.items()
        }
        yield from ({"table": table.name} | row for row in against(table, changed, [(4, 2000), (5, 500)]))


def with_second_table(one, condition):
    rule = {"name": "second", "before": "captures", "when": ["capture", condition], "add": {"second": 1}}
    return one.extended({"rule": [rule], "terms": {"second": {"use": "mvv_lva", **one.terms["mvv_lva"].values}}})


def tuned(name, start):
    with tempfile.TemporaryDirectory() as out:
        best = workbench.tune("vipermate-held-out", start=start, out=out, **TUNING, **NO_EXTRAS).best
    best.named(name).save(HERE / f"{name}.toml")
    return best


def tables():
    """All go on from the held-out table with the same budget, so that one table gets as many trials as two."""
    start = workbench.orderer(HERE / "../vipermate-held-out/best.toml")
    two = {f"by {name}": tuned(f"by-{name}", with_second_table(start, when)) for name, when in SPLITS.items()}
    yield from against(tuned("one-table", start), two, [(4, 2000), (5, 500), (6, 100)])


if __name__ == "__main__":
    for question in (cells, tables):
        frame = pd.DataFrame(question()).round(4)
        frame.to_csv(HERE / f"{question.__name__}.csv", index=False)
        print(frame.to_string(index=False), flush=True)
