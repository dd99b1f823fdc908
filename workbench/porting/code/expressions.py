"""Python's expressions, as a term writes them."""

import ast
import inspect
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from types import FunctionType, ModuleType
from typing import TypeAlias

import numpy as np

from workbench.kernel import native
from workbench.orderers import views
from workbench.orderers.terms import _vectors
from workbench.porting.code import seam
from workbench.porting.code.arithmetic import Arithmetic
from workbench.porting.code.language import infix, operand
from workbench.porting.code.module import Module
from workbench.porting.code.own import Own
from workbench.porting.code.parts import (
    BITS,
    BOOL,
    F32,
    F64,
    FLOATS,
    I32,
    INT,
    MOVE,
    NODE,
    VOID,
    WORDS,
    Array,
    Code,
    Record,
    Scalar,
    Untranslatable,
)
from workbench.porting.code.source import Source

Value: TypeAlias = Code | Own
OPERATORS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}


def unknown(tree: ast.AST) -> Untranslatable:
    return Untranslatable(
        f"`{ast.unparse(tree).splitlines()[0][:60]}` is not in the subset of Python that can be translated"
    )


def _looked_up(function: object) -> np.ndarray | None:
    """The table of a function that `native.lookup` made."""
    typer = getattr(function, "_defn", None)
    build = inspect.getclosurevars(typer).nonlocals.get("build") if typer else None
    return inspect.getclosurevars(build).nonlocals.get("array") if build else None


