"""Makes the presets `modern-tuned` and `tournament`. Its studies go on where they were stopped."""

import argparse
import json
from pathlib import Path

import workbench

HERE = Path(__file__).parent
PRESETS, RUNS = HERE.parents[1] / "workbench/orderers/presets", Path("runs/tournament")
SEARCH = {"extends": "engine", "memory": "game", "ties": "square"}
SUM = "history_sum.add."


def kept(name, result):
    print(result, flush=True)
    (HERE / f"{name}.json").write_text(json.dumps(result.summary, indent=1) + "\n")
    return result.best


def by_games(name, start, parameters, jobs):
    """Both presets get the same games, for the numbers that the pruning rules read."""
    study = {"objective": "games", "nodes": 4000, "games": 2000, "test_games": 200, "out": RUNS / name}
    return kept(
        name,
        workbench.tune(
            start=start, parameters=parameters, search={"extends": "engine", "ties": "square"}, jobs=jobs, **study
        ),
    )


def modern_tuned(jobs):
    sums = {SUM + term: [0, 8] for term in ("history", "continuation", "follow_up", "capture_history")}
    screened = json.loads((HERE / "modern-screened.json").read_text())  # by a method that commit b00e4f5 has
    return by_games("modern-games", workbench.orderer("modern").with_parameters(screened), sums, jobs)


def tournament(jobs):
    training = workbench.train(
        workbench.orderer("modern").without("term.continuation", "term.follow_up"),
        model="patterns",
        label="refutation",
        terms=["history", "killer", "countermove"],
        search=SEARCH,
        positions="turns-train",
        limit=None,
        validation="turns-validation",
        validation_limit=480,
        depth=8,
        density=150,
        epochs=10,
        jobs=jobs,
    )
    start = kept("tournament-training", training).extended({"set": {SUM + "depth": 0}})
    ranges = {"patterns.bias": [1500, 5500], SUM + "patterns": [1, 7], SUM + "depth": [-600, 600]}
    return by_games("tournament-games", start, ranges | {SUM + "capture_history": [0, 8]}, jobs)


RECIPES = {
    "modern-tuned": (modern_tuned, "modern, with its numbers tuned for the search engine."),
    "tournament": (tournament, "The most wins in engine: learned tables order, prune and reduce the quiet moves."),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="(default: both)")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    for name in arguments.names or RECIPES:
        recipe, description = RECIPES[name]
        recipe(arguments.jobs).rebuilt(name=name, description=description).save(PRESETS / f"{name}.toml")
