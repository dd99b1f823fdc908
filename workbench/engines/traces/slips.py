"""The message on a line that cannot be followed: the line, the position, and the slip that probably caused it."""

from collections.abc import Sequence

import chess

from workbench.engines.traces.board import BLACK, NULL, TYPE, Move, after, as_chess_board, fits, move_of
from workbench.engines.traces.lines import Step, step_of
from workbench.engines.traces.nodes import Node

SHOWN_LINES = 5
FLIPS = (56, 63)  # that turn a square's number into the one across the board: by ranks, and by ranks and files
FLIPPED = "The board seems to be upside down. Print the move as for `bestmove`"
UNPRINTED_ROOT = (
    "It is the opponent's move, so the root's own moves are not printed. Print `try` in the root's loop too"
)
UNPRINTED = (
    "Probably a move is searched without its line being printed: look at the hash move, ProbCut, and any other loop "
    "over moves. Otherwise PLY is wrong, or several threads are searching"
)


def _mirrored(move: Move, flip: int) -> Move:
    names = [chess.square_name(square ^ flip) for square in (move.origin, move.target)]
    return move_of("".join(names) + move.uci[4:])


def _at_the_root(root: Node, step: Step, move: Move, earlier: Step | None) -> str | None:
    """Name a slip that shows at the root."""
    if step.is_quiescence and earlier:
        return "The PLY of `qtry` must continue from the ply of the main search, and not start again"
    if earlier and earlier.ply == step.ply + 1 and earlier.move and fits(root.squares, root.side, earlier.move):
        return "PLY seems to be the depth that is left. Print the distance from the root"
    slips = []
    if not earlier and fits(root.squares, root.side ^ BLACK, move):
        slips.append(UNPRINTED_ROOT)
    if any(fits(root.squares, root.side, _mirrored(move, flip)) for flip in FLIPS):
        slips.append(FLIPPED)
    return ". Or else: ".join(slips) or None


def _slip(node: Node, step: Step, earlier: Step | None) -> str:
    move = step.move or NULL
    if not node.parent and (slip := _at_the_root(node, step, move, earlier)):
        return slip
    if step.ply != node.ply:
        return "PLY must be the distance from the root. The ply of the trace's first line is taken as the root's"
    if not move.promotion and fits(node.squares, node.side, move_of(move.uci + "q")):
        return "A promotion needs its piece, as in e7e8q"
    if node.moves and fits(after(node.squares, node.moves[-1]), node.side ^ BLACK, move):
        return f"It fits as a reply to {node.moves[-1].uci}, so its PLY should be {step.ply + 1}"
    return UNPRINTED


def _obstacle(node: Node, move: Move) -> str:
    piece = node.squares[move.origin]
    origin = chess.square_name(move.origin)
    if not piece:
        return f"no piece stands on {origin}"
    if piece & BLACK != node.side:
        return f"the {chess.piece_name(piece & TYPE)} on {origin} is not of the side to move"
    return (
        "the ply is wrong"
        if fits(node.squares, node.side, move)
        else f"the {chess.piece_name(piece & TYPE)} cannot go there"
    )


def message(name: str, root: chess.Board, node: Node, step: Step, lines: Sequence[str]) -> str:
    """`lines` are the last few of the trace. They end with the one that does not fit at this node."""
    *before, line = [line.strip() for line in lines]
    tries = [earlier for earlier in map(step_of, before) if earlier and earlier.move]
    moves = " ".join(passed.previous.uci for passed in node.path()[1:])
    where = as_chess_board(node.squares, node.side, node.previous).fen() if moves else root.fen()
    how = f", after {moves} from {root.fen()}" if moves else ", which is the root"
    context = f" The lines before it: {'; '.join(before)}." if before else ""
    return (
        f"{name}: cannot follow the line `{line}` of its trace: {_obstacle(node, step.move or NULL)} in {where}{how}. "
        f"{_slip(node, step, tries[-1] if tries else None)}.{context}"
    )
