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
    """Immutable. Get one from `workbench.orderer`, and variants from the `with_…` and `without` methods."""

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """Every number, switch and choice by its dotted name, and `order`, the rules' names."""
        return {name: slot.value for name, slot in slots(self).items()}

    @cached_property
    def declarations(self) -> dict[str, Parameter]:
        """The valid range or choices of each of `parameters`."""
        return {name: slot.declaration for name, slot in slots(self).items()}

    def extended(self, changes: Mapping[str, object]) -> "Orderer":
        """The orderer of a file that `extends` this one and holds `changes`."""
        return reading.build(Orderer, {"name": self.name, **changes}, self.name, Path(), parent=self)

    def rebuilt(self, **parts: object) -> "Orderer":
        """With these top-level keys of its document replaced. None removes `history` or `horizon`."""
        return build(self.document() | parts, self.name).also_chosen_on(self.chosen_on)

    def with_parameters(self, values: Mapping[str, object]) -> "Orderer":
        """With these values, by their dotted names. `rule.NAME.add.TERM` also adds a term that the rule lacks."""
        return self.extended({"set": values})

    def with_term(self, term: Term | str, weight: float = 1, rule: str | None = None) -> "Orderer":
        """Add a term, or its name, to a rule: by default the last, which scores the moves that no other does."""
        name = getattr(term, "name", term)
        added = {"name": rule or (self.rules[-1].name if self.rules else name), "add": {name: weight}}
        declared = {} if isinstance(term, str) else {name: {"use": term}}
        return self.extended({"name": f"{self.name}+{name}", "rule": [added], "terms": declared})

    def replacing(self, old: str, new: Term | str) -> "Orderer":
        """With a term in the place of another, under its name: in every rule, past the horizon, and in `history`."""
        old = old.removeprefix("term.")
        name = getattr(new, "name", new)
        if old not in self.all_terms:
            raise InputError(f"{self.name}: {unknown('term', old, self.all_terms)}")
        changed = self.with_parameters({f"{old}.use": new}).named(f"{self.name} {old}.use={name}")
        if isinstance(self.horizon, Orderer) and old in self.horizon.all_terms:
            return replace(changed, horizon=self.horizon.replacing(old, new))
        return changed

    def without(self, *names: str) -> "Orderer":
        """Drop rules (`rule.NAME`), or terms from every sum (`term.NAME`). To swap a term, see `replacing`."""
        return self.extended({"name": " ".join([self.name, *(f"-{name}" for name in names)]), "drop": list(names)})

    def named(self, name: str) -> "Orderer":
        """The same orderer under another name, which results show."""
        return replace(self, name=name)

    def save(self, path: str | Path) -> None:
        """Write a file that needs no other, but for the weights that are written beside it."""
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
