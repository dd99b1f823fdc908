"""The digest of a plug-in that stored studies and matches hold. It must not change for a plug-in that has not."""

import enum
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from workbench.files import digest
from workbench.orderers.bytecode import codes
from workbench.orderers.term import Term

NAMED_ONLY = ("workbench", "numpy", "numba")  # their functions count by name
LIBRARIES = {*NAMED_ONLY, "chess", *sys.stdlib_module_names}


class LastingDigests(NamedTuple):
    """A plug-in's digest without `_Walk.remainder`, and with it. For most plug-ins the two are the same."""

    without_remainder: str
    full: str


def _is_users(module: str) -> bool:
    return module.partition(".")[0] not in LIBRARIES


class _Walk:
    """Collects what a function uses. `contents` skips enums and later readers of a module; `remainder` adds them."""

    def __init__(self) -> None:
        self.seen: set[int] = set()
        self.names: set[str] = set()  # that any of the code mentions
        self.enums: list[enum.EnumType] = []
        self.modules: dict[ModuleType, set[str]] = {}  # the user's own, with the names that were looked up in each

    def contents(self, value: Any, names: tuple[str, ...]) -> object:
        value = getattr(value, "py_func", value)
        if isinstance(value, CodeType):
            return value.co_code.hex(), value.co_names, [self.contents(constant, ()) for constant in value.co_consts]
        if isinstance(value, np.ndarray):
            return value.tolist()
        if isinstance(value, tuple):
            return [self.contents(item, names) for item in value]
        if isinstance(value, enum.EnumType) and _is_users(value.__module__):
            self.enums.append(value)
        if not isinstance(value, FunctionType | ModuleType):
            return repr(value) if not callable(value) else getattr(value, "__name__", repr(value))
        if id(value) in self.seen:
            return value.__name__
        self.seen.add(id(value))
        if isinstance(value, ModuleType):
            if _is_users(value.__name__):
                self.modules[value] = set(names)
            lazy = value.__all__ if value.__name__ == "workbench" else ()  # there only once something has used them
            found = [name for name in names if name in vars(value) and name not in lazy]
            return {name: self.contents(vars(value)[name], names) for name in found}
        if (value.__module__ or "").partition(".")[0] in NAMED_ONLY:
            return value.__name__
        names = tuple(name for code in codes(value.__code__) for name in code.co_names)
        self.names.update(names)
        used = [value.__globals__.get(name) for name in names] + [it.cell_contents for it in value.__closure__ or ()]
        return self.contents((value.__code__, value.__defaults__, *used), names)

    def _unread(self) -> list[tuple[ModuleType, str]]:
        names = sorted(self.names)
        return [(it, name) for it, read in self.modules.items() for name in names if name in vars(it).keys() - read]

    def remainder(self) -> Iterator[object]:
        """What `contents` passed over, which for most plug-ins is nothing."""
        while unread := self._unread():
            for module, name in unread:
                self.modules[module].add(name)
                yield name, self.contents(vars(module)[name], ())
        yield from (repr(dict(members.__members__)) for members in self.enums)


def lasting_digests(term: Term) -> LastingDigests:
    """Take the digests of a plug-in's code, and of the constants and helpers that it uses."""
    walks = {role: _Walk() for role in term.functions}
    contents = {role: walks[role].contents(function, ()) for role, function in term.functions.items()}
    remainder = [part for walk in walks.values() for part in walk.remainder()]
    return LastingDigests(digest(term.memory, contents), digest(term.memory, contents, *remainder))
