"""Whatever the EPD writer writes, python-chess and our reader both read back."""

import random
from pathlib import Path

import chess
import pytest

from workbench.errors import InputError
from workbench.suites import Position, load, write_epd

pytestmark = pytest.mark.filterwarnings("ignore:.*duplicated", "error:(?s).*(repaired|ignored)")

SCRAPS = [*"\"\\;,' \t\r\n#{[-+7", "\u00f6", "\u201c", "\u2028", " bm e4", "id ", "2; 40", chess.STARTING_FEN]
FORMATS = Path(__file__).parents[1] / "formats"


def wander(board, plies, generator):
    """Random moves, played on the board, none of which ends the game."""
    for _ in range(plies):
        board.push(move := generator.choice(list(board.legal_moves)))
        if not any(board.legal_moves):
            board.pop()
            return
        yield move


def random_position(generator):
    """A position, and the operands that python-chess should find in its line."""

    def text():
        return "".join(generator.choices(SCRAPS, k=generator.randint(1, 6)))

    board = chess.Board()
    list(wander(board, generator.randrange(60), generator))
    fen = board.fen(en_passant="fen")
    moves = tuple(move.uci() for move in wander(board, generator.choice([0, 1, 6]), generator))
    best, avoid = (generator.sample(list(board.legal_moves), generator.randint(0, 1)) for _ in "ba")
    line = list(wander(board.copy(), 3, generator))
    walker = board.copy()
    sans = [walker.san_and_push(move) for move in line]
    tags = {name: (str(value), value) for name, value in {"ce": generator.randint(-999, 999), "acs": 1.5}.items()}
    tags |= {"dm": ("4", 4), "D1": ("20", 20), "c1": ("7", "7"), "noop": ("", ""), "acd": ("deep", "deep")}
    tags |= {name: (text(),) * 2 for name in ("c0", "comment", "gr\u00f6\u00dfe")}
    if line:
        spelled = generator.choice([sans, [move.uci() for move in line]])
        tags["pv"] = generator.choice([(" ".join(spelled), line), ("1. " + sans[0],) * 2, ("Ke9",) * 2])
        tags["sm"] = sans[0], line[0]
    tags = dict(generator.sample(sorted(tags.items()), generator.randint(0, len(tags))))
    choices = (tuple(move.uci() for move in chosen) for chosen in (best, avoid))
    position = Position(fen, moves, text(), "g" + text(), *choices, {name: tag for name, (tag, _) in tags.items()})
    operands = {"id": position.id, "game": position.game, "bm": best or None, "am": avoid or None}
    return position, operands | {name: operand for name, (_, operand) in tags.items()}


def test_both_readers_read_back_what_is_written(tmp_path):
    generator, path = random.Random(0), tmp_path / "out.epd"
    positions, operands = zip(*(random_position(generator) for _ in range(200)), strict=True)
    write_epd(positions, path)
    again = load(path).positions
    assert again == positions
    assert [position.tags for position in again] == [position.tags for position in positions]
    for line, position, expected in zip(path.read_bytes().splitlines(), positions, operands, strict=True):
        board, operations = chess.Board.from_epd(line.decode())
        assert board.fen() == position.board().fen()
        assert {name: operations.get(name) for name in expected} == expected


def test_four_fields_and_an_unwritable_name_will_do(tmp_path):
    write_epd([Position(chess.Board().epd(), id="caf\udce9\u200b")], tmp_path / "out.epd")
    assert load(tmp_path / "out.epd").positions == (Position(chess.STARTING_FEN, id="caf?"),)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"tags": {"_mine": "x"}}, "cannot be an EPD opcode"),
        ({"tags": {"bm": "e4"}}, "cannot be an EPD opcode"),
        ({"tags": {"c0": "x" * 50_000}}, "longer than the limit"),
        ({"best_moves": ("e2e5",)}, "illegal"),
    ],
)
def test_what_could_not_be_read_back_is_not_written(tmp_path, fields, cause):
    with pytest.raises(InputError, match=f"mine: .*{cause}"):
        write_epd([Position(chess.STARTING_FEN, id="mine", **fields)], tmp_path / "out.epd")
    assert not (tmp_path / "out.epd").exists()


@pytest.mark.parametrize("name", ["positions-1.epd", "positions-2.epd"])
def test_stored_positions_still_open(name):
    (position,) = load(FORMATS / name).positions
    assert position == Position(chess.STARTING_FEN, ("e2e4",), "one", "g", ("c7c5",))
    assert position.tags == {"ce": "-20"}
