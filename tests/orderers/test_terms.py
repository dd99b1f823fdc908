import math

import chess
import pytest

import workbench
from benchmarks.board_search import VALUES, evaluate, is_tactical, see, square_value, victim
from tests.support import BENCH, random_boards, search_one
from workbench.kernel.moves import encode
from workbench.kernel.picker import sort_key
from workbench.measure.searcher import Stop
from workbench.orderers.term import known_terms

BETA = 32000


def after(board, move):
    board = board.copy(stack=False)
    board.push(move)
    return board


def exchanges(board):
    return [
        see(board, it) for it in board.legal_moves if is_tactical(board, it) and it.promotion in (None, chess.QUEEN)
    ]


def at_risk(board, move, square):
    piece = board.piece_type_at(move.from_square)
    attackers = [board.piece_type_at(at) for at in board.attackers(not board.turn, square)]
    return VALUES[piece] * any(it != chess.KING and VALUES[it] + 50 < VALUES[piece] for it in attackers)


def piece_square(board, move):
    piece = board.piece_type_at(move.from_square)
    table = piece + (piece == chess.KING and not board.queens)
    return square_value(table, board.turn, move.to_square) - square_value(table, board.turn, move.from_square)


def horizon_replies(board):
    return board.legal_moves.count() if board.is_check() else sum(gain >= 0 for gain in exchanges(board))


PLAIN = {
    "tactical": is_tactical,
    "capture": chess.Board.is_capture,
    "castling": chess.Board.is_castling,
    "gives_check": chess.Board.gives_check,
    "safe_check": lambda board, move: board.gives_check(move) and see(board, move) >= 0,
    "queen_trade": lambda board, move: victim(board, move) == chess.QUEEN,
    "piece_square": piece_square,
    "threat_left": lambda board, move: at_risk(board, move, move.from_square),
    "threat_entered": lambda board, move: at_risk(board, move, move.to_square),
    "static_eval": lambda board, move: evaluate(board),
    "in_check": lambda board, move: board.is_check(),
    "lead": lambda board, move: -evaluate(after(board, move)) - BETA,
    "counter_exchange": lambda board, move: max([0, *exchanges(after(board, move))]),
    "margin": lambda board, move: -evaluate(after(board, move)) - max([0, *exchanges(after(board, move))]) - BETA,
    "replies": lambda board, move: after(board, move).legal_moves.count(),
    "log_replies": lambda board, move: round(100 * math.log2(1 + after(board, move).legal_moves.count())),
    "horizon_replies": lambda board, move: horizon_replies(after(board, move)),
}


@pytest.fixture(scope="module")
def everything():
    names = [name for name, term in known_terms().items() if term.is_built_in and not term.layout]
    return workbench.orderer({"rule": [{"name": "idle", "enabled": False, "add": dict.fromkeys(names, 1)}]})


def test_terms_follow_python_chess(everything):
    for board in random_boards(seed=6, games=10, every=10):
        for row in workbench.explain(everything, board.fen()).frame.to_dict("records"):
            move = chess.Move.from_uci(row["move"])
            assert {name: row[name] for name in PLAIN} == {name: plain(board, move) for name, plain in PLAIN.items()}


def test_threat_made(everything):
    frame = workbench.explain(everything, "r3k3/p7/1p6/3N4/8/8/8/4K2R w - - 0 1").frame.set_index("san")
    assert frame.threat_made[["Nc7+", "Rh7", "Rh6", "Nf4"]].tolist() == [500, 0, 0, 0]


class Lessons:
    """Reports cutoffs at a node by hand, and reads what the terms then say."""

    def __init__(self, orderer, **values):
        values = {name.replace("__", "."): value for name, value in values.items()}
        self.player = workbench.searcher(orderer.with_parameters(values)).with_all_terms().player(Stop())
        self.player.set_up("rnbqkbnr/ppp1pppp/8/3p4/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2")

    def cutoff(self, depth, *tried):
        root, codes = self.player.root, [encode(chess.Move.from_uci(move)) for move in tried]
        root["depth"], root["tried"] = depth, len(codes)
        root["moves"][: len(codes)] = [sort_key(root, code, 0, 0) for code in codes]
        self.player.run_hook(self.player.program.hook("on_cutoff"), codes[-1])
        return self

    def values(self, term, *moves):
        return [self.player.term_values(encode(chess.Move.from_uci(move)))[term] for move in moves]


def test_killer_slots_and_repeat_rule(everything):
    for repeat, expected in (("to-front", [3, 1, 2, 0]), ("stays", [1, 2, 3, 0])):
        lessons = Lessons(everything, killer__slots=3, killer__repeat=repeat)
        for move in ("d2d3", "a2a3", "b2b3", "c2c3", "a2a3", "e4d5"):
            lessons.cutoff(1, move)
        assert lessons.values("killer", "a2a3", "b2b3", "c2c3", "d2d3") == expected
    assert Lessons(everything, killer__admit="all").cutoff(1, "e4d5").values("killer", "e4d5") == [2]


def test_history_cap_penalty_bound_and_ageing(everything):
    capped = Lessons(everything, history__limit=30).cutoff(4, "a2a3", "b2b3").cutoff(4, "b2b3")
    assert capped.values("history", "a2a3", "b2b3") == [0, 30]
    bounded = Lessons(
        everything, history__update="bounded", history__limit=100, history__penalty=100, history__ageing=50
    )
    bounded.cutoff(5, "a2a3", "e4d5", "b2b3").cutoff(5, "a2a3", "b2b3")
    assert bounded.values("history", "a2a3", "b2b3", "e4d5") == [-44, 44, 0]  # 25 + 25 - 25 * 25 / 100
    assert bounded.values("capture_history", "e4d5") == [-(32 * 25 + 64 * 5)]
    assert bounded.values("relative_history", "a2a3", "b2b3") == [0, 1000 * 2 // 3]
    assert bounded.values("pawn_history", "b2b3")[0] > 0
    bounded.player.age()
    assert bounded.values("history", "a2a3", "b2b3") == [-22, 22]


def test_history_by_piece_and_target(everything):
    by_piece = Lessons(everything, history__index="piece-to").cutoff(3, "g1f3")
    by_piece.player.set_up("4k3/8/8/4N3/8/8/5P2/4K3 w - - 0 1")
    assert by_piece.values("history", "e5f3", "f2f3") == [9, 0]


@pytest.mark.parametrize("term", ["continuation", "follow_up", "countermove"])
def test_terms_of_earlier_moves_act_below_the_root(term):
    modern = workbench.orderer("modern")
    without = modern.with_parameters({f"rule.quiets.add.{term}": 0})
    assert search_one(modern, BENCH[0], 5).nodes != search_one(without, BENCH[0], 5).nodes


def test_a_fixed_orderer_past_the_horizon():
    unordered = workbench.orderer({"horizon": "mvv-lva"})
    by_rules = workbench.orderer({"horizon": workbench.orderer("mvv-lva").document()["rule"]})
    fixed, own, none = (search_one(it, BENCH[0], 3, table_bits=0) for it in (unordered, by_rules, "none"))
    assert fixed.nodes == own.nodes < none.nodes
    assert fixed.nodes - fixed.quiescence_nodes == none.nodes - none.quiescence_nodes


def test_tie_seeds_give_different_but_repeatable_orders():
    orders = [
        workbench.explain(workbench.orderer("classical", set={"tie_seed": seed}), BENCH[0]).frame for seed in (1, 1, 2)
    ]
    assert orders[0].move.tolist() == orders[1].move.tolist() != orders[2].move.tolist()
    assert orders[0].score.tolist() == orders[2].score.tolist()
