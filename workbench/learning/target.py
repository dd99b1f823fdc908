"""The rule that is being learned, and how a fitted model takes its place in the orderer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.errors import InputError, unknown
from workbench.learning.models import Linear, Network
from workbench.learning.patterns import Patterns, cell_readers
from workbench.learning.sampling import MAX_FEATURES
from workbench.orderers.orderer import Orderer
from workbench.orderers.terms._vectors import OUTPUT_UNIT
from workbench.orderers.weights import Weights

# What a rule, and the sum that pruning rules read, multiply `patterns` by.
RULE_WEIGHT = 32
HISTORY_WEIGHT = 3
BIAS = 4000  # a move with odds of exp(-4) has a history of 0


def _rounded(weight: float) -> float:
    return float(f"{weight:.3g}")


def _whole(weights: dict[str, float]) -> dict[str, float]:
    """Rounded where little is lost, since a fraction costs a division for every move."""
    return {term: round(weight) if abs(weight) > 1 else weight for term, weight in weights.items()}


@dataclass(frozen=True)
class Target:
    key: str  # "rule" or "horizon"
    index: int
    name: str
    terms: tuple[str, ...]
    with_patterns: bool = False

    @staticmethod
    def find(orderer: Orderer, rule: str | None, terms: Sequence[str] | None, with_patterns: bool = False) -> "Target":
        """By default the last rule, and the terms that it or its network reads now."""
        lists = orderer.rule_lists.items()
        known = {f"{key}.{rule.name}": (key, at, rule) for key, rules in lists for at, rule in enumerate(rules)}
        if not orderer.rules:
            raise InputError(f"{orderer.name}: has no rule to train")
        name = rule or orderer.rules[-1].name
        if name not in known and f"rule.{name}" not in known:
            raise InputError(f"{orderer.name}: {unknown('rule', name, known)}")
        key, index, found = known.get(name) or known[f"rule.{name}"]
        read_now = [name for term in found.add for name in orderer.terms[term].inputs or [term]]
        others = [term for term in dict.fromkeys(terms or read_now) if not with_patterns or term != "patterns"]
        target = Target(key, index, found.name, tuple(others), with_patterns)
        if not target.features:
            raise InputError(f"{orderer.name}: the rule {found.name} adds no term; name some with --terms")
        if len(target.with_features(orderer).terms) > MAX_FEATURES:
            raise InputError(f"{orderer.name}: its terms and those of --terms exceed the limit of {MAX_FEATURES} terms")
        return target

    @property
    def features(self) -> tuple[str, ...]:
        return (*self.terms, *(cell_readers() if self.with_patterns else ()))

    def with_features(self, orderer: Orderer) -> Orderer:
        """The same order, with the terms kept up to date by a last rule that never applies."""
        idle = {"name": "terms to learn", "enabled": False, "add": dict.fromkeys(self.features, 0)}
        document = orderer.document()
        readers = cell_readers() if self.with_patterns else {}
        terms = document["terms"] | {name: {"use": "patterns", "weights": reader} for name, reader in readers.items()}
        return orderer.rebuilt(rule=[*document["rule"], idle], terms=terms)

    def with_model(self, orderer: Orderer, model: Linear | Network | Patterns) -> Orderer:
        document = replace(self, with_patterns=False).with_features(orderer).document()
        document["rule"].pop()
        rule = document[self.key][self.index]
        if isinstance(model, Network):
            name = re.sub(r"\W|^\d", "_", f"{self.name}_network")
            weights = Weights(model.arrays | {"scales": model.scales}, self.terms)
            document["terms"][name] = {"use": "network", "weights": weights}
            rule["add"] = {name: 1}
        elif isinstance(model, Patterns):
            document["terms"]["patterns"] = {"bias": BIAS, "weights": model.weights}
            rule["add"] = {"patterns": RULE_WEIGHT} | _whole(self._weights(model.linear, RULE_WEIGHT))
            learned = {"patterns": HISTORY_WEIGHT} | self._weights(model.linear, HISTORY_WEIGHT)
            document["history"] = orderer.history_sum | learned
        else:
            rule["add"] = self._weights(model, 1)
        return orderer.rebuilt(**document)

    def _weights(self, model: Linear, scale: int) -> dict[str, float]:
        return dict(zip(self.terms, map(_rounded, scale * OUTPUT_UNIT * model.factors), strict=True))
