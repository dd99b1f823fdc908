"""How soon a command starts, beside the release."""

import subprocess
import sys
import time

from benchmarks.measuring import ROUNDS, command, installed, show, within

ONE_POSITION = ["count", "classical", "--positions", "startpos", "--depth", "5", "--no-cache"]


def counting(folder):
    trees = installed(folder), installed(folder, release=True)
    rounds = [
        [command(tree, *ONE_POSITION, cache=tree / "cold").seconds for tree in trees] for _ in range(1 + 2 * ROUNDS)
    ]
    for name, pairs in (("first count", rounds[:1]), ("warm count", rounds[1:])):
        show(name, [today for today, _ in pairs], "s")
        show(f"{name} of the release", [release for _, release in pairs], "s")
        show(f"{name} against the release", [today / release for today, release in pairs], "times")
    show("--help", [command(trees[0], "--help").seconds for _ in range(ROUNDS)], "s")


def cold_uci(folder):
    """On the wall clock, as a GUI waits."""
    for search in ("exact", "engine"):
        words = [sys.executable, "-m", "workbench", "uci", "modern", "--search", search]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        options, start = within(installed(folder), folder / f"uci-{search}"), time.perf_counter()
        with subprocess.Popen(words, **pipes, **options) as engine:
            for asked, answer in (("uci\nisready", "readyok"), ("go depth 1", "bestmove")):
                print(asked, file=engine.stdin, flush=True)
                next(line for line in engine.stdout if line.startswith(answer))
                show(f"cold uci with {search}: {answer}", [time.perf_counter() - start], "s", 1)
