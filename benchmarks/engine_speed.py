"""Nodes a second of `modern` in `engine`, beside Debian's engines: `python -m benchmarks.engine_speed`.

They take turns, position by position, with the same time each. All are timed on the wall clock.
"""

import shutil

import workbench
from tests.support import BENCH
from workbench.measure.searcher import Stop
from workbench.uci.limits import Limits
from workbench.uci.thinker import Thinker

ENGINES = ("glaurung", "toga2", "ethereal-chess")
POSITIONS, MILLISECONDS = 40, 250

if __name__ == "__main__":
    stop, thinker = Stop(), Thinker(workbench.searcher("modern", "engine"))
    clients = {name: workbench.searcher(f"uci:{name}").start(stop) for name in ENGINES if shutil.which(name)}
    found = {name: [] for name in ("modern in engine", *clients)}
    for fen in BENCH[:POSITIONS]:
        board = workbench.Position(fen).board()
        thinker.set_up(board)
        found["modern in engine"].append(thinker.think(Limits(seconds=MILLISECONDS / 1000), stop))
        for name, client in clients.items():
            client.new_game(stop)
            found[name].append(client.go(board, f"movetime {MILLISECONDS}", stop))
    print("engine,nodes,seconds,nodes_a_second")
    for name, searches in found.items():
        nodes, seconds = sum(it.nodes for it in searches), sum(it.seconds for it in searches)
        print(f"{name},{nodes},{seconds:.2f},{nodes / seconds:.0f}")
    for client in clients.values():
        client.close()
