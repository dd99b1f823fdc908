"""Damaged files give legal positions or a clear error, and nothing else."""

import random
from pathlib import Path

import chess
import pytest

from workbench.errors import InputError
from workbench.suites import load, write_epd

pytestmark = pytest.mark.filterwarnings("ignore::workbench.errors.InputWarning")

CASES = Path(__file__).resolve().parents[1] / "cases"
SAMPLES = [path.read_bytes() for kind in ("dialects", "pgn", "refuse") for path in sorted((CASES / kind).iterdir())]
SCRAPS = [
    *(bytes([byte]) for byte in b"\"';,/\\ \t\r\n\0\xff{}()[]-#*0189KkPpwb"),
    *(text.encode() for text in ("\u00b2", "\u0663", "\u0130", "\u2028", "9" * 5000, " moves ", " hmvc ", "fen,")),
]


def damage(data, generator):
    for _ in range(generator.randint(1, 4)):
        at, other = generator.randint(0, len(data)), generator.choice(SAMPLES)
        scrap = generator.choice([b"", generator.choice(SCRAPS), other[generator.randint(0, len(other)) :][:40]])
        data = data[:at] + scrap + data[at + generator.choice([0, 0, 1, 1, 5, 60]) :]
    return data


@pytest.mark.parametrize("seed", range(4))
def test_damaged_files(tmp_path, seed):
    generator, path, accepted = random.Random(seed), tmp_path / "damaged", 0
    for _ in range(600):
        path.write_bytes(damage(generator.choice(SAMPLES), generator))
        try:
            positions = load(path, skip_invalid=generator.random() < 0.5).positions
        except InputError as error:
            assert str(error).startswith(str(path))
            continue
        accepted += 1
        for position in positions:
            assert position.id and len(position.fen.split()) == 6
            assert chess.Board(position.fen).is_valid()
            legal = {move.uci() for move in position.board().legal_moves}
            assert legal >= {*position.best_moves, *position.avoid_moves}
        write_epd(positions, path)
        assert load(path).positions == positions
    assert 100 < accepted < 550


def test_legality_is_that_of_python_chess():
    generator, legal = random.Random(0), 0
    for _ in range(3000):
        board = chess.Board(None)
        for letter in "Kk" + "".join(generator.choices("PNBRQpnbrq", k=generator.randint(0, 14))):
            board.set_piece_at(generator.randrange(64), chess.Piece.from_symbol(letter))
        board.turn = generator.random() < 0.5
        if board.is_valid():
            legal += 1
            assert load(board.fen()).positions[0].fen == board.fen()
        else:
            with pytest.raises(InputError):
                load(board.fen())
    assert legal > 500
