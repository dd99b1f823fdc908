"""Tunes the constants of `engine-2026` that bear on most nodes, by SPSA, and writes spsa.json."""

import json
from pathlib import Path

import workbench

RANGES = {  # each with its start
    "fine_reduction.base": (130, [30, 230]),
    "fine_reduction.growth": (42, [20, 70]),
    "reverse_futility.margin": (80, [40, 130]),
    "late_move_pruning.base": (5, [2, 10]),
    "reduced_futility.base": (110, [30, 250]),
    "reduced_history_pruning.margin": (3000, [1000, 7000]),
}
BOLD = {"verified_null_move.margin": -30_000, "verified_null_move.reduction": 3}  # see play.py

tuned = workbench.tune(
    start="modern-2026",
    search=workbench.search("engine-2026", set=BOLD | {name: start for name, (start, _) in RANGES.items()}),
    parameters={f"search.{name}": ends for name, (_, ends) in RANGES.items()},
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
