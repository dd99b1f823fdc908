"""Writes the Python source of an orderer's hooks.

The source depends on the orderer's structure alone: its numbers are read from `own.numbers`, so tuning compiles
nothing. Terms are named by their index, so no text from a user's file enters it.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

from workbench.kernel.constants import EVENTS, NO_RULE
from workbench.orderers.definition import Definition
from workbench.orderers.rules import Condition, Instance, Rule, Sum

Lines = Iterator[str]
Scope = dict[str, int]  # a term's index by its name in one orderer
Body = Callable[[set[int]], Lines]  # given the terms that are already computed
_MOVE = "move = move_view(state, frame, given)"


def _indent(lines: Iterable[str], levels: int = 1) -> Lines:
    return ("    " * levels + line for line in lines)


class Source:
    def __init__(self, orderer: Definition) -> None:
        self.numbers: list[int] = []
        self.instances: list[Instance] = []
        self.scopes: list[Scope] = []  # of each instance
        self.calls: set[tuple[int, str]] = set()  # the terms' functions that the text names
        self.hooks: dict[str, str] = {}
        self.weights: list[tuple[int, int]] = []  # a term's index, and that of a number which multiplies it

        scope = self._enrol(orderer)
        self._define("score", self._scorer(orderer.rules, scope))
        horizon: Definition | tuple[Rule, ...] | None = orderer.horizon
        horizon_scope = scope
        while isinstance(horizon, Definition):
            horizon_scope = self._enrol(horizon.without_history_sum())
            horizon = horizon.rules if horizon.horizon is None else horizon.horizon
        if horizon is not None:
            self._define("score_horizon", self._scorer(horizon, horizon_scope))
        if orderer.at_once:
            self._define("at_once", self._matching(orderer.at_once, scope, set(), lambda _known: iter(["return 1"])))
        self._define("on_cutoff", self._cutoff())
        self._define("on_new_search", self._notify("on_new_search", "node"))
        for event, has_move in EVENTS.items():
            if told := list(self._notify(event, "node, move" if has_move else "node")):
                self._define(event, ["node, move = search_node(state, frame), search_move(state, frame, given)", *told])
        self._define("inspect", self._inspector(scope))
        if "history" in orderer.terms:
            value = f"return term{scope['history']}"
            self._define("history", chain([_MOVE], self._compute(scope["history"], set()), [value]))
        if add := orderer.history_sum:
            lines = chain([_MOVE, "total = 0"], self._add(add, scope, set()), ["return total"])
            self._define("history_sum", lines)

    def _enrol(self, orderer: Definition) -> Scope:
        scope = {name: len(self.instances) + index for index, name in enumerate(orderer.all_terms)}
        self.instances += orderer.all_terms.values()
        self.scopes += [scope] * len(scope)
        return scope

    def _define(self, name: str, body: Iterable[str]) -> None:
        start = ["own = own_at(state.storage)", "numbers, node = own.numbers, node_view(state, frame)"]
        self.hooks[name] = "\n".join([f"def {name}(state, frame, given):", *_indent([*start, *body, "return 0"]), ""])

    def _number(self, value: int) -> str:
        self.numbers.append(value)
        return f"numbers[{len(self.numbers) - 1}]"

    def _function(self, index: int, role: str) -> str:
        self.calls.add((index, role))
        return f"{role}{index}"

    def _compute(self, index: int, known: set[int]) -> Lines:
        """Set `termN`, unless every path to here has done so."""
        if index in known:
            return
        instance = self.instances[index]
        for at, name in enumerate(instance.inputs):
            other = self.scopes[index][name]
            yield from self._compute(other, known)
            yield f"own.term{index}.inputs[{at}] = term{other}"
        arguments = ["node", "move", f"own.term{index}"][: instance.term.arity()]
        whole = "int" if instance.term.is_built_in else "whole"
        yield f"term{index} = {whole}({self._function(index, 'value')}({', '.join(arguments)}))"
        known.add(index)

    def _test(self, condition: Condition, index: int, known: set[int]) -> Lines:
        operator = condition.operator
        threshold = "0" if condition.threshold is None else self._number(condition.threshold)
        if index not in known and "at_least" in self.instances[index].term.functions and operator not in ("==", "!="):
            bar = threshold + (" + 1" if operator in (">", "<=") else "")
            yield f"if {'not ' * operator.startswith('<')}{self._function(index, 'at_least')}(node, move, {bar}):"
        else:
            yield from self._compute(index, known)
            yield f"if term{index} {operator} {threshold}:"

    def _matching(self, conditions: tuple[Condition, ...], scope: Scope, known: set[int], body: Body) -> Lines:
        if not conditions:
            yield from body(set(known))
            return
        yield from self._test(conditions[0], scope[conditions[0].term], known)
        yield from _indent(self._matching(conditions[1:], scope, set(known), body))

    def _add(self, add: Sum, scope: Scope, known: set[int]) -> Lines:
        for name, how in add.items():
            yield from self._compute(scope[name], known)
            self.weights.append((scope[name], len(self.numbers)))
            part = f"term{scope[name]} * {self._number(how['weight'])}"
            part = f"{part} // {self._number(how['divide'])}" if "divide" in how else part
            part = f"max({part}, {self._number(how['min'])})" if "min" in how else part
            yield "total += " + (f"min({part}, {self._number(how['max'])})" if "max" in how else part)

    def _sum(self, rule: Rule, number: int, scope: Scope, known: set[int]) -> Lines:
        yield f"total = {self._number(rule.base)}"
        yield from self._add(rule.add, scope, known)
        yield f"frame.moves[index & 511] = sort_key(frame, code, total, {number})"
        yield "continue"

    def _scorer(self, rules: tuple[Rule, ...], scope: Scope) -> Lines:
        known: set[int] = set()
        live = [(number, rule) for number, rule in enumerate(rules) if rule.enabled]
        for index in [scope[condition.term] for _, rule in live for condition in rule.when]:
            if self.instances[index].term.arity() == 1:  # about the node, so the same for every move
                yield from self._compute(index, known)
        yield from ("arguments_apart()", "readable(own)")
        yield "for index in range(given, frame.size):"
        yield "    code = frame.moves[index & 511]"
        yield "    move = move_view(state, frame, code)"
        for number, rule in live:
            yield from _indent(self._matching(rule.when, scope, known, partial(self._sum, rule, number, scope)))
            if not rule.when:
                return
        yield f"    frame.moves[index & 511] = sort_key(frame, code, 0, {NO_RULE})"

    def _notify(self, role: str, arguments: str) -> Lines:
        for index, instance in enumerate(self.instances):
            if role in instance.term.functions:
                yield f"{self._function(index, role)}({arguments}, own.term{index})"

    def _cutoff(self) -> Lines:
        yield _MOVE
        yield from self._notify("on_cutoff", "node, move")
        if failures := list(self._notify("on_failure", "node, move")):
            yield "for index in range(frame.tried - 1):"
            yield "    move = move_view(state, frame, move_in(frame, frame.moves[index]))"
            yield from _indent(failures)

    def _inspector(self, scope: Scope) -> Lines:
        """Leave the value of every term for one move in `own.values`."""
        yield "forget_peek(frame)"
        yield _MOVE
        known: set[int] = set()
        for index in scope.values():
            yield from self._compute(index, known)
            yield f"own.values[{index}] = term{index}"
