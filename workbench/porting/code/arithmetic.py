"""What Python's operators mean in a compiled term, said in another language.

Integers have 64 bits, division rounds down, `>>` keeps the sign, and a float stays 32 bits wide only beside another.
"""

import math
import operator as python
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce

from workbench.porting.code.language import Language, call, infix, prefixed
from workbench.porting.code.parts import (
    BITS,
    BOOL,
    F32,
    F64,
    FLOATS,
    I32,
    INT,
    NUMBERS,
    UNSIGNED,
    VOID,
    WORDS,
    Code,
    Kind,
    Scalar,
    Untranslatable,
)

FOLDS: dict[str, Callable[[int, int], int]] = {
    "+": python.add,
    "-": python.sub,
    "*": python.mul,
    "&": python.and_,
    "|": python.or_,
    "^": python.xor,
}
OVERFLOWING = {"+": "add", "-": "sub", "*": "mul"}
OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
LARGEST_NUMBER = 2**40  # a larger constant is taken for a bitboard, which changes only its spelling


def kind_of(value: float) -> Scalar:
    if isinstance(value, float):
        if not math.isfinite(value):
            raise Untranslatable(f"the number {value}, which is not finite")
        return F64
    if not -(2**63) <= value < 2**64:
        raise Untranslatable("a number of more than 64 bits")
    if isinstance(value, bool):
        return BOOL
    return UNSIGNED if value >= 2**63 else BITS if abs(value) >= LARGEST_NUMBER else INT


def joined(one: Kind, other: Kind) -> Kind:
    """The kind that holds values of both."""
    kinds = {one, other} - {VOID}
    if len(kinds) <= 1:
        return kinds.pop() if kinds else VOID
    if not kinds <= {BOOL, INT, BITS, F64}:
        raise Untranslatable("a value whose type changes; use int() or float(), or another variable")
    return max(kinds, key=NUMBERS.index)


def _numbers(*codes: Code) -> set[Kind]:
    if any(code.kind not in NUMBERS for code in codes):
        raise Untranslatable("arithmetic on something that is not a number")
    return {code.kind for code in codes}


def _common(*codes: Code) -> Scalar:
    """The kind in which these are added or compared."""
    kinds = _numbers(*codes)
    if UNSIGNED in kinds:
        raise Untranslatable("arithmetic on an unsigned 64-bit number; only &, |, ^, ~ and shifts take one")
    return F32 if kinds == {F32} else F64 if kinds & {*FLOATS} else INT


def _bits(code: Code) -> int:
    return 1 if code.kind is BOOL else code.bits if code.value is None else int(code.value).bit_length()


