"""How a language spells things. What they mean is settled in `arithmetic.py`."""

import re
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from workbench.porting.code.parts import BOOL, FLOATS, WORDS, Array, Code, Function, Kind, Parameter, Record, Scalar
from workbench.porting.exporting import inert

WIDTH = 120
INDENT = "    "
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
# Functions that each template brings, if they are called.
RUNTIME = (
    "floor_div",
    "floor_mod",
    "count_squares",
    "lowest",
    "highest",
    "mirrored",
    "add_row",
    "rectified_dot",
    *(f"wrapping_{name}" for name in ("add", "sub", "mul", "shl", "abs")),
)


def indented(lines: Iterable[str]) -> list[str]:
    return [INDENT + line if line else line for line in lines]


def enclosed(before: str, lines: Iterable[str], after: str) -> list[str]:
    return (before + "\n".join(lines) + after).split("\n")


def comment(text: str, marker: str = "//", indent: str = "") -> list[str]:
    lines = textwrap.wrap(
        inert(text), WIDTH - 12, initial_indent=indent, subsequent_indent=indent * 2, break_on_hyphens=False
    )
    return [f"{marker} {line}" for line in lines]


def wrapped(line: str) -> Iterator[str]:
    """A long line of code, broken after a comma or before an operator, in as few brackets as may be."""
    margin = re.split(r"\S", line)[0] + INDENT
    while len(line) > WIDTH and not re.search(r'//|"|#', line):
        breaks = []
        for gap in re.finditer(
            r"(?<=,) |(?<= =) |(?<=\])(?=\[)| (?=(&&|\|\||[?:|&^+*-]|[=!]=|else) )", line[: WIDTH + 2]
        ):
            before = line[: gap.start()]
            depth = sum(map(before.count, "([{")) - sum(map(before.count, ")]}"))
            breaks += [(-depth, gap[1] in ("&&", "||", "?", ":", "|", "else"), gap.start())] * (len(before) > WIDTH / 5)
        if not breaks:
            break
        at = max(breaks)[2]
        yield line[:at]
        line = margin + line[at:].lstrip()
    yield line


def _stands_bare(inner: str, outer: str, on_left: bool) -> bool:
    """Parentheses are left out only where no compiler or linter would ask for them."""
    sums = ("+", "-")
    products = ("*", "/")
    if outer in (".", "unary", "as"):
        return not inner
    if inner in ("", "unary") or inner == "as":
        return inner != "as" or outer not in ("<", "<<")
    if outer in ("&&", "||", "?"):
        return inner != "?" and (inner not in ("&&", "||") or outer in (inner, "?"))
    if outer in (*COMPARISONS, ".."):
        return inner in sums + products
    if outer in sums:
        return inner in products or (inner in sums and on_left)
    if outer in products:
        return inner in products and on_left
    return inner == outer and outer in "&|^"


def operand(code: Code, operator: str, on_left: bool = True) -> str:
    return code.text if _stands_bare(code.operator, operator, on_left) else f"({code.text})"


def infix(left: Code, operator: str, right: Code, kind: Kind) -> Code:
    text = f"{operand(left, operator)} {operator} {operand(right, operator, on_left=False)}"
    return Code(text, kind, operator, left.wide or (right.wide and operator not in ("<<", ">>")), right=right)


def prefixed(operator: str, code: Code, kind: Kind) -> Code:
    return Code(operator + operand(code, "unary"), kind, "unary", code.wide)


def call(name: str, arguments: Iterable[Code | str], kind: Kind) -> Code:
    return Code(
        f"{name}({', '.join(argument if isinstance(argument, str) else argument.text for argument in arguments)})", kind
    )


