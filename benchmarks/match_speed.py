"""A fixed-node match's games an hour, and the share of its processor time that is spent in the compiled search."""

import argparse
import time

import workbench
from workbench.kernel import entries


def measure(nodes, games, jobs, orderers):
    deepen, spans = entries.deepen, []

    def timed(*arguments):
        start = time.thread_time()
        try:
            deepen(*arguments)
        finally:
            spans.append(time.thread_time() - start)

    workbench.match(*orderers, nodes=100, games=2)  # compiles and imports
    entries.deepen, wall, processor = timed, time.perf_counter(), time.process_time()
    try:
        workbench.match(*orderers, nodes=nodes, games=games, jobs=jobs)
    finally:
        entries.deepen = deepen
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    share, rate = sum(spans) / processor, 3600 * games / wall
    return f"{nodes:,} nodes: {share:.1%} of {processor:.1f} s searching, {rate:,.0f} games an hour"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, nargs="+", default=[5_000, 10_000])
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--orderers", nargs=2, default=["modern", "classical"])
    given = parser.parse_args()
    for nodes in given.nodes:
        print(measure(nodes, given.games, given.jobs, given.orderers))
