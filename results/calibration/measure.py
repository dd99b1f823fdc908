"""Measures one half's variants without games, and writes HALF.csv. All take turns, so that their times compare."""

import argparse

import numpy as np
import pandas as pd
from variants import BASELINE, HALVES, HERE, searcher

from workbench import suites
from workbench.judging.strength import NO_CALL, judge, pace_of
from workbench.measure import paired, strength
from workbench.measure.audit import audited
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.runner import Runner

DEPTHS, EXACT_DEPTHS, EXACT_POSITIONS = (5, 6), (3, 4), 200
GAMES = {"design": 48, "held-out": 120}
SETS = {"design": "turns-train", "held-out": "turns-validation"}


def in_turns(runner, searchers, positions, depths):
    """For each searcher, a row of counts for each depth."""
    rows = runner.run_all([(one, depth) for one in searchers for depth in depths], positions, cache=False)
    return [rows[at : at + len(depths)] for at in range(0, len(rows), len(depths))]


def table(rows, figure):
    return np.array([[figure(count) for count in row] for row in rows], float)


def work(rows):
    return strength.Work(*map(np.concatenate, zip(*map(strength.Work.of, rows), strict=True)))


def seconds(*sides):
    return sum(table(rows, lambda count: count.seconds).sum() for rows in sides)


def first_move_share(rows):
    cutoffs = table(rows, lambda count: count.profile.cutoffs_by_index).sum(axis=(0, 1))
    return cutoffs[0] / cutoffs.sum()


def node_ratio(ours, theirs, positions, prefix):
    logs = np.mean(list(map(paired.log_ratios, ours, theirs)), axis=0)
    found = paired.estimate(logs, paired.clusters(positions))
    return {f"{prefix}_ratio": found.ratio, f"{prefix}_low": found.low, f"{prefix}_high": found.high}


def measure(half, positions, jobs):
    searchers, games = [BASELINE, *(searcher(half, name) for name in HALVES[half])], paired.clusters(positions)
    few = suites.load(SETS[half].removeprefix("turns-"), limit=EXACT_POSITIONS).positions
    with Runner(jobs, cache=False) as runner:
        plain = in_turns(runner, searchers, positions, DEPTHS)
        audits = in_turns(runner, list(map(audited, searchers)), positions, DEPTHS)
        exact = in_turns(runner, [KernelSearcher(one.orderer) for one in searchers], few, EXACT_DEPTHS)
    for at, name in enumerate(HALVES[half], 1):
        ours, theirs = work(audits[at]), work(audits[0])
        times = [table(plain[side], lambda count: count.seconds).sum(axis=0) for side in (at, 0)]
        time, missed = paired.ratio_of_totals(*times, games), strength.missed_ratio(ours, theirs, games)
        seen = searchers[at].definition.unaudited == BASELINE.definition.unaudited
        yield (
            {"variant": name, "positions": len(positions)}
            | node_ratio(plain[at], plain[0], positions, "nodes")
            | node_ratio(exact[at], exact[0], few, "exact")
            | {"first_move_change": first_move_share(plain[at]) - first_move_share(plain[0])}
            | {"missed_ratio": missed.ratio, "missed_low": missed.low, "missed_high": missed.high}
            | {"miss_rate": ours.miss_rates.mean(), "baseline_miss_rate": theirs.miss_rates.mean()}
            | {"time_ratio": time.ratio}
            | (judge(ours, theirs, pace_of(ours, theirs, times, games), games) if seen else NO_CALL)._asdict()
            | {"nodes_seconds": seconds(plain[at], plain[0]), "exact_seconds": seconds(exact[at], exact[0])}
            | {"strength_seconds": seconds(plain[at], plain[0], audits[at], audits[0])}
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("half", choices=HALVES)
    parser.add_argument("--games", type=int, help="of 16 turns each (default: 48 for design, 120 held out)")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    turns = suites.load(SETS[arguments.half], limit=16 * (arguments.games or GAMES[arguments.half])).positions
    rows = pd.DataFrame(measure(arguments.half, turns, arguments.jobs))
    rows.round(5).to_csv(HERE / f"{arguments.half}.csv", index=False)
