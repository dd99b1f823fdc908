"""Tunes the constants of `engine-2026` that bear on most nodes, by SPSA, and writes spsa.json."""

import json
from pathlib import Path

import workbench

RANGES = {
    "fine_reduction.base": [30, 230],
    "fine_reduction.growth": [20, 70],
    "reverse_futility.margin": [40, 130],
    "late_move_pruning.base": [2, 10],
    "reduced_futility.base": [30, 250],
    "reduced_history_pruning.margin": [1000, 7000],
}

tuned = workbench.tune(
    start="modern-2026",
    search="engine-2026",
    parameters={f"search.{name}": ends for name, ends in RANGES.items()},
    objective="games",
    nodes=20_000,
    games=400,
    test_games=60,
    rate=0.5,
    draw=(35, 6, 12),
    out="runs/engine-2026/spsa",
)
print(tuned)
Path(__file__).with_name("spsa.json").write_text(json.dumps(tuned.summary, indent=1) + "\n")
