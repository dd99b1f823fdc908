"""Makes the presets `champion` and `champion-fast`: `python results/champion/train.py [NAME]`."""

import sys
from pathlib import Path

import workbench

HERE = Path(__file__).parent
STARTS = HERE.parents[1] / "experiments/orderers"
PRESETS = HERE.parents[1] / "workbench/orderers/presets"

MOVE = ["tactical", "material_gain", "see", "piece", "gives_check", "threat_made", "killer", "surplus"]
AFTER = ["lead", "counter_exchange", "margin", "log_replies"]
FRONTIER = [*MOVE, *AFTER, "horizon_replies", "in_check"]
DEEP = [*MOVE, *AFTER, "is_hash_move", "piece_square", "threat_left", "recapture", "queen_trade", "countermove"]
DEEP += ["history", "table_verdict", "table_bound", "depth", "odd_depth", "stored_surplus"]
DEEP += ["threat_entered", "continuation", "follow_up", "capture_history", "table_lead", "horizon_replies"]
DEEP += ["in_check", "has_hash_move", "cut_node", "phase"]


def learn(start, rule, terms, **how):
    training = workbench.train(start, rule=rule, terms=terms, model="network", **how)
    print(rule, training, sep="\n", flush=True)
    return training.best


def champion():
    orderer = learn(
        STARTS / "champion-start.toml", "frontier", FRONTIER, units=16, depth=4, limit=600, rounds=1, density=800
    )
    return learn(orderer, "deep", DEEP, units=48, depth=6, limit=1500, validation_limit=90, rounds=3, density=250)


def champion_fast():
    """Whichever candidate takes the least time on validation. Close ones may swap places on another machine."""
    start = workbench.orderer(STARTS / "champion-start-fast.toml")
    plain, candidates = start.without("rule.deep"), [start.named("checks from depth 3 and full lookahead from 5")]
    for depth in (2, 3, 4):
        changes = {"at_once.depth": depth, "rule.winning-checks.when.depth": depth}
        candidates.append(plain.with_parameters(changes).named(f"checks from depth {depth}"))
    frame = workbench.compare("classical", *candidates, depth=7, limit=60, cache=False).frame
    frame[["orderer", "positions", "ratio", "time_ratio"]].round(3).to_csv(HERE / "fast-candidates.csv", index=False)
    return candidates[frame.time_ratio.argmin()].extended({"chosen_on": {"sets": {"validation": 60}}})


RECIPES = {
    "champion": (champion, "The fewest nodes: networks that seek the cheapest refutation. Slow."),
    "champion-fast": (
        champion_fast,
        "The least time: classical in stages, with knowledge only where the subtree repays it.",
    ),
}

for name in sys.argv[1:] or RECIPES:
    recipe, description = RECIPES[name]
    recipe().rebuilt(name=name, description=description).save(PRESETS / f"{name}.toml")
