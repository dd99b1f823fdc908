"""An orderer: the one description that the scorer, `explain`, tuning and export all read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from workbench.orderers.rules import Condition, Instance, Rule, Sum, copy_sum
from workbench.parameters import Parameter

FORMAT = 1
SWITCHES = {
    "hash_move": Parameter(False),
    "staged": Parameter(False),
    "stage_floor": Parameter(0),
    "tie_seed": Parameter(0, low=0),
}


@dataclass(frozen=True, repr=False)
class Orderer:
    """Immutable. Get one from `workbench.orderer`, and variants from the `with_…` and `without` methods."""

    name: str
    description: str
    switches: dict[str, Any]
    at_once: tuple[Condition, ...]
    rules: tuple[Rule, ...]
    horizon: "tuple[Rule, ...] | Orderer | None"  # other rules there, a fixed orderer, or the same rules
    terms: dict[str, Instance]  # those that order moves, each after those it reads
    history: Sum | None = None  # what pruning rules read as a move's history; by default the term of that name
    history_terms: dict[str, Instance] = field(default_factory=dict)  # those that only this sum needs

    @property
    def all_terms(self) -> dict[str, Instance]:
        return self.terms | self.history_terms

    @property
    def history_sum(self) -> Sum:
        """`history`, or what stands for it where the file has no such key."""
        usual = {"history": {"weight": 1}} if "history" in self.terms else {}
        return usual if self.history is None else self.history

    def without_history_sum(self) -> "Orderer":
        """All that a search depends on if it does not read the `history` sum."""
        horizon = self.horizon.without_history_sum() if isinstance(self.horizon, Orderer) else self.horizon
        return replace(self, horizon=horizon, history=None, history_terms={})

    @property
    def rule_lists(self) -> dict[str, tuple[Rule, ...]]:
        return {"rule": self.rules} | ({"horizon": self.horizon} if isinstance(self.horizon, tuple) else {})

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """Every number, switch and choice by its dotted name, and `order`, the rules' names."""
        from workbench.orderers.names import slots

        return {name: slot.value for name, slot in slots(self).items()}

    @cached_property
    def declarations(self) -> dict[str, Parameter]:
        """The valid range or choices of each of `parameters`."""
        from workbench.orderers.names import slots

        return {name: slot.declaration for name, slot in slots(self).items()}

    def document(self) -> dict[str, Any]:
        """What an orderer file holds, with nothing left to a default. Terms and weights stand in it as objects."""
        document = {"format": FORMAT, "name": self.name, "description": self.description, **self.switches}
        document["at_once"] = list(map(str, self.at_once))
        if self.history is not None:
            document["history"] = copy_sum(self.history)
        document |= {key: [rule.document() for rule in rules] for key, rules in self.rule_lists.items()}
        if isinstance(self.horizon, Orderer):
            document["horizon"] = self.horizon.document()
        return document | {"terms": {name: instance.document() for name, instance in self.all_terms.items()}}

    def extended(self, changes: Mapping[str, Any]) -> "Orderer":
        """The orderer of a file that `extends` this one and holds `changes`."""
        from workbench.orderers.reading import build

        return build({"name": self.name, **changes}, self.name, Path(), parent=self)

    def rebuilt(self, **parts: Any) -> "Orderer":
        """With these top-level keys of its document replaced."""
        from workbench.orderers.reading import build

        return build(self.document() | parts, self.name, Path())

    def with_parameters(self, values: Mapping[str, Any]) -> "Orderer":
        return self.extended({"set": values})

    def with_term(self, term: Any, weight: float = 1, rule: str | None = None) -> "Orderer":
        """Add a term, or its name, to a rule: by default the last, which scores the moves that no other does."""
        name = getattr(term, "name", term)
        added = {"name": rule or (self.rules[-1].name if self.rules else name), "add": {name: weight}}
        declared = {} if isinstance(term, str) else {name: {"use": term}}
        return self.extended({"name": f"{self.name}+{name}", "rule": [added], "terms": declared})

    def without(self, *names: str) -> "Orderer":
        """Drop rules (`rule.NAME`), or terms from every sum (`term.NAME`)."""
        return self.extended({"name": " ".join([self.name, *(f"-{name}" for name in names)]), "drop": list(names)})

    def named(self, name: str) -> "Orderer":
        return replace(self, name=name)

    def save(self, path: str | Path) -> None:
        """Write a file that needs no other, but for the weights that are written beside it."""
        from workbench.orderers.writing import save

        save(self, Path(path))

    def __str__(self) -> str:
        from workbench.orderers.writing import as_toml

        return as_toml(self, self.name)[0]

    def __repr__(self) -> str:
        return f"<Orderer {self.name!r}: {', '.join(rule.name for rule in self.rules) or 'no rules'}>"

    def _repr_html_(self) -> str:
        from workbench.orderers.writing import as_html

        return as_html(self)
