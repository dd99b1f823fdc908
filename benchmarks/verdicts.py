"""How often luck alone gets a verdict: python benchmarks/verdicts.py

Orderers that differ only in their tie seed are equally good, so about 5% of comparisons should be decided, and
about 2.5% of studies that tune the seed should end `better`. A match between equal sides, whose games are
drawn at random and which is looked at 20 times, should end in a decision at most one time in twenty.
"""

import os
import random
import sys
import tempfile
from collections import Counter

import workbench
from workbench import suites
from workbench.measure import elo

PAIRS, STUDIES, DEPTH = 200, 100, 3
MATCHES, LOOKS, PAIRS_A_LOOK = 1000, 20, 100
CHANCES = {"no draws": (0.25, 0, 0.5, 0, 0.25), "many draws": (0.02, 0.2, 0.56, 0.2, 0.02)}  # of a pair's scores


def seeded(seed: int) -> workbench.Orderer:
    return workbench.orderer("classical", set={"tie_seed": seed})


def comparisons() -> Counter[str]:
    positions, verdicts = suites.load("train").positions, Counter[str]()
    for pair in range(PAIRS):
        sample = positions[pair % 40 * 100 :][:100]
        found = workbench.compare(
            seeded(2 * pair + 1), seeded(2 * pair + 2), positions=sample, depth=DEPTH, cache=False
        )
        verdicts[found.frame.verdict[0]] += 1
    return verdicts


def studies() -> tuple[Counter[str], float]:
    positions, verdicts, train_gain = suites.load("train").positions, Counter[str](), 0.0
    for study in range(STUDIES):
        sample = positions[study * 40 :] + positions[: study * 40]
        sets = {"train": sample[:400], "validation": sample[400:500], "test": sample[500:600]}
        keys = {
            "parameters": {"tie_seed": [1, 10**6]},
            "searches": 1000,
            "depth": DEPTH,
            "seed": study,
        }
        quiet = {"transfer": [], "ties": 0, "cache": False, "progress": False, "report": False}
        with tempfile.TemporaryDirectory() as folder:
            os.environ["WORKBENCH_DATA"] = folder  # these looks are at no real test set
            found = workbench.tune(start=seeded(1000 + study), out=folder, **sets, **keys, **quiet)
        verdicts[found.decision.action] += 1
        train_gain += (1 - found.frame.value.min()) / STUDIES
    return verdicts, train_gain


def false_decisions(chances: tuple[float, ...]) -> int:
    chance = random.Random(0)
    decided = 0
    for _ in range(MATCHES):
        scores = Counter[int]()
        for _ in range(LOOKS):
            scores.update(chance.choices(range(5), chances, k=PAIRS_A_LOOK))
            if elo.winner([scores[halves] for halves in range(5)]):
                decided += 1
                break
    return decided


def main() -> int:
    wrong = {name: false_decisions(chances) for name, chances in CHANCES.items()}
    print(
        f"False decisions in {MATCHES:,} equal matches, with {LOOKS} looks each: {wrong} (wanted: at most 5%)",
        flush=True,
    )
    compared = comparisons()
    decided = 1 - compared["inconclusive"] / PAIRS
    print(f"{PAIRS} pairs of tie seeds: {dict(compared)}; {decided:.1%} decided (wanted: 2% to 9%)", flush=True)
    tuned, gain = studies()
    print(f"{STUDIES} studies of the tie seed: {dict(tuned)} (wanted: at most 5 to use); mean gain on train {gain:.1%}")
    return 0 if 0.02 <= decided <= 0.09 and tuned["use it"] <= 5 and max(wrong.values()) <= 0.05 * MATCHES else 1


if __name__ == "__main__":
    sys.exit(main())
