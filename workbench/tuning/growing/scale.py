"""The scale of an orderer: which scores each rule really gives, in the middle of a search."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle
from typing import NamedTuple

import numpy as np

from workbench.kernel.constants import HASH_RULE
from workbench.kernel.picker import SCORE_SHIFT
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.orderers.orderer import Orderer
from workbench.searches.ordering import Ordering
from workbench.suites import Position

CHILDREN = 6  # of each position, whose moves are scored. The root itself has no killers
DEPTHS_LEFT = (1, 2, 3)  # that these children are given in turn
RARE = 0.02  # the share of a rule's scores, at each end, that is left out of its band
MAIN_SHARE = 0.15  # of the quiet moves, or of the tactical ones: a rule that scores more is one of their main rules


class Scored(NamedTuple):
    rule: str
    score: int
    is_tactical: bool


@dataclass(frozen=True)
class Band:
    """Rules whose scores overlap, and the scores between which nearly all their moves lie."""

    rules: tuple[str, ...]
    low: int
    high: int


def scored_moves(orderer: Orderer, positions: Sequence[Position], depth: int) -> list[Scored]:
    """Search each position, and then score the moves of some of its children with the memory that the search left."""
    player = KernelSearcher(orderer, all_terms=True).new_player()
    depths_left = cycle(DEPTHS_LEFT)
    scored = []
    for position in positions:
        player.set_up(position.fen, position.moves)
        player.forget()
        player.deepen(1, depth)
        board = position.board()
        ordering = Ordering(player, board)
        root_moves = list(board.legal_moves)
        for root_move in root_moves[:: max(len(root_moves) // CHILDREN, 1)]:
            board.push(root_move)
            moves = list(ordering.moves(board, next(depths_left)))
            keys = player.state["frames"][1]["moves"][: len(moves)].tolist()  # in the order of the moves
            for move, key in zip(moves, keys, strict=True):
                is_tactical = board.is_capture(move) or move.promotion is not None
                scored.append(Scored(player.rule_name(key & HASH_RULE), key >> SCORE_SHIFT, is_tactical))
            board.pop()
    return scored


class Scale:
    def __init__(self, orderer: Orderer, positions: Sequence[Position], depth: int) -> None:
        self.orderer = orderer
        self.moves = scored_moves(orderer, positions, depth)

    def scores(self, rules: Sequence[str]) -> list[int]:
        return [move.score for move in self.moves if move.rule in rules]

    def main_rules(self, tactical: bool) -> list[str]:
        """The rules that score most of the tactical moves, or most of the quiet ones."""
        rules = [move.rule for move in self.moves if move.is_tactical == tactical]
        return [rule.name for rule in self.orderer.rules if rules.count(rule.name) > MAIN_SHARE * len(rules)]

    @cached_property
    def bands(self) -> list[Band]:
        """From the lowest up. A rule that scored no move of the sample stands at its base."""
        apart = []
        for rule in self.orderer.rules:
            low, high = np.quantile(self.scores([rule.name]) or [rule.base], [RARE, 1 - RARE], method="nearest")
            apart += [Band((rule.name,), int(low), int(high))] if rule.enabled else []
        bands: list[Band] = []
        for band in sorted(apart, key=lambda band: band.low):
            if bands and band.low <= bands[-1].high:
                below = bands.pop()
                band = Band(below.rules + band.rules, below.low, max(below.high, band.high))
            bands.append(band)
        return bands
