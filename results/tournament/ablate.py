"""What each part of `tournament` is worth: by the loss, by `compare` and by games. Writes ablation.csv."""

import argparse
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import numpy as np

import workbench
from workbench import suites
from workbench.learning import store
from workbench.learning.patterns import STARTS, Patterns
from workbench.learning.ranking import NODES_A_BATCH, fit_ranking
from workbench.learning.sampling import Samples
from workbench.learning.target import Target
from workbench.learning.trainer import Course, Trainer
from workbench.measure.runner import Runner
from workbench.orderers.terms.patterns import SHAPES

SEARCH = workbench.search({"extends": "engine", "memory": "game"})
TOURNAMENT = workbench.orderer("tournament")
CONTINUATIONS = {"continuation": {}, "follow_up": {"use": "continuation", "plies": 2}}
TERMS = ["history", "killer", "countermove", *CONTINUATIONS]
FUTILE = {"name": "futile", "before": "quiets", "when": ["surplus < -130", "depth <= 1", "not gives_check"]}


def refitted(start, sets, terms, table=None):
    """The orderer and its loss, with only these terms, and with every move reading the same cell of one table."""
    columns = [*map(TERMS.index, terms), *range(len(TERMS), len(TERMS) + len(SHAPES))]
    sets = [replace(it, features=it.features[:, columns]) for it in sets]
    if table:
        at = list(SHAPES).index(table)
        for samples in sets:
            samples.features[:, len(terms) + at] = STARTS[at]
    model, random, batches = Patterns(sets[0].features), np.random.default_rng(0), []
    with TemporaryDirectory() as folder, TemporaryFile() as scratch:
        for samples in sets:
            store.write(path := Path(folder, "samples"), [samples])
            batches.append(store.SampleFiles([path], len(columns)).batches(NODES_A_BATCH, random, scratch))
        epochs = fit_ranking(model, *batches, "refutation", 4, random)
    if table:
        model.arrays["cells"][STARTS[at] : STARTS[at + 1]] = model.arrays["cells"][STARTS[at]]
    made = Target.find(start, "quiets", terms, with_patterns=True).with_model(start, model)
    tuned = {name: TOURNAMENT.parameters[name] for name in ("patterns.bias", "history_sum.add.patterns")}
    return made.with_parameters(tuned), min(epoch["validation_loss"] for epoch in epochs)


def variants(jobs):
    idle = {"name": "idle", "enabled": False, "add": dict.fromkeys(CONTINUATIONS, 0)}
    wider = TOURNAMENT.extended({"rule": [idle], "terms": CONTINUATIONS})
    target = Target.find(wider, "quiets", TERMS, with_patterns=True)
    sets = suites.load("turns-train", limit=3200), suites.load("turns-validation", limit=480)
    with Runner(jobs) as runner:
        trainer = Trainer(runner, wider, *sets, Course("patterns", "refutation", 8, 1, 4, 1, 100, 0), SEARCH, Path())
        samples = [Samples.join(list(trainer.sample(wider, target, it, 0))) for it in sets]
    whole = refitted(TOURNAMENT, samples, TERMS[:3])
    yield "whole", *whole
    for table in SHAPES:
        yield f"without {table}", *refitted(TOURNAMENT, samples, TERMS[:3], table)
    yield "with continuation histories", *refitted(wider, samples, TERMS)
    yield "order only", whole[0].rebuilt(history={"history": 1, "capture_history": 1}), None
    yield "lazy at futile nodes", whole[0].extended({"rule": [FUTILE | {"base": -500_000}]}), None


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--jobs", type=int)
jobs = parser.parse_args().jobs
found = {name: (orderer.named(name), loss) for name, orderer, loss in variants(jobs)}
whole, *others = (orderer for orderer, _ in found.values())
turns = {"positions": "turns-validation", "limit": 960, "depth": [5, 6], "search": SEARCH, "jobs": jobs}
columns = ["orderer", "ratio", "time_ratio", "missed_ratio", "strength", "elo", "elo_low", "elo_high", "timed_elo"]
rows = workbench.compare(whole, *others, **turns).pooled[columns].set_index("orderer")
rows["loss_change"] = [found[name][1] and found[name][1] - found["whole"][1] for name in rows.index]
terms = {"search": "engine", "nodes": 1500, "games": 400, "positions": "openings-train", "adjudicate": 400}
for other in others:
    played = workbench.match(other, whole, **terms, jobs=jobs).frame
    rows.loc[other.name, ["games_elo", "games_low", "games_high"]] = played[["elo", "low", "high"]].to_numpy()[0]
    rows.round(3).to_csv(Path(__file__).with_name("ablation.csv"))
print(rows.round(3).to_string())
