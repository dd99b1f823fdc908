"""The one way into Numba: shared options, signatures from annotations, and a disk cache that cannot go stale."""

import functools
import hashlib
import inspect
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core.errors import TypingError
from numba.core.registry import CPUDispatcher

from workbench.files import PACKAGE, cache_folder
from workbench.kernel.linking import Part, PartCompiler, Whole, WholeCompiler
from workbench.kernel.store import Store

Function = TypeVar("Function", bound=Callable[..., Any])

# Without Numba's runtime there is no allocation, and so no reference counting.
OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
PART_OPTIONS = OPTIONS | {"no_cpython_wrapper": True, "pipeline_class": PartCompiler}


@functools.cache
def source_digest(package: str) -> str:
    """A hash of everything that compiled code in this package of ours can depend on."""
    folders = {"kernel", package, *(["orderers"] if package != "kernel" else [])}
    paths = [path for name in sorted(folders) for path in sorted((PACKAGE / name).rglob("*"))]
    sources = [path.read_bytes() for path in paths if path.suffix in (".py", ".txt")]
    return hashlib.sha256(b"\0".join(sources)).hexdigest()[:16]


def compiled_folder(package: str) -> Path:
    return cache_folder() / "compiled" / f"{package}-{source_digest(package)}"


def refuse_floats(function: Callable[..., Any], given: Sequence[object]) -> None:
    """Numba would cut the fraction off an argument that is declared `int`."""
    for argument, kind in zip(inspect.signature(function).parameters.values(), given, strict=False):
        if argument.annotation is int and isinstance(kind, numba.types.Float):
            wanted = f"{function.__name__}() takes a whole number as `{argument.name}`"
            raise TypingError(f"{wanted}, not a float; use // or int()")


@functools.cache
def numba_type(annotation: Any) -> Any:
    if isinstance(annotation, np.dtype):
        return numba.from_dtype(annotation)
    return {int: numba.int64, bool: numba.boolean}.get(annotation)


class _Function(CPUDispatcher):
    """Python calls a whole, which holds all its callees. Compiled code calls a part, which is quick to make."""

    def __init__(self, py_func: Any, locals: Any = None, targetoptions: Any = None, cache: Path | None = None) -> None:
        super().__init__(py_func, locals, targetoptions, WholeCompiler)
        self._cache = Store(py_func, cache, Whole)

    @functools.cached_property
    def _part(self) -> Any:
        part = CPUDispatcher(self.py_func, None, self.targetoptions | {"no_cpython_wrapper": True}, PartCompiler)
        part._cache = Store(self.py_func, self._cache.folder, Part)
        part._compiling_counter = self._compiling_counter  # by which Numba tells a recursive call
        return part

    @functools.cached_property
    def _declared(self) -> tuple[Any, ...]:
        return tuple(numba_type(argument.annotation) for argument in self._compiler.pysig.parameters.values())

    def declared_part(self) -> Any:
        self._part.compile(self._declared)
        return self._part.overloads[self._declared]

    def get_call_template(self, arguments: Sequence[object], keywords: object) -> object:
        """Left alone, Numba compiles a function again for each literal and each integer width it is called with."""
        if None in self._declared:
            return self._part.get_call_template(arguments, keywords)
        refuse_floats(self.py_func, arguments)
        return self._part.get_call_template(self._declared, {})

    def get_overload(self, signature: object) -> object:
        return self._part.get_overload(signature)


def compile_lazily(function: Callable[..., Any], cache: Path | None, **options: Any) -> Any:
    """A Numba dispatcher for code of our own, kept on disk in `cache` if that is given."""
    return _Function(function, None, OPTIONS | options | {"nopython": True}, cache)


def compile_in_full(function: Callable[..., Any], **options: Any) -> Any:
    """A dispatcher for code that may use all of Numba, its runtime too."""
    dispatcher = numba.njit(**OPTIONS | {"_nrt": True, "no_cpython_wrapper": True} | options)(function)
    dispatcher._cache = Store(function, None, Whole)
    return dispatcher


_folder_of = functools.cache(compiled_folder)


def _compile(function: Callable[..., Any], **options: Any) -> Any:
    return compile_lazily(function, _folder_of(function.__module__.split(".")[1]), **options)


def jit(function: Function) -> Function:
    """Compile on first use. A recursive call must pass exactly the annotated types."""
    return _compile(function, forceinline=False)  # or it inherits that from the first caller


def compile_now(function: Any) -> None:
    """Compile a function that `jit` has made, for the types that its annotations name."""
    function.compile(function._declared)


def inline(function: Function) -> Function:
    """Like `jit`, and always expanded in its callers."""
    return _compile(function, forceinline=True)
