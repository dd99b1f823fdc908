"""A number as it is written: plainly, or as a shift or a product of plain numbers."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from workbench.errors import InputError

DIGITS = r"0[xX][\da-fA-F_']+|(?:\d[\d_']*(?:\.(?!\.)\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
SUFFIX = r"_?[uif](?:\d+|size)|[uUlLfFdDmMn]*"
NUMBER = re.compile(rf"(?<![\w.])(?P<digits>{DIGITS})(?P<suffix>{SUFFIX})(?!\w)")
UNARY = re.compile(r"(?:^|[-+*/=<>(\[{,?:]|\breturn)\s*(-\s*)$")

WHOLE = rf"(?:0[xX][\da-fA-F_']+|[1-9][\d_']*|0)(?:{SUFFIX})(?![\w.])"
SHIFT = rf"{WHOLE}\s*<<\s*\d\d?(?:{SUFFIX})(?![\w.])"
FACTOR = rf"(?:{WHOLE}|\(\s*{SHIFT}\s*\))"
WORKED_OUT = rf"{FACTOR}(?:\s*\*\s*{FACTOR})+|{SHIFT}"

BEFORE = r"(?:[^:]*:(?!:))?[\s(]*?(?P<sign>[-+]\s*)?[\s(]*?"  # a key, brackets and a sign
AFTER = r"(?:\s+as\s+\w+)?[\s)]*"  # a cast, and brackets
PLAIN = re.compile(f"{BEFORE}{NUMBER.pattern}{AFTER}")
WHOLLY_WORKED_OUT = re.compile(f"{BEFORE}(?P<worked>{WORKED_OUT}){AFTER}")
# What must stand around a shift or a product, so that no other operator takes a part of it.
OPENS = re.compile(r"(?:[=({\[,?:]|\breturn|#\s*define\s+\w+)\s*$")
CLOSES = re.compile(r"\s*(?:[)}\],;:]|$)")
ADDS_BEFORE = re.compile(r"[\w)\]]\s*\+\s*$")
ADDS_AFTER = re.compile(r"\s*[-+]")

Value = int | float


class Spot(NamedTuple):
    """Where a number is written, with its sign. A plain number's suffix is left out."""

    start: int
    end: int
    value: Value


def _value(number: re.Match[str]) -> Value:
    digits = re.sub("[_']", "", number["digits"])
    if digits[:2].lower() == "0x":
        return int(digits, 16)
    if re.fullmatch(r"0\d+", digits):
        raise InputError(f"{digits} is octal in some languages and decimal in others; remove its leading zero")
    return int(digits) if digits.isdecimal() else float(digits)


def _worked_value(text: str) -> int:
    factors = []
    for factor in text.split("*"):
        number, *shifts = (int(_value(found)) for found in NUMBER.finditer(factor))
        factors.append(number << sum(shifts))
    return math.prod(factors)


def _plain_spot(number: re.Match[str], sign_at: int | None) -> Spot:
    if sign_at is None:
        return Spot(number.start("digits"), number.end("digits"), _value(number))
    return Spot(sign_at, number.end("digits"), -_value(number))


def only_number(code: str, start: int, end: int) -> Spot | None:
    """The number that this stretch of code consists of, if it has nothing else."""
    found = PLAIN.fullmatch(code, start, end) or WHOLLY_WORKED_OUT.fullmatch(code, start, end)
    if found is None:
        return None
    is_negative = (found["sign"] or "").startswith("-")
    if found.re is PLAIN:
        spot = _plain_spot(found, None)
    else:
        spot = Spot(*found.span("worked"), _worked_value(found["worked"]))
    if not is_negative:
        return spot
    brackets = code.count("(", found.end("sign"), spot.start)  # the sign's own, which the new number replaces too
    closing = re.compile(r"(?:\w*\s*\))" + f"{{{brackets}}}").match(code, spot.end)
    return closing and Spot(found.start("sign"), closing.end(), -spot.value)


def plain_numbers(code: str, start: int, end: int) -> Iterator[Spot]:
    """Those on the line from `start` to `end`, but for subscripts."""
    for found in NUMBER.finditer(code, start, end):
        before = code[start : found.start()]
        if not re.search(r"[\w\])]\[[^]]*$", before):
            sign = UNARY.search(before) or re.search(r"#\s*define\s+\w+\s+(-\s*)$", before)
            yield _plain_spot(found, sign and start + sign.start(1))


def worked_numbers(code: str, start: int, end: int) -> Iterator[Spot]:
    """The shifts and products on a line that could each be replaced by one plain number."""
    for found in re.compile(rf"(?<![\w.])(?:{WORKED_OUT})").finditer(code, start, end):
        before = code[start : found.start()]
        after = code[found.end() : end]
        is_product = "*" in found[0]  # which binds more tightly than a sum, in every language
        opens = OPENS.search(before) or (is_product and ADDS_BEFORE.search(before))
        closes = CLOSES.match(after) or (is_product and ADDS_AFTER.match(after))
        if opens and closes and not re.search(r"[\w\])]\[[^]]*$", before):
            yield Spot(*found.span(), _worked_value(found[0]))
