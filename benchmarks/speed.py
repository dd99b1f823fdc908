"""The speed table of docs/speed.md: `python -m benchmarks.speed [MEASURE ...]`, on an idle machine.

The two sides of each ratio take turns, round after round, and the table shows the median and the range of the rounds.
Every count is checked against the other side's on the way.
"""

import argparse
import io
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import chess
import pandas as pd

import workbench
from benchmarks.board_search import BoardSearch
from workbench.porting.host import build

BENCH = (Path(__file__).parents[1] / "tests/cases/bench.fen").read_text().splitlines()
DEPTH, ROUNDS, TURN = 6, 5, 4
SHARES = [BENCH[start::ROUNDS] for start in range(ROUNDS)]
# A child inherits its parent's peak memory, so a small process stands in between.
WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
ONE_POSITION = ["count", "classical", "--positions", "startpos", "--depth", "5", "--no-cache"]


def show(measure, figures, unit="", digits=2):
    spread = f"{min(figures):.{digits}f} to {max(figures):.{digits}f}" if len(figures) > 1 else "one run"
    print(f"| {measure} | {statistics.median(figures):.{digits}f}{unit} | {spread} |", flush=True)


def same(ours, theirs):
    if list(ours) != list(theirs):
        sys.exit("the counts differ")


def count(fens, orderer="classical", depth=DEPTH, jobs=1):
    return workbench.count(orderer, fens, depth, jobs=jobs, cache=False, progress=False).frame


def timed(function, *arguments, **options):
    start = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - start


def command(folder, *words, **environment):
    """A command's wall seconds, and its peak memory in MB."""
    environment = os.environ | {"WORKBENCH_DATA": str(folder)} | environment
    words = [sys.executable, "-c", WATCHER, sys.executable, "-m", "workbench", *map(str, words)]
    seconds, kilobytes = subprocess.run(words, env=environment, capture_output=True, check=True).stdout.split()
    return float(seconds), int(kilobytes) / 1024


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
    show("`classical`, one thread, nodes a second", speeds, " million", 1)
    show("against the C++ yardstick", ratios, " times")


def board(_folder):
    ratios = []
    for fen in BENCH[:ROUNDS]:
        twin, ours = BoardSearch(chess.Board(fen)), count([fen])
        seconds = timed(twin.run, DEPTH)[1]
        same(ours.nodes, [twin.nodes])
        ratios.append(seconds / ours.seconds[0])
    show("against the same search on `chess.Board`", ratios, " times", 0)


def perft(_folder):
    if not (stockfish := shutil.which("stockfish", path=os.environ["PATH"] + os.pathsep + "/usr/games")):
        print("| perft against Stockfish | skipped: Stockfish is not installed | |")
        return

    def run(lines):
        return subprocess.run(stockfish, input=lines + "quit\n", capture_output=True, text=True, check=True).stdout

    ratios = []
    for fens in (share[:8] for share in SHARES):
        output, seconds = timed(run, "".join(f"position fen {fen}\ngo perft 5\n" for fen in fens))
        ours = workbench.perft(fens, 5, jobs=1, progress=False).frame
        same(ours.leaves, map(int, re.findall(r"Nodes searched: (\d+)", output)))
        ratios.append((seconds - timed(run, "isready\n")[1]) / ours.seconds.sum())
    show("perft 5, one thread, against Stockfish", ratios, " times")


def threads(_folder):
    ratios = []
    for _ in range(ROUNDS):
        (one, one_seconds), (two, two_seconds) = (timed(count, BENCH[:150], jobs=jobs) for jobs in (1, 2))
        same(one.nodes, two.nodes)
        ratios.append(one_seconds / two_seconds)
    show("two threads against one", ratios, " times")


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
    show("a new plug-in is ready in", [timed(count, BENCH[:1], copy, 1)[1]], " s", 1)
    rounds = [in_turns(fens, count, lambda fens: count(fens, copy)) for fens in SHARES]
    ratios = [built_in / plugged for _, built_in, plugged in rounds]
    show("a plug-in copy of `history` against the built-in", ratios, " times")


def starting(folder):
    show("`--help`", [command(folder, "--help")[0] for _ in range(ROUNDS)], " s")
    show("a warm one-position `count`", [command(folder, *ONE_POSITION)[0] for _ in range(ROUNDS)], " s")
    show("the first `count` ever", [command(folder, *ONE_POSITION, WORKBENCH_CACHE=str(folder / "cold"))[0]], " s", 1)


def scaling(folder):
    few, many = (
        command(folder, "count", "classical", "--positions", "train", "--limit", n, "--no-cache") for n in (400, 4000)
    )
    show("ten times the positions (400 to 4,000): time", [many[0] / few[0]], " times", 1)
    show("the same: memory added", [many[1] - few[1]], " MB", 0)
    small = ["tune", "--from", "classical", "--positions", "train", "--limit", 80, "--depth", 3]
    few, many = (command(folder, *small, "--trials", n, "--out", folder / f"study-{n}") for n in (50, 500))
    show("ten times the trials (50 to 500): time", [many[0] / few[0]], " times", 1)
    show("the same: memory added", [many[1] - few[1]], " MB", 0)


def quickstart(folder):
    seconds, megabytes = command(folder, "tune", "quickstart", "--out", folder / "quickstart", "--no-cache")
    show("`tune quickstart`", [seconds], " s", 0)
    show("its peak memory", [megabytes], " MB", 0)


MEASURES = {it.__name__: it for it in (yardstick, board, perft, threads, plugin, starting, scaling, quickstart)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=f"of {', '.join(MEASURES)}; default: all")
    chosen = [MEASURES[name] for name in parser.parse_args().measures or MEASURES]
    count(BENCH[:1], depth=1)
    print("| measure | median | range |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for measure in chosen:
            measure(Path(scratch))
