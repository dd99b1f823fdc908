"""The one way into Numba: shared options, signatures from annotations, and a disk cache that cannot go stale."""

import functools
import hashlib
import importlib
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np

from workbench.files import PACKAGE, cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

# Without Numba's runtime there is no allocation, and so no reference counting.
OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
BLAS = "scipy.linalg.cython_blas"


def do_without_blas() -> None:
    """Keep Numba from importing SciPy's linear algebra, which takes a sixth of a short command and is never used."""
    if BLAS not in sys.modules:
        sys.modules[BLAS] = None  # type: ignore[assignment]
        try:
            importlib.import_module("numba.np.arraymath")
        finally:
            del sys.modules[BLAS]


@functools.cache
def source_digest(package: str) -> str:
    """A hash of everything that compiled code in this package of ours can depend on."""
    folders = {"kernel", package, *(["orderers"] if package != "kernel" else [])}
    paths = [path for name in sorted(folders) for path in sorted((PACKAGE / name).rglob("*"))]
    sources = [path.read_bytes() for path in paths if path.suffix in (".py", ".txt")]
    return hashlib.sha256(b"\0".join(sources)).hexdigest()[:16]


def compiled_folder(package: str) -> Path:
    return cache_folder() / "compiled" / f"{package}-{source_digest(package)}"


def compile_lazily(function: Callable[..., Any], cache: Path | None, **options: Any) -> Any:
    """A Numba dispatcher, kept on disk in `cache` if that is given."""
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache or "")
    try:
        return numba.njit(cache=cache is not None, **OPTIONS | options)(function)
    finally:
        numba.config.CACHE_DIR = usual


@functools.cache
def numba_type(annotation: Any) -> Any:
    if isinstance(annotation, np.dtype):
        return numba.from_dtype(annotation)
    return {int: numba.int64, bool: numba.boolean}.get(annotation)


def _compile(function: Callable[..., Any], **options: Any) -> Any:
    dispatcher = compile_lazily(function, compiled_folder(function.__module__.split(".")[1]), **options)
    declared = tuple(numba_type(argument.annotation) for argument in inspect.signature(function).parameters.values())
    if None not in declared:
        # Left alone, Numba compiles a function again for each literal and each integer width it is called with.
        resolve = dispatcher.get_call_template
        dispatcher.get_call_template = lambda _arguments, _keywords: resolve(declared, {})
    return dispatcher


def jit(function: Function) -> Function:
    """Compile on first use. A recursive call must pass exactly the annotated types."""
    return _compile(function, forceinline=False)  # or it inherits that from the first caller


def inline(function: Function) -> Function:
    """Like `jit`, and always expanded in its callers."""
    return _compile(function, forceinline=True)
