"""An orderer whole: its terms translated, its rules as functions over them, and all of it laid into a template."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from types import FunctionType
from typing import cast

from workbench import __version__
from workbench.errors import InputError
from workbench.kernel import constants
from workbench.orderers import definition
from workbench.orderers.orderer import Orderer
from workbench.orderers.rules import Condition, Instance, Rule, Sum
from workbench.porting.code import seam
from workbench.porting.code.c import C
from workbench.porting.code.cpp import Cpp
from workbench.porting.code.expressions import Value
from workbench.porting.code.functions import Translation, invocation, mentions
from workbench.porting.code.language import Language, comment, indented, infix, wrapped
from workbench.porting.code.module import Module, identifier, unique
from workbench.porting.code.own import TermOwn
from workbench.porting.code.parts import (
    BOOL,
    F32,
    F64,
    FLOATS,
    INT,
    MOVE,
    NODE,
    VOID,
    Access,
    Array,
    Code,
    Definition,
    Field,
    Function,
    Kind,
    Parameter,
    Record,
)
from workbench.porting.code.rust import Rust
from workbench.porting.exporting import rule_order

LANGUAGES: dict[str, type[Language]] = {"c": C, "cpp": Cpp, "rust": Rust}
SWITCHES = {
    "hash_move": "search the hash move before any other is scored",
    "staged": "score quiet moves once no tactical move reaches the floor",
    "stage_floor": "",
    "tie_seed": "if not 0, equal scores were ordered at random",
}
UPDATES = {
    "on_cutoff": "Call it for the move that fails high, in the main search only.",
    "on_failure": "Call it after on_cutoff, for each move that was searched before that one, in order.",
    "on_new_search": "Call it at the root before each search of a game but the first.",
}


@dataclass
class Exported:
    """A term as one orderer uses it."""

    instance: Instance
    functions: dict[str, Function]


Scope = dict[str, Exported]


def _needed(orderer: definition.Definition, also: Iterable[str]) -> set[str]:
    names = {name for rules in orderer.rule_lists.values() for rule in rules if rule.enabled for name in rule.terms}
    names |= {*also}
    for name, instance in reversed(orderer.all_terms.items()):
        names |= {*instance.inputs} if name in names else set()
    return names


class Writer:
    def __init__(self, orderer: Orderer, language: Language) -> None:
        self.orderer, self.language, self.module = orderer, language, Module(language)
        self.arithmetic = self.module.arithmetic
        self.node = Code("node", NODE)
        self.move = Code(language.local_name("move"), MOVE, node=self.node)
        self.module.names |= {"Node", "Move", "Orderer"}
        self.module.term_names |= {"node", self.move.text, "total"}
        self.terms: list[Exported] = []
        self.public: list[Function] = []
        with self.module.writing(Function("", "")) as self.switches:
            for name, note in SWITCHES.items():
                self.module.constant(f"order {name}", orderer.switches[name], note, "How to pick moves")

        scope = self._scope(orderer, "", [*(it.term for it in orderer.at_once), *(orderer.history or ())])
        self._scorer("score", "A move's score in the main search. Higher goes first.", orderer.rules, scope, "rule")
        self._horizon(scope)
        self._at_once(scope)
        if orderer.history is not None:
            with self._public("history_sum", "What pruning and reductions read as a move's history.", INT) as lines:
                lines += self._total(None, orderer.history, scope, "history sum", "The history sum", is_last=True)
        self._updates()
        self.definitions = self.module.used_by([*self.public, *self.switches.uses])
        self._clear()

    # Terms

    def _scope(self, orderer: definition.Definition, prefix: str, also: Iterable[str] = ()) -> Scope:
        scope, needed = Scope(), _needed(orderer, also)
        for name, instance in orderer.all_terms.items():
            if name in needed:
                scope[name] = self._term(prefix + name, instance, scope)
        self.terms += scope.values()
        return scope

    def _term(self, name: str, instance: Instance, scope: Scope) -> Exported:
        module, term, functions = self.module, instance.term, {}
        if term.is_sketch:
            raise InputError(
                f"{term.place}: cannot be exported: {term.name} is a sketch in plain Python; write it with @term"
            )
        for event in sorted(term.functions.keys() & constants.EVENTS):
            raise InputError(
                f"{self.orderer.name}: cannot be exported as code: its term {name} has the hook {event}, which only "
                "the selective search calls, and exported code is checked in the exact search. To export the "
                "constants alone, leave out --code and --check"
            )
        own = TermOwn(module, name, instance)
        for role, function in term.functions.items():
            special: dict[str, list[Value]] = {"on_new_search": [self.node, own]}
            special["at_least"] = [self.node, self.move, Code("threshold", INT)]
            given = special.get(role, [self.node, self.move, own])[: term.arity(role)]
            wanted = name if role == "value" else f"{name} {function.__name__.strip('_') or role}"
            spelt = unique(identifier(wanted).lower(), module.names, module.term_names)
            module.term_names.add(spelt)
            functions[role] = Translation(module, cast(FunctionType, function), given, "term").named(spelt)
            if role in ("value", "at_least") and functions[role].result is VOID:
                raise InputError(f"{term.place}: cannot be exported: {term.name} returns no number")
            if role == "value" and instance.inputs:
                self._feed(functions[role], own, [scope[it] for it in instance.inputs])
            module.add(functions[role])
        return Exported(instance, functions)

    def _feed(self, network: Function, own: TermOwn, inputs: Sequence[Exported]) -> None:
        """Have a network begin by asking the terms that it reads."""
        with self.module.writing(network):
            values = [self.arithmetic.convert(self._value(term), F32) for term in inputs]
            network.lines[:0] = [f"{own.get('inputs').text}[{at}] = {it.text};" for at, it in enumerate(values)]
        network.memory = Access.WRITES
        network.parameters = [
            Parameter(it.text, it.kind) for it in (self.node, self.move) if mentions(network.lines, it.text)
        ]

    def _call(self, function: Function, *more: Code) -> Code:
        views = [code for it in function.parameters for code in (self.node, self.move) if it.kind is code.kind]
        return invocation(self.module, function, [*views, *more])

    def _value(self, term: Exported) -> Code:
        """A plug-in's is rounded down and kept within a score's range, as the kernel has it."""
        value, arithmetic = self._call(term.functions["value"]), self.arithmetic
        if value.kind is BOOL:
            return value
        if term.instance.term.is_built_in:
            return arithmetic.convert(value, INT)
        limit = self.module.constant("max score", constants.MAX_SCORE)
        value = arithmetic.convert(value, F64 if value.kind in FLOATS else INT)
        return arithmetic.convert(
            arithmetic.rounded("floor", arithmetic.clamp(value, arithmetic.negative(limit), limit)), INT
        )

    # Rules

    def _test(self, condition: Condition, term: Exported, name: str, heading: str) -> Code:
        arithmetic, operator = self.arithmetic, condition.operator
        if condition.threshold is None:
            return arithmetic.truth(self._value(term), negated=operator == "==")
        threshold = self.module.constant(f"{name} when {condition.term}", condition.threshold, heading=heading)
        if "at_least" not in term.functions or operator in ("==", "!="):
            return arithmetic.compare(self._value(term), operator, threshold)
        bar = arithmetic.binary(threshold, "+", arithmetic.numeral(1)) if operator in (">", "<=") else threshold
        return arithmetic.truth(self._call(term.functions["at_least"], bar), negated=operator[0] == "<")

    def _all(self, conditions: Sequence[Condition], scope: Scope, name: str, heading: str) -> Code:
        first, *others = [self._test(it, scope[it.term], name, heading) for it in conditions]
        for other in others:
            first = infix(first, "&&", other, BOOL)
        return first

    def _scaled(self, term: Exported, how: dict[str, int], name: str, heading: str) -> Code:
        arithmetic = self.arithmetic
        numbers = {part: self.module.constant(f"{name} {part}", value, heading=heading) for part, value in how.items()}
        code = arithmetic.binary(numbers["weight"], "*", self._value(term))
        code = arithmetic.binary(code, "//", numbers["divide"]) if "divide" in how else code
        if "min" in how and "max" in how:
            return arithmetic.clamp(code, numbers["min"], numbers["max"])
        code = arithmetic.standard("max", [code, numbers["min"]]) if "min" in how else code
        return arithmetic.standard("min", [code, numbers["max"]]) if "max" in how else code

    def _total(self, base: int | None, add: Sum, scope: Scope, name: str, heading: str, is_last: bool) -> list[str]:
        language = self.language
        parts = [] if base is None else [self.module.constant(f"{name} base", base, heading=heading)]
        parts += [self._scaled(scope[term], how, f"{name} {term}", heading) for term, how in add.items()]
        first, *others = parts or [self.arithmetic.numeral(0)]
        if len(others) > 1 or (base is None and others):
            sums = [f"total += {part.text};" for part in others]
            return [language.declaration("total", first, True), *sums, language.returning(Code("total", INT), is_last)]
        return [language.returning(self.arithmetic.binary(first, "+", *others) if others else first, is_last)]

    @contextmanager
    def _public(self, name: str, summary: str, result: Kind, takes_move: bool = True) -> Iterator[list[str]]:
        with self.module.writing(Function(name, "public", summary, result=result)) as function:
            yield function.lines
        views = (self.node, self.move)[: 1 + takes_move]
        function.parameters = [Parameter(it.text, it.kind, is_used=mentions(function.lines, it.text)) for it in views]
        self.public.append(self.module.add(function))

    def _scorer(self, name: str, summary: str, rules: Sequence[Rule], scope: Scope, key: str) -> None:
        with self._public(name, summary, INT) as lines:
            for rule in (rule for rule in rules if rule.enabled):
                names = f"{key} {rule.name}", f"Rule {rule.name}{' past the horizon' * (key != 'rule')}"
                lines += comment(rule.name)
                if not rule.when:
                    lines += self._total(rule.base, rule.add, scope, *names, is_last=True)
                    break
                lines.append(self.language.opening("if", self._all(rule.when, scope, *names)))
                lines += [*indented(self._total(rule.base, rule.add, scope, *names, is_last=False)), "}"]
            else:
                lines.append(self.language.returning(self.arithmetic.numeral(0), True))

    def _horizon(self, scope: Scope) -> None:
        summary, prefix = "A move's score in the quiescence search.", ""
        horizon: definition.Definition | tuple[Rule, ...] | None = self.orderer.horizon
        while isinstance(horizon, definition.Definition):
            prefix += "horizon_"
            scope = self._scope(horizon, prefix)
            horizon = horizon.rules if horizon.horizon is None else horizon.horizon
        if horizon is not None:
            self._scorer("score_horizon", summary, horizon, scope, "horizon")
            return
        with self._public("score_horizon", summary, INT) as lines:
            lines.append(self.language.returning(invocation(self.module, self.public[0], [self.node, self.move]), True))

    def _at_once(self, scope: Scope) -> None:
        summary = "Whether to score all of this node's moves together, the hash move among them, and use no stages."
        with self._public("at_once", summary, BOOL, takes_move=False) as lines:
            conditions = self.orderer.at_once
            test = self._all(conditions, scope, "at_once", "How to pick moves") if conditions else None
            lines.append(self.language.returning(test or self.arithmetic.numeral(False), True))

    def _updates(self) -> None:
        for role, summary in UPDATES.items():
            with self._public(role, summary, VOID, takes_move=role != "on_new_search") as lines:
                lines += [f"{self._call(it.functions[role]).text};" for it in self.terms if role in it.functions]

    def _clear(self) -> None:
        clear = Function("clear", "public", "Forget everything, as for a new game.")
        for field in (it for it in self.definitions if isinstance(it, Field)):
            place, clear.memory = Code(self.language.memory(field.name), field.kind), Access.WRITES
            if isinstance(field.kind, Array):
                clear.lines += self.language.filling(place, self.arithmetic.numeral(0, field.kind.cell))
            else:
                clear.lines.append(f"{place.text} = 0;")
        self.definitions.append(clear)

    # The file

    @property
    def views(self) -> list[Function]:
        """The seam: first what must be given, and what is about the node before what is about a move."""
        found = [it for it in self.definitions if isinstance(it, Function) and it.is_view]
        order = [*seam.MEANINGS, *seam.DEFAULTS, *(it.name for it in found)]
        return sorted(found, key=lambda it: (it.section, MOVE in [p.kind for p in it.parameters], order.index(it.name)))

    def _constants(self) -> Iterator[str]:
        """Those that any term may use, then each rule's and each term's."""
        found = [it for it in self.definitions if it.section == "constant"]
        known, headings = [*vars(constants)], [it.heading for it in found]

        def order(it: Definition) -> tuple[int, ...]:
            place = known.index(it.name) if it.name in known else len(known) + len(it.lines)
            return bool(it.heading), it.heading.startswith("Term"), headings.index(it.heading), place * (not it.heading)

        for heading, group in groupby(sorted(found, key=order), lambda it: it.heading):
            yield from ["", *comment(heading), *(line for it in group for line in it.lines)]

    def text(self, held_out: str) -> str:
        return self.render(f"{self.language.name}.jinja", held_out)

    def render(self, template: str, held_out: str = "") -> str:
        import jinja2

        orderer, text = self.orderer, "\n".join(line for it in self.definitions for line in it.lines)
        code = re.sub("//.*", "", text)
        head = [
            f"Exported by Move Ordering Workbench {__version__}.",
            f"{orderer.name}: {orderer.description}".rstrip(": "),
        ]
        lines = [*comment(head[0]), "//", *comment(head[1]), *comment(f"Held out: {held_out}"), "//"]
        lines += comment("The first rule that matches scores a move, and a move that none matches scores 0.")
        lines += [line for step in rule_order(orderer) for line in comment(step, indent="  ")]
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        environment.filters |= {"comment": comment, "lines": lambda lines, depth=0: _joined(lines, depth)}
        environment.tests["record"] = lambda kind: isinstance(kind, Record)
        return environment.get_template(template).render(
            language=self.language,
            name=self.language.global_name,
            head=lines,
            views=self.views,
            constants=list(self._constants()),
            section=lambda *sections: [it for it in self.definitions if it.section in sections],
            switches=[it.name for it in self.switches.uses],
            has_history=orderer.history is not None,
            most_units=max((it.instance.weights.hidden_units for it in self.terms if it.instance.weights), default=0),
            calls=lambda *names: any(re.search(rf"(?<![\w.]){re.escape(name)}\(", code) for name in names),
            has_floats=bool(re.search(r"\b(float|double)\b|rectified_dot", code))
            or any(it.result in FLOATS for it in self.definitions if isinstance(it, Function)),
        )


def _joined(lines: Iterable[str], depth: int) -> str:
    return "\n".join(part for line in lines for part in wrapped(("    " * depth + line).rstrip()))
