"""Play `workbench uci` against itself on a clock, through python-chess's client, and count what goes wrong."""

import argparse
import sys
import time
from collections import Counter

import chess
import chess.engine

from workbench import suites


def _game(engines, board, clock, increment):
    """A game goes on after a flag falls, so that its other moves are checked too."""
    clocks, lowest, name, illegal = {chess.WHITE: clock, chess.BLACK: clock}, clock, object(), False
    while not (illegal or board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
        limit = chess.engine.Limit(
            white_clock=clocks[chess.WHITE], black_clock=clocks[chess.BLACK], white_inc=increment, black_inc=increment
        )
        start = time.perf_counter()
        try:
            move = engines[board.turn].play(board, limit, game=name).move
        except chess.engine.EngineError:  # how the client reports an illegal move
            move = None
        left = clocks[board.turn] - (time.perf_counter() - start)
        lowest, clocks[board.turn] = min(lowest, left), left + increment
        if not (illegal := move not in list(board.legal_moves)):
            board.push(move)
    return {
        "result": board.result(claim_draw=True),
        "plies": len(board.move_stack),
        "illegal": illegal,
        "lowest": lowest,
    }


def play(games, clock, increment, orderers=("classical", "classical")):
    def start(orderer):
        return chess.engine.SimpleEngine.popen_uci([sys.executable, "-m", "workbench", "uci", orderer], timeout=180)

    with start(orderers[0]) as one, start(orderers[1]) as other:
        one.ping()
        other.ping()
        return [
            _game((other, one) if number % 2 == 0 else (one, other), opening.board(), clock, increment)
            for number, opening in enumerate(suites.load("validation", limit=games).positions)
        ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--clock", type=float, default=1.0, help="seconds a side")
    parser.add_argument("--increment", type=float, default=0.04)
    parser.add_argument("--orderers", nargs=2, default=["classical", "modern"])
    played = play(**vars(parser.parse_args()))
    illegal, flagged = sum(game["illegal"] for game in played), sum(game["lowest"] < 0 for game in played)
    results = dict(Counter(game["result"] for game in played))
    print(f"{len(played)} games, {sum(game['plies'] for game in played):,} plies, results {results}")
    print(f"illegal moves: {illegal}; losses on time: {flagged}")
    print(f"lowest clock: {1000 * min(game['lowest'] for game in played):.0f} ms")
    sys.exit(bool(illegal or flagged))
