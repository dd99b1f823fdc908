"""The parts of an orderer: conditions, weighted terms, rules, and terms with their parameters' values."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from numpy.typing import NDArray

from workbench import documents
from workbench.errors import InputError
from workbench.orderers.term import Term
from workbench.orderers.weights import Weights
from workbench.parameters import LIMIT

Sum = dict[str, dict[str, int]]  # each term's scaling, by its name
CONDITION = re.compile(r"\s*(not\s+)?(\w+)\s*(?:(<=|>=|==|!=|<|>|=)\s*(\S+))?\s*")


def bounded(value: object, place: str) -> int:
    """A whole number that leaves room in a 32-bit score."""
    return documents.integer(value, place, -LIMIT, LIMIT)


@dataclass(frozen=True)
class Condition:
    """`term` compared with `threshold`. Without one it is compared with 0, which cannot be tuned."""

    term: str
    operator: str
    threshold: int | None

    @classmethod
    def parse(cls, value: object, place: str) -> Self:
        match = CONDITION.fullmatch(documents.text(value, place))
        if not match or (match[1] and match[3]):
            raise InputError(f"{place}: {value!r} is not a condition such as 'capture', 'not killer' or 'see >= 0'")
        if match[3]:
            return cls(match[2], "==" if match[3] == "=" else match[3], bounded(match[4], place))
        return cls(match[2], "==" if match[1] else "!=", None)

    def __str__(self) -> str:
        if self.threshold is None:
            return f"not {self.term}" if self.operator == "==" else self.term
        return f"{self.term} {self.operator} {self.threshold}"


def parse_conditions(value: object, place: str) -> tuple[Condition, ...]:
    return tuple(Condition.parse(item, place) for item in documents.listed(value))


def thresholds(conditions: tuple[Condition, ...]) -> dict[str, int]:
    """The index of each condition that has a threshold, by name: `see`, then `see.2` for a second on that term."""
    names: dict[str, int] = {}
    for index, condition in enumerate(conditions):
        if condition.threshold is not None:
            earlier = sum(name.partition(".")[0] == condition.term for name in names)
            names[f"{condition.term}.{earlier + 1}" if earlier else condition.term] = index
    return names


def parse_scaling(value: object, place: str) -> dict[str, int]:
    """How a rule adds a term: `weight`, and perhaps `divide`, `min` and `max`. A decimal weight becomes a fraction."""
    given = documents.table(
        value if isinstance(value, dict) else {"weight": value}, place, ("weight", "divide", "min", "max")
    )
    weight = Fraction(str(documents.number(given.get("weight", 1), f"{place}.weight", -LIMIT, LIMIT)))
    weight = weight.limit_denominator(10**6)
    scaling = {"weight": bounded(weight.numerator, f"{place}.weight")}
    if "divide" in given or weight.denominator > 1:
        divide = documents.integer(given.get("divide", 1), f"{place}.divide", 1, LIMIT)
        scaling["divide"] = bounded(divide * weight.denominator, f"{place}.divide")
    scaling |= {key: bounded(given[key], f"{place}.{key}") for key in ("min", "max") if key in given}
    if scaling.get("min", -LIMIT) > scaling.get("max", LIMIT):
        raise InputError(f"{place}: min is above max")
    return scaling


def parse_sum(value: object, place: str) -> Sum:
    return {name: parse_scaling(how, f"{place}.{name}") for name, how in documents.table(value, place).items()}


def copy_sum(add: Sum) -> Sum:
    return {name: dict(scaling) for name, scaling in add.items()}


def without_idle(add: Sum) -> Sum:
    """Less the terms of weight 0. A `min` above 0 or a `max` below it makes such a term add something."""
    return {name: how for name, how in add.items() if how["weight"] or how.get("min", 0) > 0 or how.get("max", 0) < 0}


@dataclass(frozen=True)
class Rule:
    name: str
    when: tuple[Condition, ...]
    base: int
    add: Sum
    enabled: bool

    @classmethod
    def parse(cls, value: object, place: str) -> Self:
        given = documents.table(value, place, ("name", "when", "base", "add", "enabled"))
        return cls(
            given["name"],
            parse_conditions(given.get("when", []), f"{place}.when"),
            bounded(given.get("base", 0), f"{place}.base"),
            parse_sum(given.get("add", {}), f"{place}.add"),
            documents.switch(given.get("enabled", True), f"{place}.enabled"),
        )

    @property
    def terms(self) -> list[str]:
        return [*(condition.term for condition in self.when), *self.add]

    def document(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "when": list(map(str, self.when)),
            "base": self.base,
            "add": copy_sum(self.add),
            "enabled": self.enabled,
        }


def named_rules(value: object, place: str) -> list[dict[str, Any]]:
    """The rules' tables, each with a name of its own."""
    rules = [documents.table(rule, place) for rule in documents.listed(value)]
    seen = set()
    for number, rule in enumerate(rules, 1):
        name = documents.text(rule.setdefault("name", f"rule-{number}"), f"{place}.name")
        if name in seen:
            raise InputError(f"{place}: two rules are named {name!r}")
        seen.add(name)
    return rules


@dataclass(frozen=True)
class Instance:
    """A term as one orderer uses it, with values for all its parameters and memory of its own."""

    term: Term
    values: dict[str, Any]
    weights: Weights | None = None

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.weights.inputs if self.weights else ()

    @property
    def arrays(self) -> dict[str, NDArray[Any]]:
        """The weights that the term reads, in its own type."""
        names = self.term.layout(self.weights) if self.term.layout else ()
        return {name: self.weights.arrays[name].astype(self.term.weight_type) for name in names if self.weights}

    @property
    def scratch(self) -> dict[str, tuple[int, ...]]:
        """The shapes of the floats that a network works in."""
        hidden = self.arrays.get("hidden_bias")
        return {} if hidden is None else {"inputs": (len(self.inputs) or 1,), "hidden": hidden.shape}

    def document(self) -> dict[str, Any]:
        return {"use": self.term, **self.values, **({"weights": self.weights} if self.weights else {})}
