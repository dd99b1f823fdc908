"""What the champion loses without each of its own rules, and when its deep network is blind to a group of inputs."""

from pathlib import Path

import numpy as np

import workbench
from workbench.orderers.weights import Weights

GROUPS = {
    "replies": ["log_replies", "horizon_replies", "gives_check"],
    "margins": ["lead", "margin", "counter_exchange", "see", "surplus"],
    "the table": ["is_hash_move", "has_hash_move", "table_verdict", "table_bound", "table_lead", "stored_surplus"],
    "memory": ["killer", "countermove", "history", "continuation", "follow_up", "capture_history"],
    "threats": ["threat_left", "threat_entered", "threat_made"],
}
champion = workbench.orderer("champion")


def blind_to(name):
    weights = champion.terms["deep_network"].weights
    seen = ~np.isin(weights.inputs, GROUPS[name])
    arrays = weights.arrays | {"hidden_weights": weights.arrays["hidden_weights"] * seen[:, None]}
    changed = champion.extended({"terms": {"deep_network": {"weights": Weights(arrays, weights.inputs)}}})
    return changed.named(f"blind to {name}")


variants = [
    champion.with_parameters({"at_once.depth": 99}).named("with the hash move first, and stages"),
    champion.with_parameters({"rule.deep.add.deep_network": 0}).named("without the deep network"),
    champion.with_parameters({"rule.frontier.add.frontier_network": 0}).named("without the frontier network"),
    champion.with_parameters({"horizon.exchanges.add.margin": 0, "horizon.exchanges.add.horizon_replies": 0}).named(
        "without the horizon's lookahead"
    ),
    *map(blind_to, GROUPS),
]
comparison = workbench.compare(champion, *variants, depth=[4, 5], limit=100, cache=False)
columns = ["orderer", "depth", "positions", "ratio", "low", "high", "time_ratio", "verdict"]
comparison.frame[columns].round(3).to_csv(Path(__file__).with_name("ablation.csv"), index=False)
print(comparison)
