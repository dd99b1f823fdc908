"""The same network, positions and seed, trained on the cheapest refutation and on the best move."""

from pathlib import Path

import workbench

HERE = Path(__file__).parent
start = workbench.orderer(HERE.parent / "champion/start-fast.toml")
# A start that seeks no cheap refutation favours neither label.
neutral = {f"rule.deep.add.{term}": 0 for term in ("log_replies", "is_hash_move", "table_verdict")}
start = start.without("rule.winning-checks").with_parameters({"at_once.depth": 2, "rule.deep.when.depth": 2, **neutral})
TERMS = ["is_hash_move", "killer", "history", "material_gain", "see", "gives_check", "piece_square", "threat_made"]
TERMS += ["lead", "margin", "log_replies", "depth"]
SIZE = {"depth": 4, "limit": 600, "validation_limit": 100, "rounds": 2, "density": 300}

trained = []
for label in ("cheapest", "best"):
    trained.append(workbench.train(start, rule="deep", terms=TERMS, model="network", label=label, **SIZE))
    print(trained[-1])
orderers = [it.best.named(label) for it, label in zip(trained, ("cheapest", "best"), strict=True)]
comparison = workbench.compare("classical", *orderers, positions="test", depth=[4, 5], limit=300, cache=False)
comparison.save(HERE)
print(comparison, workbench.compare(*orderers[::-1], positions="test", depth=[4, 5], limit=300), sep="\n")
