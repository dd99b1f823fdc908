"""Plays the matches of matches.csv, or those of the groups that are named. It goes on where it was stopped."""

import sys
from pathlib import Path

import pandas as pd

import workbench

ROWS, RUNS = Path(__file__).with_name("matches.csv"), Path("runs/engine-2026")
COLUMNS = [
    "limit",
    "games",
    "wins",
    "draws",
    "losses",
    "elo",
    "low",
    "high",
    "nodes_a",
    "nodes_b",
    "time_losses_a",
    "time_losses_b",
]
CLOCK = {"tc": "2+0.02", "positions": "openings-test"}
SMALL, SIZE, LARGE = ({"nodes": nodes} for nodes in (5_000, 20_000, 80_000))

# The rules that are dropped together, and the games.
RULES = {
    "null move": (["verified_null_move"], 400),
    "correction history": (["correction_history"], 400),
    "reductions": (["fine_reduction", "child_cutoffs", "was_principal", "alpha_raised"], 80),
    "quiet-move pruning": (["late_move_pruning", "reduced_futility", "reduced_history_pruning"], 80),
    "reverse futility and razoring": (["reverse_futility", "razoring"], 120),
    "extensions, multi-cut and ProbCut": (["graded_extension", "multi_cut", "probcut"], 120),
}


def today(orderer="modern-2026", **changes):
    return workbench.searcher(orderer, workbench.search({"extends": "engine-2026", "memory": "game"}, **changes))


def clock():
    older = workbench.searcher("modern", {"extends": "engine", "memory": "game"})
    yield "against Ethereal", today(), "uci:ethereal-chess", 400, CLOCK
    yield "against engine", today(), older, 400, CLOCK


def rules():
    for name, (dropped, games) in RULES.items():
        yield f"without {name}", today(drop=dropped), today(), games, SIZE


def larger():
    yield "without null move in larger games", today(drop="verified_null_move"), today(), 240, LARGE


def learned():
    how = {"model": "patterns", "label": "refutation", "terms": ["threat_history", "path_history"], "rounds": 1}
    sets = {"positions": "turns-train", "limit": 1600, "validation": "turns-validation", "validation_limit": 160}
    search = {"extends": "engine-2026", "memory": "game"}
    workbench.train("modern-2026", search=search, depth=9, epochs=10, out=RUNS / "patterns", **how, **sets)
    trained = today(RUNS / "patterns" / "round-1.toml")
    yield "tournament, trained again", trained, today(), 200, SIZE | {"equal_time": True}


def questions():
    yield "ViperMate's tuned table", today("vipermate-tuned"), today("vipermate"), 200, SMALL
    yield (
        "ChessML without checks on top",
        today(workbench.orderer("chessml", drop="rule.checks")),
        today("chessml"),
        200,
        SMALL,
    )
    yield "rank scoring", today("rank"), today(workbench.orderer("rank", drop="term.rank")), 200, SMALL
    yield "MoveMap", today("movemap"), today("classical"), 200, SMALL


GROUPS = {group.__name__: group for group in (clock, rules, larger, learned, questions)}
for group in sys.argv[1:] or GROUPS:
    for name, first, second, games, limit in GROUPS[group]():
        if not ROWS.exists() or name not in pd.read_csv(ROWS).match.array:
            how = {"positions": "openings-train", "adjudicate": 500, "draw": (35, 6, 12), **limit}
            match = workbench.match(first, second, games=games, out=RUNS / name.replace(" ", "-"), **how)
            print(name, match, sep="\n", flush=True)
            row = pd.concat([pd.DataFrame([{"group": group, "match": name}]), match.frame[COLUMNS]], axis=1)
            row.round(1).to_csv(ROWS, mode="a", header=not ROWS.exists(), index=False)
