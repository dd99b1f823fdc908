"""Positions with Stockfish's score. It plays on from each bundled position, with a random move now and then."""

import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import chess

from workbench import suites

SETS = {"train": 4000, "validation": 300}
PLIES, DEPTH, RANDOM_SHARE, DECIDED = 70, 4, 0.08, 1200


def play_on(engine: subprocess.Popen, board: chess.Board, chance: random.Random) -> Iterator[str]:
    """A line for each quiet position: one that is no check, and whose best move takes and promotes nothing."""
    for _ in range(PLIES):
        if board.is_game_over() or board.halfmove_clock > 30:
            return
        fen = board.fen()
        engine.stdin.write(f"position fen {fen}\ngo depth {DEPTH}\n")
        while not (line := engine.stdout.readline()).startswith("bestmove"):
            if " score " in line:
                unit, score = line.partition(" score ")[2].split()[:2]
        move = chess.Move.from_uci(line.split()[1])
        if unit == "mate" or abs(int(score)) > DECIDED:
            return
        if not (board.is_check() or board.is_capture(move) or move.promotion):
            yield f"{fen},{score}\n"
        board.push(chance.choice(list(board.legal_moves)) if chance.random() < RANDOM_SHARE else move)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen(["stockfish"], **pipes) as engine:
        chance = random.Random(1)
        for name, size in SETS.items():
            with (folder / f"{name}.csv").open("w") as file:
                for position in suites.load(name, limit=size).positions:
                    file.writelines(play_on(engine, position.board(), chance))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
