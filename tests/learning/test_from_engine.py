"""Training on an engine, whose samples here follow a known law."""

import re
import sys

import numpy as np
import pytest

import workbench
from tests.support import faulty, flat
from workbench import InputError
from workbench.learning.patterns import SHAPES, STARTS

ENGINE = """
import random, sys, chess
lines = open(sys.argv[1]).read().splitlines()
for line in sys.stdin:
    if line.startswith("position"):
        fen, _, moves = line[13:].partition(" moves ")
        board = chess.Board(fen)
        [board.push_uci(move) for move in moves.split()]
    elif line.startswith("go"):
        print(*random.Random(board.fen()).sample(lines, min(len(lines), 25)), sep="\\n")
        print("info depth 1 nodes 9 score cp 0\\nbestmove", next(iter(board.legal_moves)), flush=True)
    elif line.startswith(("uci\\n", "isready")):
        print("option name Samples type spin default 0 min 0 max 999\\nuciok" * ("uci" in line) or "readyok")
        sys.stdout.flush()
"""
SMALL = {"limit": 16, "validation_limit": 6, "epochs": 12}
LIKED = STARTS[-1] - 1


def engine(folder, lines):
    (folder / "engine.py").write_text(ENGINE)
    (folder / "samples.txt").write_text("\n".join(f"info string workbench-sample 1 {line}" for line in lines))
    return f"uci:'{sys.executable}' '{folder / 'engine.py'}' '{folder / 'samples.txt'}'"


def nodes(scale, liked=0):
    """The odds of a refutation are those of the history plus the shipped tables at this scale; and of one cell more."""
    tables, chance = workbench.orderer("tournament").terms["patterns"].arrays, np.random.default_rng(0)
    cells = np.concatenate([tables[name].ravel() for name in SHAPES]) / 1000
    for _ in range(4000):
        history, read = chance.integers(-5000, 5000, 8), chance.integers(STARTS[1:-1], STARTS[2:], (8, 7))
        read[0, -1] = LIKED
        odds = (history + scale * cells[read].sum(1)) / 2000 + liked * (read[:, -1] == LIKED)
        refutes = np.arange(8) == np.argmax(odds + chance.gumbel(size=8))
        yield " ".join(map(str, np.column_stack([refutes, history, read]).ravel()))


def test_the_scale_is_found_and_goes_into_the_add_on(cli, tmp_path):
    flags = ("--limit", 16, "--validation-limit", 6, "--out", tmp_path / "out")
    status, said, _ = cli("train", engine(tmp_path, nodes(3000)), *flags)
    assert (status, "fewer tries" in flat(said), said.endswith("Decision: play a match.\n")) == (0, True, True)
    text = workbench.export(tmp_path / "out/best.toml", "c", add_on=True).text
    assert int(re.search(r"define MO_SCALE (\d+)", text)[1]) == pytest.approx(3000, rel=0.15)


def test_new_tables_learn_what_the_shipped_ones_lack(tmp_path):
    trained = workbench.train(engine(tmp_path, nodes(3000, liked=2)), model="patterns", **SMALL)
    ours, shipped = (it.terms["patterns"].arrays for it in (trained.best, workbench.orderer("tournament")))
    assert trained.frame.ratio[1] < trained.frame.ratio[0] < 1
    assert ours["hanging"].ravel()[-1] - ours["hanging"].mean() > shipped["hanging"].ravel()[-1] + 500
    assert (ours["outlook"] == shipped["outlook"]).all()


@pytest.mark.parametrize(
    ("line", "message"),
    [("1 5 0 0 0 0 0 0 0", "cannot have written"), ("1 5 x", "cannot have written"), ("", "gave 0 samples in train")],
)
def test_samples_that_cannot_serve_are_refused(tmp_path, line, message):
    with pytest.raises(InputError, match=message):
        workbench.train(engine(tmp_path, [line]), limit=1, validation_limit=1)


def test_an_engine_without_samples_is_refused():
    with pytest.raises(InputError, match="has no spin option Samples"):
        workbench.train(faulty("sound"), **SMALL)
