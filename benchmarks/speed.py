"""The figures of docs/speed.md, as CSV: `python -m benchmarks.speed [MEASURE ...]`.

The two sides of each ratio take turns, round after round, and the table shows the median and the range of the rounds.
Every count is checked against the other side's on the way.
"""

import argparse
import io
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import chess
import pandas as pd

import workbench
from benchmarks import scaling, starting
from benchmarks.board_search import BoardSearch
from benchmarks.engine_speed import engines
from benchmarks.match_speed import matches
from benchmarks.measuring import BENCH, HEADER, ROUNDS, command, installed, show, within
from workbench.porting.host import build

DEPTH, TURN = 6, 4
SHARES = [BENCH[start::ROUNDS] for start in range(ROUNDS)]
COUNTER = f"""
import sys, workbench
for fens in sys.stdin:
    counts = workbench.count("classical", fens.strip().split(","), {DEPTH}, jobs=1, cache=False, progress=False)
    print(counts.frame[["nodes", "seconds"]].to_json(), flush=True)
"""


def same(ours, theirs):
    if list(ours) != list(theirs):
        sys.exit("the counts differ")


def count(fens, orderer="classical", depth=DEPTH, jobs=1):
    return workbench.count(orderer, fens, depth, jobs=jobs, cache=False, progress=False).frame


def timed(function, *arguments, clock=time.process_time, **options):
    start = clock()
    return function(*arguments, **options), clock() - start


def childrens_time():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def in_turns(fens, one, other):
    """The nodes, and each side's seconds. The turns are short, so that a change in the machine's speed hits both."""
    nodes, seconds = 0, [0.0, 0.0]
    for start in range(0, len(fens), TURN):
        frames = one(fens[start : start + TURN]), other(fens[start : start + TURN])
        same(frames[0].nodes, frames[1].nodes)
        nodes += frames[0].nodes.sum()
        seconds = [total + frame.seconds.sum() for total, frame in zip(seconds, frames, strict=True)]
    return nodes, *seconds


def yardstick(folder):
    def theirs(fens):
        words = [folder / "yardstick", "classical", str(DEPTH)]
        output = subprocess.run(words, input="\n".join(fens), capture_output=True, text=True, check=True).stdout
        return pd.read_csv(io.StringIO(output))

    build(Path(__file__).with_name("yardstick.cpp"), folder / "yardstick")
    rounds = [in_turns(fens, count, theirs) for fens in SHARES]
    speeds, ratios = [nodes / ours / 1e6 for nodes, ours, _ in rounds], [other / ours for _, ours, other in rounds]
    show("classical", speeds, "million nodes a second", 1)
    show("classical against the C++ yardstick", ratios, "times")


def release(folder):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    tree = installed(folder, release=True)
    with subprocess.Popen([sys.executable, "-c", COUNTER], **pipes, **within(tree, tree / "cache")) as released:

        def theirs(fens):
            print(",".join(fens), file=released.stdin, flush=True)
            return pd.read_json(io.StringIO(released.stdout.readline()))

        rounds = [in_turns(fens, count, theirs) for fens in SHARES]
    show("classical against the release", [other / ours for _, ours, other in rounds], "times")


def board(_folder):
    ratios = []
    for fen in BENCH[:ROUNDS]:
        twin, ours = BoardSearch(chess.Board(fen)), count([fen])
        seconds = timed(twin.run, DEPTH)[1]
        same(ours.nodes, [twin.nodes])
        ratios.append(seconds / ours.seconds[0])
    show("classical against the same search on chess.Board", ratios, "times", 0)


def perft(_folder):
    if not (stockfish := shutil.which("stockfish", path=os.environ["PATH"] + os.pathsep + "/usr/games")):
        print("skipped: Stockfish is not installed", file=sys.stderr)
        return

    def run(lines):
        return subprocess.run(stockfish, input=lines + "quit\n", capture_output=True, text=True, check=True).stdout

    workbench.perft("startpos", 2)  # compiles
    ratios = []
    for fens in (share[:8] for share in SHARES):
        output, seconds = timed(run, "".join(f"position fen {fen}\ngo perft 5\n" for fen in fens), clock=childrens_time)
        ours, our_seconds = timed(workbench.perft, fens, 5, jobs=1, progress=False)
        same(ours.frame.leaves, map(int, re.findall(r"Nodes searched: (\d+)", output)))
        ratios.append((seconds - timed(run, "isready\n", clock=childrens_time)[1]) / our_seconds)
    show("perft 5 against Stockfish", ratios, "times")


def threads(_folder):
    ratios = []
    for _ in range(ROUNDS):
        (one, one_seconds), (two, two_seconds) = (
            timed(count, BENCH[:150], jobs=jobs, clock=time.perf_counter) for jobs in (1, 2)
        )
        same(one.nodes, two.nodes)
        ratios.append(one_seconds / two_seconds)
    show("two threads against one", ratios, "times")


def plugin(_folder):
    @workbench.term(memory={"scores": (2, 64, 64)})
    def my_history(node, move, own):
        return own.scores[node.side, move.origin, move.target]

    @my_history.on_cutoff
    def reward(node, move, own):
        if not move.is_tactical:
            cell = node.side, move.origin, move.target
            own.scores[cell] = min(own.scores[cell] + node.depth**2, 1_000_000)

    copy = workbench.orderer("classical", drop="term.history").with_term(my_history)
    show("a new plug-in is ready in", [timed(count, BENCH[:1], copy, 1)[1]], "s", 1)
    rounds = [in_turns(fens, count, lambda fens: count(fens, copy)) for fens in SHARES]
    ratios = [built_in / plugged for _, built_in, plugged in rounds]
    show("a plug-in copy of history against the built-in", ratios, "times")


def quickstart(folder):
    cost = command(installed(folder), "tune", "quickstart", "--out", folder / "quickstart", "--no-cache")
    show("tune quickstart", [cost.seconds], "s", 0)
    show("tune quickstart: peak memory", [cost.megabytes], "MB", 0)


MEASURES = {
    it.__name__: it
    for it in (
        *(starting.counting, starting.cold_uci, yardstick, release, board, perft, plugin, engines, matches),
        *(scaling.positions, scaling.trials, scaling.games, quickstart, threads),
    )
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=f"of {', '.join(MEASURES)}; default: all")
    chosen = [MEASURES[name] for name in parser.parse_args().measures or MEASURES]
    count(BENCH[:1], depth=1)
    print(HEADER)
    with tempfile.TemporaryDirectory() as scratch:
        for measure in chosen:
            measure(Path(scratch))
