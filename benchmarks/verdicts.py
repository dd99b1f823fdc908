"""How often luck alone gets a verdict: python benchmarks/verdicts.py

Orderers that differ only in their tie seed are equally good, so about 5% of comparisons should be decided, and
about 2.5% of studies that tune the seed should end `better`.
"""

import os
import sys
import tempfile
from collections import Counter

import workbench
from workbench import suites

PAIRS, STUDIES, DEPTH = 200, 40, 3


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
        sample = positions[study * 100 :] + positions[: study * 100]
        sets = {"train": sample[:64], "validation": sample[64:128], "test": sample[128:228]}
        keys = {
            "parameters": {"tie_seed": [1, 10**6]},
            "sampler": "random",
            "trials": 12,
            "depth": DEPTH,
            "seed": study,
        }
        quiet = {"transfer": [], "ties": 0, "cache": False, "progress": False, "report": False}
        with tempfile.TemporaryDirectory() as folder:
            os.environ["WORKBENCH_DATA"] = folder  # these looks are at no real test set
            found = workbench.tune(start=seeded(1000 + study), out=folder, **sets, **keys, **quiet)
        verdicts[found.verdict] += 1
        train_gain += (1 - found.frame.value.min()) / STUDIES
    return verdicts, train_gain


def main() -> int:
    compared = comparisons()
    decided = 1 - compared["inconclusive"] / PAIRS
    print(f"{PAIRS} pairs of tie seeds: {dict(compared)}; {decided:.1%} decided (wanted: 2% to 9%)", flush=True)
    tuned, gain = studies()
    print(f"{STUDIES} studies of the tie seed: {dict(tuned)} (wanted: at most 3 better); mean gain on train {gain:.1%}")
    return 0 if 0.02 <= decided <= 0.09 and tuned["better"] <= 3 else 1


if __name__ == "__main__":
    sys.exit(main())
