"""Holds `strength` against games of 20,000 nodes, for changes that had won smaller ones. Writes larger.csv."""

from pathlib import Path

import pandas as pd

import workbench

ROWS, SEARCH = Path(__file__).with_name("larger.csv"), {"extends": "engine", "memory": "game"}
BASELINE = workbench.searcher("modern", SEARCH)
MARGINS = {"reverse_futility": 109, "razoring": 94, "futility": 36, "history_pruning": 3232}  # see ../margins
VARIANTS = {
    "far more reduction": BASELINE.with_parameters({"search.late_move_reduction.base": 250}),
    "the orderer tournament": workbench.searcher("tournament", SEARCH),
    "tuned margins": BASELINE.with_parameters({f"search.{rule}.margin": it for rule, it in MARGINS.items()}),
}

for name, variant in VARIANTS.items():
    if not ROWS.exists() or name not in pd.read_csv(ROWS).variant.array:
        screen = workbench.compare(BASELINE, variant, positions="turns-validation", limit=960, depth=[5, 6]).pooled
        how = {"nodes": 20_000, "games": 160, "positions": "openings-train", "adjudicate": 500, "draw": (35, 6, 12)}
        games = workbench.match(variant, BASELINE, **how).frame[["games", "elo", "low", "high"]].add_prefix("match_")
        row = pd.concat([screen[["strength", "elo", "elo_low", "elo_high"]], games], axis=1)
        row.insert(0, "variant", name)
        row.round(1).to_csv(ROWS, mode="a", header=not ROWS.exists(), index=False)
