"""The dotted name of every value in an orderer, and setting values by those names."""

import copy
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from workbench import documents
from workbench.errors import InputError, unknown
from workbench.orderers.orderer import SWITCHES, Orderer
from workbench.orderers.rules import Condition, bounded, thresholds
from workbench.parameters import Parameter

NUMBER, DIVISOR, SWITCH = Parameter(0), Parameter(1, low=1), Parameter(True)


class Slot(NamedTuple):
    path: tuple[Any, ...]  # the keys that lead to it in the orderer's document
    value: Any
    declaration: Parameter


def _thresholds(prefix: str, path: tuple[Any, ...], conditions: tuple[Condition, ...]) -> Iterator[tuple[str, Slot]]:
    for name, index in thresholds(conditions).items():
        yield f"{prefix}.{name}", Slot((*path, index), conditions[index].threshold, NUMBER)


def _walk(orderer: Orderer) -> Iterator[tuple[str, Slot]]:
    for name, value in orderer.switches.items():
        yield name, Slot((name,), value, SWITCHES[name])
    yield from _thresholds("at_once", ("at_once",), orderer.at_once)
    order = tuple(rule.name for rule in orderer.rules)
    yield "order", Slot(("rule",), order, Parameter(order))
    for key, rules in orderer.rule_lists.items():
        for index, rule in enumerate(rules):
            prefix, path = f"{key}.{rule.name}", (key, index)
            yield f"{prefix}.enabled", Slot((*path, "enabled"), rule.enabled, SWITCH)
            yield f"{prefix}.base", Slot((*path, "base"), rule.base, NUMBER)
            yield from _thresholds(f"{prefix}.when", (*path, "when"), rule.when)
            for term, scaling in rule.add.items():
                for part, value in scaling.items():
                    name = f"{prefix}.add.{term}" + ("" if part == "weight" else f".{part}")
                    yield name, Slot((*path, "add", term, part), value, DIVISOR if part == "divide" else NUMBER)
    for term, instance in orderer.terms.items():
        for name, declared in instance.term.parameters.items():
            for suffix, cell in declared.cells().items():
                value, default = _at(instance.values[name], cell), _at(declared.default, cell)
                path_to_cell = ("terms", term, name, *cell)
                yield f"{term}.{name}{suffix}", Slot(path_to_cell, value, replace(declared, default=default, labels=()))


def slots(orderer: Orderer) -> dict[str, Slot]:
    return dict(_walk(orderer))


def _at(nested: Any, path: tuple[Any, ...]) -> Any:
    for key in path:
        nested = nested[key]
    return nested


def _flatten(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads an unquoted dotted name as tables within tables."""
    for key, value in values.items():
        yield from _flatten(value, f"{prefix}{key}.") if isinstance(value, Mapping) else [(f"{prefix}{key}", value)]


def _reordered(rules: list[dict[str, Any]], value: Any, place: str) -> list[dict[str, Any]]:
    names = [name.strip() for name in value.split(",")] if isinstance(value, str) else documents.listed(value)
    by_name = {rule["name"]: rule for rule in rules}
    if sorted(map(str, names)) != sorted(by_name):
        raise InputError(f"{place}: expected each of {', '.join(by_name)} once")
    return [by_name[name] for name in names]


def _new_path(orderer: Orderer, document: dict[str, Any], name: str) -> tuple[Any, ...] | None:
    """Where a name that is no slot belongs: a whole table, or a term or a limit that a rule does not have yet."""
    term, _, parameter = name.partition(".")
    if term in orderer.terms and parameter in orderer.terms[term].values:
        return "terms", term, parameter
    for key, rules in orderer.rule_lists.items():
        for index, rule in enumerate(rules):
            if match := re.fullmatch(rf"{key}\.{re.escape(rule.name)}\.add\.(\w+)(?:\.(weight|divide|min|max))?", name):
                document[key][index]["add"].setdefault(match[1], {})
                return key, index, "add", match[1], match[2] or "weight"
    return None


def assign(orderer: Orderer, values: Mapping[str, Any], place: str) -> dict[str, Any]:
    """The orderer's document with these values in it. Building it checks them."""
    document, known, given = orderer.document(), slots(orderer), dict(_flatten(values))
    for name, instance in orderer.terms.items():
        document["terms"][name] |= copy.deepcopy(instance.values)
    order = given.pop("order", None)
    for name, value in given.items():
        path = known[name].path if name in known else _new_path(orderer, document, name)
        if path is None:
            raise InputError(f"{place}: {unknown('parameter', name, known)}")
        holder = _at(document, path[:-1])
        if path[0] == "at_once" or (path[0] != "terms" and "when" in path[2:3]):
            threshold = bounded(value, f"{place}: {name}")
            value = str(replace(Condition.parse(holder[path[-1]], place), threshold=threshold))
        holder[path[-1]] = value
    if order is not None:
        document["rule"] = _reordered(document["rule"], order, f"{place}: order")
    return document
