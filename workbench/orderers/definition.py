"""An orderer as plain data, which reading, naming and writing work on. `Orderer` adds the calls that users make."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Self

from workbench.chosen import NOWHERE, ChosenOn
from workbench.orderers.rules import Condition, Instance, Rule, Sum, copy_sum, without_idle
from workbench.orderers.term import Term
from workbench.parameters import Parameter

FORMAT = 1
WINNERS_FORMAT = 2  # of a file that has `[chosen_on]`
SWITCHES = {
    "hash_move": Parameter(False),
    "staged": Parameter(False),
    "stage_floor": Parameter(0),
    "tie_seed": Parameter(0, low=0),
}


def _lean_rules(rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
    """A rule that is off keeps its place, by which its name is found."""
    return tuple(
        replace(rule, add=without_idle(rule.add)) if rule.enabled else replace(rule, when=(), add={}) for rule in rules
    )


@dataclass(frozen=True, repr=False)
class Definition:
    name: str
    description: str
    switches: dict[str, int]
    at_once: tuple[Condition, ...]
    rules: tuple[Rule, ...]
    horizon: tuple[Rule, ...] | Self | None  # other rules there, a fixed orderer, or the same rules
    terms: dict[str, Instance]  # those that order moves, each after those it reads
    history: Sum | None = None  # what pruning rules read as a move's history; by default the term of that name
    history_terms: dict[str, Instance] = field(default_factory=dict)  # those that only this sum needs
    chosen_on: ChosenOn = field(default=NOWHERE, compare=False)  # it changes no count, and only a file shows it

    @property
    def rule_lists(self) -> dict[str, tuple[Rule, ...]]:
        """A dictionary with the main search's rules under `rule`, and any separate quiescence rules under `horizon`."""
        return {"rule": self.rules} | ({"horizon": self.horizon} if isinstance(self.horizon, tuple) else {})

    @property
    def all_terms(self) -> dict[str, Instance]:
        """The terms by name, with their parameter values. This includes the terms that only the `history` sum uses."""
        return self.terms | self.history_terms

    @property
    def history_sum(self) -> Sum:
        """The sum of terms that pruning rules read as a move's history.

        It is the file's `history` key. Without that key, it is the term named `history` if the orderer has one, and
        otherwise empty.
        """
        usual = {"history": {"weight": 1}} if "history" in self.terms else {}
        return usual if self.history is None else self.history

    def described(self, description: str) -> Self:
        """Return a copy with another description."""
        return self if description == self.description else replace(self, description=description)

    def also_chosen_on(self, positions: ChosenOn) -> Self:
        """Return a copy that records these positions, too, as having been used to tune or select the orderer."""
        return replace(self, chosen_on=self.chosen_on | positions) if positions else self

    def without_history_sum(self) -> Self:
        """Return a copy without the `history` key and the terms that only it uses. The move order stays the same."""
        horizon = self.horizon.without_history_sum() if isinstance(self.horizon, Definition) else self.horizon
        return replace(self, horizon=horizon, history=None, history_terms={})

    def lean(self) -> Self:
        """Return a copy without the terms that add nothing to any score. It gives the same move order, but faster."""
        rules = _lean_rules(self.rules)
        horizon = self.horizon
        if isinstance(horizon, tuple):
            horizon = _lean_rules(horizon)
        elif horizon:
            horizon = horizon.lean()
        history = self.history and without_idle(self.history)
        lean = replace(self, rules=rules, horizon=horizon, history=history)

        needed = {"history", *lean.history_sum}  # late-move reductions read the first by its name
        needed.update(condition.term for condition in self.at_once)
        for rules in lean.rule_lists.values():
            needed.update(term for rule in rules for term in rule.terms)
        for name, instance in reversed(self.all_terms.items()):
            if name in needed:
                needed.update(instance.inputs)
        terms = {name: instance for name, instance in self.terms.items() if name in needed}
        history_terms = {name: instance for name, instance in self.history_terms.items() if name in needed}
        return replace(lean, terms=terms, history_terms=history_terms)

    def map_terms(self, change: Callable[[Term], Term]) -> Self:
        """Return a copy with each term replaced by `change(term)`, also in a separate `horizon` orderer."""
        terms, history_terms = (
            {name: replace(instance, term=change(instance.term)) for name, instance in instances.items()}
            for instances in (self.terms, self.history_terms)
        )
        horizon = self.horizon.map_terms(change) if isinstance(self.horizon, Definition) else self.horizon
        return replace(self, horizon=horizon, terms=terms, history_terms=history_terms)

    def document(self) -> dict[str, Any]:
        """Return the orderer as a dictionary laid out like an orderer file, with every default filled in.

        Terms and weights appear in it as Python objects, not as names and paths.
        """
        document = {"format": FORMAT, "name": self.name, "description": self.description, **self.switches}
        document["at_once"] = list(map(str, self.at_once))
        if self.history is not None:
            document["history"] = copy_sum(self.history)
        document |= {key: [rule.document() for rule in rules] for key, rules in self.rule_lists.items()}
        if isinstance(self.horizon, Definition):
            document["horizon"] = self.horizon.document()
        return document | {"terms": {name: instance.document() for name, instance in self.all_terms.items()}}
