"""A search's rule prunes, reduces or extends. Built-in rules and users' own are declared alike, with `search_rule`."""

import functools
import importlib
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, SupportsIndex

from workbench.errors import InputError, unknown
from workbench.kernel.constants import EVENTS, MATE, MAX_DEPTH
from workbench.orderers.term import Function, Hook, Memory, Term, check_memory, declared, shapes
from workbench.parameters import Parameter

MomentName = Literal[
    "window",
    "correct",
    "exit",
    "lower",
    "skip",
    "skip_quiets",
    "extend",
    "reduce",
    "reduce_finely",
    "search_again",
    "horizon_skip",
]


class Moment(NamedTuple):
    """When a rule is asked, and what it may answer."""

    of_move: bool
    answer: str
    low: int
    high: int
    when: str


PLIES = -MAX_DEPTH, MAX_DEPTH
MOMENTS = {
    "window": Moment(
        False, "a width", 0, 2**31, "at the root, once there is a score that is no mate; 0 is all the way"
    ),
    "correct": Moment(
        False, "centipawns", -MATE, MATE, "added to each evaluation; the node has no depth or window yet"
    ),
    "exit": Moment(False, "None or a score", -MATE, MATE, "at a zero-window node, not in check, where beta is no mate"),
    "lower": Moment(False, "plies", *PLIES, "off the node's depth, below the root. One is left, and -1 adds one"),
    "skip": Moment(True, "True or False", 0, 1, "below the root, once a move has been searched that avoids mate"),
    "skip_quiets": Moment(True, "True or False", 0, 1, "likewise; it skips all later quiet moves too"),
    "extend": Moment(True, "plies", *PLIES, "added below the root, to twice the iteration's depth; three at most"),
    "reduce": Moment(True, "plies", *PLIES, "off each searched move but the first; a negative number offsets others"),
    "reduce_finely": Moment(
        True, "hundredths of a ply", -100 * MAX_DEPTH, 100 * MAX_DEPTH, "likewise; a sum of -100 or less adds a ply"
    ),
    "search_again": Moment(True, "plies", *PLIES, "added to a move whose reduced search beat alpha; -1 to 1 count"),
    "horizon_skip": Moment(True, "True or False", 0, 1, "past the horizon, unless every move so far is mated"),
}
RULES: dict[str, "SearchRule"] = {}


@dataclass(eq=False)
class SearchRule(Term):
    """What `search_rule` makes of a function. It is compiled and guarded like a term."""

    def _add(self, role: str, function: Hook, arguments: str) -> Hook:
        if role not in EVENTS:
            raise InputError(f"{self.place}: {role} is for terms; a rule has {', '.join(EVENTS)}")
        return super()._add(role, function, arguments)

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        return (_built_in, (self.name,)) if self.is_built_in else object.__reduce_ex__(self, protocol)


def moment_of(rule: Term) -> str:
    """A rule's function stands in `functions` under its moment too."""
    return next(role for role in rule.functions if role in MOMENTS)


@functools.cache
def known_rules() -> dict[str, SearchRule]:
    """Every rule by its name. A built-in one is a file in `rules/`, which registers it as a plug-in's file does."""
    for module in pkgutil.iter_modules([str(Path(__file__).with_name("rules"))]):
        importlib.import_module(f"{__package__}.rules.{module.name}")
    return RULES


def _built_in(name: str) -> SearchRule:
    return known_rules()[name]


def _check(rule: SearchRule, moment: str) -> None:
    if moment not in MOMENTS:
        raise InputError(f"{rule.place}: {unknown('moment', moment, MOMENTS)}")
    arguments = ["node", "move", "own"] if MOMENTS[moment].of_move else ["node", "own"]
    if rule.arity() not in (len(arguments), len(arguments) - 1):
        raise InputError(f"{rule.place}: at the moment {moment!r}, a rule takes ({', '.join(arguments)})")
    built_in = not rule.is_built_in and rule.name in known_rules() and RULES[rule.name].is_built_in
    if built_in or not rule.name.isidentifier():
        raise InputError(f"{rule.place}: the name {rule.name!r} is taken or unusable; choose another")
    for name, parameter in rule.parameters.items():
        if name in ("enabled", "use") or not name.isidentifier() or parameter.shape:
            raise InputError(f"{rule.place}: {name!r} is no constant's name, or holds more than one value")
        parameter.check(parameter.default, f"{rule.place}: {name}")
    for name in (it for it in rule.memory if it in ("enabled", *rule.parameters) or not it.isidentifier()):
        raise InputError(f"{rule.place}: {name!r} cannot name memory; choose another")
    check_memory(rule)


def search_rule(
    moment: MomentName,
    *,
    parameters: Mapping[str, Parameter | float | bool] | None = None,
    memory: Memory | None = None,
) -> Callable[[Function], SearchRule]:
    """Make a function a rule of the selective search, under its own name. See docs/engine-search.md.

    `parameters` gives each constant's default, or a `Parameter`; `memory` gives the shapes of arrays of 32-bit
    integers, which start at 0. Both are attributes of the function's last argument.
    """
    if callable(moment):
        raise InputError(f'{moment.__name__}: say when the rule is asked, as in @search_rule("skip")')

    def declare(function: Function) -> SearchRule:
        rule = SearchRule(
            function.__name__, {"value": function, moment: function}, declared(parameters), shapes(memory)
        )
        _check(rule, moment)
        RULES[rule.name] = rule
        return rule

    return declare
