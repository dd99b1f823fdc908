"""Asks why the gain fades. It takes a few minutes.

tree.csv has the nodes that Ethereal needs with the add-on, by the least depth at which that is used.
refutations.csv has, by a node's depth, the share of its quiet refutations that still refute six plies deeper.
"""

import runpy
from pathlib import Path

import chess.engine
import pandas as pd

import workbench
from workbench import suites

HERE = Path(__file__).parent
DEEPER = """if (refutes[count] && depth <= 6) {
    int holds = 0;
    for (int deeper = depth + 1; deeper <= depth + 5; deeper += 2)
        holds = -search(thread, &line, -beta, 1 - beta, deeper, height + 1) >= beta;
    printf("info string deeper %d %d\\n", depth, holds);
}"""

example = runpy.run_path(HERE.parents[1] / "examples/ethereal/build.py")
program = example["build"](HERE / "tables.toml", "fading", [("glue.h", "refutes[count] = -search(", DEEPER)])

sides = [example["ethereal"]("fading", AddOnDepth=least).named(f"from depth {least}") for least in (1, 3, 5)]
how = {"search": {"memory": "game"}, "positions": "turns-validation", "limit": 256, "depth": [12, 13]}
tree = workbench.compare(example["ethereal"]("fading", AddOnScale=0), *sides, **how).frame
tree[["depth", "orderer", "ratio", "low", "high"]].round(3).to_csv(HERE / "tree.csv", index=False)

rows = []
with chess.engine.SimpleEngine.popen_uci(str(program)) as engine:
    engine.configure({"AddOnScale": 0, "Samples": 1_000})
    for turn in suites.load("turns-validation", limit=320).positions:
        with engine.analysis(turn.board(), chess.engine.Limit(depth=13), game=turn.game) as search:
            said = [info.get("string", "").split() for info in search]
        rows += [[int(word) for word in words[1:]] for words in said if words[:1] == ["deeper"]]
holds = pd.DataFrame(rows, columns=["depth", "holds"]).groupby("depth").holds
holds.agg(refutations="size", holds="mean").round(3).to_csv(HERE / "refutations.csv")
