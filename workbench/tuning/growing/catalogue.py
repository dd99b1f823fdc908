"""The steps of one study: the built-in ones, the user's, and those that follow from the orderer itself."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Self

from workbench import documents
from workbench.errors import InputError, unknown
from workbench.orderers import plugins
from workbench.orderers.orderer import Orderer
from workbench.orderers.term import Term, known_terms
from workbench.tuning.growing.step import Step

BUILT_IN = Path(__file__).with_name("steps")
DROP = "drop"  # this and the next begin the names of the steps that follow from the orderer
REWEIGH = "reweigh"


def built_in_documents() -> dict[str, dict[str, Any]]:
    return {path.stem: {"name": path.stem} | documents.read_toml(path) for path in sorted(BUILT_IN.glob("*.toml"))}


def _steps_of_term(term: Term) -> list[Step]:
    """Nothing is known of it, so it is tried with either sign, and on either kind of move."""
    if term.arity() == 1:
        raise InputError(
            f"add_steps: the term {term.name} has the same value for all the moves of a node, so it cannot order them"
        )
    keys = {"description": term.summary, "add": {term.name: [1, -1]}}
    for_tactical = keys | {"name": f"{term.name}-for-tactical", "to": "tactical"}
    return [Step.parse(keys | {"name": term.name}, term.name), Step.parse(for_tactical, term.name)]


def _given_steps(source: object) -> list[Step]:
    if isinstance(source, Term):
        return _steps_of_term(source)
    if isinstance(source, Mapping):
        return [Step.parse(source, "add_steps")]
    path = source if isinstance(source, Path) else Path(documents.text(source, "add_steps"))
    if documents.exists(path):
        files = sorted(path.glob("*.toml")) if path.is_dir() else [path]
        if not files:
            raise InputError(f"{path}: this folder has no step files (*.toml)")
        return [Step.read(file) for file in files]
    if str(source) in known_terms():
        return _steps_of_term(known_terms()[str(source)])
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"add_steps: {path}: no such file or folder")
    raise InputError(f"add_steps: {unknown('step or term', source, [*built_in_documents(), *known_terms()])}")


def _plug_in_steps(in_use: set[str]) -> Iterator[Step]:
    """A step for each term of a plug-in's file that orders moves, unless the start or another step has that term."""
    for name, term in known_terms().items():
        if plugins.files_of(term) and term.arity() > 1 and name not in in_use:
            yield from _steps_of_term(term)


def _own_steps(orderer: Orderer) -> Iterator[dict[str, Any]]:
    """Drop each part of the orderer, and halve or double each weight of a sum."""
    rules = [rule for rule in orderer.rules if rule.enabled]
    for rule in rules:
        if rule.when:
            yield {"name": f"{DROP} rule.{rule.name}", "drop": [f"rule.{rule.name}"]}
    for term in dict.fromkeys(term for rule in rules for term in rule.add):
        yield {"name": f"{DROP} term.{term}", "drop": [f"term.{term}"]}
    for rule in rules:
        for term, scaling in rule.add.items() if len(rule.add) > 1 else ():
            name = f"rule.{rule.name}.add.{term}"
            weights = [int(scaling["weight"] / 2), 2 * scaling["weight"]]
            if any(weights):
                yield {"name": f"{REWEIGH} {name}", "set": {name: [weight for weight in weights if weight]}}


@dataclass(frozen=True)
class Catalogue:
    built_in: list[Step]
    added: list[Step]  # by the user, or by a plug-in
    skipped: Sequence[str]  # patterns

    @classmethod
    def of(
        cls,
        start: Orderer,
        built_in: Mapping[str, Mapping[str, Any]],
        sources: Sequence[object],
        skipped: Sequence[str],
    ) -> Self:
        """A user's step takes the place of a built-in one of the same name."""
        named = [built_in.get(source, source) if isinstance(source, str) else source for source in sources]
        added = [step for source in named for step in _given_steps(source)]
        in_use = {instance.term.name for step in added for instance in step.alone("add_steps").all_terms.values()}
        added += _plug_in_steps(in_use | {instance.term.name for instance in start.all_terms.values()})
        names = [step.name for step in added]
        for name in names:
            if names.count(name) > 1:
                raise InputError(f"add_steps: two steps are named {name!r}")
        for pattern in skipped:
            if not any(fnmatchcase(name, pattern) for name in built_in) and not pattern.startswith((DROP, REWEIGH)):
                raise InputError(f"skip_steps: {unknown('step', pattern, [*built_in, f'{DROP}*', f'{REWEIGH}*'])}")
        others = [Step.parse(document, name) for name, document in built_in.items() if name not in names]
        return cls(others, added, skipped)

    def _is_skipped(self, step: Step) -> bool:
        return any(fnmatchcase(step.name, pattern) for pattern in self.skipped)

    @property
    def steps(self) -> list[Step]:
        return [step for step in self.built_in if not self._is_skipped(step)] + self.added

    def own_steps(self, orderer: Orderer) -> list[Step]:
        steps = [Step.parse(document, orderer.name) for document in _own_steps(orderer)]
        return [step for step in steps if not self._is_skipped(step)]
