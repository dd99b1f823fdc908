"""A fixed-node match's games an hour of one core, and the share of that time that is spent in the compiled search."""

import time
from unittest.mock import patch

import workbench
from benchmarks.measuring import HEADER, show
from workbench.kernel import entries

GAMES, JOBS = 200, 2
MATCHES = (("exact", "deepen", 10_000), ("engine", "deepen_selectively", 3000))


def _measure(search, entry, nodes):
    deepen, spans = getattr(entries, entry), []

    def timed(*arguments):
        start = time.thread_time()
        try:
            deepen(*arguments)
        finally:
            spans.append(time.thread_time() - start)

    workbench.match("modern", "classical", search=search, nodes=100, games=2)  # compiles and imports
    with patch.object(entries, entry, timed):
        start = time.process_time()
        workbench.match("modern", "classical", search=search, nodes=nodes, games=GAMES, jobs=JOBS, progress=False)
        seconds = time.process_time() - start
    show(f"match with {search} at {nodes} nodes: searching", [100 * sum(spans) / seconds], "%", 1)
    show(f"match with {search} at {nodes} nodes: rate", [3600 * GAMES / seconds], "games an hour", 0)


def matches(_folder=None):
    for match in MATCHES:
        _measure(*match)


if __name__ == "__main__":
    print(HEADER)
    matches()
