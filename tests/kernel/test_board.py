import chess
import pytest
from chess.polyglot import zobrist_hash

import workbench
from benchmarks import board_search
from tests.support import cases, random_boards
from workbench.kernel.board import likely_key
from workbench.kernel.evaluation.piece_squares import full_evaluation
from workbench.kernel.exchange import see, see_at_least
from workbench.kernel.generation import ALL, count_moves, generate
from workbench.kernel.machine import Machine
from workbench.kernel.moves import decode, encode
from workbench.kernel.settings import Settings
from workbench.suites import load


@pytest.fixture(scope="module")
def machine():
    return Machine(Settings(table_bits=0))


def test_moves_keys_and_evaluation_follow_python_chess(machine):
    for board in random_boards(seed=1, games=30):
        machine.set_up(board.root().fen(en_passant="fen"), tuple(move.uci() for move in board.move_stack))
        root = machine.root
        moves = [decode(int(code)) for code in root["moves"][: generate(root, 0, ALL)]]
        assert sorted(moves, key=str) == sorted(board.legal_moves, key=str), board.fen()
        assert count_moves(root) == len(moves)
        assert int(root["board"]["key"]) % 2**64 == zobrist_hash(board)
        assert full_evaluation(root["board"]) == board_search.evaluate(board)


def test_the_prefetched_key_is_the_childs_after_a_plain_move(machine):
    for board in random_boards(seed=3, games=5, every=4):
        board.castling_rights, board.ep_square = 0, None
        machine.set_up(board.fen())
        for move in board.legal_moves:
            child = board.copy(stack=False)
            child.push(move)
            if not (move.promotion or child.ep_square):
                assert likely_key(machine.root["board"], encode(move)) % 2**64 == zobrist_hash(child)


@pytest.mark.parametrize("row", cases("rules.tsv"), ids=lambda row: row["name"])
def test_perft_at_the_edges_of_the_rules(machine, row):
    machine.set_up(row["fen"])
    assert [machine.perft(depth) for depth in (1, 2, 3)] == [int(row[f"perft{depth}"]) for depth in (1, 2, 3)]


@pytest.mark.filterwarnings("ignore::workbench.InputWarning")
def test_public_perft_suites(machine, public):
    checked = 0
    for path in sorted((public / "perft").iterdir()):
        for position in load(path, skip_invalid=True).positions:
            machine.set_up(position.fen)
            for tag, leaves in position.tags.items():
                if tag[0] == "D" and tag[1:].isdigit() and int(leaves) <= 10**6:
                    assert machine.perft(int(tag[1:])) == int(leaves), (position.source, tag)
                    checked += 1
    assert checked > 10_000


@pytest.mark.parametrize("row", cases("see.tsv"), ids=lambda row: row["name"])
def test_exchange_cases(machine, row):
    machine.set_up(row["fen"])
    assert see(machine.root["board"], encode(chess.Move.from_uci(row["move"]))) == int(row["see"])


def test_exchanges_follow_a_plain_recursion(machine):
    for board in random_boards(seed=2, games=20, every=4):
        machine.set_up(board.fen())
        for move in board.legal_moves:
            value, given = board_search.see(board, move), (machine.root["board"], encode(move))
            assert see(*given) == value, (board.fen(), move)
            assert see_at_least(*given, value)
            assert not see_at_least(*given, value + 1)


def test_an_illegal_position_never_reaches_the_kernel(machine):
    with pytest.raises(workbench.InputError, match="not a legal position"):
        machine.set_up("8/8/8/8/8/8/8/K7 w - - 0 1")
