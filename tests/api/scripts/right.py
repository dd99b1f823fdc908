"""A user's script that a type checker must pass."""

from collections.abc import Sequence
from pathlib import Path

import chess

import workbench


@workbench.term
def forward(node: workbench.Node, move: workbench.Move) -> int:
    return (move.target // 8 - move.origin // 8) * (1 if node.white_to_move else -1)


def checks(board: chess.Board, move: chess.Move) -> bool:
    return board.gives_check(move)


class Mine:
    name = "mine"

    def search(self, positions: Sequence[workbench.Position], depth: int, stop: object) -> list[workbench.Count]:
        return [workbench.Count(depth) for _ in positions]


mine = workbench.orderer("classical", set={"hash_move": False}).with_term(forward)
comparison = workbench.compare("classical", mine, Path("my.toml"), forward, checks, Mine(), depth=[3, 4], limit=10)
report: Path = comparison.save("runs/mine")
print(comparison.counts.totals, comparison.worst(3).frame)
workbench.count(["classical", "modern"], [chess.Board(), "startpos"], range(1, 4), search={"lmr": True})
verdict: str = workbench.tune(start=mine, train={"from": "train", "limit": 99}, sampler="tpe", depth=3).verdict
workbench.tune("quickstart").best.save("best.toml")
workbench.compare("none", "hash", "killers", "modern", depth=3)
workbench.train(mine).best.save("best.toml")

if isinstance(saved := workbench.load_result("runs/mine"), workbench.Comparison):
    print(saved.baseline, workbench.__version__)
