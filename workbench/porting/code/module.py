"""The file that is being written: its names, constants and records, and which of them each function uses."""

import re
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from workbench.porting.code.arithmetic import Arithmetic, kind_of
from workbench.porting.code.language import RUNTIME, Language, comment
from workbench.porting.code.parts import (
    BITS,
    BOOL,
    F32,
    F64,
    FLOATS,
    I32,
    INT,
    UNSIGNED,
    Array,
    Code,
    Definition,
    Function,
    Record,
    Untranslatable,
)
from workbench.porting.exporting import inert

Defined = TypeVar("Defined", bound=Definition)
PUBLIC = ("score", "score_horizon", "at_once", "history_sum", "on_cutoff", "on_failure", "on_new_search", "clear")


def identifier(text: str) -> str:
    name = re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_")
    return name if name[:1].isalpha() else f"x{name}"


def unique(name: str, *taken: Iterable[str]) -> str:
    names = set[str]().union(*taken)
    return next(it for copy in range(1, len(names) + 2) if (it := f"{name}_{copy}" if copy > 1 else name) not in names)


class Module:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.arithmetic = Arithmetic(language)
        self.definitions: list[Definition] = []  # each after those that it uses
        self.known: dict[Hashable, Definition] = {}
        self.helpers: dict[object, list[Any]] = {}  # the translations of each
        self.names = {*language.reserved, *RUNTIME}  # that no local may hide
        self.term_names = set(PUBLIC)  # only the public functions call these, so a term's locals may hide them
        self.local_names: set[str] = set()
        self.open: list[Function] = []  # being translated, the innermost last
        self._constants: dict[Hashable, tuple[Definition, Code]] = {}

    def name(self, wanted: str) -> str:
        name = unique(wanted, self.names, self.term_names, self.local_names)
        self.names.add(name)
        return name

    def add(self, definition: Defined) -> Defined:
        self.definitions.append(definition)
        return definition

    def use(self, definition: Definition) -> None:
        if self.open:
            self.open[-1].uses.append(definition)

    @contextmanager
    def writing(self, function: Function) -> Iterator[Function]:
        self.open.append(function)
        yield function
        self.open.pop()

    def constant(self, name: str, value: ArrayLike, note: str = "", heading: str = "") -> Code:
        """A named number or table. The same again is not defined twice."""
        array = np.asarray(value)
        key = name, heading, array.shape, array.dtype, array.tobytes()
        if key not in self._constants:
            self._constants[key] = self._constant(self.name(identifier(name).upper()), array, note, heading)
        definition, code = self._constants[key]
        self.use(definition)
        return code

    def _constant(self, name: str, array: np.ndarray, note: str, heading: str) -> tuple[Definition, Code]:
        if array.dtype.kind not in "bif" and array.dtype != np.uint64:
            raise Untranslatable(f"{name} has the type {array.dtype}; use signed integers, uint64 or floats")
        if not array.size or not np.isfinite(array).all():
            raise Untranslatable(f"{name} is empty, or holds a number that is not finite")
        cell = {"b": BOOL, "u": UNSIGNED, "f": F32 if array.dtype == np.float32 else F64}.get(array.dtype.kind)
        largest = max(-array.min().item(), array.max().item())
        language = self.language
        spelt = self.language.global_name(name)
        if array.shape:
            cell = cell or (I32 if largest < 2**31 else BITS if kind_of(largest) is not INT else INT)
            code = Code(spelt, kind := Array(cell, array.shape))
            lines = [*comment(note), *language.constant(spelt, kind, language.table(array, cell))]
        else:
            cell = cell or kind_of(array.item())
            wide = language.constants_are_wide or cell in (*FLOATS, BITS, UNSIGNED)
            code = Code(spelt, cell, wide=wide, value=array.item())
            lines = language.constant(spelt, cell, [language.numeral(array.item(), cell)])
            lines[-1] += f"  // {inert(note)}" if note else ""
        return self.add(Definition(name, "constant", lines=lines, heading=heading)), code

    def record(self, kind: Record, section: str, summary: str = "") -> None:
        if kind not in self.known:
            self.known[kind] = self.add(Definition(kind.name, section, summary, self.language.record(kind)))
        self.use(self.known[kind])

    def used_by(self, roots: Iterable[Definition]) -> list[Definition]:
        found = set()
        waiting = list(roots)
        while waiting:
            if (definition := waiting.pop()) not in found:
                found.add(definition)
                waiting += definition.uses
        return [definition for definition in self.definitions if definition in found]
