"""How a file that `extends` an orderer changes it."""

from collections.abc import Mapping
from typing import Any

from workbench import documents
from workbench.errors import InputError, unknown


def named_rules(value: Any, place: str) -> list[dict[str, Any]]:
    """The rules' tables, each with a name of its own."""
    rules = [documents.table(rule, place) for rule in documents.listed(value)]
    seen = set()
    for number, rule in enumerate(rules, 1):
        name = documents.text(rule.setdefault("name", f"rule-{number}"), f"{place}.name")
        if name in seen:
            raise InputError(f"{place}: two rules are named {name!r}")
        seen.add(name)
    return rules


def _merge_rules(inherited: list[dict[str, Any]], changes: Any, place: str) -> list[dict[str, Any]]:
    rules = list(inherited)
    for change in named_rules(changes, place):
        names, here = [rule["name"] for rule in rules], f"{place}.{change['name']}"
        if change["name"] in names:
            index = names.index(change["name"])
            old = rules.pop(index)
            change = old | change | {"add": old.get("add", {}) | documents.table(change.get("add", {}), f"{here}.add")}
        else:  # after a rule without conditions it could never match
            index = next((at for at, rule in enumerate(rules) if not rule.get("when")), len(rules))
        if "before" in change:
            names, before = [rule["name"] for rule in rules], change.pop("before")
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
