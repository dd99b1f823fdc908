"""A search as data: its settings and its rules, from a bundled name, a TOML file or a dictionary. No code is run."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from workbench import documents
from workbench.chosen import NOWHERE, ChosenOn
from workbench.errors import InputError, concerning, unknown
from workbench.files import write_whole
from workbench.kernel.constants import MAX_RULES
from workbench.kernel.settings import EVALUATIONS, Settings
from workbench.orderers import plugins, term
from workbench.orderers.term import Term
from workbench.parameters import Parameter
from workbench.searches.evaluating import as_evaluation, unknown_evaluation
from workbench.searches.own import OWN_SEARCHES, OwnSearch
from workbench.searches.rule import SearchRule, known_rules

FORMAT = 1
WINNERS_FORMAT = 2  # of a file that has `[chosen_on]`
PRESETS = Path(__file__).with_name("presets")
PREFIX = "search."
SETTINGS = tuple(vars(Settings()))
OWN_KEYS = {
    "format": "the version of the file format: 1, or 2 if the file has `chosen_on`",
    "name": "the name that results show (default: the file's name)",
    "description": "a sentence about the search, which lists of searches show",
    "extends": "the bundled search or file to start from (default: the exact search)",
    "drop": "the names of the rules to turn off",
    "set": "new values for constants and settings, by their dotted names, such as `futility.margin`",
    "rules": (
        "the rules and their constants, in a table `[rules.NAME]` for each rule. A new rule is called after the "
        "inherited ones. If such a table has `use = RULE`, it adds the rule RULE under the name NAME"
    ),
    "chosen_on": (
        "the positions that were used to tune or select this search. The workbench writes this key when it saves a "
        "winner"
    ),
}
KEYS = (*OWN_KEYS, *SETTINGS)
ENABLED = Parameter(True)
MAX_NESTING = 32


@dataclass(frozen=True)
class Use:
    """A rule as one search has it. A dropped rule stays, with `enabled` false, so that nothing is compiled anew."""

    rule: Term
    values: dict[str, Any]


@dataclass(frozen=True, repr=False)
class Search:
    """The definition of a search: its settings, and its rules for pruning, reductions and extensions.

    Get a search from `workbench.search`. It is immutable, so methods such as `with_parameters` and `without` return a
    changed copy.
    """

    name: str = "exact"
    description: str = ""
    chosen: dict[str, Any] = field(default_factory=dict)  # the settings that were given explicitly, by name
    rules: dict[str, Use] = field(default_factory=dict)
    given_evaluation: Term | None = None  # the evaluation, if it was passed as an object and not by its name
    evaluation_values: dict[str, Any] = field(default_factory=dict)  # the evaluation's parameters that were set
    own: OwnSearch | None = None  # your own search function, if one runs in place of the built-in search
    chosen_on: ChosenOn = field(default=NOWHERE, compare=False)  # the positions used to tune or select this search

    @cached_property
    def settings(self) -> Settings:
        """All the search settings, with the defaults filled in."""
        return Settings(**self.chosen)

    @property
    def exact(self) -> bool:
        """Whether the search is exact, which means that every orderer reaches the same score at the root."""
        return self.own.exact if self.own else self.settings.exact

    @property
    def evaluation(self) -> Use | None:
        """The evaluation that you wrote for this search, with its parameter values.

        It is None if the search uses a built-in evaluation, or if the plug-in that defines yours is not loaded.
        """
        name = self.settings.evaluation
        if name in EVALUATIONS or not (plugin := self.given_evaluation or term.EVALUATIONS.get(name)):
            return None
        return Use(
            plugin,
            {key: self.evaluation_values.get(key, parameter.default) for key, parameter in plugin.parameters.items()},
        )

    def _evaluation_parameters(self) -> dict[str, Any]:
        return {f"evaluation.{key}": value for key, value in self.evaluation.values.items()} if self.evaluation else {}

    def _constants(self) -> Iterator[tuple[str, Any, Parameter]]:
        for name, use in (self.rules | ({"evaluation": self.evaluation} if self.evaluation else {})).items():
            for key, value in use.values.items():
                yield f"{PREFIX}{name}.{key}", value, use.rule.parameters.get(key, ENABLED)

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """Each rule's constants and `enabled` switch, and the evaluation's parameters, by their dotted names."""
        return {name: value for name, value, _ in self._constants()}

    @property
    def identity(self) -> dict[str, object]:
        """The values by which a stored study or match recognises this search when it is resumed.

        They do not depend on the search's name or on the release of the workbench.
        """
        rules = [(name, plugins.lasting_fingerprint(use.rule), use.values) for name, use in self.rules.items()]
        own = {"own": self.own.key} if self.own else {}
        return self.settings.identity | own | ({"rules": rules} if rules else {}) | self._evaluation_parameters()

    @cached_property
    def declarations(self) -> dict[str, Parameter]:
        """A `Parameter` for each entry of `parameters`, which gives its valid range or its choices."""
        return {name: declared for name, _, declared in self._constants()}

    def extended(self, changes: Mapping[str, Any]) -> "Search":
        """Return a changed copy. `changes` is a dictionary laid out like a search file that `extends` this one."""
        return _build(changes, "search", Path(), self)

    def with_parameters(self, values: Mapping[str, Any]) -> "Search":
        """Return a copy with new values. A rule's constant is named `search.RULE.NAME`, and a setting `search.KEY`."""
        return self.extended({"set": values}) if values else self

    def with_rule(self, rule: SearchRule | str) -> "Search":
        """Return a copy with one more rule, which is asked after the others. Pass the rule itself or its name."""
        name = rule if isinstance(rule, str) else rule.name
        return self.extended({"name": f"{self.name}+{name}", "rules": {name: {"use": rule}}})

    def without(self, *names: str) -> "Search":
        """Return a copy with the named rules turned off. A name may have `search.` in front."""
        dropped = [f"-{name.removeprefix(PREFIX)}" for name in names]
        return self.extended({"name": " ".join([self.name, *dropped]), "drop": list(names)})

    def with_defaults(self, settings: Mapping[str, Any]) -> "Search":
        """Return a copy that uses `settings` as its defaults. A setting that was given explicitly keeps its value."""
        return replace(self, chosen={**settings, **self.chosen})

    def frozen(self) -> "Search":
        """Return a copy that keeps your own rules and evaluation as they are now, even if you change them later."""
        rules = {name: Use(plugins.frozen(rule.rule), rule.values) for name, rule in self.rules.items()}
        evaluation = plugins.frozen(self.evaluation.rule) if self.evaluation else None
        return replace(self, rules=rules, given_evaluation=evaluation)

    def named(self, name: str) -> "Search":
        """Return a copy with another name. Results show the search under this name."""
        return replace(self, name=name)

    def also_chosen_on(self, positions: ChosenOn) -> "Search":
        """Return a copy that records these positions, too, as having been used to tune or select the search."""
        return replace(self, chosen_on=self.chosen_on | positions)

    def document(self) -> dict[str, Any]:
        """Return the search as a dictionary laid out like a search file, with every rule's constants filled in."""
        rules = {
            name: ({} if name == rule.rule.name else {"use": rule.rule.name}) | rule.values
            for name, rule in self.rules.items()
        }
        head = {"format": FORMAT, "name": self.name, "description": self.description}
        head |= {"extends": self.own.name} if self.own else {}
        whole = head | self.chosen | {"set": self._evaluation_parameters(), "rules": rules}
        return {key: value for key, value in whole.items() if value not in ("", {})}

    def save(self, path: str | Path) -> None:
        """Write the search as a TOML file that extends no other file."""
        import tomli_w

        document = self.document() | ({"format": WINNERS_FORMAT} if self.chosen_on else {})
        write_whole(Path(path), tomli_w.dumps(document) + self.chosen_on.as_toml())

    def __str__(self) -> str:
        import tomli_w

        return tomli_w.dumps(self.document())

    def __repr__(self) -> str:
        rules = [name for name, use in self.rules.items() if use.values["enabled"]]
        return f"<Search {self.name!r}: {', '.join(rules) or 'no rules'}>"


