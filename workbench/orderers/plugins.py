"""Users' own terms and evaluations: loading their files, compiling them, and naming the line of a fault."""

import functools
import re
import runpy
import traceback
import types as python_types
from pathlib import Path
from typing import Any

import numpy as np
from numba import types

from workbench.errors import InputError
from workbench.files import digest
from workbench.kernel.compiler import compile_lazily, inline
from workbench.orderers.compile.guard import guarded
from workbench.orderers.compile.sketches import bridge
from workbench.orderers.term import Function, Term

_DISPATCHERS: dict[object, Any] = {}


def load_plugin(path: str | Path) -> None:
    """Run a Python file, so that the terms and evaluations in it can be named."""
    if not Path(path).is_file():
        raise InputError(f"{path}: no such plug-in file")
    try:
        runpy.run_path(str(path), run_name=f"plugin_{digest(str(path))}")
    except InputError:
        raise
    except SyntaxError as error:
        raise InputError(f"{error.filename or path}:{error.lineno}: {error.msg}") from None
    except (Exception, SystemExit) as error:
        raise fault(error, str(path)) from None


def fault(error: BaseException, file: str) -> InputError:
    """An error that names the last line of `file` on the traceback."""
    lines = [f":{step.lineno}" for step in traceback.extract_tb(error.__traceback__) if step.filename == file]
    return InputError(f"{file}{lines[-1] if lines else ''}: {type(error).__name__}: {error}")


def _contents(value: Any, names: tuple[str, ...], seen: set[int]) -> Any:
    """All that Numba freezes into compiled code when it meets this value."""
    value = getattr(value, "py_func", value)
    if isinstance(value, python_types.CodeType):
        return value.co_code.hex(), value.co_names, [_contents(constant, (), seen) for constant in value.co_consts]
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, tuple):
        return [_contents(item, names, seen) for item in value]
    if not isinstance(value, python_types.FunctionType | python_types.ModuleType):
        return repr(value) if not callable(value) else getattr(value, "__name__", repr(value))
    if id(value) in seen:
        return value.__name__
    seen.add(id(value))
    if isinstance(value, python_types.ModuleType):
        return {name: _contents(vars(value)[name], names, seen) for name in names if name in vars(value)}
    if (value.__module__ or "").partition(".")[0] in ("workbench", "numpy", "numba"):
        return value.__name__
    names = _names(value.__code__)
    used = [value.__globals__.get(name) for name in names] + [cell.cell_contents for cell in value.__closure__ or ()]
    return _contents((value.__code__, value.__defaults__, *used), names, seen)


def _names(code: python_types.CodeType) -> tuple[str, ...]:
    inner = [constant for constant in code.co_consts if isinstance(constant, python_types.CodeType)]
    return code.co_names + tuple(name for nested in inner for name in _names(nested))


def fingerprint(term: Term) -> str:
    """Changes with a plug-in's code, and with the constants and helpers it uses."""
    if term.is_built_in:
        return term.name
    return digest(term.memory, {role: _contents(function, (), set()) for role, function in term.functions.items()})


def lasting_fingerprint(term: Term) -> str:
    """What a study or a match remembers of a term. It stays the same from release to release."""
    return fingerprint(term)


@functools.cache
def _built_in(function: Function, has_weights: bool) -> Any:
    # Numba's symbols do not tell records of different shapes apart across processes, so those stay off the disk.
    return compile_lazily(function, None, forceinline=True) if has_weights else inline(function)


def compiled(term: Term, role: str, arguments: tuple[Any, ...]) -> Any:
    """The dispatcher for one of a term's functions. A plug-in is compiled here, so that its errors are its own."""
    function = term.functions[role]
    if term.is_built_in:
        return _built_in(function, term.layout is not None)
    key = function if term.is_sketch else (fingerprint(term), role, term.place)
    if key not in _DISPATCHERS:
        _DISPATCHERS[key] = bridge(function) if term.is_sketch else guarded(function)
    dispatcher, code = _DISPATCHERS[key], function.__code__
    try:
        dispatcher.compile(arguments)
    except Exception as error:
        raise InputError(
            f"{code.co_filename}:{_line(error, code)}: {term.name} does not compile: {_cause(error)}"
        ) from None
    result = dispatcher.overloads[arguments].signature.return_type
    if role in ("value", "at_least") and not isinstance(result, types.Integer | types.Boolean | types.Float):
        raise InputError(f"{term.place}: {term.name} must return a number on every path, not {result}")
    return dispatcher


def _line(error: Exception, code: python_types.CodeType) -> int:
    location = getattr(error, "loc", None)
    if location is not None and getattr(location, "filename", None) == code.co_filename:
        return location.line
    mentions = re.findall(rf'{re.escape(Path(code.co_filename).name)}(?:", line | \()(\d+)', str(error))
    return int(mentions[-1]) if mentions else code.co_firstlineno


def _cause(error: Exception) -> str:
    lines = [line.strip() for line in re.sub(r"\x1b\[[\d;]*m", "", str(error)).splitlines()]
    telling = [line for line in lines if line and not line.startswith("Failed in")] or [type(error).__name__]
    cause = " ".join(telling[:2]) if telling[0].endswith(":") else telling[0]
    return re.sub(r"Record\(.*\)", "own", cause)
