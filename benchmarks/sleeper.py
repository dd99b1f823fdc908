"""A UCI engine that sleeps for its move and walks its king in a circle. A game ends by repetition after 24 plies."""

import sys
import time

CIRCLES = ("a1b1", "b1a1"), ("h8g8", "g8g7", "g7h8")

for line in sys.stdin:
    if line.startswith("position"):
        plies = len(line.partition(" moves ")[2].split())
    elif line.startswith("go"):
        time.sleep(float(sys.argv[1]))
        circle = CIRCLES[plies % 2]
        print(f"info depth 1 score cp 0 nodes 100\nbestmove {circle[plies // 2 % len(circle)]}", flush=True)
    elif line.strip() in ("uci", "isready"):
        print("uciok" if line.strip() == "uci" else "readyok", flush=True)
    elif line.startswith("quit"):
        break
