"""Without `--code`, `export` writes an orderer's numbers as named constants in C, Rust, Python or JSON.

The file has each rule's numbers, and each term's parameters and weights. It also has test vectors, which are moves with
the scores that the workbench gives them, for checking your port. These moves are scored at the root, with empty killers
and histories. If the orderer reads the depth or the window, there are vectors for nodes below the root too. A comment
at the end holds the orderer's structure, from which `import` rebuilds it. A JSON export (format 1) has the keys
`name, held_out, rules, constants, notes, vectors, inner_vectors, orderer`.

Take care with two things in a port. The workbench's division rounds down, whereas division in C and Rust rounds toward
zero. A network's score can differ by 1 if its sums are added in another order.

An export begins with the orderer's result on held-out positions, if one is known. For a preset, that is its published
result. For a study's winner that is unedited and still in the study's folder, it is the result on the study's test set.
"""

import json
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench import __version__
from workbench.orderers.orderer import Orderer
from workbench.orderers.writing import formula
from workbench.porting.constants import Constant, Parts
from workbench.porting.vectors import Vector

FORMAT = 1
KIND = "export"
WIDTH = 116
ARITHMETIC = (
    "The first rule that matches scores a move, and a move that none matches scores 0. Higher goes first. "
    "Scores are whole numbers: multiply in 64 bits, and round every division down, below zero too."
)
ROOT_NOTE = (
    "Test vectors: position, move, score, rule. The node is the root of a search to depth 1, with the window "
    "-32000 to 32000, an empty table and empty memory."
)
INNER_NOTE = (
    "Test vectors for the moves that score differently at a zero-window cut node: position, move, score, rule, "
    "depth, alpha, beta."
)
FRAME_NOTE = "`workbench import` rebuilds the orderer from the constants above and these lines, which a port can omit."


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

    def _literal(self, array: NDArray[np.number], width: int, indent: str = "") -> str:
        if not array.shape:
            return (str(array[()]) + self.weight_suffix * (array.dtype == "float32")).rjust(width)
        opening = self.list_marks[0]
        closing = self.list_marks[1]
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

    def records(self, name: str, rows: Sequence[dict[str, str | int]]) -> list[str]:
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
TARGETS = (*LANGUAGES, "json")


def rule_order(orderer: Orderer) -> Iterator[str]:
    """How moves are ordered, a line a step."""
    if orderer.switches["hash_move"]:
        yield "The hash move is searched first, before any move is scored."
    if orderer.switches["staged"]:
        floor = orderer.switches["stage_floor"]
        yield f"Quiet moves are generated and scored only once no tactical move of {floor} or more is left."
    if orderer.at_once:
        conditions = " and ".join(map(str, orderer.at_once))
        yield f"But where {conditions}, all moves are scored together, the hash move among them."
    if orderer.switches["tie_seed"]:
        yield "Equal scores were ordered at random."
    for key, rules in orderer.rule_lists.items():
        yield from ["Past the horizon:"] if key == "horizon" else []
        for number, rule in enumerate([rule for rule in rules if rule.enabled], 1):
            when = f"if {' and '.join(map(str, rule.when))}" if rule.when else "any move"
            yield f"{number}. {rule.name} ({when}): {formula(rule.base, rule.add)}"
    if isinstance(orderer.horizon, Orderer):
        yield "Past the horizon, with terms and memory of their own:"
        yield from (line for line in rule_order(orderer.horizon) if not line.startswith(("The hash", "Quiet", "But")))


def _rows(vectors: list[Vector], fields: int) -> list[dict[str, str | int]]:
    return [dict(zip(Vector._fields[:fields], vector, strict=False)) for vector in vectors]


def _as_json(orderer: Orderer, parts: Parts, held_out: str, vectors: tuple[list[Vector], list[Vector]]) -> str:
    def block(marks: str, lines: list[str]) -> str:
        return marks[0] + ",".join(f"\n  {line}" for line in lines) + "\n " + marks[1]

    def number_list(array: NDArray[np.number]) -> str:
        return f"[{', '.join(map(number_list, array))}]" if array.shape else str(array[()])

    head = {"format": FORMAT, "kind": KIND, "name": orderer.name, "held_out": held_out, "arithmetic": ARITHMETIC}
    notes = {constant.name: constant.note for constant in parts.constants if constant.note}
    fields = {key: json.dumps(value) for key, value in head.items()} | {
        "rules": block("[]", list(map(json.dumps, rule_order(orderer)))),
        "constants": block("{}", [f'"{constant.name}": {number_list(constant.value)}' for constant in parts.constants]),
        "notes": block("{}", [f'"{name}": {json.dumps(note)}' for name, note in notes.items()]),
        "vectors": block("[]", list(map(json.dumps, _rows(vectors[0], 4)))),
        "inner_vectors": block("[]", list(map(json.dumps, _rows(vectors[1], 7)))),
        "orderer": json.dumps(parts.frame),
    }
    return "{\n" + ",\n".join(f' "{key}": {value}' for key, value in fields.items()) + "\n}\n"


def _frame_lines(language: Language, parts: Parts) -> list[str]:
    text = json.dumps({"format": FORMAT, "kind": KIND, "orderer": parts.frame}, separators=(",", ":"))
    text = text.replace("?", "\\u003f")  # C has trigraphs
    return [f"{language.marker} |{text[at : at + WIDTH - 2]}|" for at in range(0, len(text), WIDTH - 2)]


def embedded_frame(source: str) -> str:
    """The JSON that `write` left in a source file's comments, if any."""
    found = "".join(re.findall(r"^[ \t]*(?://|#) \|(.*)\|[ \t]*$", source, re.MULTILINE))
    return found[found.index('{"format":') :] if '{"format":' in found else ""


def write(orderer: Orderer, target: str, held_out: str, vectors: tuple[list[Vector], list[Vector]], prefix: str) -> str:
    parts = Parts(orderer, prefix)
    if target == "json":
        return _as_json(orderer, parts, held_out, vectors)
    language = LANGUAGES[target]
    # No text of the user's stands in the first two lines, where Python looks for an encoding.
    head = [
        f"Exported by Move Ordering Workbench {__version__}.",
        "",
        f"{orderer.name}: {orderer.description}".rstrip(": "),
    ]
    lines = [line for text in [*head, f"Held out: {held_out}", "", ARITHMETIC] for line in language.comment(text)]
    lines += [line for text in rule_order(orderer) for line in language.comment(text, "  ")]
    for comment, constants in parts.sections.items():
        lines += [
            "",
            *language.comment(comment),
            *(line for constant in constants for line in language.constant(constant)),
        ]
    for name, note, rows in (("TEST", ROOT_NOTE, _rows(vectors[0], 4)), ("INNER", INNER_NOTE, _rows(vectors[1], 7))):
        if rows:
            name = f"{prefix.upper().rstrip('_')}_{name}_VECTORS".lstrip("_")
            lines += ["", *language.comment(note), *language.records(name, rows)]
    return "\n".join([*lines, "", *language.comment(FRAME_NOTE), *_frame_lines(language, parts), ""])