SearchSource: TypeAlias = Search | str | Path | Mapping[str, Any] | Callable[..., Any] | None


def search_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.toml"))


def load(source: SearchSource | Settings, place: str = "search", folder: Path = Path(), nesting: int = 0) -> Search:
    """A bundled search by its name, a file, or a dictionary laid out like one. None is the exact search."""
    if isinstance(source, Search):
        return source
    if isinstance(source, str) and source in OWN_SEARCHES and source not in search_names():
        source = OWN_SEARCHES[source]
    if callable(source):
        own = source if isinstance(source, OwnSearch) else OwnSearch(source)
        return Search(own.name, own=own)
    if isinstance(source, Settings):
        return Search(chosen=source.changes)
    if not isinstance(source, str | Path):
        return _build(documents.table(source or {}, place), place, folder, None, nesting)
    bundled = isinstance(source, str) and source in search_names()
    path = PRESETS / f"{source}.toml" if bundled else folder / source
    if not documents.exists(path):
        if path.suffix or len(Path(source).parts) > 1:
            raise InputError(f"{place}: {path}: no such search file")
        hint = f" A setting needs a value, as in {source}=true." if source in SETTINGS else ""
        raise InputError(
            f"{place}: {unknown('search', str(source), [*search_names(), *OWN_SEARCHES])}{hint and '.'}{hint}"
        )
    if nesting > MAX_NESTING:
        raise InputError(f"{path}: the file extends itself, or is in a chain of more than {MAX_NESTING} files")
    if not (document := documents.read_kind(path, "a search")):
        raise InputError(f"{path}: the file is empty")
    return _build({"name": path.stem} | document, f"{source if bundled else path}:", path.parent, None, nesting + 1)