class Language(ABC):
    """A language is a subclass, with two templates named after it: the export's, and its adapter's to the host."""

    name: ClassVar[str]
    file: ClassVar[str]  # as the adapter includes it
    reserved: ClassVar[set[str]]
    types: ClassVar[dict[Scalar, str]]
    brackets: ClassVar[str] = "{}"  # of a table
    complement: ClassVar[str] = "~"
    constants_are_wide: ClassVar[bool] = True

    def __init__(self, prefix: str) -> None:
        self.prefix = prefix

    # Names

    def global_name(self, name: str) -> str:
        """Of a function, a constant or a type, whichever its case shows."""
        return name

    def local_name(self, name: str) -> str:
        return name

    def own_node(self) -> str:
        """What a view calls its node."""
        return "node"

    # Expressions

    def numeral(self, value: float, kind: Scalar) -> str:
        if kind is BOOL:
            return "true" if value else "false"
        if kind in FLOATS:
            return str(np.float32(value)) if kind is Scalar.F32 else repr(float(value))
        return f"0x{int(value) % 2**64:X}" if kind in WORDS and not 0 <= value < 10 else str(int(value))

    def table(self, values: NDArray[np.generic], cell: Scalar) -> list[str]:
        numerals = np.array([self.numeral(value, cell) for value in values.ravel().tolist()]).reshape(values.shape)
        width = max(map(len, numerals.flat))
        a_line = min(2 ** int(np.log2((WIDTH - 12) / (width + 2))), 8 if values.shape[-1] == 64 else 16)

        def rows(part: NDArray[np.str_]) -> list[str]:
            if part.ndim > 1:
                lines = [line for *first, last in map(rows, part) for line in (*first, last + ",")]
            elif len(part) > a_line:
                cells = [f"{numeral:>{width}}," for numeral in part]
                lines = [" ".join(cells[at : at + a_line]) for at in range(0, len(cells), a_line)]
            else:
                return [", ".join(it.rjust(width * (values.ndim > 1)) for it in part).join(self.brackets)]
            return [self.brackets[0], *indented(lines), self.brackets[1]]

        return rows(numerals)

    @abstractmethod
    def cast(self, code: Code, kind: Scalar) -> Code: ...

    @abstractmethod
    def extended(self, code: Code) -> Code:
        """A truth value or a 32-bit cell as an INT."""

    @abstractmethod
    def widened(self, code: Code) -> Code:
        """An integer that is not wide, made so."""

    def wrapping(self, left: Code, operator: str, right: Code) -> Code:
        return infix(left, operator, right, left.kind)

    def overflowing(self, name: str, arguments: Sequence[Code]) -> Code:
        """add, sub, mul, shl or abs of signed integers, whose result goes round."""
        return call(self.global_name(f"wrapping_{name}"), arguments, Scalar.INT)

    def within(self, code: Code, low: Code, operator: str, high: Code) -> Code:
        return infix(infix(low, "<=", code, BOOL), "&&", infix(code, operator, high, BOOL), BOOL)

    @abstractmethod
    def choice(self, test: Code, one: Code, other: Code) -> Code: ...

    @abstractmethod
    def standard(self, name: str, arguments: Sequence[Code]) -> Code:
        """min, max, clamp, abs, floor, ceil or sqrt, of arguments of one kind."""

    def index(self, code: Code) -> str:
        return code.text

    @abstractmethod
    def length(self, array: Code) -> Code: ...

    @abstractmethod
    def array_arguments(self, array: Code, is_written: bool) -> list[str]: ...

    @abstractmethod
    def memory(self, name: str) -> str: ...

    @abstractmethod
    def call(self, function: Function, arguments: Sequence[Code | str]) -> Code: ...

    # Statements. Those that open a block end with its brace.

    @abstractmethod
    def declaration(self, name: str, value: Code, changes: bool) -> str: ...

    @abstractmethod
    def early_declaration(self, name: str, kind: Kind) -> list[str]:
        """Of a variable that is set in one block and read outside it."""

    @abstractmethod
    def opening(self, word: str, test: Code) -> str:
        """Of an `if` or a `while`."""

    @abstractmethod
    def counting(self, name: str, start: Code, stop: Code, step: int) -> str: ...

    def returning(self, value: Code, is_last: bool) -> str:
        return f"return {value.text};"

    @abstractmethod
    def assertion(self, test: Code) -> str: ...

    @abstractmethod
    def filling(self, array: Code, value: Code) -> list[str]: ...

    # Definitions

    @abstractmethod
    def constant(self, name: str, kind: Scalar | Array, value: list[str]) -> list[str]: ...

    @abstractmethod
    def record(self, kind: Record) -> list[str]: ...

    @abstractmethod
    def record_constant(self, name: str, kind: Record, values: Sequence[Code]) -> list[str]: ...

    @abstractmethod
    def field(self, name: str, kind: Scalar | Array) -> list[str]:
        """Of the orderer's memory."""

    @abstractmethod
    def parameter(self, parameter: Parameter) -> str: ...

    @abstractmethod
    def signature(self, function: Function) -> str: ...

    def function(self, function: Function) -> list[str]:
        signature = self.signature(function)
        body = function.lines
        if len(body) <= 1 and len(line := f"{signature} {{ {''.join(body)} }}") <= WIDTH - 8:
            return [line.replace("{  }", "{}")]
        return [f"{signature} {{", *indented(body), "}"]
