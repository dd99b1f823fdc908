"""The releases' presets and searches keep their nodes, quiescence nodes, scores and best moves."""

import json
from pathlib import Path

import pytest

import workbench
from tests.support import BENCH

RELEASED = {}
for path in sorted(Path(__file__).parent.glob("*/counts.json")):
    RELEASED |= json.loads(path.read_text())


@pytest.mark.parametrize("case", RELEASED)
def test_counts_are_the_releases(case):
    orderer, _, spelled = case.partition(" ")
    search = json.loads(spelled) | {"ties": "square"}
    positions = "games" if search.get("memory") == "game" else BENCH
    depth = 10 if "extends" in search else 5 if search.get("null_move") or search.get("lmr") else 4
    frame = workbench.count(orderer, positions, depth, search=search, limit=4, cache=False, jobs=1).frame
    found = [f"{row.nodes} {row.quiescence_nodes} {row.score} {row.best_move}" for row in frame.itertuples()]
    assert found == RELEASED[case]


def test_the_pinned_counts_depend_on_every_rule_of_engine():
    whole = RELEASED['modern {"extends": "engine"}']
    without = [counts for case, counts in RELEASED.items() if "drop" in case]
    assert len(without) == len(workbench.search("engine").rules) and whole not in without
