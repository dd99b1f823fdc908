"""`explain`: why an orderer puts a position's moves in the order it does."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from workbench import documents, suites
from workbench.errors import InputError
from workbench.inside import explanations, lines, tree
from workbench.inside.lines import Moves
from workbench.inside.spec import ExplainSpec
from workbench.kernel.constants import HASH_RULE
from workbench.kernel.exchange import see
from workbench.kernel.moves import decode
from workbench.kernel.picker import SCORE_SHIFT, move_in, rule_in
from workbench.kernel.tally import BudgetSpent
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.runner import aside
from workbench.measure.searcher import Stop
from workbench.reports import pictures
from workbench.reports.result import Rows
from workbench.rows import frame_of
from workbench.runs.outputs import Output
from workbench.searches.player import Player
from workbench.sides import resolving
from workbench.specs.spec import command
from workbench.suites import Position

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

COLUMNS = ("move", "san", "score", "rule", "see")
SPENDING = ("tried", "nodes")
TREE_DEPTH = 5

Found = TypeVar("Found")


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Rows):
    """The result of `explain`. `frame` has a row for each legal move, in the orderer's order.

    With a `depth`, the columns `tried` and `nodes` give each move's place and node count in the search's last
    iteration.

    With a `line`, the result describes the node that the line leads to. `path` has a row for each move of the line, and
    `visits` has a row for each time that the last iteration reached the node. `frame` has a row for each of the node's
    moves, with these columns:

    | column | meaning |
    |---|---|
    | `tried` | the move's place in the order, from 1. A skipped move has a place too |
    | `score`, `rule`, each term | the move's ordering score, the rule that gave it, and the value of each term |
    | `nodes` | the nodes of all the move's searches, including any that a search rule ran for it |
    | `searches` | how many times the move was searched |
    | `outcome` | `cutoff`, `new best`, `fails low`, `skipped`, `not tried` or `not generated` |
    | `pruned_by` | the search rule that skipped the move, or the reason why no reply to the move was searched |
    | `depth` | the depth of the move's last search |
    | `value` | the score of that search, for the side that moves. Outside the window it is only a bound |
    | `reduced_by`, `extended_by` | the search rule that asked for the largest reduction or extension |
    """

    fen: str
    orderer: str
    depth: int | None
    against: str | None = None  # the name of the second orderer, whose results are in the `other_` columns
    story: str | None = None  # with a line, a summary of what the search did at the end of that line
    path: "DataFrame | None" = None
    visits: "DataFrame | None" = None
    _grow: "Callable[[], DataFrame] | None" = None

    @cached_property
    def tree(self) -> "DataFrame":
        """A frame of the last iteration's `nodes`, by `orderer`, root `move` and `reply`.

        The column `wasted` counts the nodes under moves that were searched before another move caused a cutoff.
        """
        assert self._grow
        return self._grow()

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw `tree`. If `explain` was given no depth, the picture shows a search to depth 5."""
        from workbench.reports import figures

        return figures.tree(self.tree, ax)

    @property
    def parting(self) -> str | None:
        """With `against`, a sentence that says where the two orderers first try different moves. Otherwise None."""
        if self.against is None or (self.story and self.frame.empty):
            return None
        ours, theirs = (
            self.frame.dropna(subset=column).sort_values(column).san.tolist() for column in ("tried", "other_tried")
        )
        for number, (one, other) in enumerate(zip_longest(ours, theirs, fillvalue="none"), 1):
            if one != other:
                return (
                    f"The orders first differ at move {number}: {self.orderer} tries {one}, "
                    f"and {self.against} tries {other}."
                )
        moves = "these moves" if self.story else "the root's moves"
        return f"{self.orderer} and {self.against} try {moves} in the same order."

    def _parts(self) -> list[explanations.Part]:
        if self.story is None or self.path is None or self.visits is None:
            return [self.frame if len(self.frame) else explanations.GAME_OVER, self.parting or ""]
        return [*explanations.along_a_line(self.story, self.path, self.visits, self.frame), self.parting or ""]

    def _repr_html_(self) -> str:
        title = f"in the last iteration of a search to depth {self.depth}" if self.depth else "with empty memory"
        notes = [explanations.EARLIER_SCORES] if self.depth and not self.story else []
        picture = explanations.first_moves(self.frame, self.fen, self.against)
        return explanations.as_notebook_html(f"{self.orderer}, {title}", self._parts(), picture, notes, self.against)

    def __str__(self) -> str:
        return explanations.as_terminal_text(self._parts())


def _ordered_rows(player: Player, position: Position, depth: int) -> dict[int, dict[str, Any]]:
    board = position.board()
    rows = {}
    keys = player.ordered_root(depth)
    for key in keys:
        code = move_in(player.root, key)
        rule = rule_in(key)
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


