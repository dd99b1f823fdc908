"""How far verdicts can be trusted: python benchmarks/verdicts.py [matches] [comparisons] [studies] [time] [quickstart]

- `matches`: equal sides, whose games are drawn at random and looked at 20 times, should seldom get a decision.
- `comparisons`: orderers that differ only in their tie seed are equally good, so about 5% should be told apart.
- `studies`: tuning that seed has nothing to find, so at most 5% of such studies should say "use it".
- `time`: on a busy machine, equal sides should seldom be told apart, and a side that is 20% slower should be found.
- `quickstart`: its headline should be near its winner's gain on other positions, at depths 3 to 7.
"""

import os
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from unittest.mock import patch

import workbench
from benchmarks import busy_timing
from workbench import suites
from workbench.measure import elo

PAIRS, STUDIES, DEPTHS = 200, 100, [2, 3]
FRESH = 500  # positions
MATCHES, LOOKS, PAIRS_A_LOOK = 1000, 20, 100
CHANCES = {"no draws": (0.25, 0, 0.5, 0, 0.25), "many draws": (0.02, 0.2, 0.56, 0.2, 0.02)}  # of a pair's scores


def seeded(seed: int) -> workbench.Orderer:
    return workbench.orderer("classical", set={"tie_seed": seed})


def comparisons() -> Counter[str]:
    positions, verdicts = suites.load("train").positions, Counter[str]()
    for pair in range(PAIRS):
        sample = positions[pair % 40 * 100 :][:100]
        found = workbench.compare(
            seeded(2 * pair + 1), seeded(2 * pair + 2), positions=sample, depth=DEPTHS, cache=False, progress=False
        )
        verdicts[found.pooled.verdict[0]] += 1
    return verdicts


def studies() -> tuple[Counter[str], float]:
    positions, verdicts, train_gain = suites.load("train").positions, Counter[str](), 0.0
    for study in range(STUDIES):
        sample = positions[study * 40 :] + positions[: study * 40]
        sets = {"train": sample[:400], "validation": sample[400:500], "test": sample[500:600]}
        keys = {
            "parameters": {"tie_seed": [1, 10**6]},
            "searches": 2000,
            "depth": DEPTHS,
            "seed": study,
        }
        quiet = {"transfer": [40, 20], "ties": 0, "cache": False, "progress": False, "report": False}
        # These looks are at no real test set, so they go into the study's own folder.
        with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, WORKBENCH_DATA=folder):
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


def check_matches() -> bool:
    wrong = {name: false_decisions(chances) for name, chances in CHANCES.items()}
    print(f"False decisions in {MATCHES:,} equal matches, with {LOOKS} looks each: {wrong} (wanted: at most 5%)")
    return max(wrong.values()) <= 0.05 * MATCHES


def check_comparisons() -> bool:
    compared = comparisons()
    decided = 1 - compared["inconclusive"] / PAIRS
    print(f"{PAIRS} pairs of tie seeds: {dict(compared)}; {decided:.1%} decided (wanted: 2% to 9%)")
    return 0.02 <= decided <= 0.09


def check_studies() -> bool:
    tuned, gain = studies()
    print(f"{STUDIES} studies of the tie seed: {dict(tuned)} (wanted: at most 5 to use); mean gain on train {gain:.1%}")
    return tuned["use it"] <= 5


def check_time() -> bool:
    are_met = []
    for kind, told_apart, found in busy_timing.figures():
        print(
            f"On a busy machine, with {kind}: {told_apart} of {busy_timing.COMPARISONS} equal pairs were told apart "
            f"(wanted: at most 5), and the slower side was found in {found} (wanted: at least 90)"
        )
        are_met.append(told_apart <= 5 and found >= 90)
    return all(are_met)


def check_quickstart() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        tuning = workbench.tune("quickstart", out=folder, progress=False, report=False)
        start = workbench.orderer(tuning.folder / "start.toml")
    headline = tuning.summary["headline"]["ratio"]
    fresh = suites.load("validation").positions[-FRESH:]  # the study takes only the first 300
    comparison = workbench.compare(start, tuning.best, positions=fresh, depth=[3, 4, 5, 6, 7], progress=False)
    by_depth = ", ".join(f"{1 - ratio:.1%}" for ratio in comparison.frame.ratio)
    on_fresh = comparison.pooled.ratio.item()
    print(
        f"The quickstart's headline saves {1 - headline:.1%}. On {FRESH} fresh positions at depths 3 to 7, its winner "
        f"saves {by_depth}, and {1 - on_fresh:.1%} in the mean (wanted: within 1.5 points)"
    )
    return abs(headline - on_fresh) <= 0.015


CHECKS: dict[str, Callable[[], bool]] = {
    "matches": check_matches,
    "comparisons": check_comparisons,
    "studies": check_studies,
    "time": check_time,
    "quickstart": check_quickstart,
}


def main() -> int:
    are_met = []
    for name in sys.argv[1:] or CHECKS:
        are_met.append(CHECKS[name]())
    return 0 if all(are_met) else 1


if __name__ == "__main__":
    sys.exit(main())
