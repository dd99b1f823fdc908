"""Variants of an orderer: the dotted name of every value in it, and what `set`, `extends` and `drop` do."""

import copy
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from workbench import documents
from workbench.errors import InputError, UnknownParameter, unknown
from workbench.orderers.definition import SWITCHES, Definition
from workbench.orderers.rules import Condition, Sum, bounded, copy_sum, named_rules, thresholds
from workbench.parameters import Parameter

NUMBER = Parameter(0)
DIVISOR = Parameter(1, low=1)
SWITCH = Parameter(True)
HISTORY_SUM = "history_sum"  # in dotted names, where `history` is a term
ADDED = re.compile(r"(?P<sum>.+)\.add\.(?P<term>\w+)(?:\.(?P<part>weight|divide|min|max))?", re.DOTALL)

Keys = tuple[str | int, ...]


class Slot(NamedTuple):
    path: Keys  # the keys that lead to it in the orderer's document
    value: Any
    declaration: Parameter


def _thresholds(prefix: str, path: Keys, conditions: tuple[Condition, ...]) -> Iterator[tuple[str, Slot]]:
    for name, index in thresholds(conditions).items():
        yield f"{prefix}.{name}", Slot((*path, index), conditions[index].threshold, NUMBER)


def _scalings(prefix: str, path: Keys, add: Sum) -> Iterator[tuple[str, Slot]]:
    for term, scaling in add.items():
        for part, value in scaling.items():
            name = f"{prefix}.add.{term}" + ("" if part == "weight" else f".{part}")
            yield name, Slot((*path, term, part), value, DIVISOR if part == "divide" else NUMBER)


def _walk(orderer: Definition) -> Iterator[tuple[str, Slot]]:
    for name, value in orderer.switches.items():
        yield name, Slot((name,), value, SWITCHES[name])
    yield from _thresholds("at_once", ("at_once",), orderer.at_once)
    order = tuple(rule.name for rule in orderer.rules)
    yield "order", Slot(("rule",), order, Parameter(order))
    for key, rules in orderer.rule_lists.items():
        for index, rule in enumerate(rules):
            prefix = f"{key}.{rule.name}"
            path = (key, index)
            yield f"{prefix}.enabled", Slot((*path, "enabled"), rule.enabled, SWITCH)
            yield f"{prefix}.base", Slot((*path, "base"), rule.base, NUMBER)
            yield from _thresholds(f"{prefix}.when", (*path, "when"), rule.when)
            yield from _scalings(prefix, (*path, "add"), rule.add)
    yield from _scalings(HISTORY_SUM, ("history",), orderer.history or {})
    for term, instance in orderer.all_terms.items():
        for name, declared in instance.term.parameters.items():
            for suffix, cell in declared.cells().items():
                value = _at(instance.values[name], cell)
                default = _at(declared.default, cell)
                path_to_cell: Keys = ("terms", term, name, *cell)
                yield f"{term}.{name}{suffix}", Slot(path_to_cell, value, replace(declared, default=default, labels=()))


def slots(orderer: Definition) -> dict[str, Slot]:
    """They are kept with the orderer, which never changes: a study asks for its start's in every trial."""
    if "_slots" not in vars(orderer):
        vars(orderer)["_slots"] = dict(_walk(orderer))
    return vars(orderer)["_slots"]


def _at(nested: Any, path: Keys) -> Any:
    for key in path:
        nested = nested[key]
    return nested


def _reordered(rules: list[dict[str, Any]], value: object, place: str) -> list[dict[str, Any]]:
    names = [name.strip() for name in value.split(",")] if isinstance(value, str) else documents.listed(value)
    by_name = {rule["name"]: rule for rule in rules}
    if sorted(map(str, names)) != sorted(by_name):
        raise InputError(f"{place}: expected each of {', '.join(by_name)} once, in the order that you want")
    return [by_name[name] for name in names]


def _new_path(orderer: Definition, document: dict[str, Any], name: str) -> Keys | None:
    """Where a name that is no slot belongs: a whole table, or a term or a limit that a rule does not have yet."""
    term, _, parameter = name.partition(".")
    if term in orderer.all_terms and parameter in orderer.all_terms[term].values:
        return "terms", term, parameter
    match = ADDED.fullmatch(name)
    if not match or not (path := _sums(orderer).get(match["sum"])):
        return None
    if match["sum"] == HISTORY_SUM:
        document.setdefault("history", copy_sum(orderer.history_sum))
    _at(document, path).setdefault(match["term"], {})
    return *path, match["term"], match["part"] or "weight"


