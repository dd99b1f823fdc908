import chess
import numpy as np
import pytest

import workbench
from tests.support import BENCH
from workbench.learning.patterns import STARTS
from workbench.learning.target import Target
from workbench.orderers.terms.patterns import SHAPES
from workbench.orderers.weights import Weights

WORTH = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9, chess.KING: 99}
ENGINE = {"extends": "engine", "memory": "game"}


def filled_with(weight):
    weights = Weights({name: np.full(shape, weight, np.float32) for name, shape in SHAPES.items()})
    return workbench.orderer("tournament").extended({"terms": {"patterns": {"weights": weights}}})


def described(board, move, see):
    """The cells of the tables that depend on the board alone, by python-chess."""
    us, piece = board.turn, board.piece_type_at(move.from_square)

    def attacked(square):
        return board.is_attacked_by(not us, square)

    def by_lesser(square, kind):
        return any(WORTH[board.piece_type_at(at)] < WORTH[kind] for at in board.attackers(not us, square))

    def in_danger(square):
        loose = attacked(square) and not board.is_attacked_by(us, square)
        return loose or by_lesser(square, board.piece_type_at(square))

    def half_board(square):
        file, rank = chess.square_file(square), chess.square_rank(square)
        return 4 * (rank if us else 7 - rank) + min(file, 7 - file)

    origin, target, check = move.from_square, move.to_square, board.gives_check(move)
    lost = by_lesser(target, piece) or (attacked(target) and see < 0)
    doubled = board.copy()
    doubled.set_piece_at(target, chess.Piece(piece, us))
    attacks = doubled.attacks(target)
    victims = {at: board.piece_type_at(at) for at in attacks & board.occupied_co[not us]}
    prey = [
        kind for at, kind in victims.items() if kind < chess.KING and (WORTH[kind] > WORTH[piece] or not attacked(at))
    ]
    if len(prey) > 1:
        threat = 6 + (len(prey) - prey.count(chess.PAWN) > 1)
    else:
        threat = {1: 2, 3: 3, 5: 4, 9: 5}[WORTH[prey[0]]] if prey else bool(victims)
    hung = {kind: [at for at in board.pieces(kind, us) if in_danger(at)] for kind in range(1, 6)}
    hanging = max((kind for kind in hung if hung[kind]), default=0)
    care = 2 * (origin in hung.get(hanging, [])) + any(at in attacks for at in hung.get(hanging, []))
    phase = sum({3: 1, 5: 2, 9: 4}.get(WORTH[it.piece_type], 0) for it in board.piece_map().values())
    staged, zone = 6 * (phase <= 8) + piece - 1, chess.BB_KING_ATTACKS[board.king(not us)]
    leaves = attacked(origin) + in_danger(origin) + by_lesser(origin, piece)
    return {
        "arrival": (staged, half_board(target)),
        "departure": (staged, half_board(origin)),
        "safety": (piece - 1, leaves, attacked(target) + lost + by_lesser(target, piece)),
        "threat": (piece - 1, threat, lost),
        "king_zone": (staged, check, min(len(attacks & zone), 3)),
        "hanging": (hanging, care, check),
    }


def test_each_table_is_read_where_python_chess_says():
    start = workbench.orderer("tournament")
    reader = Target.find(start, "quiets", ["see"], with_patterns=True).with_features(start)
    threats = set()
    for fen in BENCH:
        board = chess.Board(fen)
        for row in workbench.explain(reader, fen, depth=1).frame.to_dict("records"):
            move = chess.Move.from_uci(row["move"])
            if board.is_capture(move) or move.promotion:
                assert row["patterns"] == 0
                continue
            cells = {name: row[f"{name}_cell"] - at for name, at in zip(SHAPES, STARTS, strict=False)}
            read = {name: np.unravel_index(cell, SHAPES[name]) for name, cell in cells.items()}
            expected = described(board, move, row["see"])
            assert {name: read[name] for name in expected} == expected, (fen, move)
            total = sum(start.terms["patterns"].arrays[name][cell].item() for name, cell in read.items())
            assert row["patterns"] == total + start.parameters["patterns.bias"]
            threats.add(expected["threat"][1])
    assert threats >= set(range(7))


def test_patterns_are_learned_from_an_engines_nodes_and_feed_its_pruning(tmp_path):
    sets = {"positions": "turns-train", "limit": 160, "validation": "turns-validation", "validation_limit": 32}
    how = {"model": "patterns", "label": "refutation", "depth": 5, "density": 2000, "rounds": 1, "epochs": 5}
    training = workbench.train(filled_with(0).rebuilt(history={}), **sets, **how, search=ENGINE, out=tmp_path)
    assert training.decision.action != "use it"
    learned = workbench.orderer(tmp_path / "round-1.toml")
    assert learned.parameters["history_sum.add.patterns"] > 0
    by_target = learned.terms["patterns"].arrays["safety"][chess.QUEEN - 1, 0]
    assert by_target[0] > by_target[3]  # a queen does better on a free square than where a lesser piece takes her


@pytest.mark.parametrize("weight", [0.5, 40_000])
def test_weights_that_do_not_fit_the_tables_are_refused(weight):
    with pytest.raises(workbench.InputError, match="outlook should hold whole numbers of 16 bits"):
        filled_with(weight)
