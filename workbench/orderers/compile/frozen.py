"""A plug-in with its own copy of all that it reads.

Numba builds globals into compiled code as constants. Only the copy is ever compiled, and it can reach nothing that
its digest does not cover, so the digest stands for what really runs. What cannot be copied leaves it unpinned.
"""

import builtins
import enum
import hashlib
import sys
import uuid
from dataclasses import dataclass, field
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.extending import is_jitted

from workbench.files import digest
from workbench.orderers.bytecode import codes, globals_read
from workbench.orderers.lasting import LastingDigests, lasting_digests
from workbench.orderers.term import Function, Term

LIBRARIES = ("builtins", "math", "cmath", "operator", "_operator", "numpy", "numba", "workbench")
PLAIN = (type(None), int, float, complex, str, bytes, range, slice, np.dtype, numba.types.Type)
_THIS_PROCESS = uuid.uuid4().hex


@dataclass(eq=False)
class Frozen(Term):
    digest: str = ""
    lasting_digests: LastingDigests = field(kw_only=True)
    is_pinned: bool = True  # if not, the digest holds in this process alone
    typed_helpers: list[tuple[Any, list[Any]]] = field(default_factory=list)  # with the signatures they are bound to


def _library_name(value: object) -> str | None:
    """The name of a library's own module, function or class."""
    name = str(getattr(value, "__name__", ""))
    if isinstance(value, ModuleType):
        return name if name.partition(".")[0] in LIBRARIES else None
    home = "numpy" if isinstance(value, np.ufunc) else str(getattr(value, "__module__", ""))
    is_there = home.partition(".")[0] in LIBRARIES and getattr(sys.modules.get(home), name, None) is value
    return f"{home}.{name}" if is_there else None


class _Copier:
    """Copies values, and lists in `seen` all that is in the copies. A module keeps only these `attributes`."""

    def __init__(self, attributes: set[str]) -> None:
        self.attributes, self.mentioned = attributes, set[str]()
        self.seen: list[object] = []
        self.typed_helpers: list[tuple[Any, list[Any]]] = []
        self.is_pinned = True
        self._copies: dict[int, object] = {}

    def copy(self, value: Any) -> Any:
        if id(value) in self._copies:
            self.seen.append(["again", list(self._copies).index(id(value))])
            return self._copies[id(value)]
        if is_jitted(value) and not _library_name(value):
            return self._helper(value)
        if isinstance(value, ModuleType) and not _library_name(value) and "__getattr__" not in vars(value):
            return self._module(value)
        if isinstance(value, tuple):
            self.seen.append(["tuple", len(value), getattr(value, "_fields", None)])
            return getattr(type(value), "_make", tuple)([self.copy(item) for item in value])
        if isinstance(value, np.ndarray | np.generic):
            self.seen.append([repr(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()])
            return value.copy("K")
        self.seen.append(self._describe(value))
        return value

    def _describe(self, value: object) -> object:
        """Of a value that cannot change."""
        if isinstance(value, enum.Enum):
            return value.name, self._describe(type(value))
        if isinstance(value, PLAIN):
            return repr(value)
        if name := _library_name(value):
            return name
        if isinstance(value, enum.EnumType):
            members: dict[str, enum.Enum] = dict(value.__members__)
            return value.__name__, issubclass(value, int), [(name, repr(it.value)) for name, it in members.items()]
        if isinstance(value, type) and issubclass(value, tuple | BaseException):
            return value.__name__, getattr(value, "_fields", None), repr(getattr(value, "_field_defaults", None))
        self.is_pinned = False
        return _THIS_PROCESS, id(value)

    def _module(self, module: ModuleType) -> ModuleType:
        copy = self._copies[id(module)] = ModuleType(f"copy of {module.__name__}")
        names = sorted(self.attributes & vars(module).keys())
        self.seen.append(["module", names])
        vars(copy).update({name: self.copy(vars(module)[name]) for name in names})
        return copy

    def _helper(self, helper: Any) -> Any:
        """A new dispatcher, since the user's own keeps the constants of its first call."""
        function = self._blank(helper.py_func)
        copy = self._copies[id(helper)] = type(helper)(function, helper.locals, helper.targetoptions)
        signatures = [] if helper._can_compile else helper.nopython_signatures
        self.seen.append(["helper", repr(helper.locals), repr(helper.targetoptions), repr(signatures)])
        self._fill(function, helper.py_func)
        if signatures:
            self.typed_helpers.append((copy, signatures))
        return copy

    def function(self, function: Function) -> Function:
        self._fill(copy := self._blank(function), function)
        return copy

    def _blank(self, function: Function) -> FunctionType:
        cells = tuple(CellType() for _ in function.__closure__ or ())
        scope = {"__name__": function.__module__, "__builtins__": builtins}
        return FunctionType(function.__code__, scope, function.__name__, self.copy(function.__defaults__), cells)

    def _fill(self, copy: FunctionType, function: Function) -> None:
        scope, given = copy.__globals__, function.__globals__
        for code in codes(function.__code__):
            constants = [constant for constant in code.co_consts if not isinstance(constant, CodeType)]
            self.mentioned |= {*code.co_names, *(text for text in constants if isinstance(text, str))}
            self.seen.append([code.co_code, code.co_exceptiontable, code.co_names, code.co_varnames, repr(constants)])
            for name in globals_read(code):
                if name in given and name not in scope:
                    self.seen.append(name)
                    scope[name] = self.copy(given[name])
        for cell, original in zip(copy.__closure__ or (), function.__closure__ or (), strict=True):
            cell.cell_contents = self.copy(original.cell_contents)


def frozen(term: Term) -> Term:
    """A plug-in as it is now. Built-in terms, sketches and what is frozen already are returned as they are."""
    if term.is_built_in or term.is_sketch or isinstance(term, Frozen):
        return term
    attributes: set[str] = set()
    while True:  # a module can be handed to a helper, so it needs every attribute that any of the code mentions
        copier = _Copier(attributes)
        functions = {role: copier.function(function) for role, function in term.functions.items()}
        if copier.mentioned <= attributes:
            break
        attributes = attributes | copier.mentioned
    return Frozen(
        term.name,
        functions,
        term.parameters,
        term.memory,
        term.layout,
        axes=term.axes,
        digest=digest(term.memory, list(functions), copier.seen),
        lasting_digests=lasting_digests(term),
        is_pinned=copier.is_pinned,
        typed_helpers=copier.typed_helpers,
    )


def fingerprint(term: Term) -> str:
    """Changes with a plug-in's code, and with the constants and helpers it uses."""
    term = frozen(term)
    return term.digest if isinstance(term, Frozen) else lasting_fingerprint(term)


def lasting_fingerprints(term: Term) -> LastingDigests:
    """Return the digests of a term that stay the same from release to release. A built-in term has its name."""
    if term.is_built_in:
        return LastingDigests(term.name, term.name)
    return term.lasting_digests if isinstance(term, Frozen) else lasting_digests(term)


def lasting_fingerprint(term: Term) -> str:
    """Return what a study or a match remembers of a term."""
    return lasting_fingerprints(term).full


def is_pinned(term: Term) -> bool:
    """Whether the fingerprint covers all that the term does, so that counts may be cached under it."""
    term = frozen(term)
    return term.is_pinned if isinstance(term, Frozen) else term.is_built_in
