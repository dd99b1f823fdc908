"""Writes key-width.csv: `python results/key-width/run.py`."""

from pathlib import Path

import pandas as pd

import workbench

TABLE_BITS = {"exact": 12, "engine": 16}  # small enough to fill up
CHECK_BITS = (0, 2, 4, 8, 12, 16)  # of the key, beyond those that choose the slot
EXACT = {"orderer": "classical", "positions": "validation", "limit": 200}, {}, (5, 6)
ENGINE = (
    {"orderer": "modern", "positions": "turns-validation", "limit": 192},
    {"extends": "engine", "memory": "game"},
    (9, 10),
)
DEEPER = 12  # the engine's search with whole keys, which judges its moves


def counted(where: dict, search: dict, depth: int) -> workbench.Counts:
    return workbench.count(where["orderer"], where["positions"], depth, limit=where["limit"], search=search, jobs=1)


def rows(name: str, where: dict, search: dict, depths: tuple[int, ...]):
    search = search | {"table_bits": TABLE_BITS[name]}
    judge = counted(where, search, DEEPER).frame if name == "engine" else None
    for depth in depths:
        whole = counted(where, search, depth)
        for bits in (*CHECK_BITS, 64 - TABLE_BITS[name]):
            key_bits = TABLE_BITS[name] + bits
            counts = whole if key_bits == 64 else counted(where, search | {"key_bits": key_bits}, depth)
            frame, base, counters = counts.frame, whole.frame, counts.counters
            yield {
                "search": name,
                "depth": depth,
                "key_bits": key_bits,
                "check_bits": bits,
                "positions": len(frame),
                "nodes": frame.nodes.sum(),
                "collisions": counters["count"][counters.counter == "collisions"].sum(),
                "other_score": (frame.score != base.score).sum(),
                "other_move": (frame.best_move != base.best_move).sum(),
                "deeper_move": None if judge is None else (frame.best_move == judge.best_move).sum(),
            }


if __name__ == "__main__":
    table = pd.DataFrame([*rows("exact", *EXACT), *rows("engine", *ENGINE)]).astype({"deeper_move": "Int64"})
    table.to_csv(Path(__file__).with_name("key-width.csv"), index=False)
    print(table.to_string(index=False))
