"""A search's rules made ready for the kernel: a compiled hook for each moment, and the record of their constants.

The hooks depend only on which rules are listed, so setting, dropping and tuning compile nothing. Rules are named by
their index, so no text from a user's file enters the source.
"""

from collections.abc import Iterator
from functools import cached_property

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from workbench.errors import InputError
from workbench.files import digest
from workbench.kernel.compiler import compiled_folder, source_digest
from workbench.kernel.constants import EVENTS
from workbench.kernel.native import pointer_to
from workbench.kernel.records import RULE_HOOKS, record
from workbench.kernel.search.selective import SEARCH_ON, SKIP_MOVE, SKIP_QUIETS
from workbench.orderers import plugins
from workbench.orderers.compile.hooks import generated_hook, whole
from workbench.orderers.compile.sealed import SEARCH_MOVE, SEARCH_NODE, search_move, search_node
from workbench.orderers.term import Term
from workbench.searches.evaluating import own_layout
from workbench.searches.rule import MOMENTS, moment_of
from workbench.searches.search import Search

NUMBERS = types.Integer | types.Boolean | types.Float
OPTIONAL = ("correct", "search_again", *EVENTS)  # the kernel skips these hooks where no rule has them
SUMMED = ("correct", "lower", "extend", "reduce", "search_again")


def _hook_of(rule: Term) -> str:
    return moment_of(rule).removesuffix("_quiets").removesuffix("_finely")


def _role(rule: Term, hook: str) -> str | None:
    """Which of a rule's functions this hook calls."""
    return moment_of(rule) if hook == _hook_of(rule) else hook if hook in EVENTS and hook in rule.functions else None


def _takes_move(role: str) -> bool:
    return EVENTS[role] if role in EVENTS else MOMENTS[role].of_move


def _heeding(rule: Term, role: str, index: int) -> Iterator[str]:
    """The first rule to leave a node or skip a move decides. Amounts add up, and the rule with the most is named."""
    arguments = ["node", *["move"] * _takes_move(role), f"own.rule{index}"][: rule.arity(role)]
    yield f"said = rule{index}({', '.join(arguments)})"
    if role in EVENTS:
        return
    moment = MOMENTS[role]
    answer = f"answer{index}"
    yield "if said is not None:" if role == "exit" else "if said:"
    yield f"    {answer} = {'int' if rule.is_built_in else 'whole'}(said + 0)"
    if not rule.is_built_in:
        bounds = f" from {moment.low} to {moment.high}" if moment.high > 1 else ""
        yield f"    if not {moment.low} <= {answer} <= {moment.high}:"
        yield f"        raise ValueError('this rule must return {moment.answer}{bounds}')"
    if _hook_of(rule) in SUMMED:
        amount = f"100 * {answer}" if role == "reduce" else answer
        size = amount if _hook_of(rule) == "reduce" else f"abs({amount})"
        yield from (f"    total += {amount}", f"    if {size} > most:", f"        most, named = {size}, {index}")
    else:
        skip = {"skip": SKIP_MOVE, "horizon_skip": SKIP_MOVE, "skip_quiets": SKIP_QUIETS}
        yield from (f"    frame.rule = {index}", f"    return {skip.get(role, answer)}")


class Rulebook:
    def __init__(self, search: Search) -> None:
        self.search = search.frozen()  # the fingerprint and the hooks both come from this
        self.names, self.rules = list(search.rules), [use.rule for use in self.search.rules.values()]
        owns = {
            f"rule{index}": record(
                enabled="?",
                **{name: kind.dtype for name, kind in rule.parameters.items()},
                **{name: ("i4", shape) for name, shape in rule.memory.items()},
            )
            for index, rule in enumerate(self.rules)
        }
        self.layout = record(**owns or {"nothing": "i8"})

    @cached_property
    def fingerprint(self) -> str | None:
        """The same for two rulebooks only if they prune alike. None where a plug-in cannot be pinned."""
        if not all(map(plugins.is_pinned, self.rules)):
            return None
        code = [(moment_of(rule), plugins.fingerprint(rule)) for rule in self.rules]
        return digest(code and source_digest("searches"), code, list(self.search.parameters.items()))

    @cached_property
    def constants(self) -> NDArray[np.void]:
        """The evaluation's parameters, and then the rules' constants and their empty memory."""
        evaluation = self.search.evaluation
        constants = np.zeros(
            1, record(evaluation=own_layout(evaluation.rule if evaluation else None), rules=self.layout)
        )
        owns = [(constants["rules"][f"rule{index}"], use) for index, use in enumerate(self.search.rules.values())]
        for own, use in [*owns, (constants["evaluation"], evaluation)] if evaluation else owns:
            for name, value in use.values.items():
                kind = use.rule.parameters.get(name)
                own[name] = kind.encode(value) if kind else value
        return constants

    def _roles(self, hook: str) -> dict[int, str]:
        return {index: role for index, rule in enumerate(self.rules) if (role := _role(rule, hook))}

    def _source(self, hook: str) -> str:
        lines = ["own, node = own_at(state.constants), search_node(state, frame)"]
        lines += ["move, total, most, named = search_move(state, frame, given), 0, 0, 0"]
        for index, role in self._roles(hook).items():
            lines += [f"if own.rule{index}.enabled:", *(f"    {it}" for it in _heeding(self.rules[index], role, index))]
        result = SEARCH_ON if hook == "exit" else "total"
        if hook == "reduce":  # only a fine reduction can add a ply
            result = "int(total / 100)" if "reduce_finely" in self._roles(hook).values() else "max(total, 0) // 100"
        lines += [] if hook in EVENTS else ["frame.rule = named"]
        return "\n    ".join([f"def {hook}(state, frame, given):", *lines, f"return {result}"]) + "\n"

    def _compiled(self, index: int, role: str) -> object:
        rule, own = self.rules[index], numba.from_dtype(self.layout[f"rule{index}"])
        arguments = (SEARCH_NODE, *[SEARCH_MOVE] * _takes_move(role), own)[: rule.arity(role)]
        dispatcher = plugins.compiled(rule, role, arguments)
        if not rule.is_built_in and role in MOMENTS:
            result = dispatcher.overloads[arguments].signature.return_type
            if role == "exit":
                fits = isinstance(result, types.Optional) and not isinstance(result.type, types.Boolean)
                fits = fits and isinstance(result.type, NUMBERS)
            else:
                fits = isinstance(result, NUMBERS)
            if not fits:
                raise InputError(f"{rule.place}: {rule.name} must return {MOMENTS[role].answer}, not {result}")
        return dispatcher

    def _globals(self, hook: str) -> dict[str, object]:
        names = {"search_node": search_node, "search_move": search_move, "whole": whole}
        rules = {f"rule{index}": self._compiled(index, role) for index, role in self._roles(hook).items()}
        return names | rules | {"own_at": pointer_to(self.layout)}

    def hook(self, name: str) -> int:
        """The address of a hook, compiled if need be; 0 if it is optional, and no rule needs it."""
        text = self._source(name)
        used = [self.rules[index] for index in self._roles(name)]
        if name in OPTIONAL and not used:
            return 0
        places = [(plugins.fingerprint(rule), rule.place) for rule in used if not rule.is_built_in]
        key = digest(text, str(self.layout), [rule.name for rule in used], places)
        folder = compiled_folder("searches")
        return generated_hook(name, key, text, lambda: self._globals(name), None if places else folder)

    @cached_property
    def hooks(self) -> dict[str, int]:
        return {name: self.hook(name) for name in (*RULE_HOOKS, *EVENTS)}
