"""The add-on gives the kernel's `patterns`, with python-chess as its engine."""

import functools
import random
import shutil
import subprocess
from pathlib import Path

import chess
import pytest

import workbench
from benchmarks import board_search
from tests.support import need, random_boards
from workbench.kernel.settings import Settings
from workbench.orderers.compile.program import Program
from workbench.porting.vectors import _scored
from workbench.searches.player import Player

TOYS = Path(__file__).with_name("toys")
STRICT = ["-Wall", "-Wextra", "-Werror", "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error", "add_on.c"]
BUILDS = {
    "c": ("add_on.h", ["cc", "-std=c99", *STRICT]),
    "cpp": ("add_on.h", ["c++", "-xc++", *STRICT]),
    "rust": ("tables.rs", ["rustc", "--edition=2021", "-Dwarnings", "add_on.rs"]),
}


def attacks(board, piece, square):
    (board := board.copy(stack=False)).set_piece_at(square, chess.Piece(piece, board.turn))
    return board.attacks_mask(square)


def is_plain(board, move):
    """Quiet, and with no check but a direct one."""
    direct = attacks(board, board.piece_type_at(move.from_square), move.to_square) >> board.king(not board.turn) & 1
    return not board_search.is_tactical(board, move) and board.gives_check(move) == direct


@functools.cache
def scenes():
    changes = {f"rule.quiets.add.{term}": 0 for term in ("history", "killer", "countermove")}
    orderer = workbench.orderer("tournament").with_parameters(changes | {"rule.quiets.add.patterns": 2})
    player, chance, lines, wanted = Player(Settings(table_bits=0)), random.Random(1), [], []
    player.install(Program(orderer))
    for board in random_boards(seed=3, games=30, every=7):
        if not (moves := [move for move in board.legal_moves if is_plain(board, move)]):
            continue
        depth, lead = chance.randrange(1, 8), chance.randrange(-330, 170)
        beta = board_search.evaluate(board) - lead
        scores = {it.move: it.score for it in _scored(player, board.fen(), (depth, beta - 1, beta))}
        line = [len(moves), board.occupied_co[board.turn], board.occupied_co[not board.turn], not board.turn]
        line += [depth, board.is_check(), lead + 1000]
        for piece in chess.PIECE_TYPES:
            line += [board.pieces_mask(piece, True) | board.pieces_mask(piece, False)]
            line += [attacks(board, piece, square) for square in chess.SQUARES]
        for move in moves:
            line += [move.from_square, move.to_square, board_search.see(board, move) >= 0]
        lines.append(" ".join(str(int(it)) for it in line))
        wanted += [scores[move.uci()] for move in moves]
    return "\n".join(lines), wanted


@pytest.mark.parametrize("language", BUILDS)
def test_it_scores_as_the_kernel_does(cli, tmp_path, language):
    (name, (compiler, *flags)), (given, wanted) = BUILDS[language], scenes()
    assert cli("export", "tournament", "--to", language, "--add-on", "--out", tmp_path / name)[0] == 0
    shutil.copytree(TOYS, tmp_path, dirs_exist_ok=True)
    subprocess.run([need(compiler), *flags, "-o", "toy"], cwd=tmp_path, check=True)
    said = subprocess.run(tmp_path / "toy", input=given, text=True, capture_output=True, check=True).stdout
    assert list(map(int, said.split())) == wanted and len(set(wanted)) > 1000


def test_names_take_the_prefix_and_an_orderers_name_stays_text():
    text = workbench.export(workbench.orderer("tournament").named("mo_x\n$bias\\"), "c", add_on=True, prefix="my").text
    title, rest = text.split("\n", 1)
    assert "mo_x $bias/," in title and "void my_add(const MyNode *node, const MY_MOVE" in rest and "MO_" not in rest


def test_an_orderer_without_tables_has_no_add_on():
    with pytest.raises(workbench.InputError, match="modern: an add-on needs a rule that adds `patterns`"):
        workbench.export("modern", "c", add_on=True)
