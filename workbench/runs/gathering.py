"""A plug-in file for a function from a notebook or a script: the function and what it reads, and nothing else."""

import ast
import builtins
import inspect
import math
import sys
from dataclasses import fields
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

import workbench
from workbench.orderers.bytecode import codes, globals_read
from workbench.orderers.lasting import LIBRARIES
from workbench.orderers.term import Evaluation, Function, Term
from workbench.parameters import Parameter
from workbench.searches.rule import MOMENTS, SearchRule, moment_of

MAX_CELLS = 100_000  # of an array or a collection that is written out


class UnwritableError(Exception):
    """No source text would give this value back."""


def _definition(function: Function) -> tuple[ast.FunctionDef, str]:
    """A function's tree, and its text without the decorators."""
    code = function.__code__
    try:
        text = "".join(inspect.findsource(code)[0])
        tree = ast.parse(text)
        edited = Path(code.co_filename).is_file() and code not in codes(compile(text, "", "exec", dont_inherit=True))
    except (OSError, SyntaxError) as error:
        raise UnwritableError from error
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and not edited:
            first = node.decorator_list[0].lineno if node.decorator_list else node.lineno
            if (node.name, first) == (code.co_name, code.co_firstlineno):
                lines = text.split("\n")[node.lineno - 1 : node.end_lineno]
                return node, "\n".join(line.removeprefix(lines[0][: node.col_offset]) for line in lines)
    raise UnwritableError


def _scope(function: Function) -> dict[str, Any]:
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return function.__globals__ | {name: cell.cell_contents for name, cell in cells}


def _names(function: Function, expressions: list[ast.expr | None]) -> list[str]:
    """Those that a function reads from outside, and those in some expressions."""
    read = [name for code in codes(function.__code__) for name in globals_read(code)]
    names = [node.id for part in expressions if part for node in ast.walk(part) if isinstance(node, ast.Name)]
    return [*names, *function.__code__.co_freevars, *read]


def _is_library(module: object) -> bool:
    return str(module).partition(".")[0] in LIBRARIES


class Gathered:
    """`text` declares the term again. `lacking` names what it reads, and could not be written out."""

    def __init__(self, term: Term) -> None:
        self.lacking: list[str] = []
        self._bound: dict[str, object] = {term.name: term}
        self._imports: list[str] = []
        self._parts: list[str] = []
        self._bind("workbench", workbench)
        if term.functions["value"].__code__.co_name != term.name:
            raise UnwritableError
        for role, function in term.functions.items():
            if role not in MOMENTS:
                self._define(function, self._declaration(term) if role == "value" else f"{term.name}.{role}")
        head = "\n".join(["from __future__ import annotations\n", *sorted(self._imports, reverse=True)])
        self.text = "\n\n\n".join([head, *self._parts]) + "\n"

    def _declaration(self, term: Term) -> str:
        given = {"parameters": term.parameters, "memory": term.memory}
        arguments = [f"{key}={self._spelled(value)}" for key, value in given.items() if value]
        if isinstance(term, SearchRule):
            kind = "search_rule"
            arguments = [repr(moment_of(term)), *arguments]
        else:
            kind = "sketch" if term.is_sketch else "evaluation" if isinstance(term, Evaluation) else "term"
        return f"workbench.{kind}({', '.join(arguments)})" if arguments else f"workbench.{kind}"

    def _define(self, function: Function, decorator: str | None = None) -> None:
        """After all that it reads. Without a `decorator`, it keeps its own."""
        (node, text) = _definition(function)
        scope = _scope(function)
        kept = [] if decorator else node.decorator_list
        for name in _names(function, [*kept, *node.args.defaults, *node.args.kw_defaults]):
            if name in scope:
                self._bind(name, scope[name])
            elif not hasattr(builtins, name):
                self.lacking.append(name)
        decorators = [decorator] if decorator else map(ast.unparse, kept)
        self._parts.append("".join(f"@{line}\n" for line in decorators) + text)

    def _bind(self, name: str, value: Any) -> None:
        if name in self._bound:
            self.lacking += [name] * (self._bound[name] is not value)  # two scopes give it different meanings
            return
        self._bound[name] = value
        try:
            if line := self._import(name, value):
                self._imports.append(line)
            elif isinstance(function := getattr(value, "py_func", value), FunctionType):
                self._helper(name, function, is_compiled=function is not value)
            else:
                self._parts.append(f"{name} = {self._spelled(value)}")
        except (UnwritableError, RecursionError):
            self.lacking.append(name)

    def _import(self, name: str, value: Any) -> str | None:
        own, home = getattr(value, "__name__", name), getattr(value, "__module__", "numpy")  # a ufunc names none
        alias = f" as {name}" if own != name else ""
        if isinstance(value, ModuleType):
            self.lacking += [f"the module {own}"] * (not _is_library(own))
            return f"import {own}{alias}"
        if name in dir(workbench) and getattr(workbench, name) is value:
            return f"from workbench import {name}"
        if callable(value) and _is_library(home) and getattr(sys.modules.get(home), own, None) is value:
            return f"from {home} import {own}{alias}"
        return None

    def _helper(self, name: str, function: FunctionType, is_compiled: bool) -> None:
        node, _ = _definition(function)
        if node.name != name and node.name in self._bound:
            raise UnwritableError
        self._define(function)
        if is_compiled and not node.decorator_list:
            self._bind("numba", sys.modules["numba"])
            self._parts.append(f"{name} = numba.njit({node.name})")
        elif node.name != name:
            self._parts.append(f"{name} = {node.name}")

    def _spelled(self, value: Any) -> str:
        kind = type(value)
        if kind in (dict, list, tuple, set, frozenset) and len(value) > MAX_CELLS:
            raise UnwritableError
        if kind in (type(None), bool, int, float, str, bytes, range):
            return f"float('{value}')" if kind is float and not math.isfinite(value) else repr(value)
        if kind is dict:
            return "{" + ", ".join(": ".join(map(self._spelled, pair)) for pair in value.items()) + "}"
        if kind in (list, tuple, set, frozenset):
            items = ", ".join(map(self._spelled, value))
            if kind is tuple:
                return f"({items}{',' * (len(value) == 1)})"
            return f"[{items}]" if kind is list else f"{kind.__name__}([{items}])"
        if kind is Parameter:
            changed = [field.name for field in fields(value)[1:] if getattr(value, field.name) != field.default]
            arguments = [self._spelled(value.default), *(f"{key}={self._spelled(vars(value)[key])}" for key in changed)]
            return f"workbench.Parameter({', '.join(arguments)})" if changed else arguments[0]
        if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf" and value.size <= MAX_CELLS:
            self._bind("numpy", np)
            cells = self._spelled(value.tolist())
            return f"numpy.array({cells}, '{value.dtype}')" + "[()]" * isinstance(value, np.generic)
        raise UnwritableError