def _within(place: str, key: str) -> str:
    """A file's place ends with a colon: `mine.toml: rules.futility`, but `search.table_bits`."""
    return f"{place} {key}" if place.endswith(":") else f"{place}.{key}"


def _build(given: Mapping[str, Any], place: str, folder: Path, parent: Search | None, nesting: int = 0) -> Search:
    documents.check_format(given, place.rstrip(":"), WINNERS_FORMAT)
    document = documents.table(given, place.rstrip(":"), KEYS)
    if "extends" in document:
        if not isinstance(document["extends"], Search | Path | OwnSearch):
            documents.text(document["extends"], _within(place, "extends"))
        parent = load(document["extends"], _within(place, "extends").removesuffix(".extends"), folder, nesting)
    parent = parent or Search()

    chosen = {key: value for key, value in document.items() if key in SETTINGS}
    rules = dict(parent.rules)
    for name, table in documents.table(document.get("rules", {}), _within(place, "rules")).items():
        rules[name] = _use(name, table, rules.get(name), _within(place, f"rules.{name}"))
    dropped = [documents.text(name, _within(place, "drop")) for name in documents.listed(document.get("drop", []))]
    values = documents.flattened(documents.table(document.get("set", {}), _within(place, "set")))
    of_evaluation = {}
    for full, value in [*((f"{name}.enabled", False) for name in dropped), *values]:
        name, _, key = full.removeprefix(PREFIX).partition(".")
        with concerning(full):
            if name in SETTINGS and not key:
                chosen[name] = value
            elif name in rules and key:
                rules[name] = _use(name, {key: value}, rules[name], _within(place, name))
            elif name == "evaluation":
                of_evaluation[key] = value
            else:
                raise InputError(f"{place.rstrip(':')}: {_no_such(name, key, rules)}")

    name = documents.text(document.get("name", parent.name), _within(place, "name"))
    is_variant = document.keys() - {"format", "name", "extends"}  # of which the parent's description no longer holds
    inherited = "" if is_variant else parent.description
    description = documents.text(document.get("description", inherited), _within(place, "description"))
    search = replace(parent, name=name, description=description, rules=rules)
    if "chosen_on" in document:
        search = search.also_chosen_on(ChosenOn.parse(document["chosen_on"], _within(place, "chosen_on")))
    search = _with_settings(search, chosen, place)
    return _checked(_with_evaluation_values(search, of_evaluation, _within(place, "evaluation")), place.rstrip(":"))