def _root_rows(player: Player, position: Position, depth: int | None) -> list[dict[str, Any]]:
    if depth is None:
        return list(_ordered_rows(player, position, 1).values())
    rows = _ordered_rows(player, position, depth)
    player.deepen(depth, depth)
    spent = np.diff([*player.state["root_marks"][: player.root["tried"]], player.state["nodes"]])
    for index, nodes in enumerate(spent):
        rows[move_in(player.root, player.root["moves"][index])] |= {"tried": index + 1, "nodes": nodes}
    return list(rows.values())


def _before_last_iteration(
    searcher: KernelSearcher, position: Position, depth: int | None, look: Callable[[Player], Found]
) -> Found:
    def search(stop: Stop) -> Found:
        player = searcher.player(stop)
        player.set_up(position.fen, position.moves)
        if depth and searcher.settings.deepening:
            player.deepen(1, depth - 1)
        return look(player)

    try:
        return aside(search)
    except BudgetSpent:
        raise InputError(
            f"depth {depth} needs more nodes than search.max_nodes allows; lower the depth, or raise that limit"
        ) from None


def _at_root(searcher: KernelSearcher, root: Position, depth: int | None) -> Explanation:
    import pandas as pd

    rows = _before_last_iteration(searcher, root, depth, lambda player: _root_rows(player, root, depth))
    frame = pd.DataFrame(rows, columns=None if rows else COLUMNS + SPENDING).astype({"score": "Int64"})
    return Explanation(frame, root.root_fen, searcher.name, depth)


def _along(searcher: KernelSearcher, root: Position, depth: int, moves: Moves, visit: int | None) -> Explanation:
    board = root.board()
    line = lines.parsed(moves, board)
    told = _before_last_iteration(
        searcher, root, depth, lambda player: lines.account(player, board, depth, line, visit)
    )
    fen = lines.after(board, line).fen()
    return Explanation(told.moves, fen, searcher.name, depth, None, told.story, told.path, told.visits)


def _explained(spec: ExplainSpec, searcher: KernelSearcher, root: Position, visit: int | None) -> Explanation:
    searcher = searcher.with_all_terms()
    if spec.line is None or spec.depth is None:
        return _at_root(searcher, root, spec.depth)
    return _along(searcher, root, spec.depth, spec.line, visit)


def _trees(searchers: list[KernelSearcher], root: Position, depth: int) -> "DataFrame":
    look = partial(tree.rows, root=root.board(), depth=depth)
    rows = [
        {"orderer": searcher.name} | row
        for searcher in searchers
        for row in _before_last_iteration(searcher.with_all_terms(), root, depth, look)
    ]
    return frame_of(rows, ["orderer", "move", "reply", "nodes", "wasted"])


def _draw(explanation: Explanation, path: Path) -> None:
    kind = documents.choice(path.suffix.removeprefix("."), f"{path}: its ending", pictures.FORMATS)
    output = Output(path, "explain --tree")
    output.check()
    output.write(pictures.figure_file(explanation.plot, kind, dpi=130))


@command(ExplainSpec)
def explain(spec: ExplainSpec) -> Explanation:
    """Show a position's legal moves in the orderer's order, with the rule and the terms behind each score.

    Without `depth`, the orderer's memory is empty. With `depth`, the position is searched, and the result describes the
    last iteration. If you give only a position, the orderer is `classical`.

    `line` selects a node further down the tree by the moves that lead to it, such as "e4 e5". An empty string selects
    the root. The result is an `Explanation`.
    """
    orderer: Any = "classical" if spec.position is None else spec.orderer
    position: Any = spec.orderer if spec.position is None else spec.position
    searcher = resolving.kernel_searcher(orderer, spec.search, spec)
    rival = resolving.kernel_searcher(spec.against, spec.search) if spec.against else None
    root = suites.load(position, limit=1).positions[0]
    if searcher.definition.own:
        raise InputError("search: explain works only with the built-in search, not with a search written in Python")
    if rival and rival.name == searcher.name:
        rival.name += " again"
    first = _explained(spec, searcher, root, spec.visit)
    searchers = [searcher, rival] if rival else [searcher]
    first = replace(first, _grow=partial(_trees, searchers, root, spec.depth or TREE_DEPTH))
    if spec.tree:
        _draw(first, Path(spec.tree))
    if not rival:
        return first
    second = _explained(spec, rival, root, None)
    if spec.depth is None:
        for frame in (first.frame, second.frame):
            frame["tried"] = frame.index + 1
    other = second.frame.set_index("move").filter(["rule", *SPENDING]).add_prefix("other_")
    return replace(first, frame=first.frame.join(other, on="move"), against=second.orderer)
