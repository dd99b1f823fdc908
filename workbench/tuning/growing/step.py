"""A step is one change that `tune --grow` can try on an orderer. To add your own, pass a TOML file to `--add-steps`.

The file says what to add, such as a rule or a term. It leaves the scores and weights open, and the study fits them to
the orderer.

| key | meaning |
|---|---|
| `format` | the version of the file format, which is 1 |
| `name` | the step's name in the results. The default is the file's name |
| `description` | one sentence that says what the step does, for the report |
| `needs` | a list of terms, or of switches such as `hash_move`. The step is tried only once the orderer has them all |
| `unless` | a list of terms. The step is not tried if the orderer already uses one of them |
| `[[rule]]` | new rules, written as in an orderer file. Their scores should lie within 50,000 of each other |
| `demotes` | if true, the new rules may also lower a move's score. By default they can only bring a move forward |
| `add` | one term to add to the scores of some moves, as in `{ piece_square = 1 }`. The number gives only the sign: write -1 to subtract the term, or `[1, -1]` to try both. The term is tried with five weights, which are derived from the scores that those moves already have |
| `to` | which moves get the term of `add`: `quiet`, which is the default, or `tactical` |
| `from_depth` | add the term only with at least this many plies left. An expensive term pays off only at such nodes |
| `staged` | if true, the step turns on staged move generation, so that quiet moves are scored only when they are needed. Each gap between the orderer's scores is tried as the `stage_floor` |
| `set` | new values for parameters, by their dotted names. If a value is a list, each of its items is tried |
| `terms`, `hash_move`, `at_once`, `horizon`, `drop` | these mean the same as in an orderer file that extends another |

The study tries the new rules in each gap between the score ranges of the orderer's rules. To move them into a gap, it
adds the same offset to the `base` of each new rule.

A step may have only one of `rule`, `add` and `staged`. At most 64 variants of a step are tried.
"""  # noqa: E501

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from workbench import documents
from workbench.errors import InputError
from workbench.orderers import orderer as orderers
from workbench.orderers.orderer import Orderer
from workbench.orderers.rules import Rule

FORMAT = 1
AS_IN_AN_ORDERER = ("hash_move", "at_once", "horizon", "drop")
OWN_KEYS = (
    "format",
    "name",
    "description",
    "needs",
    "unless",
    "rule",
    "demotes",
    "add",
    "to",
    "from_depth",
    "staged",
    "set",
)
MOST_CHOICES = 64


def _names(value: object, place: str) -> list[str]:
    return [documents.text(name, place) for name in documents.listed(value)]


def _rules(value: object, name: str, place: str) -> tuple[Rule, ...]:
    tables = [documents.table(rule, place) for rule in documents.listed(value)]
    return tuple(Rule.parse({"name": name} | table, place) for table in tables)


def _term_and_signs(value: object, place: str) -> tuple[str, list[int]]:
    table = documents.table(value, place)
    if not table:
        return "", []
    if len(table) > 1:
        raise InputError(f"{place}: a step can add only one term; make a separate step for each term")
    [(term, given)] = table.items()
    signs = documents.listed(given)
    if not signs or not all(sign in (1, -1) for sign in signs):
        raise InputError(
            f"{place}.{term}: expected 1, -1 or [1, -1], since the weight is fitted; for a fixed weight, use `set`"
        )
    return term, [int(sign) for sign in signs]


def _choices(value: object, place: str) -> dict[str, list[Any]]:
    choices = {name: documents.listed(given) for name, given in documents.flattened(documents.table(value, place))}
    if not 0 < math.prod(map(len, choices.values())) <= MOST_CHOICES:
        raise InputError(f"{place}: the lists must give between 1 and {MOST_CHOICES} combinations of values")
    return choices


@dataclass(frozen=True)
class Step:
    name: str
    description: str
    needs: list[str]
    unless: list[str]
    rules: tuple[Rule, ...]
    demotes: bool
    term: str  # that it adds to a sum; empty if it adds none
    signs: list[int]
    to_tactical: bool
    from_depth: int
    staged: bool
    choices: dict[str, list[Any]]  # of `set`
    terms: dict[str, Any]
    changes: dict[str, Any]  # its other keys, which an orderer file has too
    document: dict[str, Any]  # all of it, as it was given

    @classmethod
    def parse(cls, given: Mapping[str, Any], place: str) -> Self:
        documents.check_format(given, place, FORMAT)
        keys = documents.table(given, place, (*OWN_KEYS, "terms", *AS_IN_AN_ORDERER))
        name = documents.text(keys.get("name"), f"{place}: name")
        term, signs = _term_and_signs(keys.get("add", {}), f"{place}: add")
        step = cls(
            name=name,
            description=documents.text(keys.get("description", ""), f"{place}: description"),
            needs=_names(keys.get("needs", []), f"{place}: needs"),
            unless=_names(keys.get("unless", []), f"{place}: unless"),
            rules=_rules(keys.get("rule", []), name, f"{place}: rule"),
            demotes=documents.switch(keys.get("demotes", False), f"{place}: demotes"),
            term=term,
            signs=signs,
            to_tactical=documents.choice(keys.get("to", "quiet"), f"{place}: to", ("quiet", "tactical")) == "tactical",
            from_depth=documents.integer(keys.get("from_depth", 0), f"{place}: from_depth", 0, 64),
            staged=documents.switch(keys.get("staged", False), f"{place}: staged"),
            choices=_choices(keys.get("set", {}), f"{place}: set"),
            terms=documents.table(keys.get("terms", {}), f"{place}: terms"),
            changes={key: keys[key] for key in AS_IN_AN_ORDERER if key in keys},
            document=keys,
        )
        if sum(map(bool, (step.rules, step.term, step.staged))) > 1:
            raise InputError(f"{place}: has more than one of `rule`, `add` and `staged`; make a separate step for each")
        if not (step.rules or step.term or step.staged or step.choices or step.changes):
            raise InputError(f"{place}: changes nothing; a step needs a key such as `rule`, `add` or `set`")
        return step

    @classmethod
    def read(cls, path: Path) -> Self:
        step = cls.parse({"name": path.stem} | documents.read_toml(path), str(path))
        step.alone(str(path))
        return step

    def alone(self, place: str) -> Orderer:
        """Make an orderer of only what this step brings. That checks its terms and its conditions."""
        rules = [rule.document() | {"name": f"{rule.name}-{number}"} for number, rule in enumerate(self.rules, 1)]
        rules += [{"name": "add", "add": {self.term: 1}}] if self.term else []
        changes = {key: value for key, value in self.changes.items() if key != "drop"}
        return orderers.build({"name": self.name, "rule": rules, "terms": self.terms, **changes}, place)
