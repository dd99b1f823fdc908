"""Rust: a module whose seam is a trait."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from workbench.porting.code.language import Language, call, enclosed, indented, infix, operand
from workbench.porting.code.parts import (
    BOOL,
    FLOATS,
    INT,
    MOVE,
    NODE,
    VOID,
    WORDS,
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
    abstract become box const crate do dyn enum extern false final fn gen impl let loop macro match mod move mut
    override priv pub ref self static struct super trait true type typeof unsafe unsized use virtual where
"""


def _receiver(code: Code) -> str:
    return code.text.removeprefix("&") if code.kind is NODE else operand(code, ".")


class Rust(Language):
    name = "rust"
    file = "order.rs"
    reserved: ClassVar = {*KEYWORDS.split(), "new", "default", "N"}
    types: ClassVar = {
        BOOL: "bool",
        Scalar.I32: "i32",
        INT: "i64",
        Scalar.F32: "f32",
        Scalar.F64: "f64",
        Scalar.BITS: "u64",
        Scalar.UNSIGNED: "u64",
        NODE: "&N",
        MOVE: "N::Move",
    }
    brackets = "[]"
    complement = "!"

    def local_name(self, name: str) -> str:
        return "mv" if name == "move" else name

    def own_node(self) -> str:
        return "self"

    def type(self, kind: Kind) -> str:
        if isinstance(kind, Array):
            return f"[{self.type(kind.row)}; {kind.shape[0]}]" if kind.shape[0] else f"[{self.type(kind.row)}]"
        return kind.name if isinstance(kind, Record) else self.types[kind]

    def numeral(self, value: float, kind: Scalar) -> str:
        if kind is INT and abs(value) >= 10_000:
            return f"{int(value):_}" + "_i64" * (abs(value) >= 2**31)
        return super().numeral(value, kind) + "_u64" * (kind in WORDS and not 0 <= value < 2**31)

    def cast(self, code: Code, kind: Scalar) -> Code:
        if code.kind is BOOL or (code.kind, kind) == FLOATS:
            return call(f"{self.type(kind)}::from", [code], kind)
        return Code(f"{operand(code, 'as')} as {self.type(kind)}", kind, "as")

    def extended(self, code: Code) -> Code:
        return call("i64::from", [code], INT)

    def widened(self, code: Code) -> Code:
        assert isinstance(code.kind, Scalar)
        if code.is_numeral:
            suffix = f"_{self.type(code.kind)}"
            return replace(code, text=code.text.removesuffix(suffix) + suffix, wide=True)
        return call("i64::from", [code], INT) if code.kind is INT else self.cast(code, code.kind)

    def _method(self, name: str, arguments: Sequence[Code]) -> Code:
        first = arguments[0] if arguments[0].wide else self.widened(arguments[0])
        return call(f"{_receiver(first)}.{name}", arguments[1:], first.kind)

    def wrapping(self, left: Code, operator: str, right: Code) -> Code:
        return self.overflowing({"+": "add", "-": "sub", "*": "mul"}[operator], [left, right])

    def overflowing(self, name: str, arguments: Sequence[Code]) -> Code:
        first, *others = arguments
        counts = [other if other.is_numeral else Code(f"{operand(other, 'as')} as u32", INT) for other in others]
        return self._method(f"wrapping_{name}", [first, *(counts if name == "shl" else others)])

    def within(self, code: Code, low: Code, operator: str, high: Code) -> Code:
        span = f"{operand(low, '..')}..{'=' * (operator == '<=')}{operand(high, '..')}"
        return call(f"({span}).contains", ["&" + operand(code, "unary")], BOOL)

    def choice(self, test: Code, one: Code, other: Code) -> Code:
        otherwise = other.text if other.operator == "?" else f"{{ {other.text} }}"
        return Code(f"if {test.text} {{ {one.text} }} else {otherwise}", one.kind, "?", one.wide or other.wide)

    def standard(self, name: str, arguments: Sequence[Code]) -> Code:
        kind = arguments[0].kind
        return call(f"{self.type(kind)}::{name}", arguments, kind) if kind in FLOATS else self._method(name, arguments)

    def index(self, code: Code) -> str:
        return code.text if code.is_numeral else f"{operand(code, 'as')} as usize"

    def length(self, array: Code) -> Code:
        return Code(f"{array.text}.len() as i64", INT, "as")

    def array_arguments(self, array: Code, is_written: bool) -> list[str]:
        assert isinstance(array.kind, Array)
        return [("&mut " if is_written else "&") * bool(array.kind.shape[0]) + array.text]

    def memory(self, name: str) -> str:
        return f"self.{name}"

    def call(self, function: Function, arguments: Sequence[Code | str]) -> Code:
        if not function.is_view:
            owner = "self." if function.takes_orderer else "Self::" * (function.section == "term")
            return call(owner + function.name, arguments, function.result)
        assert isinstance(arguments[0], Code)
        borrowed = "&" * (function.result is NODE)
        return call(f"{borrowed}{_receiver(arguments[0])}.{function.name}", arguments[1:], function.result)

    def declaration(self, name: str, value: Code, changes: bool) -> str:
        kind = (
            f": {self.type(value.kind)}" if value.kind in FLOATS or (not value.wide and value.kind is not BOOL) else ""
        )
        return f"let {'mut ' * changes}{name}{kind} = {value.text};"

    def early_declaration(self, name: str, kind: Kind) -> list[str]:
        return ["#[allow(unused_assignments)]", f"let mut {name} = {self.type(kind)}::default();"]

    def opening(self, word: str, test: Code) -> str:
        return "loop {" if (word, test.text) == ("while", "true") else f"{word} {test.text} {{"

    def counting(self, name: str, start: Code, stop: Code, step: int) -> str:
        start = start if start.wide or stop.wide else self.widened(start)
        span = f"{operand(start, '..')}..{operand(stop, '..')}"
        if step < 0:
            low = Code(str(int(stop.value or 0) + 1), INT) if stop.is_numeral else infix(stop, "+", Code("1", INT), INT)
            span = f"({operand(low, '..')}..={operand(start, '..')}).rev()"
        if abs(step) > 1:
            span = f"{span if step < 0 else f'({span})'}.step_by({abs(step)})"
        return f"for {name} in {span} {{"

    def returning(self, value: Code, is_last: bool) -> str:
        return value.text if is_last else super().returning(value, is_last)

    def assertion(self, test: Code) -> str:
        return f"debug_assert!({test.text});"

    def repeated(self, kind: Kind, cell: str) -> str:
        return f"[{self.repeated(kind.row, cell)}; {kind.shape[0]}]" if isinstance(kind, Array) else cell

    def filling(self, array: Code, value: Code) -> list[str]:
        assert isinstance(array.kind, Array)
        return [f"{array.text}.fill({self.repeated(array.kind.row, value.text)});"]

    def constant(self, name: str, kind: Scalar | Array, value: list[str]) -> list[str]:
        cell, word = (kind.cell, "static") if isinstance(kind, Array) else (kind, "const")
        lints = ["#[allow(clippy::approx_constant, clippy::excessive_precision)]"] * (cell in FLOATS)
        value = [line.replace("_u64", "").replace("_i64", "") for line in value]
        return [*lints, *enclosed(f"pub {word} {name}: {self.type(kind)} = ", value, ";")]

    def record(self, kind: Record) -> list[str]:
        fields = [f"pub {name}: {self.type(field)}," for name, field in kind.fields]
        lints = ["#[allow(dead_code)]"] * (not kind.name.endswith("Parameters"))  # few orderers read every field
        return ["#[derive(Clone, Copy, Default)]", *lints, f"pub struct {kind.name} {{", *indented(fields), "}"]

    def record_constant(self, name: str, kind: Record, values: Sequence[Code]) -> list[str]:
        fields = [f"{field}: {value.text}," for (field, _), value in zip(kind.fields, values, strict=True)]
        return [f"const {name}: {kind.name} = {kind.name} {{", *indented(fields), "};"]

    def field(self, name: str, kind: Scalar | Array) -> list[str]:
        return [f"{name}: {f'Box<[{self.type(kind.row)}]>' if isinstance(kind, Array) else self.type(kind)},"]

    def zeroed(self, kind: Scalar | Array) -> str:
        """A new field. Arrays lie on the heap, since a thread's stack could not hold them."""
        if isinstance(kind, Array):
            return f"vec!{self.repeated(kind, self.numeral(0, kind.cell))}.into()"
        return self.numeral(0, kind)

    def parameter(self, parameter: Parameter) -> str:
        name = parameter.name if parameter.is_used else f"_{parameter.name}"
        kind = self.type(parameter.kind)
        if isinstance(parameter.kind, Array):
            return f"{name}: &{'mut ' * parameter.is_written}{kind}"
        return f"{'mut ' * parameter.is_written}{name}: {kind}"

    def signature(self, function: Function) -> str:
        parameters = list(map(self.parameter, function.parameters))
        is_public = function.section == "public"
        result = "" if function.result is VOID else f" -> {self.type(function.result)}"
        if function.is_view:
            listed = ", ".join(["&self", *parameters[1:]]).replace("N::", "Self::")
            return f"fn {function.name}({listed}){result.replace('&N', 'Self')}"
        if function.takes_orderer:
            parameters.insert(0, "&mut self" if function.memory is Access.WRITES else "&self")
        generic = "<N: Node>" * any(parameter.kind in (NODE, MOVE) for parameter in function.parameters)
        return f"{'pub ' * is_public}fn {function.name}{generic}({', '.join(parameters)}){result}"

    def function(self, function: Function) -> list[str]:
        if not function.lines:
            return [self.signature(function) + " {}"]
        clamps = any(".max(" in line and ".min(" in line for line in function.lines)
        lints = ["#[allow(clippy::manual_clamp)]"] * clamps  # `clamp` panics where edited limits cross
        return [*lints, self.signature(function) + " {", *indented(function.lines), "}"]