class Expressions(ABC):
    def __init__(self, module: Module, source: Source) -> None:
        self.module = module
        self.source = source
        self.language = module.language
        self.arithmetic = Arithmetic(self.language, wraps=source.function.__module__.partition(".")[0] != "workbench")
        self.line = source.line

    @abstractmethod
    def local(self, name: str) -> Value | None: ...

    @abstractmethod
    def view(self, owner: Code, name: str, arguments: Sequence[Code] | None) -> Code:
        """Of a node or a move. A property has None for its arguments."""

    @abstractmethod
    def helper(self, function: FunctionType, call: ast.Call) -> Code: ...

    @abstractmethod
    def write(self, place: Code) -> None:
        """Note that this is written to."""

    def value(self, tree: ast.expr) -> Value:
        local = self.local(tree.id) if isinstance(tree, ast.Name) else None
        return local or self.code(tree)

    def code(self, tree: ast.expr) -> Code:
        outer = self.line
        self.line = tree.lineno
        code = self._code(tree)
        self.line = outer
        return self.arithmetic.convert(code, INT) if code.kind is I32 else code

    def _code(self, tree: ast.expr) -> Code:
        arithmetic = self.arithmetic
        match tree:
            case ast.Constant(int() | float() as number):
                return arithmetic.numeral(number)
            case ast.Name() | ast.Attribute() | ast.Subscript():
                return self.place(tree)
            case ast.BinOp(ast.BinOp(bits, ast.RShift(), places), ast.BitAnd(), ast.Constant(1)):
                shifted = arithmetic.shift(self.code(bits), ">>", self.code(places), keeps_sign=False)
                return arithmetic.binary(shifted, "&", arithmetic.numeral(1))
            case ast.BinOp(left, operator, right) if type(operator) in OPERATORS:
                return arithmetic.binary(self.code(left), OPERATORS[type(operator)], self.code(right))
            case ast.UnaryOp(ast.USub(), inner):
                return arithmetic.negative(self.code(inner))
            case ast.UnaryOp(ast.Invert(), inner):
                return arithmetic.inverse(self.code(inner))
            case ast.UnaryOp(ast.UAdd(), inner):
                return self.code(inner)
            case ast.UnaryOp(ast.Not()) | ast.Compare():
                return self.test(tree)
            case ast.BoolOp(operator, items):
                return self._either(tree, isinstance(operator, ast.Or), list(map(self.code, items)))
            case ast.IfExp(test, one, other):
                return arithmetic.choice(self.test(test), self.code(one), self.code(other))
            case ast.Call():
                return self._call(tree)
        raise unknown(tree)

    def _either(self, tree: ast.BoolOp, is_or: bool, items: list[Code]) -> Code:
        """`and` and `or` give one of their operands."""
        if all(item.kind is BOOL for item in items):
            return self.test(tree)
        choice = self.arithmetic.choice
        truth = self.arithmetic.truth
        result = items[-1]
        for item in reversed(items[:-1]):
            result = choice(truth(item), *((item, result) if is_or else (result, self.arithmetic.numeral(0))))
        return result

    def test(self, tree: ast.expr, negated: bool = False) -> Code:
        """An expression's truth, or the opposite."""
        compare = self.arithmetic.compare
        match tree:
            case ast.UnaryOp(ast.Not(), inner):
                return self.test(inner, not negated)
            case ast.BoolOp(operator, items):
                parts = [self.test(item, negated) for item in items]
                all_of = isinstance(operator, ast.And)
            case ast.Compare(item, [ast.In() | ast.NotIn() as operator], [ast.Tuple(choices)]) if choices:
                all_of = isinstance(operator, ast.NotIn)
                parts = [compare(self.code(item), "==", self.code(choice), negated != all_of) for choice in choices]
            case ast.Compare(first, operators, others):
                if any(type(operator) not in OPERATORS for operator in operators):
                    raise unknown(tree)
                codes = list(map(self.code, [first, *others]))
                signs = [OPERATORS[type(operator)] for operator in operators]
                if signs in (["<=", "<"], ["<=", "<="]) and all(code.kind is INT for code in codes):
                    return self.arithmetic.truth(self.language.within(codes[1], codes[0], signs[1], codes[2]), negated)
                pairs = zip(pairwise(codes), signs, strict=True)
                all_of = True
                parts = [compare(left, sign, right, negated) for (left, right), sign in pairs]
            case _:
                return self.arithmetic.truth(self.code(tree), negated)
        return reduce(lambda left, right: infix(left, "&&" if all_of != negated else "||", right, BOOL), parts)

    def _outer(self, tree: ast.expr) -> object:
        """What a name from outside the function stands for, or an attribute of a module; else None."""
        match tree:
            case ast.Name(name) if self.local(name) is None:
                try:
                    return self.source.outer(name)
                except KeyError:
                    raise Untranslatable(f"{name} is not defined") from None
            case ast.Attribute(owner, name) if isinstance(module := self._outer(owner), ModuleType):
                return getattr(module, name, None)
        return None

    def place(self, tree: ast.expr) -> Code:
        """A variable, a constant, an attribute or a cell, in the type that it is kept in."""
        match tree, self._outer(tree):
            case ast.Name(name) | ast.Attribute(_, name), (
                int() | float() | tuple() | np.ndarray() | np.generic()
            ) as it:
                try:
                    return self.module.constant(name, it, self.source.note(name))
                except ValueError:
                    raise Untranslatable(f"{name} is not a table of numbers") from None
            case ast.Name(name), None if isinstance(local := self.local(name), Code):
                return local
            case ast.Attribute(owner, name), None:
                return self._attribute(self.value(owner), name, tree)
            case ast.Subscript(array, index), None:
                indices = index.elts if isinstance(index, ast.Tuple) else [index]
                return reduce(self.cell, map(self.code, indices), self.code(array))
        raise unknown(tree)

    def _attribute(self, owner: Value, name: str, tree: ast.expr) -> Code:
        if isinstance(owner, Own):
            return owner.attribute(name)
        if owner.kind in (NODE, MOVE):
            return self.view(owner, name, None)
        if isinstance(owner.kind, Record) and name in (fields := dict(owner.kind.fields)):
            return Code(f"{operand(owner, '.')}.{name}", fields[name])
        raise unknown(tree)

    def cell(self, array: Code, index: Code) -> Code:
        if not isinstance(array.kind, Array):
            raise Untranslatable("an index into something that is not an array")
        if index.kind in FLOATS or (index.value or 0) < 0:
            raise Untranslatable("an index that is a float, or negative")
        text = f"{array.text}[{self.language.index(self.arithmetic.convert(index, INT))}]"
        return Code(text, array.kind.row, home=array.home)

    def _call(self, tree: ast.Call) -> Code:
        function = self._outer(tree.func)
        match tree:
            case ast.Call(ast.Attribute(owner, name), given, []) if function is None:
                if (code := self.code(owner)).kind in (NODE, MOVE):
                    return self.view(code, name, list(map(self.code, given)))
            case ast.Call(_, [ast.Call(inner, [item, low], []), high], []) if (
                function is min and self._outer(inner) is max
            ):
                return self.arithmetic.clamp(*map(self.code, (item, low, high)))
        if not callable(function):
            raise unknown(tree)
        if (built_in := self._built_ins().get(function)) and not tree.keywords:
            arguments = list(map(self.code, tree.args))
            try:
                inspect.signature(built_in).bind(*arguments)
            except TypeError:
                raise unknown(tree) from None
            return built_in(*arguments)
        function = seam.STAND_INS.get(function, function)
        if (table := _looked_up(function)) is not None:
            return self.cell(self.module.constant(ast.unparse(tree.func), table), self.code(tree.args[0]))
        function = getattr(function, "py_func", function)
        if not isinstance(function, FunctionType) or function.__module__.partition(".")[0] in ("numpy", "numba"):
            raise Untranslatable(f"a call of {ast.unparse(tree.func)}, which the translator does not support")
        return self.helper(function, tree)

    def _built_ins(self) -> Mapping[object, Callable[..., Code]]:
        """Logarithms and their like are left out, since libraries round them differently."""
        arithmetic = self.arithmetic
        convert = self.arithmetic.convert

        def of_squares(name: str, kind: Scalar = INT) -> Callable[[Code], Code]:
            return lambda squares: arithmetic.runtime(name, [convert(squares, BITS)], kind)

        return {
            int: lambda code: code if code.kind is BITS else convert(code, INT),
            np.int64: lambda code: convert(code, BITS if code.kind in WORDS else INT),
            float: lambda code: code if code.kind is F32 else convert(code, F64),
            bool: lambda code: arithmetic.truth(code),
            len: self._length,
            abs: lambda code: arithmetic.standard("abs", [code]),
            min: lambda one, other, *more: arithmetic.standard("min", [one, other, *more]),
            max: lambda one, other, *more: arithmetic.standard("max", [one, other, *more]),
            math.floor: lambda code: convert(arithmetic.rounded("floor", code), INT),
            math.ceil: lambda code: convert(arithmetic.rounded("ceil", code), INT),
            np.floor: lambda code: arithmetic.rounded("floor", code),
            np.ceil: lambda code: arithmetic.rounded("ceil", code),
            math.sqrt: arithmetic.root,
            np.sqrt: arithmetic.root,
            views.count_squares: of_squares("count_squares"),
            native.popcount: of_squares("count_squares"),
            native.lowest: of_squares("lowest"),
            seam.highest: of_squares("highest"),
            native.mirrored: of_squares("mirrored", BITS),
            native.multiply: lambda one, other: arithmetic.wrapping(one, "*", other),
            native.subtract: lambda one, other: arithmetic.wrapping(one, "-", other),
            native.shift_down: lambda bits, places: arithmetic.shift(convert(bits, BITS), ">>", places, False),
            _vectors.add_row: self._add_row,
            _vectors.rectified_dot: self._rectified_dot,
        }

    def _length(self, array: Code) -> Code:
        if not isinstance(array.kind, Array):
            raise Untranslatable("the length of something that is not an array")
        return replace(self.language.length(array), value=array.kind.shape[0] or None)

    def _vectors(self, sums: Code, matrix: Code, row: Code, is_written: bool) -> list[str]:
        """The sums and a row of the matrix, as arguments. The row brings the length of both."""
        if not all(isinstance(it.kind, Array) and it.kind.cell is F32 and it.kind.shape[-1] for it in (sums, matrix)):
            raise Untranslatable("a vector operation on arrays that do not belong to a network")
        weights = matrix if isinstance(matrix.kind, Array) and matrix.kind.row is F32 else self.cell(matrix, row)
        return [self.language.array_arguments(sums, is_written)[0], *self.language.array_arguments(weights, False)]

    def _add_row(self, sums: Code, matrix: Code, row: Code, factor: Code) -> Code:
        self.write(sums)
        arguments = [*self._vectors(sums, matrix, row, True), self.arithmetic.convert(factor, F32).text]
        return self.arithmetic.runtime("add_row", arguments, VOID)

    def _rectified_dot(self, sums: Code, matrix: Code, row: Code) -> Code:
        return self.arithmetic.runtime("rectified_dot", self._vectors(sums, matrix, row, False), F32)
