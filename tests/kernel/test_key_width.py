import chess
import chess.polyglot
import pytest

import workbench
from benchmarks import board_search
from tests.support import BENCH, search_one

PLAIN = {"algorithm": "alphabeta", "quiescence": False}


class ShortKeys:
    """docs/search.md on a `chess.Board`, for the orderer `none`, and far from any draw or mate."""

    def __init__(self, key_bits, table_bits):
        self.key_bits, self.slots = key_bits, 2 ** min(key_bits, table_bits)
        self.table, self.nodes, self.collisions = {}, 0, 0

    def search(self, board, depth, ply=0, alpha=-32000, beta=32000):
        self.nodes += 1
        if not depth:
            return board_search.evaluate(board)
        key = chess.polyglot.zobrist_hash(board)
        if (entry := self.table.get(key % self.slots)) and (entry[0] - key) % 2**self.key_bits == 0:
            stored, stored_depth, score, low, high = entry
            self.collisions += stored != key
            if (
                ply
                and stored_depth == depth
                and (low < score < high or (score >= beta if score >= high else score <= alpha))
            ):
                return score
        best, flip = -32000, 0 if board.turn else 56
        for move in sorted(board.legal_moves, key=lambda it: (it.from_square ^ flip, it.to_square ^ flip)):
            board.push(move)
            best = max(best, -self.search(board, depth - 1, ply + 1, -beta, -max(alpha, best)))
            board.pop()
            if best >= beta:
                break
        self.table[key % self.slots] = key, depth, best, alpha, beta
        return best


@pytest.mark.parametrize(("key_bits", "table_bits"), [(5, 18), (7, 4)])
def test_short_keys_count_as_a_plain_search_with_them_does(key_bits, table_bits):
    board, plain = chess.Board(), ShortKeys(key_bits, table_bits)
    score = [plain.search(board, depth) for depth in (1, 2, 3)][-1]
    count = search_one("none", board.fen(), 3, key_bits=key_bits, table_bits=table_bits, **PLAIN)
    assert (count.nodes, count.score, count.profile.counters["collisions"]) == (plain.nodes, score, plain.collisions)
    assert plain.collisions > 0


@pytest.mark.parametrize(("orderer", "depth", "search"), [("classical", 5, {}), ("modern", 8, {"extends": "engine"})])
def test_a_long_key_changes_nothing_and_a_short_one_plays_no_illegal_move(orderer, depth, search):
    for fen in BENCH[:8]:
        whole, long, short = (search_one(orderer, fen, depth, key_bits=bits, **search) for bits in (64, 56, 6))
        assert (long.nodes, long.score, long.profile) == (whole.nodes, whole.score, whole.profile)
        assert "collisions" not in whole.profile.counters
        assert short.profile.counters["collisions"] > 0
        assert chess.Move.from_uci(short.best_move) in chess.Board(fen).legal_moves


def test_a_comparison_allows_short_keys_to_change_the_score():
    short = workbench.searcher("classical", {"key_bits": 6})
    assert workbench.compare("classical", short, positions=BENCH[:8], depth=4).frame.score_agreement[0] < 1


def test_the_selective_search_refuses_bits_that_it_could_not_check():
    with pytest.raises(workbench.InputError, match="key_bits needs table_bits of 16"):
        workbench.search({"extends": "engine", "key_bits": 24, "table_bits": 10})
