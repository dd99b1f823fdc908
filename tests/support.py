import csv
import os
import random
import shlex
import shutil
import sys
from pathlib import Path

import chess
import pytest

from benchmarks import board_search
from workbench import Position, searcher
from workbench.measure.searcher import Stop

CASES = Path(__file__).parent / "cases"
FORMATS = Path(__file__).parent / "formats"
BENCH = CASES.joinpath("bench.fen").read_text().splitlines()
LADDER = ["none", "mvv-lva", "hash", "killers", "history", "see", "classical"]


def cases(name):
    with (CASES / name).open() as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def search_one(orderer, fen, depth, moves="", **settings):
    return searcher(orderer, settings).search([Position(fen, tuple(moves.split()))], depth, Stop())[0]


def random_boards(seed, games, plies=120, every=1):
    """Positions along random games, from the start and from the edges of the rules."""
    chance, starts = random.Random(seed), [row["fen"] for row in cases("rules.tsv")]
    for game in range(games):
        board = chess.Board(chance.choice(starts) if game % 2 else chess.STARTING_FEN)
        for ply in range(plies):
            if not any(board.legal_moves):
                break
            if ply % every == 0:
                yield board.copy()
            board.push(chance.choice(list(board.legal_moves)))


def plain_search(board, depth, ply=0, alpha=-32000, beta=32000):
    """Fail-hard alpha-beta, with no table and no ordering before the horizon."""
    moves = list(board.legal_moves)
    if not moves:
        return -31000 + ply if board.is_check() else 0
    if depth <= 0 and not board.is_check():
        alpha = max(alpha, board_search.evaluate(board))
        moves = [it for it in moves if board_search.is_tactical(board, it) and it.promotion in (None, chess.QUEEN)]
        moves = sorted(
            (it for it in moves if board_search.see(board, it) >= 0), key=lambda it: -board_search.victim(board, it)
        )
    for move in moves:
        if alpha >= beta:
            break
        board.push(move)
        alpha = max(alpha, -plain_search(board, depth - 1, ply + 1, -beta, -alpha))
        board.pop()
    return alpha


def flat(text):
    """Without the terminal's line breaks."""
    return " ".join(str(text).split())


def need(program):
    """Its path. Without it a test is skipped; but it fails where .ci/run has seen that the machine has it."""
    if path := shutil.which(program) or shutil.which(program, path="/usr/games"):
        return path
    if program in os.environ.get("WORKBENCH_TEST_PROGRAMS", "").split():
        pytest.fail(f"this machine has {program}, but the tests do not find it")
    pytest.skip(f"{program} is not installed")


def faulty(fault, settings=""):
    """Names the mock engine with one real-life fault."""
    return "uci:" + shlex.join([sys.executable, str(CASES / "engines" / "mock.py"), fault]) + settings


def coins(kind, seed=0):
    """Names a patch and its base, whose true Elo at each size is known."""
    script = str(CASES / "engines" / "coin.py")
    return ["uci:" + shlex.join([sys.executable, script, side, kind, str(seed)]) for side in ("patch", "base")]


def planned(experiment, keys=None):
    """A study's plan, with no work done."""
    from workbench.tuning.spec import TuneSpec
    from workbench.tuning.tune import plan_of

    return plan_of(TuneSpec.of({"experiment": experiment, **(keys or {})}))[0]
