"""C99, in a header that a C++ compiler takes too."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from workbench.porting.code.language import Language, call, enclosed, indented, operand
from workbench.porting.code.parts import (
    F32,
    FLOATS,
    INT,
    MOVE,
    NODE,
    Access,
    Array,
    Code,
    Function,
    Kind,
    Parameter,
    Record,
    Scalar,
)

KEYWORDS = """
    alignas alignof asm assert auto bitand bitor bool case catch ceil char class compl concept const consteval constexpr
    constinit decltype default delete do double enum errno explicit export extern false float floor friend goto inline
    int linux long mutable namespace new noexcept not_eq nullptr operator private protected public register requires
    restrict short signed sizeof sqrt static std struct switch template this throw true typedef typeid typename typeof
    union unix unsigned using virtual void volatile xor EOF INFINITY NAN NULL
    and and_eq break char8_t char16_t char32_t co_await co_return co_yield const_cast continue dynamic_cast else for
    if not or or_eq reinterpret_cast return static_assert static_cast thread_local try wchar_t while xor_eq
"""


def sizes(shape: Sequence[int]) -> str:
    return "".join(f"[{size or ''}]" for size in shape)


class C(Language):
    name = "c"
    file = "order.h"
    reserved: ClassVar = {*KEYWORDS.split(), "orderer", "min", "max", "abs", "clamp", "LENGTH", "MOVE", "ORDER_H"}
    types: ClassVar = {
        Scalar.BOOL: "bool",
        Scalar.I32: "int32_t",
        INT: "int64_t",
        F32: "float",
        Scalar.F64: "double",
        Scalar.BITS: "uint64_t",
        Scalar.UNSIGNED: "uint64_t",
        NODE: "Node",
        MOVE: "Move",
        Scalar.VOID: "void",
    }
    constants_are_wide = False

    def global_name(self, name: str) -> str:
        prefix = self.prefix.rstrip("_") or "mo"
        if name.isupper():
            return f"{prefix.upper()}_{name}"
        return prefix.title().replace("_", "") + name if name[0].isupper() else f"{prefix.lower()}_{name}"

    def function_name(self, function: Function) -> str:
        """A view may have the name of a term."""
        return self.global_name(f"node_{function.name}" if function.is_view else function.name)

    def type(self, kind: Kind) -> str:
        if isinstance(kind, Array):
            return self.types[kind.cell]
        if isinstance(kind, Record):
            return self.global_name(kind.name)
        return {NODE: f"const {self.global_name('Node')}*", MOVE: self.global_name("Move")}.get(kind, self.types[kind])

    def numeral(self, value: float, kind: Scalar) -> str:
        return super().numeral(value, kind) + "f" * (kind is F32)

    def cast(self, code: Code, kind: Scalar) -> Code:
        return Code(f"({self.type(kind)}){operand(code, 'unary')}", kind, "unary")

    def extended(self, code: Code) -> Code:
        return replace(code, kind=INT, wide=False)

    def widened(self, code: Code) -> Code:
        assert isinstance(code.kind, Scalar)
        if code.is_numeral and not code.operator:
            return call("INT64_C" if code.kind is INT else "UINT64_C", [code], code.kind)
        return self.cast(code, code.kind)

    def choice(self, test: Code, one: Code, other: Code) -> Code:
        text = f"{operand(test, '?')} ? {operand(one, '?')} : {operand(other, '?')}"
        return Code(text, one.kind, "?", one.wide or other.wide)

    def standard(self, name: str, arguments: Sequence[Code]) -> Code:
        kind = arguments[0].kind
        if kind not in FLOATS:
            return call(self.global_name(name), arguments, kind)
        return call("f" * (name in ("min", "max", "abs")) + name + "f" * (kind is F32), arguments, kind)

    def length(self, array: Code) -> Code:
        assert isinstance(array.kind, Array)
        return (
            call(self.global_name("LENGTH"), [array], INT) if array.kind.shape[0] else Code(f"{array.text}_size", INT)
        )

    def array_arguments(self, array: Code, is_written: bool) -> list[str]:
        return [array.text, self.length(array).text]

    def memory(self, name: str) -> str:
        return f"orderer->{name}"

    def call(self, function: Function, arguments: Sequence[Code | str]) -> Code:
        return call(self.function_name(function), [*["orderer"] * function.takes_orderer, *arguments], function.result)

    def declaration(self, name: str, value: Code, changes: bool) -> str:
        return f"{'const ' * (not changes and value.kind is not NODE)}{self.type(value.kind)} {name} = {value.text};"

    def early_declaration(self, name: str, kind: Kind) -> list[str]:
        return [f"{self.type(kind)} {name} = 0;"]

    def opening(self, word: str, test: Code) -> str:
        return f"{word} ({test.text}) {{"

    def counting(self, name: str, start: Code, stop: Code, step: int) -> str:
        advance = {1: f"++{name}", -1: f"--{name}"}.get(step, f"{name} += {step}")
        return f"for (int64_t {name} = {start.text}; {name} {'<>'[step < 0]} {operand(stop, '<')}; {advance}) {{"

    def assertion(self, test: Code) -> str:
        return f"assert({test.text});"

    def filling(self, array: Code, value: Code) -> list[str]:
        assert isinstance(array.kind, Array)
        if value.value == 0 and array.kind.shape[0]:
            return [f"memset({array.text}, 0, sizeof {array.text});"]
        at = f"at_{len(array.kind.shape)}"
        row = array.kind.row
        cell = Code(f"{array.text}[{at}]", row)
        body = self.filling(cell, value) if isinstance(row, Array) else [f"{cell.text} = {value.text};"]
        return [self.counting(at, Code("0", INT), self.length(array), 1), *indented(body), "}"]

    def _defined(self, words: str, name: str, kind: Scalar | Array, value: list[str]) -> list[str]:
        shape = sizes(kind.shape) if isinstance(kind, Array) else ""
        return enclosed(f"{words} {self.type(kind)} {name}{shape} = ", value, ";")

    def constant(self, name: str, kind: Scalar | Array, value: list[str]) -> list[str]:
        if isinstance(kind, Array):
            return self._defined("static const", name, kind, value)
        numeral = f"UINT64_C({value[0]})" if self.type(kind) == "uint64_t" else value[0]
        return [f"#define {name} {f'({numeral})' if numeral[0] == '-' else numeral}"]

    def record(self, kind: Record) -> list[str]:
        fields = [f"{self.type(field)} {name};" for name, field in kind.fields]
        return ["typedef struct {", *indented(fields), f"}} {self.type(kind)};"]

    def record_constant(self, name: str, kind: Record, values: Sequence[Code]) -> list[str]:
        return [f"static const {self.type(kind)} {name} = {{{', '.join(value.text for value in values)}}};"]

    def field(self, name: str, kind: Scalar | Array) -> list[str]:
        return [f"{self.type(kind)} {name}{sizes(kind.shape) if isinstance(kind, Array) else ''};"]

    def parameter(self, parameter: Parameter) -> str:
        name = parameter.name
        kind = parameter.kind
        if not isinstance(kind, Array):
            return f"{self.type(kind)} {name}"
        return (
            f"{'const ' * (not parameter.is_written)}{self.type(kind)} {name}{sizes(kind.shape)}, int64_t {name}_size"
        )

    def signature(self, function: Function) -> str:
        parameters = list(map(self.parameter, function.parameters))
        if function.takes_orderer:
            parameters.insert(
                0, f"{'const ' * (function.memory < Access.WRITES)}{self.global_name('Orderer')}* orderer"
            )
        inline = "" if function.section == "asked" else "static inline "
        return f"{inline}{self.type(function.result)} {self.function_name(function)}({', '.join(parameters) or 'void'})"

    def function(self, function: Function) -> list[str]:
        unused = ["orderer"] * (function.takes_orderer and not function.memory)
        unused += [parameter.name for parameter in function.parameters if not parameter.is_used]
        lengths = [f"{parameter.name}_size" for parameter in function.parameters if isinstance(parameter.kind, Array)]
        unused += [name for name in lengths if name not in "".join(function.lines)]
        notes = [", ".join(f"(void){name}" for name in unused) + ";"] if unused else []
        return super().function(replace(function, lines=notes + function.lines))
