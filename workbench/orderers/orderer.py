"""An orderer: the one description that the scorer, `explain`, tuning and export all read."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from workbench.errors import InputError, unknown
from workbench.orderers import reading, writing
from workbench.orderers.definition import Definition
from workbench.orderers.term import Term
from workbench.orderers.variants import slots
from workbench.parameters import Parameter


class Orderer(Definition):
    """A move ordering: a list of rules that give each move a score. Moves with higher scores are searched first.

    Get an orderer from `workbench.orderer`. It is immutable, so methods such as `with_parameters` and `without` return
    a changed copy.
    """

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """Every number, switch and choice in the orderer, by its dotted name, such as `rule.killers.base`.

        The entry `order` lists the names of the rules, in the order in which they are tested.
        """
        return {name: slot.value for name, slot in slots(self).items()}

    @cached_property
    def declarations(self) -> dict[str, Parameter]:
        """A `Parameter` for each entry of `parameters`, which gives its valid range or its choices."""
        return {name: slot.declaration for name, slot in slots(self).items()}

    def extended(self, changes: Mapping[str, object]) -> "Orderer":
        """Return a changed copy. `changes` is a dictionary laid out like an orderer file that `extends` this one."""
        return reading.build(Orderer, {"name": self.name, **changes}, self.name, Path(), parent=self)

    def rebuilt(self, **parts: object) -> "Orderer":
        """Return a copy in which each keyword replaces a whole top-level key of `document()`.

        Pass None for `history` or `horizon` to remove that key.
        """
        return build(self.document() | parts, self.name).also_chosen_on(self.chosen_on)

    def with_parameters(self, values: Mapping[str, object]) -> "Orderer":
        """Return a copy with new parameter values, given by their dotted names.

        Setting `rule.NAME.add.TERM` adds the term to the rule if the rule does not have it yet.
        """
        return self.extended({"set": values})

    def with_term(self, term: Term | str, weight: float = 1, rule: str | None = None) -> "Orderer":
        """Return a copy in which a rule also adds `term`, which is a `Term` or a term's name, times `weight`.

        `rule` names the rule. The default is the last rule, which usually scores the moves that no other matches.
        """
        name = getattr(term, "name", term)
        added = {"name": rule or (self.rules[-1].name if self.rules else name), "add": {name: weight}}
        declared = {} if isinstance(term, str) else {name: {"use": term}}
        return self.extended({"name": f"{self.name}+{name}", "rule": [added], "terms": declared})

    def replacing(self, old: str, new: Term | str) -> "Orderer":
        """Return a copy in which the term `new` replaces the term named `old`. Rules still refer to it by the old name.

        The term is replaced everywhere: in every rule, in the quiescence search, and in the `history` sum.
        """
        old = old.removeprefix("term.")
        name = getattr(new, "name", new)
        if old not in self.all_terms:
            raise InputError(f"{self.name}: {unknown('term', old, self.all_terms)}")
        changed = self.with_parameters({f"{old}.use": new}).named(f"{self.name} {old}.use={name}")
        if isinstance(self.horizon, Orderer) and old in self.horizon.all_terms:
            return replace(changed, horizon=self.horizon.replacing(old, new))
        return changed

    def without(self, *names: str) -> "Orderer":
        """Return a copy without the named parts. `rule.NAME` drops a rule, and `term.NAME` a term from every sum.

        To swap one term for another, use `replacing`.
        """
        return self.extended({"name": " ".join([self.name, *(f"-{name}" for name in names)]), "drop": list(names)})

    def named(self, name: str) -> "Orderer":
        """Return a copy with another name. Results show the orderer under this name."""
        return replace(self, name=name)

    def save(self, path: str | Path) -> None:
        """Write the orderer as a TOML file that extends no other file. Any learned weights are written beside it."""
        writing.save(self, Path(path))

    @cached_property
    def _text(self) -> str:
        return writing.as_toml(self, self.name)[0]

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Orderer {self.name!r}: {', '.join(rule.name for rule in self.rules) or 'no rules'}>"

    def _repr_html_(self) -> str:
        return writing.as_html(self)


def load(source: str | Path) -> Orderer:
    """A preset by its name, or a file."""
    return reading.load(Orderer, source)


def build(document: Mapping[str, Any], place: str) -> Orderer:
    """The orderer of a dictionary that is laid out like a file. Errors name `place`."""
    return reading.build(Orderer, document, place, Path())
