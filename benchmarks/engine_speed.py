"""Nodes a second of `modern-2026` in `engine-2026`, beside Debian's engines: `python -m benchmarks.engine_speed`.

They take turns, position by position, with the same time each. Each one's nodes are divided by its processor time.
"""

import resource
import shutil
import sys
import time

import workbench
from benchmarks.measuring import BENCH, HEADER, show
from workbench.matches.move_time import Limits
from workbench.matches.thinker import Thinker
from workbench.measure.searcher import Stop

ENGINES = ("glaurung", "toga2", "ethereal-chess")
POSITIONS, MILLISECONDS = 30, 150


def _whole_life(client):
    """Close an engine, and return all the processor time that it has taken."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    client.close()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def engines(_folder=None):
    stop, thinker = Stop(), Thinker(workbench.searcher("modern-2026", "engine-2026"))
    peers = {name: workbench.searcher(f"uci:{name}") for name in ENGINES if shutil.which(name)}
    for name in set(ENGINES) - set(peers):
        print(f"skipped: {name} is not on the path", file=sys.stderr)
    starting = {name: _whole_life(peer.start(stop)) for name, peer in peers.items()}
    clients = {name: peer.start(stop) for name, peer in peers.items()}
    nodes, seconds = dict.fromkeys(("ours", *peers), 0), 0
    for fen in BENCH[:POSITIONS]:
        board, start = workbench.Position(fen).board(), time.thread_time()
        thinker.set_up(board)
        nodes["ours"] += thinker.think(Limits(seconds=MILLISECONDS / 1000), stop).nodes
        seconds += time.thread_time() - start
        for name, client in clients.items():
            nodes[name] += client.go(fen, f"movetime {MILLISECONDS}", stop, client.timeout).nodes
    ours = nodes["ours"] / seconds
    show("modern-2026 in engine-2026", [ours / 1e6], "million nodes a second")
    for name, client in clients.items():
        theirs = nodes[name] / (_whole_life(client) - starting[name])
        show(name, [theirs / 1e6], "million nodes a second")
        show(f"engine-2026 against {name}", [ours / theirs], "times")


if __name__ == "__main__":
    print(HEADER)
    engines()
