"""How often `strength` makes a call between two tie seeds, where there is nothing to find. Writes seeds.csv."""

import argparse
from itertools import pairwise

import pandas as pd
from measure import DEPTHS, in_turns, table, work
from variants import BASELINE, HERE

from workbench import suites
from workbench.judging.strength import judge, pace_of
from workbench.measure import paired
from workbench.measure.audit import audited
from workbench.measure.runner import Runner

BLOCKS, TRIES_A_BLOCK, TURNS = 10, 10, 16 * 16  # each block has other games, and other seeds


def tries(runner):
    turns = suites.load("turns-train").positions
    for block in range(BLOCKS):
        positions = turns[block * TURNS :][:TURNS]
        games, seeds = paired.clusters(positions), [100 * block + at + 1 for at in range(TRIES_A_BLOCK + 1)]
        searchers = [BASELINE.with_parameters({"tie_seed": seed}) for seed in seeds]
        plain, audits = (in_turns(runner, it, positions, DEPTHS) for it in (searchers, map(audited, searchers)))
        for theirs, ours in pairwise(range(len(seeds))):
            times = [table(plain[side], lambda count: count.seconds).sum(axis=0) for side in (ours, theirs)]
            sides = work(audits[ours]), work(audits[theirs])
            call = judge(*sides, pace_of(*sides, times, games), games)
            yield {"seed": seeds[ours], "against": seeds[theirs]} | call._asdict()


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--jobs", type=int)
with Runner(parser.parse_args().jobs, cache=False) as runner:
    rows = pd.DataFrame(tries(runner))
rows.round(1).to_csv(HERE / "seeds.csv", index=False)
print(rows.strength.value_counts().to_string())
