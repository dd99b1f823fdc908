"""A UCI engine that misbehaves as its first argument says, and writes its process ids to `pids` in the second."""

import os
import subprocess
import sys
import time
import zlib
from pathlib import Path

import chess

mode, pids = sys.argv[1], Path(sys.argv[2], "pids")
options, searches, board = {"Width": "10", "OwnBook": "true", "Threads": "4"}, 0, chess.Board()


def note(pid):
    with pids.open("a") as file:
        print(pid, file=file)


def go(words):
    depth = int(words[1])
    if words[0] == "wtime":
        with pids.with_name("clocks").open("a") as file:
            print(*words, file=file)
    if mode == "slow":
        time.sleep(0.03)
    if mode in ("weights", "needs-weights") and not Path("weights.txt").exists():
        print("info string ERROR: weights.txt not found\ninfo string going on")
        depth *= 10
        if mode == "needs-weights":
            sys.exit("goodbye")
    if mode == "hang":
        note(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"]).pid)
        time.sleep(60)
    while mode == "flood":
        print("info string", "x" * 1000)
    if mode == "crash":
        sys.exit("out of memory")
    nodes = depth * (100 + zlib.crc32(board.board_fen().encode()) % 50) * (1 + abs(int(options["Width"]) - 3))
    if mode == "random" or options["Threads"] != "1":  # every process counts differently, by far more than a jitter
        nodes *= 1 + pids.read_text().split().index(str(os.getpid()))
    nodes = {"idle": 6, "obedient": depth}.get(mode, nodes)
    nodes += searches * (mode == "remembers")
    nodes += (10**6 + searches % 2) * (mode == "jitters")
    if mode != "no-nodes" and options["OwnBook"] == "false":
        print(f"info depth {depth} multipv 1 score mate -2 nodes {nodes - 5}")
        print(f"info depth {depth} multipv 2 score cp 7 nodes {nodes - 1}")
        if mode in ("lowerbound", "upperbound"):
            print(f"info depth {depth + 1} score cp 900 {mode} nodes {nodes}")
        if mode == "per-iteration":
            print(f"info depth {depth + 1} score cp 5 nodes {nodes * 9}")
        if mode == "per-move":
            print(f"info currmove a2a3 nodes {nodes - 2}")
        print(f"info time 1 nodes {nodes}\ninfo string nodes 1")
    print("bestmove", "a1a1" if mode == "illegal" else next(iter(board.legal_moves)))


note(os.getpid())
for line in sys.stdin:
    command, _, rest = line.strip().partition(" ")
    if command == "uci" and mode != "mute":
        print("id name Mock\noption name Width type spin default 10 min 1 max 20")
        print("option name Threads type spin default 4 min 1 max 8\noption name OwnBook type check default true")
        print("option name Log File type string default\noption name Style type combo default Calm var Calm var Wild")
        print("uciok")
    elif command == "isready":
        print("readyok")
    elif command == "setoption":
        name, _, options[name] = rest.removeprefix("name ").partition(" value ")
    elif command == "position":
        fen, _, moves = rest.removeprefix("fen ").partition(" moves ")
        board = chess.Board(fen)
        for move in moves.split():
            board.push_uci(move)
    elif command == "go":
        searches += 1
        go(rest.split())
    elif command == "quit":
        break
    sys.stdout.flush()