class Arithmetic:
    """With `wraps`, as for a plug-in, whatever might overflow goes round, as in the kernel."""

    def __init__(self, language: Language, wraps: bool = False) -> None:
        self.language = language
        self.wraps = wraps

    def numeral(self, value: float, kind: Scalar | None = None) -> Code:
        kind = kind or kind_of(value)
        text = self.language.numeral(value, kind)
        return Code(text, kind, "unary" if text[0] == "-" else "", wide=kind in FLOATS, value=value)

    def runtime(self, name: str, arguments: Sequence[Code | str], kind: Kind) -> Code:
        return call(self.language.global_name(name), arguments, kind)

    def convert(self, code: Code, kind: Kind) -> Code:
        if code.kind == kind:
            return code
        if code.kind is I32:
            return self.convert(replace(self.language.extended(code), bits=31), kind)
        if code.kind not in NUMBERS or not isinstance(kind, Scalar) or kind not in (*NUMBERS, I32):
            raise Untranslatable("a value of the wrong type")
        if kind is BOOL:
            return self.truth(code)
        if code.kind in WORDS and kind in WORDS:
            return replace(code, kind=kind)
        if code.value is not None and (code.is_numeral or code.text in ("true", "false")) and abs(code.value) < 2**31:
            return self.numeral(code.value if kind in FLOATS else int(code.value), kind)
        if code.kind is BOOL and kind is INT:
            return self.language.extended(code)
        if (code.kind is BITS and kind in FLOATS) or (code.kind in FLOATS and kind is not INT and kind not in FLOATS):
            code = self.convert(code, INT)
        return self.language.cast(code, kind)

    def _wide(self, code: Code) -> Code:
        return code if code.wide else self.language.widened(code)

    def truth(self, code: Code, negated: bool = False) -> Code:
        _numbers(code)
        if code.kind is BOOL:
            return prefixed("!", code, BOOL) if negated else code
        assert isinstance(code.kind, Scalar)
        return infix(code, "==" if negated else "!=", self.numeral(0, code.kind), BOOL)

    def compare(self, left: Code, operator: str, right: Code, negated: bool = False) -> Code:
        kinds = _numbers(left, right)
        is_equality = operator in ("==", "!=")
        if is_equality and kinds & {*WORDS} and not kinds & {*FLOATS} and (UNSIGNED not in kinds or right.value == 0):
            kind = BITS
        else:
            kind = BOOL if is_equality and kinds == {BOOL} else _common(left, right)
        if negated and kind in FLOATS:  # not a number is neither below nor above
            return self.truth(self.compare(left, operator, right), negated)
        return infix(
            self.convert(left, kind), OPPOSITES[operator] if negated else operator, self.convert(right, kind), BOOL
        )

    def binary(self, left: Code, operator: str, right: Code) -> Code:
        kinds = _numbers(left, right)
        if operator in FOLDS and kinds == {INT} and left.is_numeral and right.is_numeral:
            return self.numeral((FOLDS[operator](int(left.value or 0), int(right.value or 0)) + 2**63) % 2**64 - 2**63)
        if operator == "**":
            return self._power(left, right)
        if operator not in "+-*/" and kinds & {*FLOATS}:
            raise Untranslatable(f"{operator} on a float")
        if operator in ("<<", ">>"):
            return self.shift(left, operator, right)
        if operator in "&|^":
            return self._bitwise(left, operator, right, kinds)
        if operator in ("//", "%"):
            arguments = [self.convert(it, _common(left, right)) for it in (left, right)]
            found = self.runtime("floor_div" if operator == "//" else "floor_mod", arguments, INT)
            return replace(found, bits=_bits(left if operator == "//" else right))
        kind = _common(left, right)
        if kind is INT and operator == "/":
            kind = F64
        if kind is INT and any(it.kind is BITS and not it.is_one_bit for it in (left, right)):
            return self.wrapping(left, operator, right)
        is_small = operator == "*" and BOOL in kinds
        sizes = (_bits(left), _bits(right))
        bits = sum(sizes) if operator == "*" else max(sizes) + 1
        left = self.convert(left, kind)
        right = self.convert(right, kind)
        if kind is INT and self.wraps and bits > 62 and not is_small:
            return self.language.overflowing(OVERFLOWING[operator], [left, right])
        return replace(infix(left if right.wide or is_small else self._wide(left), operator, right, kind), bits=bits)

    def wrapping(self, left: Code, operator: str, right: Code) -> Code:
        left = self.convert(left, BITS)
        right = self.convert(right, BITS)
        return self.language.wrapping(left if right.wide else self._wide(left), operator, right)

    def _power(self, base: Code, exponent: Code) -> Code:
        if (
            base.kind is exponent.kind is INT
            and base.is_numeral
            and exponent.is_numeral
            and exponent.value in range(63)
        ):
            return self.numeral(int(base.value or 0) ** int(exponent.value or 0))
        if not exponent.is_numeral or exponent.kind is not INT or exponent.value not in (2, 3) or base.kind is F32:
            raise Untranslatable("a power other than ** 2 and ** 3")
        return reduce(lambda product, _: self.binary(product, "*", base), range(int(exponent.value) - 1), base)

    def _bitwise(self, left: Code, operator: str, right: Code, kinds: set[Kind]) -> Code:
        kind = left.kind if len(kinds) == 1 else BITS if kinds & {*WORDS} else INT
        is_one_bit = operator == "&" and right.value == 1
        if kind is BOOL:
            return infix(left, {"&": "&&", "|": "||", "^": "!="}[operator], right, BOOL)
        return replace(
            infix(self.convert(left, kind), operator, self.convert(right, kind), kind), is_one_bit=is_one_bit
        )

    def shift(self, code: Code, operator: str, places: Code, keeps_sign: bool = True) -> Code:
        if places.value is not None and not 0 <= places.value < 64:
            raise Untranslatable("a shift by less than 0 or more than 63")
        if _numbers(code, places) & {*FLOATS}:
            raise Untranslatable(f"{operator} on a float")
        places = self.convert(places, INT)
        kind = INT if code.kind is BOOL else code.kind
        if self.wraps and places.value is None:  # as processors take it
            places = infix(places, "&", self.numeral(63), INT)
        if kind is INT and operator == "<<" and self.wraps and not code.is_numeral:
            return self.language.overflowing("shl", [self.convert(code, INT), places])
        if (
            kind is INT
            and operator == "<<"
            and (places.value is None or places.value >= 32 or not 0 <= (code.value or 0) < 2**31)
        ):
            kind = BITS  # it may well reach the sign
        if kind is BITS and operator == ">>" and keeps_sign:
            return self.convert(self.shift(self.convert(code, INT), operator, places), BITS)
        return infix(self._wide(self.convert(code, kind)), operator, places, kind)

    def negative(self, code: Code) -> Code:
        kind = _common(code)
        if code.is_numeral and code.value is not None:
            return self.numeral(-code.value)
        if code.kind is BITS:
            return self.wrapping(self.numeral(0), "-", code)
        signed = self.convert(code, kind)
        if kind is INT and self.wraps and _bits(code) > 62:
            return self.language.overflowing("sub", [self.numeral(0), signed])
        return replace(
            prefixed("-", signed if code.value else self._wide(signed), kind), value=code.value and -code.value
        )

    def inverse(self, code: Code) -> Code:
        if _numbers(code) & {*FLOATS}:
            raise Untranslatable("~ on a float")
        if code.kind is BOOL:
            return self.truth(code, negated=True)
        return prefixed(self.language.complement, self._wide(code), code.kind)

    def choice(self, test: Code, one: Code, other: Code) -> Code:
        _numbers(one, other)
        kind = joined(one.kind, other.kind)
        return self.language.choice(test, self.convert(one, kind), self.convert(other, kind))

    def standard(self, name: str, arguments: Sequence[Code]) -> Code:
        """min, max or abs."""
        kind = _common(*arguments)
        converted = [self.convert(argument, kind) for argument in arguments]
        if name == "abs" and kind is INT and self.wraps and _bits(arguments[0]) > 62:
            return self.language.overflowing("abs", converted)
        if name == "abs":
            return self.language.standard(name, converted)
        return reduce(lambda one, other: self.language.standard(name, [one, other]), converted)

    def clamp(self, code: Code, low: Code, high: Code) -> Code:
        """`min(max(code, low), high)`"""
        if (
            _common(code, low, high) is INT
            and low.value is not None
            and high.value is not None
            and low.value <= high.value
        ):
            return self.language.standard("clamp", [self.convert(it, INT) for it in (code, low, high)])
        return self.standard("min", [self.standard("max", [code, low]), high])

    def rounded(self, name: str, code: Code) -> Code:
        """floor or ceil, of the same kind."""
        return self.language.standard(name, [code]) if _common(code) in FLOATS else code

    def root(self, code: Code) -> Code:
        return self.language.standard("sqrt", [self.convert(code, F32 if _common(code) is F32 else F64)])
