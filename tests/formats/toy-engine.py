"""The engine of the samples that are built from a source. Its nodes are fewest at a WIDTH of 3."""

import sys
import zlib

import chess

WIDTH = 9

board = chess.Board()
for line in sys.stdin:
    words = line.split() or [""]
    if words[0] == "uci":
        print("id name Toy\nuciok")
    elif words[0] == "isready":
        print("readyok")
    elif words[0] == "position":
        board = chess.Board(" ".join(words[2:8]))
        for move in words[9:]:
            board.push_uci(move)
    elif words[0] == "go":
        luck = zlib.crc32(board.fen().encode())
        nodes = int(words[2])
        if words[1] == "depth":
            print(f"info depth {nodes} score cp 0 nodes {nodes * (100 + luck % 50) * (1 + abs(WIDTH - 3))}")
        else:
            print(f"info depth 1 score cp 0 nodes {nodes}")
        moves = list(board.legal_moves)
        print("bestmove", moves[(luck + WIDTH) % len(moves)])
    elif words[0] == "quit":
        break
    sys.stdout.flush()
