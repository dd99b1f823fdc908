"""C++20: one class template, whose parameter is the engine's node."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from workbench.errors import InputError
from workbench.porting.code.c import KEYWORDS, C, sizes
from workbench.porting.code.language import Language, call, indented, operand
from workbench.porting.code.parts import INT, NODE, Access, Array, Code, Function, Kind, Parameter, Record, Scalar

FUNCTIONS = "abs clock div exit free index main rand random remove round select signal system time"
LIBRARY = {*dir(math), *FUNCTIONS.split()}  # of C, whose names lie beside a namespace's


class Cpp(C):
    name = "cpp"
    file = "order.hpp"
    reserved: ClassVar = {*KEYWORDS.split(), "host", "Host", "HASH_MOVE", "STAGED", "STAGE_FLOOR", "TIE_SEED"}
    constants_are_wide = True

    def __init__(self, prefix: str) -> None:
        if prefix in self.reserved or prefix in LIBRARY or prefix.endswith("_t"):
            raise InputError(f"prefix: C++ already uses {prefix!r}, so it cannot name the namespace; choose another")
        super().__init__(prefix)

    def global_name(self, name: str) -> str:
        return name

    def type(self, kind: Kind) -> str:
        return "Node" if kind is NODE else super().type(kind)

    def cast(self, code: Code, kind: Scalar) -> Code:
        return call(self.type(kind), [code], kind)

    def widened(self, code: Code) -> Code:
        return call(self.type(code.kind), [code], code.kind)

    def standard(self, name: str, arguments: Sequence[Code]) -> Code:
        if len(arguments) == 1:
            return call(
                f"std::{name}",
                [argument if argument.wide else self.widened(argument) for argument in arguments],
                arguments[0].kind,
            )
        kind = "" if all(argument.wide for argument in arguments) else f"<{self.type(arguments[0].kind)}>"
        return call(f"std::{name}{kind}", arguments, arguments[0].kind)

    def length(self, array: Code) -> Code:
        return replace(call("std::ssize", [array], INT), wide=False)

    def array_arguments(self, array: Code, is_written: bool) -> list[str]:
        return [array.text]

    def memory(self, name: str) -> str:
        return name

    def call(self, function: Function, arguments: Sequence[Code | str]) -> Code:
        if not function.is_view:
            return call(function.name, arguments, function.result)
        assert isinstance(arguments[0], Code)
        return call(f"{operand(arguments[0], '.')}.{function.name}", arguments[1:], function.result)

    def filling(self, array: Code, value: Code) -> list[str]:
        assert isinstance(array.kind, Array)
        if len(array.kind.shape) == 1:
            return [f"std::ranges::fill({array.text}, {value.text});"]
        return super().filling(array, value)

    def constant(self, name: str, kind: Scalar | Array, value: list[str]) -> list[str]:
        return self._defined("inline constexpr", name, kind, value)

    def record(self, kind: Record) -> list[str]:
        return [f"struct {kind.name} {{", *indented(f"{self.type(field)} {name};" for name, field in kind.fields), "};"]

    def record_constant(self, name: str, kind: Record, values: Sequence[Code]) -> list[str]:
        return [f"inline constexpr {kind.name} {name}{{{', '.join(value.text for value in values)}}};"]

    def field(self, name: str, kind: Scalar | Array) -> list[str]:
        return [line.replace(";", " = {};") for line in super().field(name, kind)]

    def parameter(self, parameter: Parameter) -> str:
        kind = parameter.kind
        name = f" {parameter.name}" if parameter.is_used else ""
        if isinstance(kind, Array):
            return f"std::span<{'const ' * (not parameter.is_written)}{self.type(kind)}{sizes(kind.shape[1:])}>{name}"
        return self.type(kind) + name

    def signature(self, function: Function) -> str:
        name = f"default_{function.name}" if function.section == "default" else function.name
        text = f"{self.type(function.result)} {name}({', '.join(map(self.parameter, function.parameters))})"
        return {Access.NONE: f"static {text}", Access.READS: f"{text} const", Access.WRITES: text}[function.memory]

    def function(self, function: Function) -> list[str]:
        return Language.function(self, function)

    def forwarding(self, view: Function) -> list[str]:
        """The member of `Node` that asks the host."""
        names = [parameter.name for parameter in view.parameters[1:]]
        asking = f"host.{view.name}({', '.join(names)})"
        kind = view.result
        body = [f"return {asking};"]
        if isinstance(kind, Record):
            fields = ", ".join(name for name, _ in kind.fields)
            body = [f"const auto [{fields}] = {asking};", f"return {{{fields}}};"]
        if view.section == "default":
            otherwise = f"else return default_{view.name}({', '.join(['*this', *names])});"
            body = [f"if constexpr (requires {{ {asking}; }}) return {asking};", otherwise]
        parameters = [replace(parameter, is_used=True) for parameter in view.parameters[1:]]
        return self.function(replace(view, section="asked", lines=body, parameters=parameters, memory=Access.READS))
