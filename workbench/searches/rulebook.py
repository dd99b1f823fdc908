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
from workbench.kernel.native import pointer_to
from workbench.kernel.records import record
from workbench.kernel.search.selective import SEARCH_ON, SKIP_MOVE, SKIP_QUIETS
from workbench.orderers import plugins
from workbench.orderers.compile.hooks import generated_hook, whole
from workbench.orderers.term import Term
from workbench.searches.evaluating import own_layout
from workbench.searches.rule import MOMENTS, moment_of
from workbench.searches.search import Search
from workbench.searches.views import SEARCH_MOVE, SEARCH_NODE, search_move, search_node

HOOKS = ("window", "exit", "lower", "skip", "extend", "reduce", "horizon_skip")
NUMBERS = types.Integer | types.Boolean | types.Float


def _hook_of(rule: Term) -> str:
    return moment_of(rule).removesuffix("_quiets")


def _heeding(rule: Term, index: int) -> Iterator[str]:
    """The first rule to leave a node or skip a move decides. Plies add up, and the rule with the most is named."""
    moment = MOMENTS[moment_of(rule)]
    arguments = ["node", *["move"] * moment.of_move, f"own.rule{index}"][: rule.arity()]
    yield f"said = rule{index}({', '.join(arguments)})"
    yield "if said is not None:" if moment_of(rule) == "exit" else "if said:"
    yield f"    answer{index} = {'int' if rule.is_built_in else 'whole'}(said + 0)"
    if not rule.is_built_in:
        yield f"    if not {moment.low} <= answer{index} <= {moment.high}:"
        bounds = f" from {moment.low} to {moment.high}" * (moment.high > 1)
        yield f"        raise ValueError('this rule must return {moment.answer}{bounds}')"
    if moment.answer == "plies":
        yield f"    total += answer{index}"
        yield f"    if answer{index} > most:"
        yield f"        most, named = answer{index}, {index}"
    else:
        skip = {"skip": SKIP_MOVE, "horizon_skip": SKIP_MOVE, "skip_quiets": SKIP_QUIETS}
        yield f"    frame.rule = {index}"
        yield f"    return {skip.get(moment_of(rule), f'answer{index}')}"


class Rulebook:
    def __init__(self, search: Search) -> None:
        self.search = search.frozen()  # the fingerprint and the hooks both come from this
        self.names, self.rules = list(search.rules), [use.rule for use in self.search.rules.values()]
        owns = {
            f"rule{index}": record(enabled="?", **{name: kind.dtype for name, kind in rule.parameters.items()})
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
        """The evaluation's parameters, and then the rules' constants."""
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

    def _source(self, hook: str) -> str:
        lines = ["own, node = own_at(state.constants), search_node(state, frame)"]
        lines += ["move, total, most, named = search_move(state, frame, given), 0, 0, 0"]
        for index, rule in enumerate(self.rules):
            if _hook_of(rule) == hook:
                lines += [f"if own.rule{index}.enabled:", *(f"    {line}" for line in _heeding(rule, index))]
        lines += ["frame.rule = named", f"return {SEARCH_ON if hook == 'exit' else 'total'}"]
        return "\n    ".join([f"def {hook}(state, frame, given):", *lines]) + "\n"

    def _compiled(self, index: int) -> object:
        rule, own = self.rules[index], numba.from_dtype(self.layout[f"rule{index}"])
        arguments = (SEARCH_NODE, *[SEARCH_MOVE] * MOMENTS[moment_of(rule)].of_move, own)[: rule.arity()]
        dispatcher = plugins.compiled(rule, moment_of(rule), arguments)
        if not rule.is_built_in:
            result = dispatcher.overloads[arguments].signature.return_type
            if moment_of(rule) == "exit":
                fits = isinstance(result, types.Optional) and not isinstance(result.type, types.Boolean)
                fits = fits and isinstance(result.type, NUMBERS)
            else:
                fits = isinstance(result, NUMBERS)
            if not fits:
                raise InputError(
                    f"{rule.place}: {rule.name} must return {MOMENTS[moment_of(rule)].answer}, not {result}"
                )
        return dispatcher

    def _globals(self, hook: str) -> dict[str, object]:
        names = {"search_node": search_node, "search_move": search_move, "whole": whole}
        rules = {f"rule{at}": self._compiled(at) for at, rule in enumerate(self.rules) if _hook_of(rule) == hook}
        return names | rules | {"own_at": pointer_to(self.layout)}

    def hook(self, name: str) -> int:
        """The address of a hook, compiled if need be."""
        text, used = self._source(name), [rule for rule in self.rules if _hook_of(rule) == name]
        places = [(plugins.fingerprint(rule), rule.place) for rule in used if not rule.is_built_in]
        key, folder = digest(text, str(self.layout), [rule.name for rule in used], places), compiled_folder("searches")
        return generated_hook(name, key, text, lambda: self._globals(name), None if places else folder)

    @cached_property
    def hooks(self) -> tuple[int, ...]:
        return tuple(map(self.hook, HOOKS))
