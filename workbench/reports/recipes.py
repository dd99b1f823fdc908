"""Words for what a searcher says of itself: its search, its order and its options."""

import json
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import asdict
from typing import Any

from workbench.kernel.settings import Settings
from workbench.reports.page import Block, Listing, plural

About = Mapping[str, Any]  # what a searcher says of itself


def _pairs(values: Mapping[str, Any], usual: Mapping[str, Any]) -> list[str]:
    return [f"{key}={json.dumps(value)}".replace('"', "") for key, value in values.items() if value != usual.get(key)]


def _rules(about: About) -> dict[str, Any]:
    return about.get("rules", {}).get("rules", {})


def _enabled(about: About) -> list[str]:
    return [name for name, values in _rules(about).items() if values["enabled"]]


def _constants(about: About, rules: Collection[str] = ()) -> dict[str, Any]:
    """The settings, the evaluation's parameters, and these rules' constants."""
    tables = {"evaluation": about.get("evaluation", {})} | {name: _rules(about)[name] for name in rules}
    constants = dict(about["search"])
    for name, table in tables.items():
        constants |= {f"{name}.{key}": value for key, value in table.items()}
    return constants


def settings_text(about: About) -> str:
    """A search in one line: its name, the settings that are not the defaults, and its rules."""
    changed = ", ".join(_pairs(_constants(about), asdict(Settings())))
    if "rules" not in about:
        return f"{changed}, otherwise the defaults" if changed else "the default settings"
    rules = _enabled(about)
    named = f"{plural(len(rules), 'rule')}: {', '.join(rules)}" if rules else "no rules"
    name = about["rules"].get("name", "exact")  # which a search keeps if it is given none
    return f"{changed}; {named}" if name == "exact" else f"{name}: {changed}; {named}"


def _difference(about: About, first: About) -> str:
    """How a search differs from the first one; empty where it does not."""
    if ("rules" in about) != ("rules" in first):
        return settings_text(about)
    ours = _enabled(about)
    theirs = _enabled(first)
    shared = [name for name in ours if name in theirs]
    parts = _pairs(_constants(about, shared), _constants(first, shared))
    parts += [f"with {name}" for name in ours if name not in shared]
    parts += [f"without {name}" for name in theirs if name not in shared]
    if shared != [name for name in theirs if name in shared]:
        parts.append("its rules in another order")
    return f"the same, but {', '.join(parts)}" if parts else ""


def search_facts(searchers: Mapping[str, About]) -> dict[str, str]:
    ours = {name: about for name, about in searchers.items() if "orderer" in about}
    if not ours:
        return {"search": "its own"}
    first = next(iter(ours.values()))
    others = [f"For {name}: {text}." for name, about in ours.items() if (text := _difference(about, first))]
    return {"search": settings_text(first)} | ({"other searches": " ".join(others)} if others else {})


def search_name(about: About) -> str:
    """In a few words."""
    settings = Settings(**about.get("search", {})) if about.keys() & {"orderer", "uci"} else Settings()
    if "own_search" in about:
        name = f"the search named {about['own_search']}"
    elif "rules" in about:
        name = f"the search named {about['rules']['name']}"
    elif "orderer" in about:
        name = "the exact search" if settings.exact else "a search that prunes"
    else:
        name = "its own search"
    return f"{name}, with memory through each game" if settings.memory == "game" else name


def description(about: About) -> str:
    """An orderer's TOML, or what another searcher says of itself. An engine's commands stay in the run's folder."""
    public = {key: value for key, value in about.items() if key not in ("uci", "build")}
    return about.get("orderer") or json.dumps(public, indent=2, ensure_ascii=False)


def what_it_is(about: About) -> str:
    """In a line: an orderer's description or its rules, or an engine's name and options."""
    if "orderer" not in about:
        options = ", ".join(_pairs(about.get("options") or about.get("parameters") or {}, {}))
        return about.get("engine", "A search of its own") + (f", with {options}." if options else ".")
    orderer = tomllib.loads(about["orderer"])
    rules = ["the hash move"] if orderer.get("hash_move") else []
    rules += [rule["name"] for rule in orderer.get("rule", ()) if rule.get("enabled", True)]
    return f"{orderer.get('description', '')} Its order: {', '.join(rules) or 'as generated'}.".strip()


def search_listing(title: str, about: About) -> Block:
    """A search that has rules, as a file with every constant."""
    import tomli_w

    return Listing(title, tomli_w.dumps(about["rules"])) if "rules" in about else ""


def looks_note(looks: int) -> str:
    warning = ", and each look weakens its verdicts" if looks > 1 else ""
    return f"This test set has had {plural(looks, 'look')}. A look is one use of the set{warning}."
