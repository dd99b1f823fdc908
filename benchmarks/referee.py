"""What the referee of a match costs: `python -m benchmarks.referee share ENGINE`, `local` or `cluster`.

`share` is its part of the processor time between two copies of a real engine. In the others the engines only sleep,
and stand in for cores that this machine lacks. The steady rate is from the first wave of pairs to the last but one.
"""

import itertools
import sys
import time
from pathlib import Path
from unittest.mock import patch

import chess
import psutil

import workbench
from workbench.measure.executors import Workers

WAVES = 8


def share(engine, games=1000, nodes=2000):
    def seconds():
        ours = psutil.Process()
        engines = sum(sum(child.cpu_times()[:4]) for child in ours.children(recursive=True))
        return time.process_time(), engines + sum(ours.cpu_times()[2:4])

    sides = [f"uci:{engine}"] * 2
    workbench.match(*sides, nodes=nodes, games=4)  # imports
    before = seconds()
    workbench.match(*sides, nodes=nodes, games=games, positions="openings-train", progress=False)
    ours, engines = (after - then for after, then in zip(seconds(), before, strict=True))
    print(f"referee {ours:.1f} s, engines {engines:.1f} s: {ours / (ours + engines):.1%}")


def _openings(size):
    for white, black in itertools.islice(itertools.product(range(1, 256), repeat=2), size):
        board = chess.Board("7k/8/8/8/8/8/8/K7 w - - 0 1")
        for square in chess.SquareSet(white << 24 | black << 32):
            board.set_piece_at(square, chess.Piece(chess.PAWN, square < 32))
        yield workbench.Position(board.fen())


def _sleeping(at_once, sleep, **where):
    engine = workbench.searcher(f"uci:'{sys.executable}' -IS '{Path(__file__).with_name('sleeper.py')}' {sleep}")
    positions = list(_openings(WAVES * at_once))
    began, ends, submit = time.perf_counter(), [], Workers.submit

    def watched(workers, function, *arguments):
        future = submit(workers, function, *arguments)
        if workers.size == at_once:
            future.add_done_callback(lambda _: ends.append(time.perf_counter()))
        return future

    with patch.object(Workers, "submit", watched):
        played = workbench.match(engine, engine, nodes=100, games=2 * len(positions), positions=positions, **where)
    wave = played.games.plies.sum() * sleep / at_once / WAVES
    middles = ends[at_once // 2 :: at_once]
    steady, whole = (WAVES - 2) * wave / (middles[-2] - middles[0]), WAVES * wave / (ends[-1] - began)
    print(f"{at_once} games at once, {sleep} s a move: steady {steady:.1%} of the ideal rate, whole run {whole:.1%}")


def local():
    _sleeping(64, 0.1, jobs=64, progress=False)


def cluster():
    from distributed import LocalCluster

    place = {"protocol": "tcp", "host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    with LocalCluster(n_workers=4, threads_per_worker=64, memory_limit=0, **place) as workers:
        _sleeping(256, 0.25, scheduler=workers.scheduler_address, progress=False)


if __name__ == "__main__":
    {"share": share, "local": local, "cluster": cluster}[sys.argv[1]](*sys.argv[2:])
