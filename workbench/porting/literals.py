"""The numbers and tables in a piece of C, C++, Rust, Go, Java, C#, JavaScript or Python. Nothing in it is run."""

import ast
import math
import operator
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from workbench.engines.numbers.lexing import end_of_value

NUMBER = re.compile(
    r"(?<![\w.])(0[xX][\da-fA-F_']+|\d[\d_']*(?:\.\d*)?(?:[eE][-+]?\d+)?)(?:[uif](?:\d+|size)|[uUlLfF]*)(?![\w.])"
)
CAST = r"\bas\s+\w+|\(\s*(?:unsigned\s+)?(?:int|short|long|u?int\d+_t)\s*\)|&|\bvec!|\b(?:np|numpy)\.array\b"
TYPE = re.compile(
    r"(?:\bnew\s+[\w.]*\s*(?:\[[^][]*\]\s*)+|(?:\[[\w.]*\])+[A-Za-z][\w.]*\s*)(?=\{)|\bnew\s+\w+Array\b|\bObject\.freeze\b"
)
OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
MAX_CELLS = 10**6
NO_VALUE = (ValueError, SyntaxError, TypeError, OverflowError, RecursionError, MemoryError)


@dataclass(frozen=True)
class Literal:
    """What follows an `=`. `value` is a number or nested lists, or None with the reason in `fault`."""

    name: str
    line: int
    last_line: int
    value: Any
    fault: str = ""
    sizes: tuple[int, ...] = ()  # as C declares them: `name[6][6]`
    braced: bool = False


def _number(match: re.Match[str]) -> str:
    digits = re.sub("[_']", "", match[1])
    if re.fullmatch(r"0\d+", digits) and int(digits) > 7:
        raise ValueError(f"{digits} is octal in C and decimal in Rust; remove its leading zero")
    return str(int(digits)) if digits.isdigit() else digits


def _evaluate(node: ast.expr, known: dict[str, Any]) -> Any:
    match node:
        case ast.Constant(int() | float() as number):
            return number
        case ast.List(items) | ast.Tuple(items):
            return [_evaluate(item, known) for item in items]
        case ast.Name(name) if name in known:
            return known[name]
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            return -_evaluate(operand, known) if isinstance(sign, ast.USub) else +_evaluate(operand, known)
        case ast.BinOp(left, how, right) if type(how) in OPERATORS:
            one = _evaluate(left, known)
            other = _evaluate(right, known)
            if not isinstance(one, list) and not isinstance(other, list) and abs(one * other) < 1e300:
                return OPERATORS[type(how)](one, other)
            if isinstance(one, list) and len(one) == 1 and isinstance(how, ast.Mult) and other in range(65):
                return one * other
    raise ValueError(f"cannot work out {ast.unparse(node)[:40]!r}; write the number in its place")


def _cells(value: object, room: int = MAX_CELLS) -> int:
    """Raises, without counting on, where repeats within repeats make too many."""
    count = 1
    for item in value if isinstance(value, list) else ():
        if (count := count + _cells(item, room - count)) > room:
            raise ValueError(f"it has more than {MAX_CELLS:,} cells")
    return count


def _unreadable(text: str) -> str:
    if text.count("[") + text.count("(") != text.count("]") + text.count(")"):
        return "it is not a plain list of numbers; a bracket is missing"
    if gap := re.search(r"\b\d+\s+-?\d+\b|\]\s*\[", text):
        return f"it is not a plain list of numbers; a comma is missing in {' '.join(gap[0].split())!r}"
    strange = re.search(r"[^\s\d\[\],.+-][^,\]\n]{0,30}", text)
    return f"it is not a plain list of numbers: cannot read {(strange[0] if strange else text.strip()[:30])!r}"


def _value(text: str, known: dict[str, Any]) -> Any:
    text = TYPE.sub("", text)
    text = NUMBER.sub(_number, re.sub(CAST, " ", text.replace("\N{MINUS SIGN}", "-")))
    text = re.sub(r",\s*dtype\s*=[\w.\"\s]+", "", text.translate(str.maketrans("{}", "[]")))
    text = re.sub(r"\[([^][;]+);([^][;]+)\]", r"[\1] * (\2)", text)  # Rust's [0; 7]
    try:
        value = _evaluate(ast.parse(f"({text})", mode="eval").body, known)
    except SyntaxError:
        raise ValueError(_unreadable(text)) from None
    _cells(value)
    while isinstance(value, list) and len(value) == 1 and "[[" in text[:4].replace(" ", "") and _is_table(value[0]):
        value = value[0]  # C++ doubles the braces of a std::array
    return value


def _is_table(value: object) -> bool:
    return isinstance(value, list) and len(value) > 1 and isinstance(value[0], list)


def _bare(code: str) -> str:
    """A table pasted without its declaration, or even its brackets."""
    if not re.search(r"[\[({]", code):
        return "[" + ",".join(f"[{','.join(row)}]" for line in code.splitlines() if (row := _words(line))) + "]"
    return code.strip().rstrip(";")


def _words(line: str) -> list[str]:
    return line.replace(",", " ").split()


def _declarations(code: str) -> Iterator[tuple[str, str, int, int]]:
    """Each one's name, the sizes after it, and where its value begins and ends."""
    sizes = r"(?:\s*\[[^][]*\])"
    plain = rf"\b(\w+)({sizes}*)(?:(?<=\])\w+)?\s*(?::(?![:=])[^=\n]*(?:\n\s*)?)?:?=(?!=)\s*"
    pattern, at = re.compile(rf"{plain}|\b(\w+)({sizes}*)\s*(?=\{{[\s{{]*[-\d])|\#\s*define\s+(\w+)()[ \t]+"), 0
    while match := pattern.search(code, at):
        name, declared = (group for group in match.groups() if group is not None)
        at = max(end_of_value(code, match.end()), match.end())
        yield name, declared, match.end(), at


def literals(code: str) -> Iterator[Literal]:
    """Of code without its comments and strings."""
    known: dict[str, Any] = {}
    found = list(_declarations(code))
    line = 1
    seen = 0
    for name, declared, start, end in found or [("", "", len(code) - len(code.lstrip()), len(code.rstrip()))]:
        text = code[start:end] if found else _bare(code)
        line = line + code.count("\n", seen, start)
        seen = start
        lines = line, line + code.count("\n", start, end)
        try:
            value = known[name] = _value(text, known)
        except NO_VALUE as error:
            if text.count(",") >= 20:  # big enough to be meant as the table
                yield Literal(name, *lines, None, str(error))
            continue
        sizes = [known.get(size, int(size) if size.isdecimal() else 0) for size in re.findall(r"\[\s*(\w*)", declared)]
        usable = tuple(size if size in range(int(math.sqrt(MAX_CELLS))) else 0 for size in sizes)
        yield Literal(name, *lines, value, sizes=tuple(map(int, usable)), braced=text.lstrip().startswith("{"))
