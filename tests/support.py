import csv
import random
from pathlib import Path

import chess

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
