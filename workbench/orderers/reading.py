"""Builds a checked orderer of the class `kind` from a preset's name, a TOML file or a dictionary. No code is run.

The first rule whose conditions all hold scores a move, and a move that matches no rule scores 0. The score is the
rule's `base` plus the terms in its `add`.

A condition in `when` has one of three forms: `"capture"` holds if that term is not 0, `"not killer"` holds if that term
is 0, and `"see >= 0"` compares a term with a whole number. Conditions are tested in order, and a term is computed only
when it is reached.

Each key of `add` names a term. Its value is either a weight, or a table with the keys `weight`, `divide`, `min` and
`max`. The rule adds `term * weight / divide`, rounded down and then clamped between `min` and `max`.

Paths are relative to the file. A file may be up to 4 MB in size. It may have at most 128 terms, 60 rules for the main
search and 60 for the quiescence search. Each number must lie within ±1,000,000,000, and each score within
±2,147,483,647.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from workbench import documents
from workbench.chosen import NOWHERE, ChosenOn
from workbench.errors import InputError, unknown
from workbench.kernel.constants import MAX_RULES, MAX_SCORE
from workbench.once import once
from workbench.orderers import variants
from workbench.orderers.definition import SWITCHES, WINNERS_FORMAT, Definition
from workbench.orderers.rules import Instance, Rule, Sum, named_rules, parse_conditions, parse_sum
from workbench.orderers.term import RESERVED, Term, known_terms
from workbench.orderers.weights import Weights

PRESETS = Path(__file__).with_name("presets")
VARIANT_KEYS = ("extends", "drop", "set")
KEYS = {
    "format": "the version of the file format: 1, or 2 if the file has `chosen_on`",
    "name": "the name that results show (default: the file's name)",
    "description": "a sentence about the orderer, which reports show",
    "extends": (
        "the preset or file to start from. If you write a rule or a term with the name of an inherited one, the keys "
        "that you give are changed, and its other keys are kept"
    ),
    "drop": "the parts to remove. `rule.NAME` or `horizon.NAME` removes a rule, and `term.NAME` a term from every sum",
    "set": "new values for parameters, by their dotted names, such as `killer.slots`",
    "hash_move": "if true, search the hash move before the other moves are scored",
    "staged": (
        "if true, first search the captures and promotions that score at least `stage_floor`, and only then generate "
        "and score the quiet moves"
    ),
    "stage_floor": (
        "with `staged`, the score that a capture or promotion needs to be searched before quiet moves are generated"
    ),
    "tie_seed": "if not 0, moves with equal scores are put in a random order with this seed, and not ordered by square",
    "at_once": (
        "a list of conditions, written as in a rule's `when`. At a node that meets them all, `hash_move` and `staged` "
        "are ignored, so all the moves are scored before any is searched"
    ),
    "history": (
        "the weighted sum of terms that pruning rules read as a move's history (default: the term `history`). To set "
        "or tune one of its weights, use the name `history_sum.add.TERM`"
    ),
    "rule": (
        "the list of rules, each with the keys `name`, `when`, `base`, `add` and `enabled`. In a file with `extends`, "
        "`before = NAME` inserts a new rule before the rule of that name. By default, a new rule is inserted "
        "before the first rule that has no conditions"
    ),
    "horizon": (
        "the order in the quiescence search (default: the same rules). It is either a second list of rules, or a "
        "separate orderer, which has its own memory and is not tuned"
    ),
    "terms": (
        "the terms' parameters, in a table `[terms.NAME]` for each term. If such a table has `use = TERM`, then NAME "
        "is a second copy of the term TERM, with its own parameters and memory"
    ),
    "chosen_on": (
        "the positions that were used to tune or select this orderer. The workbench writes this key when it saves a "
        "winner"
    ),
}
MAX_TERMS = 128
MAX_NESTING = 32

Kind = TypeVar("Kind", bound=Definition)


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.toml"))


def load(kind: type[Kind], source: str | Path, relative_to: Path = Path(), within: tuple[Path, ...] = ()) -> Kind:
    """A preset by its name, or a file. `within` lists the files that led here."""
    preset = isinstance(source, str) and source in preset_names()
    path = PRESETS / f"{source}.toml" if preset else relative_to / source
    if not preset and not documents.exists(path):
        where = f"{within[-1]}: " if within else ""
        if path.suffix or len(Path(source).parts) > 1:
            raise InputError(f"{where}{path}: no such orderer file")
        raise InputError(where + unknown("orderer", str(source), preset_names()))
    if len(within) > MAX_NESTING or path.resolve() in [earlier.resolve() for earlier in within]:
        raise InputError(f"{path}: the file extends itself, or is in a chain of more than {MAX_NESTING} files")
    document = {"name": path.stem} | documents.read_kind(path, "an orderer")
    if len(document) == 1:
        raise InputError(f"{path}: the file is empty")
    return build(kind, document, str(source) if preset else str(path), path.parent, within=(*within, path))


def build(
    kind: type[Kind],
    given: Mapping[str, Any],
    place: str,
    folder: Path,
    parent: Kind | None = None,
    within: tuple[Path, ...] = (),
) -> Kind:
    """Check a document, after applying its `extends`, `drop` and `set`. Paths in it are relative to `folder`."""
    documents.check_format(given, place, WINNERS_FORMAT)
    document = documents.table(given, place, KEYS)
    if "extends" in document:
        parent = load(kind, documents.text(document.pop("extends"), f"{place}: extends"), folder, within)
    chosen_on = ChosenOn.parse(document.pop("chosen_on"), f"{place}: chosen_on") if "chosen_on" in document else NOWHERE
    dropped = documents.listed(document.pop("drop", []))
    values = document.pop("set", {})
    if parent and (dropped or values or document.keys() - {"format", "name"}):
        document.setdefault("description", "")  # the parent's no longer holds
    if parent and document.keys() == {"name", "description"} and parent.name == document["name"]:
        orderer = parent.described(documents.text(document["description"], f"{place}: description"))
    else:
        document = variants.merge(parent.document(), document, place) if parent else document
        orderer = _parse(kind, document, place, folder, within)
    for source in (parent, orderer.horizon):
        if isinstance(source, Definition):
            chosen_on |= source.chosen_on
    if dropped:
        document = orderer.document()
        for name in dropped:
            variants.drop(document, documents.text(name, f"{place}: drop"), f"{place}: drop")
        orderer = _parse(kind, document, place, folder, within)
    values = dict(documents.flattened(documents.table(values, f"{place}: set")))
    if uses := variants.replaced(orderer, values):  # first, so that the same values can set the new terms' parameters
        document = orderer.document()
        document["terms"] |= {name.removesuffix(".use"): {"use": values.pop(name)} for name in uses}
        orderer = _parse(kind, document, place, folder, within)
    if values:
        if added := variants.new_terms(orderer, values):  # so that the same values can set their parameters
            document = orderer.document()
            document["terms"] = {**given.get("terms", {}), **document["terms"]}
            orderer = _parse(kind, document, place, folder, within, added)
        orderer = _parse(kind, variants.assign(orderer, values, place), place, folder, within)
    return orderer.also_chosen_on(chosen_on)


def _parse(
    kind: type[Kind],
    document: dict[str, Any],
    place: str,
    folder: Path,
    within: tuple[Path, ...],
    also: Iterable[tuple[str, str]] = (),
) -> Kind:
    rules = _rules(document.get("rule", []), f"{place}: rule")
    horizon: Any = document.get("horizon")
    if isinstance(horizon, str):
        horizon = load(kind, horizon, folder, within)
    elif isinstance(horizon, Mapping):
        horizon = build(kind, horizon, f"{place}: horizon", folder, within=within)
    elif horizon is not None:
        horizon = _rules(horizon, f"{place}: horizon")
    at_once = parse_conditions(document.get("at_once", []), f"{place}: at_once")

    lists = {"rule": rules, "horizon": horizon if isinstance(horizon, tuple) else ()}
    uses = [(condition.term, "at_once") for condition in at_once]
    uses += [(term, f"{key}.{rule.name}") for key, listed in lists.items() for rule in listed for term in rule.terms]
    history = None if document.get("history") is None else parse_sum(document["history"], f"{place}: history")
    declared = documents.table(document.get("terms", {}), f"{place}: terms")
    terms, history_terms = _instances(
        declared, uses, [*((it, "history") for it in history or {}), *also], place, folder
    )
    for condition in at_once:
        if terms[condition.term].term.arity() != 1:
            raise InputError(
                f"{place}: at_once: {condition.term} is about a move, but these conditions are tested once for a "
                "whole node; use only terms of the node, such as depth or cut_node"
            )
    for key, listed in lists.items():
        for rule in listed:
            _check_range(rule.base, rule.add, terms, f"{place}: {key}.{rule.name}")
    _check_range(0, history or {}, terms | history_terms, f"{place}: history")

    switches = {
        name: switch.check(document.get(name, switch.default), f"{place}: {name}") for name, switch in SWITCHES.items()
    }
    name, description = (documents.text(document.get(key, ""), f"{place}: {key}") for key in ("name", "description"))
    return kind(name or "orderer", description, switches, at_once, rules, horizon, terms, history, history_terms)


def _rules(value: object, place: str) -> tuple[Rule, ...]:
    if len(documents.listed(value)) > MAX_RULES:
        raise InputError(f"{place}: more rules than the limit of {MAX_RULES}")
    return tuple(Rule.parse(rule, f"{place}.{rule['name']}") for rule in named_rules(value, place))


def _instances(
    declared: dict[str, Any], uses: list[tuple[str, str]], later_uses: list[tuple[str, str]], place: str, folder: Path
) -> tuple[dict[str, Instance], dict[str, Instance]]:
    """The terms of `uses`, and the others of `later_uses`, each after those it reads. All are checked."""
    if len(declared) > MAX_TERMS:
        raise InputError(f"{place}: terms: more than the limit of {MAX_TERMS}")
    checked = {name: _instance(name, value, f"{place}: terms.{name}", folder) for name, value in declared.items()}
    used: dict[str, Instance] = {}

    def use(name: str, user: str, readers: tuple[str, ...]) -> None:
        if name in readers:
            raise InputError(f"{place}: {user}: {name} reads itself, directly or through the inputs of another term")
        if name not in used:
            instance = checked.get(name) or _instance(name, {}, f"{place}: {user}", folder, others=declared)
            for other in instance.inputs:
                use(other, f"terms.{name}.weights", (*readers, name))
            used[name] = instance

    for name, user in uses:
        use(name, user, ())
    first = dict(used)
    for name, user in later_uses:
        use(name, user, ())
    return first, {name: instance for name, instance in used.items() if name not in first}


def _instance(name: str, value: object, place: str, folder: Path, others: Iterable[str] = ()) -> Instance:
    term = documents.table(value, place).get("use", name)
    if not isinstance(term, Term):
        if documents.text(term, f"{place}.use") not in known_terms():
            hint = "If it is a term of your own, load its file with --plugin."
            raise InputError(f"{place}: {unknown('term', term, [*known_terms(), *others]).rstrip('?')}. {hint}")
        term = known_terms()[term]
    if name in RESERVED or not name.isidentifier():
        raise InputError(f"{place}: {name!r} cannot name a term, since it is reserved or is not an identifier")
    given = documents.table(value, place, ["use", *term.parameters, *(["weights"] if term.layout else [])])
    values = {key: kind.check(given.get(key, kind.default), f"{place}.{key}") for key, kind in term.parameters.items()}
    if not term.layout:
        return Instance(term, values)
    weights = given.get("weights")
    if weights is None:
        raise InputError(f"{place}: the term {term.name} needs `weights`, the path of its weights file")
    if not isinstance(weights, Weights):
        path = folder / documents.text(weights, f"{place}.weights")
        weights = once(("weights", path), lambda: Weights.load(path))
    shapes = term.layout(weights)
    for key, shape in shapes.items():
        if 0 in shape or np.shape(weights.arrays.get(key, ())) != shape:
            raise InputError(f"{place}.weights: not weights for {term.name}: {key} should have the shape {shape}")
    instance = Instance(term, values, weights)
    for key, array in instance.arrays.items():
        if array.dtype.kind == "i" and (array != weights.arrays[key]).any():
            raise InputError(f"{place}.weights: {key} should hold whole numbers of {8 * array.itemsize} bits")
    return instance


def _check_range(base: int, add: Sum, terms: dict[str, Instance], place: str) -> None:
    """Refuse a sum that its own numbers could overflow. Any other overflow is caught when it happens."""
    reach = abs(base)
    for name, scaling in add.items():
        numbers = [np.abs(value).max() for value in terms[name].values.values() if not isinstance(value, str)]
        size = abs(scaling["weight"]) * int(max(numbers, default=1) or 1) // scaling.get("divide", 1)
        reach += min(size, max(abs(scaling.get("min", 0)), abs(scaling.get("max", size))))
    if reach > MAX_SCORE:
        raise InputError(
            f"{place}: its score could reach {reach:,} and overflow; the limit is {MAX_SCORE:,}, so use smaller numbers"
        )