def _sums(orderer: Definition) -> dict[str, Keys]:
    """The path of each sum, by what its dotted names begin with."""
    lists = orderer.rule_lists.items()
    paths = {f"{key}.{rule.name}": (key, index, "add") for key, rules in lists for index, rule in enumerate(rules)}
    return {HISTORY_SUM: ("history",), **paths}


def new_terms(orderer: Definition, values: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The terms that these values bring into the orderer, each with the sum that it enters."""
    matches = [match for name, _ in documents.flattened(values) if (match := ADDED.fullmatch(name))]
    return [
        (match["term"], match["sum"])
        for match in matches
        if match["sum"] in _sums(orderer) and match["term"] not in orderer.all_terms
    ]


def replaced(orderer: Definition, values: Mapping[str, Any]) -> dict[str, Any]:
    """Of these values, those named `TERM.use`. Each puts another term wherever that one is read."""
    return {name: value for name, value in values.items() if name.endswith(".use") and name[:-4] in orderer.all_terms}


def assign(orderer: Definition, values: Mapping[str, Any], place: str) -> dict[str, Any]:
    """The orderer's document with these values in it. Building it checks them."""
    document = orderer.document()
    known = slots(orderer)
    given = dict(documents.flattened(values))
    for name, instance in orderer.all_terms.items():
        document["terms"][name] |= copy.deepcopy(instance.values)
    order = given.pop("order", None)
    for name, value in given.items():
        path = known[name].path if name in known else _new_path(orderer, document, name)
        if path is None:
            raise UnknownParameter(f"{place}: {unknown('parameter', name, known)}", key=name)
        holder = _at(document, path[:-1])
        if path[0] == "at_once" or (path[0] in orderer.rule_lists and "when" in path[2:3]):
            threshold = bounded(value, f"{place}: {name}")
            value = str(replace(Condition.parse(holder[path[-1]], place), threshold=threshold))
        holder[path[-1]] = value
    if order is not None:
        document["rule"] = _reordered(document["rule"], order, f"{place}: order")
    return document


def _merge_rules(inherited: list[dict[str, Any]], changes: object, place: str) -> list[dict[str, Any]]:
    rules = list(inherited)
    for change in named_rules(changes, place):
        names = [rule["name"] for rule in rules]
        here = f"{place}.{change['name']}"
        if change["name"] in names:
            index = names.index(change["name"])
            old = rules.pop(index)
            change = old | change | {"add": old.get("add", {}) | documents.table(change.get("add", {}), f"{here}.add")}
        else:  # after a rule without conditions it could never match
            index = next((at for at, rule in enumerate(rules) if not rule.get("when")), len(rules))
        if "before" in change:
            names = [rule["name"] for rule in rules]
            before = change.pop("before")
            if before not in names:
                raise InputError(f"{here}.before: {unknown('rule', before, names)}")
            index = names.index(before)
        rules.insert(index, change)
    return rules


def drop(document: dict[str, Any], name: str, place: str) -> None:
    """Remove `rule.NAME`, `horizon.NAME` or `term.NAME`. A bare name means the rule, if there is one."""
    lists = {key: document[key] for key in ("rule", "horizon") if isinstance(document.get(key), list)}
    known = [f"{key}.{rule['name']}" for key, rules in lists.items() for rule in rules]
    sums = [*(rule["add"] for rules in lists.values() for rule in rules), document.get("history", {})]
    known += dict.fromkeys(f"term.{term}" for add in sums for term in add)
    full = next((full for full in (name, f"rule.{name}", f"term.{name}") if full in known), None)
    if full is None:
        raise InputError(f"{place}: {unknown('rule or term', name, known)}")
    kind, _, bare = full.partition(".")
    if kind == "term":
        for add in sums:
            add.pop(bare, None)
    else:
        document[kind] = [rule for rule in lists[kind] if rule["name"] != bare]


def merge(inherited: dict[str, Any], changes: Mapping[str, Any], place: str) -> dict[str, Any]:
    """A rule or a term of the same name is changed key by key; everything else is replaced."""
    merged = inherited | dict(changes)
    merged["rule"] = _merge_rules(inherited["rule"], changes.get("rule", []), f"{place}: rule")
    if isinstance(changes.get("horizon"), list) and isinstance(inherited.get("horizon"), list):
        merged["horizon"] = _merge_rules(inherited["horizon"], changes["horizon"], f"{place}: horizon")
    merged["terms"] = dict(inherited["terms"])
    for name, value in documents.table(changes.get("terms", {}), f"{place}: terms").items():
        change = documents.table(value, f"{place}: terms.{name}")
        merged["terms"][name] = change if "use" in change else inherited["terms"].get(name, {}) | change
    return merged
