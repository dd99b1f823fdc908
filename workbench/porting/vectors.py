"""Test vectors for a port: what the real scorer gives some moves, with empty memory."""

from collections import Counter
from typing import NamedTuple

import chess

from workbench.kernel.constants import INFINITY
from workbench.kernel.moves import decode
from workbench.kernel.picker import SCORE_SHIFT, move_in, rule_in
from workbench.kernel.settings import Settings
from workbench.orderers.compile.program import Program
from workbench.orderers.orderer import Orderer
from workbench.searches.player import Player

# Between them: each attacker with each victim, castling, en passant, promotions, a check, and both colours.
POSITIONS = (
    "r3k2r/1P3ppp/2n2n2/3pP3/1b4b1/2N2N2/P4PPP/R1B1K2R w KQkq d6 0 1",
    "r3k2r/p4ppp/2n5/3P4/2B1pP2/8/1p2N1PP/R3K2R b KQkq f3 0 1",
    "8/2pNB1k1/1NQ2q2/2rb2P1/nPp1BRb1/1P1p2KP/r1R3np/8 w - - 0 1",
    "8/N3r1p1/nKbrPP2/p1pP2P1/B5Qn/2RNp1Bk/1b1q2R1/8 b - - 0 1",
)
QUIETS_A_RULE = 6  # in each position
ROOT = (1, -INFINITY, INFINITY)  # depth, alpha and beta, as in `explain`
INNER_NODES = ((1, -1, 0), (4, -1, 0), (8, -1, 0))


class Vector(NamedTuple):
    fen: str
    move: str
    score: int
    rule: str
    depth: int
    alpha: int
    beta: int


def _scored(player: Player, fen: str, node: tuple[int, int, int]) -> list[Vector]:
    player.set_up(fen)
    root = player.root
    moves = [move_in(root, key) for key in player.ordered_root(1)]
    root["depth"], root["alpha"], root["beta"] = node
    root["cut_node"] = node != ROOT
    root["moves"][: len(moves)] = moves
    player.run_hook(player.program.hook("score"))
    return [
        Vector(fen, decode(move_in(root, key)).uci(), key >> SCORE_SHIFT, player.rule_name(rule_in(key)), *node)
        for key in sorted(root["moves"][: len(moves)].tolist(), reverse=True)
    ]


def _thinned(vectors: list[Vector], board: chess.Board) -> list[Vector]:
    """All tactical moves and castling, and a few of each rule's other moves."""
    kept = []
    quiets = Counter[str]()
    for vector in vectors:
        move = chess.Move.from_uci(vector.move)
        plain = not (move.promotion or board.is_capture(move) or board.is_castling(move))
        quiets[vector.rule] += plain
        if not plain or quiets[vector.rule] <= QUIETS_A_RULE:
            kept.append(vector)
    return kept


def vectors(orderer: Orderer) -> tuple[list[Vector], list[Vector]]:
    """Those of the root, and those of zero-window nodes where the orderer scores otherwise."""
    player = Player(Settings(table_bits=0))
    at_root = list[Vector]()
    inner = list[Vector]()
    player.install(Program(orderer))
    for fen in POSITIONS:
        seen = set()
        for node in (ROOT, *INNER_NODES):
            found = _scored(player, fen, node)
            new = [vector for vector in found if vector[:4] not in seen]
            seen |= {vector[:4] for vector in found}
            (at_root if node == ROOT else inner).extend(_thinned(new, chess.Board(fen)))
    return at_root, inner
