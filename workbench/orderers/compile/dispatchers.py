"""Compiles one function of a term, and names the line if that fails."""

import functools
import re
from pathlib import Path
from types import CodeType
from typing import Any

from numba import types

from workbench.errors import InputError
from workbench.kernel.compiler import inline
from workbench.orderers.compile.frozen import Frozen, frozen
from workbench.orderers.compile.guard import guarded
from workbench.orderers.compile.sketches import bridge
from workbench.orderers.term import Function, Term

_DISPATCHERS: dict[object, tuple[Term, Any]] = {}  # with the copy of the term that each was made from


@functools.cache
def _built_in(function: Function) -> Any:
    return inline(function)


def _bind(helper: Any, signatures: list[Any]) -> None:
    if helper._can_compile:
        for signature in signatures:
            helper.compile(signature)
        helper.disable_compile()


def compiled(term: Term, role: str, arguments: tuple[Any, ...]) -> Any:
    """The dispatcher for one of a term's functions. A plug-in is compiled here, so that its errors are its own."""
    term = frozen(term)
    function = term.functions[role]
    if term.is_built_in:
        return _built_in(function)
    key = (term.digest, role, term.place) if isinstance(term, Frozen) else function
    if key not in _DISPATCHERS:
        _DISPATCHERS[key] = term, bridge(function) if term.is_sketch else guarded(function)
    (first, dispatcher), code = _DISPATCHERS[key], function.__code__
    try:
        for helper, signatures in first.typed_helpers if isinstance(first, Frozen) else ():
            _bind(helper, signatures)
        dispatcher.compile(arguments)
    except Exception as error:
        raise InputError(
            f"{code.co_filename}:{_line(error, code)}: {term.name} does not compile: {_cause(error)}"
        ) from None
    result = dispatcher.overloads[arguments].signature.return_type
    if role in ("value", "at_least") and not isinstance(result, types.Integer | types.Boolean | types.Float):
        raise InputError(f"{term.place}: {term.name} must return a number on every path, not {result}")
    return dispatcher


def _line(error: Exception, code: CodeType) -> int:
    location = getattr(error, "loc", None)
    if location is not None and getattr(location, "filename", None) == code.co_filename:
        return location.line
    mentions = re.findall(rf'{re.escape(Path(code.co_filename).name)}(?:", line | \()(\d+)', str(error))
    return int(mentions[-1]) if mentions else code.co_firstlineno


def _cause(error: Exception) -> str:
    lines = [line.strip() for line in re.sub(r"\x1b\[[\d;]*m", "", str(error)).splitlines()]
    if ours := re.search(r"\w+\(\) takes a [\w ]+ as `.*", "\n".join(lines)):  # Numba buries it among its candidates
        return ours[0]
    telling = [line for line in lines if line and not line.startswith("Failed in")] or [type(error).__name__]
    cause = " ".join(telling[:2]) if telling[0].endswith(":") else telling[0]
    return re.sub(r"Record\(.*\)", "own", cause)
