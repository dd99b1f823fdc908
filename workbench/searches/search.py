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
    "format": "1, or 2 with `chosen_on`",
    "name": "shown in results; by default the file's",
    "description": "shown in lists",
    "extends": "the search to start from; by default the exact one",
    "drop": "rules to turn off",
    "set": "values by their dotted names",
    "rules": "each rule's constants. A new rule goes last. `use` names the rule, to have it under a second name",
    "chosen_on": "in a winner, the positions that chose it",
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
    """Immutable. Get one from `workbench.search`, and variants from the `with_…` and `without` methods."""

    name: str = "exact"
    description: str = ""
    chosen: dict[str, Any] = field(default_factory=dict)  # the settings that were given
    rules: dict[str, Use] = field(default_factory=dict)
    given_evaluation: Term | None = None  # one that was passed as itself, and not by its name
    evaluation_values: dict[str, Any] = field(default_factory=dict)  # those of its parameters that were given
    own: OwnSearch | None = None  # a user's function, which runs in place of ours
    chosen_on: ChosenOn = field(default=NOWHERE, compare=False)  # it changes no count, and only a file shows it

    @cached_property
    def settings(self) -> Settings:
        return Settings(**self.chosen)

    @property
    def exact(self) -> bool:
        """Whether every orderer reaches the same root score."""
        return self.own.exact if self.own else self.settings.exact

    @property
    def evaluation(self) -> Use | None:
        """The plug-in that evaluates, if it is loaded, with its parameters."""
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
        """Every rule's constants and switch, and the evaluation's parameters, by their dotted names."""
        return {name: value for name, value, _ in self._constants()}

    @property
    def identity(self) -> dict[str, object]:
        """What a stored study or match knows it by: the same under any release, and with any name."""
        rules = [(name, plugins.lasting_fingerprint(use.rule), use.values) for name, use in self.rules.items()]
        own = {"own": self.own.key} if self.own else {}
        return self.settings.identity | own | ({"rules": rules} if rules else {}) | self._evaluation_parameters()

    @cached_property
    def declarations(self) -> dict[str, Parameter]:
        """The valid range or choices of each of `parameters`."""
        return {name: declared for name, _, declared in self._constants()}

    def extended(self, changes: Mapping[str, Any]) -> "Search":
        """The search of a file that `extends` this one and holds `changes`."""
        return _build(changes, "search", Path(), self)

    def with_parameters(self, values: Mapping[str, Any]) -> "Search":
        """Change constants, `search.RULE.NAME`, or settings, `search.KEY`."""
        return self.extended({"set": values}) if values else self

    def with_rule(self, rule: SearchRule | str) -> "Search":
        """Add a rule, or its name, after the others."""
        name = rule if isinstance(rule, str) else rule.name
        return self.extended({"name": f"{self.name}+{name}", "rules": {name: {"use": rule}}})

    def without(self, *names: str) -> "Search":
        """Drop rules, named with or without `search.` in front."""
        dropped = [f"-{name.removeprefix(PREFIX)}" for name in names]
        return self.extended({"name": " ".join([self.name, *dropped]), "drop": list(names)})

    def with_defaults(self, settings: Mapping[str, Any]) -> "Search":
        """With these settings, wherever none was given."""
        return replace(self, chosen={**settings, **self.chosen})

    def frozen(self) -> "Search":
        """With a copy of each plug-in as it is now."""
        rules = {name: Use(plugins.frozen(rule.rule), rule.values) for name, rule in self.rules.items()}
        evaluation = plugins.frozen(self.evaluation.rule) if self.evaluation else None
        return replace(self, rules=rules, given_evaluation=evaluation)

    def named(self, name: str) -> "Search":
        return replace(self, name=name)

    def also_chosen_on(self, positions: ChosenOn) -> "Search":
        return replace(self, chosen_on=self.chosen_on | positions)

    def document(self) -> dict[str, Any]:
        """What a search file holds, with no constant left to its default."""
        rules = {
            name: ({} if name == rule.rule.name else {"use": rule.rule.name}) | rule.values
            for name, rule in self.rules.items()
        }
        head = {"format": FORMAT, "name": self.name, "description": self.description}
        head |= {"extends": self.own.name} if self.own else {}
        whole = head | self.chosen | {"set": self._evaluation_parameters(), "rules": rules}
        return {key: value for key, value in whole.items() if value not in ("", {})}

    def save(self, path: str | Path) -> None:
        """Write a file that needs no other."""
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
        raise InputError(f"{path}: extends itself, or more than {MAX_NESTING} other files")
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
        return f"this search has no rules, so none is named {name!r}; `--search engine` has some"
    return unknown("rule", name, rules) if key else unknown("setting", name, SETTINGS)


def _use(name: str, value: object, before: Use | None, place: str) -> Use:
    given = documents.table(value, place)
    if before is None or "use" in given:
        rule = given.pop("use", name)
        if not isinstance(rule, SearchRule):
            if documents.text(rule, f"{place}.use") not in known_rules():
                hint = "A rule of your own needs its file named with --plugin."
                raise InputError(f"{place}: {unknown('rule', rule, known_rules()).rstrip('?')}. {hint}")
            rule = known_rules()[rule]
        if not re.fullmatch(r"\w+", name):
            raise InputError(f"{place}: {name!r} cannot name a rule; choose another")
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
            "since an entry does not keep its key's low 16 bits"
        )
    exact_only = [key for key in settings.changes if key.startswith(("aspiration_window", "root_order", "iid"))]
    if settings.selective and exact_only:
        raise InputError(f"{place}: {exact_only[0]} is a setting of the exact search; the selective one has rules")
    if settings.algorithm == "mtdf" and settings.aspiration_window:
        raise InputError(f"{place}: aspiration_window: MTD(f) has only zero windows")
    if settings.iid != "off" and not settings.table_bits:
        raise InputError(f"{place}: iid: it finds a move for the table, so it needs one")
    unread = settings.changes.keys() - {"evaluation", "memory", "ties"}
    if search.own and unread:
        raise InputError(
            f"{place}: {min(unread)} is a setting of our own search, which {search.own.name} does not read"
        )
    released = [key for key in settings.changes if key.startswith(("null_", "lmr"))]
    if settings.selective and released:
        raise InputError(
            f"{place}: {released[0]} is no setting of the selective search, "
            "which has the rules null_move and late_move_reduction"
        )
    return search
