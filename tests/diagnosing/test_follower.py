"""The follower rebuilds the tree that a random search on python-chess really had."""

import random
from dataclasses import dataclass

import chess
import pytest

from tests.support import random_boards
from workbench import InputError
from workbench.engines.traces.board import WHITE, after, as_chess_board, fits, move_of, squares_of
from workbench.engines.traces.follower import Doubts, Follower

BOARDS = list(random_boards(seed=1, games=6, plies=60, every=20))
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


@dataclass
class RandomSearch:
    """Tries random moves with the habits of real searches. It keeps its lines, and each visit as it really was."""

    null: str = ""  # how a null move shows: "counted" or "uncounted" as a ply, or "printed"
    repeats: bool = False  # searches a move again, with a second line, as after a reduction
    prints_illegal: bool = False
    prefix: str = ""

    def __post_init__(self):
        self.chance = random.Random(0)
        self.lines = []
        self.visits = []

    def say(self, *words):
        self.lines.append(self.prefix + " ".join(map(str, words)))

    def pass_the_move(self, board, ply, depth):
        if self.null == "printed":
            self.say("try", ply, "0000")
        board.push(chess.Move.null())
        self.search(board, ply + (self.null != "uncounted"), depth - 1, may_pass=False)
        board.pop()

    def search(self, board, ply, depth, may_pass=True):
        if depth < 0:
            return
        if self.null and may_pass and depth and not board.is_check() and self.chance.random() < 0.3:
            self.pass_the_move(board, ply, depth)
        moves = list(board.pseudo_legal_moves if self.prints_illegal else board.legal_moves)
        tried = self.chance.sample(moves, min(3, len(moves)))
        for move in tried:
            for _ in range(1 + (self.repeats and depth == 0 and self.chance.random() < 0.3)):
                self.say("try" if depth else "qtry", ply, move.uci())
            if board.is_legal(move):
                board.push(move)
                self.search(board, ply + 1, depth - 1)
                board.pop()
        has_cut = bool(tried) and self.chance.random() < 0.5
        if has_cut:
            self.say("cut", ply)
        if tried:
            self.visits.append((board.board_fen(), board.turn, [move.uci() for move in tried], has_cut, not depth))


def followed(root, lines, most_tries=10**9):
    visits = []

    def keep(node):
        board = as_chess_board(node.squares, node.side, node.previous)
        moves = [move.uci for move in node.moves]
        visits.append((board.board_fen(), node.side == WHITE, moves, node.has_cut, node.is_quiescence))

    follower = Follower("toy", root, keep, Doubts())
    follower.end(follower.read(lines, most_tries))
    return visits, follower


@pytest.mark.parametrize("first_ply", [0, 1])
@pytest.mark.parametrize(
    "habits",
    [
        {},
        {"null": "counted"},
        {"null": "uncounted"},
        {"null": "printed"},
        {"repeats": True},
        {"prints_illegal": True},
        {"prefix": "info string "},
    ],
    ids=str,
)
def test_every_visit_is_rebuilt(habits, first_ply):
    for board in BOARDS:
        search = RandomSearch(**habits)
        search.search(board.copy(), first_ply, 3, may_pass=False)
        visits, follower = followed(board, ["info depth 1", *search.lines, "bestmove a1a1"])
        assert visits == search.visits
        assert follower.doubts.misfits == follower.doubts.rereadings == 0


def test_the_board_agrees_with_python_chess():
    kinds = set()
    for board in random_boards(seed=2, games=30, plies=100):
        squares = squares_of(board)
        side = WHITE if board.turn else 8
        for move in board.legal_moves:
            kinds |= {kind for kind in ("is_castling", "is_en_passant") if getattr(board, kind)(move)}
            assert fits(squares, side, move_of(move.uci()))
            assert not fits(squares, side ^ 8, move_of(move.uci()))
            board.push(move)
            assert after(squares, move_of(move.uci())) == squares_of(board)
            board.pop()
    assert len(kinds) == 2


def moves_at(visits, *moves):
    board = chess.Board()
    for move in moves:
        board.push_uci(move)
    return [visit[2] for visit in visits if visit[:2] == (board.board_fen(), board.turn)]


def test_a_move_that_comes_again_later_begins_a_new_visit():
    lines = ["try 0 e2e4", "try 1 e7e5", "try 1 c7c5", "try 1 e7e5", "try 1 d7d5", "cut 1"]
    visits, _ = followed(chess.Board(), lines)
    assert moves_at(visits, "e2e4") == [["e7e5", "c7c5"], ["e7e5", "d7d5"]]


def test_a_singular_search_may_come_between_a_moves_line_and_its_search():
    lines = ["try 0 e2e4", "try 1 d7d5", "try 1 a7a6", "try 1 b7b6", "try 2 e4d5"]
    visits, follower = followed(chess.Board(), lines)
    assert moves_at(visits, "e2e4", "d7d5") == [["e4d5"]]
    assert (follower.doubts.rereadings, follower.doubts.misfits) == (1, 0)


def test_reading_stops_at_the_budget_and_leaves_out_the_unfinished_visits():
    lines = ["try 0 e2e4", "try 1 e7e5", "cut 1", "try 0 d2d4", "try 1 d7d5", "try 1 nonsense"]
    visits, follower = followed(chess.Board(), lines, most_tries=4)
    assert follower.tries == 4
    assert (moves_at(visits, "e2e4"), moves_at(visits, "d2d4")) == ([["e7e5"]], [])


def test_one_stray_line_is_skipped_with_the_lines_below_it():
    lines = ["try 0 e2e4", "try 1 a5a4", "try 2 h2h4", "try 0 d2d4", "try 1 d7d5"]
    visits, follower = followed(chess.Board(), lines)
    assert (follower.doubts.misfits, follower.doubts.skipped) == (1, 2)
    assert moves_at(visits, "d2d4") == [["d7d5"]]


@pytest.mark.parametrize(
    ("lines", "slip"),
    [
        (["try 1 e2e4", "try 2 d2d4", "try 2 c2c4", "try 1 e7e5"], "not of the side to move"),
        (["try 2 e2e4", "try 1 e7e5"], "the depth that is left"),
        (["try 1 e7e6"], "upside down"),
        (["try 0 e2e4", "qtry 0 e7e5"], "must continue from the ply of the main search"),
        (["try 0 e2e4", *["try 1 d7d5", "try 2 e4e5", "try 2 d1d7"] * 20], "a move is searched without its line"),
        (["try 0 Nf3"], "not in UCI's notation"),
        (["try 0 796"], "not in UCI's notation"),
        (["try e2e4"], "no ply"),
        (["try 0 e2e4try 1 e7e5"], "run together"),
    ],
)
def test_a_slip_is_named_with_its_line(lines, slip):
    with pytest.raises(InputError, match=slip) as refusal:
        followed(chess.Board(), lines)
    assert f"`{lines[-1]}`" in str(refusal.value)


def test_a_root_that_prints_no_moves_is_named_with_the_position():
    with pytest.raises(InputError, match="root's own moves are not printed") as refusal:
        followed(chess.Board(KIWIPETE), ["try 1 a6e2"])
    assert KIWIPETE in str(refusal.value)
