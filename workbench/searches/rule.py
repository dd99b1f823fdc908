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
        False,
        "a width",
        0,
        2**31,
        "Called at the root before each iteration, and again whenever the root fails high or low, provided that there "
        "is a previous score and it is not a mate. The aspiration window reaches the returned width to either side of "
        "that score. 0 means a full window.",
    ),
    "correct": Moment(
        False,
        "centipawns",
        -MATE,
        MATE,
        "Called for each static evaluation. The result is added to the evaluation. The node's depth and window are not "
        "set yet.",
    ),
    "exit": Moment(
        False,
        "None or a score",
        -MATE,
        MATE,
        "Called before the moves of a zero-window node, unless the side to move is in check or beta is a mate score. A "
        "score ends the node with that result. None lets the search continue.",
    ),
    "lower": Moment(
        False,
        "plies",
        *PLIES,
        "Called before the moves of a node below the root. The results of all the rules are added up and subtracted "
        "from the node's depth, but at least one ply is left. If the sum is negative, the node gains exactly one ply.",
    ),
    "skip": Moment(
        True,
        "True or False",
        0,
        1,
        "Called for each move below the root, once the node has searched a move that avoids being mated. True skips "
        "the move.",
    ),
    "skip_quiets": Moment(
        True,
        "True or False",
        0,
        1,
        "Called at the same time as `skip`. True skips the move and all the node's later quiet moves.",
    ),
    "extend": Moment(
        True,
        "plies",
        *PLIES,
        "Called for each searched move below the root. The results of all the rules are added to the move's depth, but "
        "together they add at most three plies. No rule is called once the ply reaches twice the iteration's depth.",
    ),
    "reduce": Moment(
        True,
        "plies",
        *PLIES,
        "Called for each searched move but the first. The result is subtracted from the move's depth. A negative "
        "result offsets the reductions of other rules.",
    ),
    "reduce_finely": Moment(
        True,
        "hundredths of a ply",
        -100 * MAX_DEPTH,
        100 * MAX_DEPTH,
        "Like `reduce`, but the results of all the rules are added up before they are rounded to whole plies. A sum of "
        "-100 or less extends the move by one ply.",
    ),
    "search_again": Moment(
        True,
        "plies",
        *PLIES,
        "Called when a move's reduced search has beaten alpha. The results of all the rules are added to the depth of "
        "the re-search, but together they change it by at most one ply.",
    ),
    "horizon_skip": Moment(
        True,
        "True or False",
        0,
        1,
        "Called for each move of the quiescence search. In check, the rule is called only once the node has searched a "
        "move that avoids being mated. True skips the move.",
    ),
}
RULES: dict[str, "SearchRule"] = {}


@dataclass(eq=False)
class SearchRule(Term):
    """What `search_rule` makes of a function. It is compiled and guarded like a term."""

    def _add(self, role: str, function: Hook, arguments: str) -> Hook:
        if role not in EVENTS:
            raise InputError(f"{self.place}: {role} is for terms; a search rule's hooks are {', '.join(EVENTS)}")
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
        raise InputError(
            f"{rule.place}: the name {rule.name!r} is taken by a built-in rule, or is not an identifier; "
            "rename the function"
        )
    for name, parameter in rule.parameters.items():
        if name in ("enabled", "use") or not name.isidentifier() or parameter.shape:
            raise InputError(
                f"{rule.place}: {name!r} cannot be a rule's constant: it has a reserved or invalid name, "
                "or holds more than one value"
            )
        parameter.check(parameter.default, f"{rule.place}: {name}")
    for name in (it for it in rule.memory if it in ("enabled", *rule.parameters) or not it.isidentifier()):
        raise InputError(
            f"{rule.place}: {name!r} cannot name memory, since it is reserved, names a constant "
            "or is not an identifier; choose another name"
        )
    check_memory(rule)


def search_rule(
    moment: MomentName,
    *,
    parameters: Mapping[str, Parameter | float | bool] | None = None,
    memory: Memory | None = None,
) -> Callable[[Function], SearchRule]:
    """Turn a function into a rule of the selective search, such as a pruning rule. The rule takes the function's name.

    Use it as a decorator, as in `@search_rule("skip")`. `moment` says when the search calls the rule. It also fixes the
    function's arguments and the meaning of its result. docs/reference/parts.md lists the moments, and
    docs/engine-search.md has an example.

    `parameters` maps the name of each constant to its default, or to a `Parameter`. `memory` maps the name of each
    array to its shape. The arrays hold 32-bit integers, which start at 0. The function reads constants and arrays as
    attributes of its last argument, `own`.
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
