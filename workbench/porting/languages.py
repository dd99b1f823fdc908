"""How C, Rust and Python spell a comment, a constant and a list of test vectors."""

import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.porting.constants import Constant

WIDTH = 116


def inert(text: str) -> str:
    """Text that can neither leave a line comment or a string, nor upset a compiler."""
    plain = "".join(letter if letter.isprintable() else " " for letter in text)
    return re.sub(r"\?(?=\?)", "? ", plain.replace("\\", "/").replace('"', "'"))


def _c(name: str, kind: str, shape: Sequence[int], value: str) -> str:
    return f"static const {kind} {name}{''.join(f'[{size}]' for size in shape)} = {value};"


def _rust(name: str, kind: str, shape: Sequence[int], value: str) -> str:
    for size in reversed(shape):
        kind = f"[{kind}; {size}]"
    return f"pub {'static' if 'f32' in kind else 'const'} {name}: {kind} = {value};"


def _python(name: str, _kind: str, _shape: Sequence[int], value: str) -> str:
    return f"{name} = {value}"


@dataclass(frozen=True)
class Language:
    marker: str
    declare: Callable[[str, str, Sequence[int], str], str]
    kinds: tuple[str, str, str, str]  # whole numbers, weights, other fractions, text
    list_marks: str = "[]"
    record_marks: str = "()"
    weight_suffix: str = ""

    def comment(self, text: str, indent: str = "") -> list[str]:
        lines = textwrap.wrap(inert(text), WIDTH, initial_indent=indent, subsequent_indent=indent * 2)
        return [f"{self.marker} {line}" for line in lines] or [self.marker]

    def _literal(self, array: Any, width: int, indent: str = "") -> str:
        if not array.shape:
            return (str(array[()]) + self.weight_suffix * (array.dtype == "float32")).rjust(width)
        opening, closing = self.list_marks[0], self.list_marks[1]
        rows = [self._literal(row, width, indent + "    ") for row in array]
        if array.ndim == 1:
            return opening + ", ".join(rows) + closing
        return "\n".join([opening, *(f"{indent}    {row}," for row in rows), indent + closing])

    def constant(self, constant: Constant) -> list[str]:
        array = constant.value
        kind = self.kinds[{"float32": 1, "float64": 2}.get(array.dtype.name, 0)]
        width = max(len(str(cell)) for cell in array.flat) if array.ndim > 1 and array.dtype.kind == "i" else 0
        line = self.declare(constant.name, kind, array.shape, self._literal(array, width))
        if constant.note and not array.shape:
            return [f"{line}  {self.marker} {inert(constant.note)}"]
        return [*(self.comment(constant.note) if constant.note else []), line]

    def records(self, name: str, rows: Sequence[dict[str, Any]]) -> list[str]:
        fields = {key: self.kinds[3 if isinstance(value, str) else 0] for key, value in rows[0].items()}
        if self.declare is _c:
            kind = "struct { " + " ".join(f"{kind} {key};" for key, kind in fields.items()) + " }"
        else:
            kind = f"({', '.join(fields.values())})"
        cells = [[f'"{inert(cell)}"' if isinstance(cell, str) else str(cell) for cell in row.values()] for row in rows]
        lines = [f"    {self.record_marks[0]}{', '.join(row)}{self.record_marks[1]}," for row in cells]
        return [self.declare(name, kind, [len(rows)], "\n".join([self.list_marks[0], *lines, self.list_marks[1]]))]


LANGUAGES = {
    "c": Language("//", _c, ("int", "float", "double", "const char*"), "{}", "{}", "f"),
    "rust": Language("//", _rust, ("i32", "f32", "f64", "&str")),
    "python": Language("#", _python, ("int", "float", "float", "str")),
}
