"""The rule that is being learned, and how a fitted model takes its place in the orderer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.errors import InputError, unknown
from workbench.learning.models import Linear, Network
from workbench.learning.sampling import MAX_FEATURES
from workbench.orderers.orderer import Orderer
from workbench.orderers.terms._vectors import OUTPUT_UNIT
from workbench.orderers.weights import Weights


@dataclass(frozen=True)
class Target:
    key: str  # "rule" or "horizon"
    index: int
    name: str
    terms: tuple[str, ...]

    @staticmethod
    def find(orderer: Orderer, rule: str | None, terms: Sequence[str] | None) -> "Target":
        """By default the last rule, and the terms that it or its network reads now."""
        lists = orderer.rule_lists.items()
        known = {f"{key}.{it.name}": (key, at, it) for key, rules in lists for at, it in enumerate(rules)}
        if not orderer.rules:
            raise InputError(f"{orderer.name}: has no rule to train")
        name = rule or orderer.rules[-1].name
        if name not in known and f"rule.{name}" not in known:
            raise InputError(f"{orderer.name}: {unknown('rule', name, known)}")
        key, index, found = known.get(name) or known[f"rule.{name}"]
        read_now = [name for term in found.add for name in orderer.terms[term].inputs or [term]]
        target = Target(key, index, found.name, tuple(dict.fromkeys(terms or read_now)))
        if not target.terms:
            raise InputError(f"{orderer.name}: the rule {found.name} adds no term; name some with --terms")
        if len(target.with_features(orderer).terms) > MAX_FEATURES:
            raise InputError(f"{orderer.name}: more terms than the limit of {MAX_FEATURES}")
        return target

    def with_features(self, orderer: Orderer) -> Orderer:
        """The same order, with the terms kept up to date by a last rule that never applies."""
        idle = {"name": "terms to learn", "enabled": False, "add": dict.fromkeys(self.terms, 0)}
        return orderer.rebuilt(rule=[*orderer.document()["rule"], idle])

    def with_model(self, orderer: Orderer, model: Linear | Network) -> Orderer:
        document = self.with_features(orderer).document()
        document["rule"].pop()
        rule = document[self.key][self.index]
        if isinstance(model, Network):
            name = re.sub(r"\W|^\d", "_", f"{self.name}_network")
            weights = Weights(model.arrays | {"scales": model.scales}, self.terms)
            document["terms"][name], rule["add"] = {"use": "network", "weights": weights}, {name: 1}
        else:
            factors = OUTPUT_UNIT * model.arrays["weights"] / model.scales
            rule["add"] = {term: float(f"{factor:.3g}") for term, factor in zip(self.terms, factors, strict=True)}
        return orderer.rebuilt(**document)