def _with_settings(search: Search, chosen: dict[str, Any], place: str) -> Search:
    """Another evaluation begins with its own defaults."""
    if "evaluation" in chosen:
        given = chosen["evaluation"]
        plugin = None if isinstance(given, str) else as_evaluation(given, _within(place, "evaluation"))
        if plugin or given != search.settings.evaluation:
            search = replace(search, given_evaluation=plugin, evaluation_values={})
        chosen = chosen | {"evaluation": plugin.name if plugin else given}
    checked = {}
    for key, value in chosen.items():
        with concerning(key):
            checked[key] = Settings.check(key, value, _within(place, key))
    return replace(search, chosen=search.chosen | checked)


def _with_evaluation_values(search: Search, values: dict[str, Any], place: str) -> Search:
    if not values:
        return search
    name = search.settings.evaluation
    declared = search.evaluation.rule.parameters if search.evaluation else {}
    if not declared:
        is_known = search.evaluation or name in EVALUATIONS
        raise InputError(f"{place}: {f'{name} has no parameters' if is_known else unknown_evaluation(name)}")
    given = documents.table(values, place, declared)
    checked = {key: declared[key].check(value, f"{place}.{key}") for key, value in given.items()}
    return replace(search, evaluation_values=search.evaluation_values | checked)


def _no_such(name: str, key: str, rules: Mapping[str, Use]) -> str:
    if name in rules:
        return f"{name} is a rule; name one of its constants: {', '.join(rules[name].values)}"
    if key and not rules:
        return f"this search has no rules, so none is named {name!r}; for a search with rules, use `--search engine`"
    return unknown("rule", name, rules) if key else unknown("setting", name, SETTINGS)


def _use(name: str, value: object, before: Use | None, place: str) -> Use:
    given = documents.table(value, place)
    if before is None or "use" in given:
        rule = given.pop("use", name)
        if not isinstance(rule, SearchRule):
            if documents.text(rule, f"{place}.use") not in known_rules():
                hint = "If it is a rule of your own, load its file with --plugin."
                raise InputError(f"{place}: {unknown('rule', rule, known_rules()).rstrip('?')}. {hint}")
            rule = known_rules()[rule]
        if not re.fullmatch(r"\w+", name):
            raise InputError(f"{place}: {name!r} cannot name a rule; use only letters, digits and underscores")
        before = Use(rule, {"enabled": True} | {key: kind.default for key, kind in rule.parameters.items()})
    changes = {
        key: before.rule.parameters.get(key, ENABLED).check(item, f"{place}.{key}")
        for key, item in documents.table(given, place, before.values).items()
    }
    return Use(before.rule, before.values | changes)


def _checked(search: Search, place: str) -> Search:
    settings = search.settings
    if len(search.rules) > MAX_RULES:
        raise InputError(f"{place}: more rules than the limit of {MAX_RULES}")
    if search.rules and not settings.selective:
        raise InputError(f'{place}: only the algorithm "selective" has rules, not "{settings.algorithm}"')
    if settings.selective and settings.key_bits < 64 and 0 < settings.table_bits < min(settings.key_bits, 16):
        raise InputError(
            f"{place}: in the selective search, key_bits needs table_bits of 16 or more, "
            "since a table entry does not store the low 16 bits of its key"
        )
    exact_only = [key for key in settings.changes if key.startswith(("aspiration_window", "root_order", "iid"))]
    if settings.selective and exact_only:
        raise InputError(
            f"{place}: {exact_only[0]} is a setting of the exact search, and the selective search does not read it; "
            "remove it, and change that search's rules instead"
        )
    if settings.algorithm == "mtdf" and settings.aspiration_window:
        raise InputError(f"{place}: aspiration_window: MTD(f) has only zero windows, so it cannot use this setting")
    if settings.iid != "off" and not settings.table_bits:
        raise InputError(
            f"{place}: iid: internal iterative deepening needs a transposition table; set table_bits above 0"
        )
    unread = settings.changes.keys() - {"evaluation", "memory", "ties"}
    if search.own and unread:
        raise InputError(
            f"{place}: {min(unread)} is a setting of the built-in search, which {search.own.name} does not read"
        )
    released = [key for key in settings.changes if key.startswith(("null_", "lmr"))]
    if settings.selective and released:
        raise InputError(
            f"{place}: {released[0]} is not a setting of the selective search; "
            "use its rules null_move and late_move_reduction instead"
        )
    return search
