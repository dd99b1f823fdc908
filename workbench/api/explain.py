"""`explain`: why an orderer puts a position's moves in the order it does."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench import documents, suites
from workbench.api import resolving
from workbench.api.arguments import OrdererSource, Positions, SearchSource
from workbench.api.result import Result
from workbench.errors import InputError
from workbench.kernel.constants import HASH_RULE, MAX_DEPTH
from workbench.kernel.exchange import see
from workbench.kernel.moves import decode
from workbench.kernel.picker import SCORE_SHIFT, move_in, rule_in
from workbench.kernel.tally import BudgetSpent
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.runner import Runner
from workbench.measure.searcher import Stop
from workbench.reports.explanations import as_notebook_html
from workbench.reports.rows import as_text
from workbench.searches.player import Player
from workbench.suites import Position

if TYPE_CHECKING:
    from pandas import DataFrame

COLUMNS = ("move", "san", "score", "rule", "see")
SPENDING = ("tried", "nodes")


@dataclass(eq=False, repr=False)
class Explanation(Result):
    """`frame` has the legal moves in order. Given a depth, `tried` and `nodes` tell how its last iteration went."""

    fen: str
    orderer: str
    depth: int | None
    against: str | None = None  # the orderer of the `other_` columns

    @property
    def parting(self) -> str | None:
        """Where the two orderers first try different moves."""
        if self.against is None:
            return None
        ours, theirs = (self.frame.sort_values(column).san.tolist() for column in ("tried", "other_tried"))
        for number, (one, other) in enumerate(zip(ours, theirs, strict=True), 1):
            if one != other:
                return f"They part at move {number}: {self.orderer} tries {one}, {self.against} tries {other}."
        return f"{self.orderer} and {self.against} try the root's moves in the same order."

    def _repr_html_(self) -> str:
        return as_notebook_html(self.frame, self.fen, self.orderer, self.depth, self.against, self.parting)

    def __str__(self) -> str:
        rows = as_text(self.frame) if len(self.frame) else "The game is over: there is no legal move."
        return "\n".join(filter(None, [rows, self.parting]))


def _ordered_rows(player: Player, position: Position, depth: int) -> dict[int, dict[str, Any]]:
    board, rows = position.board(), {}
    keys = player.ordered_root(depth)
    for key in keys:
        code, rule = move_in(player.root, key), rule_in(key)
        score = None if rule == HASH_RULE else key >> SCORE_SHIFT
        facts = (
            decode(code).uci(),
            board.san(decode(code)),
            score,
            player.rule_name(rule),
            see(player.root["board"], code),
        )
        terms = {
            f"term_{name}" if name in COLUMNS + SPENDING else name: value
            for name, value in player.term_values(code).items()
            if (name, value) != ("see", facts[-1])
        }
        rows[code] = dict(zip(COLUMNS, facts, strict=True)) | terms
    return rows


def _rows(searcher: KernelSearcher, position: Position, depth: int | None, stop: Stop) -> list[dict[str, Any]]:
    player = searcher.player(stop)
    player.set_up(position.fen, position.moves)
    if depth is None:
        return list(_ordered_rows(player, position, 1).values())
    if searcher.settings.deepening:
        player.deepen(1, depth - 1)
    rows = _ordered_rows(player, position, depth)
    player.deepen(depth, depth)
    spent = np.diff([*player.state["root_marks"][: len(rows)], player.state["nodes"]])
    for index, nodes in enumerate(spent):
        rows[move_in(player.root, player.root["moves"][index])] |= {"tried": index + 1, "nodes": nodes}
    return list(rows.values())


def _frame(searcher: KernelSearcher, position: Position, depth: int | None) -> "DataFrame":
    import pandas as pd

    try:
        with Runner(jobs=1, cache=False) as runner:  # off the main thread, so that Ctrl-C is heard
            rows = runner.workers.executor.submit(_rows, searcher, position, depth, runner.stop).result()
    except BudgetSpent:
        raise InputError(f"depth {depth} needs more nodes than search.max_nodes allows") from None
    return pd.DataFrame(rows, columns=None if rows else COLUMNS + SPENDING).astype({"score": "Int64"})


def explain(
    orderer: "OrdererSource | Positions",
    position: "Positions | None" = None,
    depth: int | None = None,
    *,
    against: OrdererSource | None = None,
    search: SearchSource | None = None,
) -> Explanation:
    """The legal moves in the orderer's order: with empty memory, or as a search to `depth` leaves it.

    Given a position alone, the orderer is `classical`. `against` names a second orderer to set beside the first.
    """
    if position is None:
        orderer, position = "classical", orderer
    depth = None if depth is None else documents.integer(depth, "depth", 1, MAX_DEPTH)
    first, *second = [resolving.kernel_searcher(source, search) for source in [orderer, against][: 1 + bool(against)]]
    root = suites.load(position, limit=1).positions[0]
    frame = _frame(first, root, depth)
    if not second:
        return Explanation(frame, root.root_fen, first.name, depth)
    other = _frame(second[0], root, depth)
    if depth is None:
        frame["tried"], other["tried"] = frame.index + 1, other.index + 1
    other = other.set_index("move").filter(["rule", *SPENDING]).add_prefix("other_")
    return Explanation(frame.join(other, on="move"), root.root_fen, first.name, depth, second[0].name)
