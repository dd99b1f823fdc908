"""An orderer taken apart into named constants and a frame that refers to them, and put together again."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.errors import InputError
from workbench.orderers.definition import SWITCHES
from workbench.orderers.orderer import Orderer, build
from workbench.orderers.rules import Condition, Instance, Rule
from workbench.orderers.weights import Weights
from workbench.parameters import Parameter

REFERENCE = "$"


@dataclass(frozen=True)
class Constant:
    name: str
    value: NDArray[np.number]  # of any shape, of int64, float64 or, for weights, their own type
    note: str = ""


def _indices(choices: Sequence[object]) -> str:
    return ", ".join(f"{index} {str(choice).lower()}" for index, choice in enumerate(choices))


def meaning(term: str, parameter: str, kind: Parameter) -> str:
    """What a table's axes are, or what the number of a choice stands for."""
    if kind.choices or isinstance(kind.default, bool):
        return _indices(kind.choices or (False, True))
    axes = ("victim", "attacker") if (term, parameter) == ("mvv_lva", "table") else ("rows", "columns")
    if len(kind.labels) == 1:
        return "by " + ", ".join(kind.labels[0])
    return "; ".join(f"{axis}: {', '.join(labels)}" for axis, labels in zip(axes, kind.labels, strict=False))


class Parts:
    """`frame` is the orderer's document, with a reference to one of `sections`' constants for each number."""

    def __init__(self, orderer: Orderer, prefix: str = "") -> None:
        self.sections: dict[str, list[Constant]] = {}  # by a comment that says what they are for
        self.frame = self._orderer(orderer, prefix, "")

    @property
    def constants(self) -> list[Constant]:
        return [constant for section in self.sections.values() for constant in section]

    def _refer(self, name: str, value: ArrayLike, note: str = "", choices: tuple[object, ...] = ()) -> dict[str, Any]:
        """A switch or a choice becomes its index."""
        choices = (False, True) if isinstance(value, bool) else choices
        stem = name = re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_").upper()
        taken = [constant.name for constant in self.constants]
        for copy in range(2, len(taken) + 2):
            name = f"{stem}_{copy}" if name in taken else name
        if choices:
            value = choices.index(value)
            note = _indices(choices)
        self._section.append(Constant(name, np.asarray(value), note))
        return {REFERENCE: name, **({"of": list(choices)} if choices else {})}

    def _begin(self, comment: str) -> None:
        self._section = self.sections.setdefault(comment, [])

    def _orderer(self, orderer: Orderer, prefix: str, where: str) -> dict[str, Any]:
        frame: dict[str, Any] = {"name": orderer.name, "description": orderer.description}
        self._begin(f"Switches{where}")
        frame |= {name: self._refer(f"{prefix} order {name}", orderer.switches[name]) for name in SWITCHES}
        frame["at_once"] = self._conditions(orderer.at_once, f"{prefix} at_once")
        for key, rules in orderer.rule_lists.items():
            frame[key] = []
            for rule in rules:
                self._begin(f"Rule {rule.name}{' past the horizon' if key == 'horizon' else where}")
                frame[key].append(self._rule(rule, f"{prefix} {key} {rule.name}"))
        frame["terms"] = {}
        for name, instance in orderer.terms.items():
            kind = "" if name == instance.term.name else f", a {instance.term.name}"
            self._begin(f"Term {name}{kind}{where}: {instance.term.summary}".rstrip(": "))
            frame["terms"][name] = self._term(instance, f"{prefix} {name}")
        if isinstance(orderer.horizon, Orderer):
            frame["horizon"] = self._orderer(orderer.horizon, f"{prefix} horizon", f"{where} past the horizon")
        return frame

    def _conditions(self, conditions: tuple[Condition, ...], name: str) -> list[object]:
        return [
            str(condition)
            if condition.threshold is None
            else self._refer(
                f"{name} when {condition.term}", condition.threshold, f"{condition.term} {condition.operator} this"
            )
            | {"after": f"{condition.term} {condition.operator} "}
            for condition in conditions
        ]

    def _rule(self, rule: Rule, name: str) -> dict[str, Any]:
        frame = {"name": rule.name, "enabled": rule.enabled, "when": self._conditions(rule.when, name)}
        frame["base"] = self._refer(f"{name} base", rule.base)
        frame["add"] = {
            term: {part: self._refer(f"{name} {term} {part}", value) for part, value in how.items()}
            for term, how in rule.add.items()
        }
        return frame

    def _term(self, instance: Instance, name: str) -> dict[str, Any]:
        term = instance.term
        frame = dict[str, Any](use=instance.term.name)
        for key, kind in term.parameters.items():
            frame[key] = self._refer(f"{name} {key}", instance.values[key], meaning(term.name, key, kind), kind.choices)
        if instance.weights:
            notes = {"scales": f"by input: {', '.join(instance.inputs)}", "hidden_weights": "by input, then unit"}
            arrays = {
                key: self._refer(f"{name} {key}", array, notes.get(key, "")) for key, array in instance.arrays.items()
            }
            frame["weights"] = {"inputs": list(instance.inputs), "arrays": arrays}
        return frame


def _filled(frame: object, values: Mapping[str, Any], place: str) -> Any:
    if isinstance(frame, list):
        return [_filled(item, values, place) for item in frame]
    if not isinstance(frame, dict):
        return frame
    if REFERENCE not in frame:
        filled = {key: _filled(item, values, place) for key, item in frame.items()}
        if set(filled) != {"inputs", "arrays"}:
            return filled
        arrays = {key: np.array(array, np.float32) for key, array in filled["arrays"].items()}
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise InputError(f"{place}: a weight is not a finite number")
        return Weights(arrays, tuple(filled["inputs"]))
    if (name := frame[REFERENCE]) not in values:
        raise InputError(f"{place}: the constant {name} is missing, or is not a plain number or table")
    if "of" in frame and values[name] not in range(len(frame["of"])):
        raise InputError(f"{place}: {name} must be from 0 to {len(frame['of']) - 1}")
    if "of" in frame:
        return frame["of"][int(values[name])]
    return f"{frame['after']}{values[name]}" if "after" in frame else values[name]


def assemble(frame: object, values: Mapping[str, Any], place: str) -> Orderer:
    """The orderer of a frame and its constants' values, which may have been edited."""
    try:
        document = dict(_filled(frame, values, place))
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise InputError(f"{place}: the constants do not fit the exported structure: {error}") from None
    return build(document, place)
