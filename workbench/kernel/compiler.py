"""The one way into Numba: shared options, signatures from annotations, and a disk cache that cannot go stale."""

import functools
import hashlib
import importlib
import inspect
import io
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core.caching import IndexDataCacheFile
from numba.core.errors import TypingError

from workbench.files import PACKAGE, cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

# Without Numba's runtime there is no allocation, and so no reference counting.
OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
NO_FRACTION = "takes a whole number"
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


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)


def _is_whole(path: str) -> bool:
    try:
        content = Path(path).read_bytes()
    except OSError:
        return False
    return len(content) > 4 and content[-4:] == _checksum(content[:-4])


class _CheckedFiles(IndexDataCacheFile):
    """Numba's cache files, each with a checksum at its end. A damaged one counts as missing, and is written again."""

    @contextmanager
    def _open_for_write(self, path: str) -> Iterator[io.BytesIO]:
        yield (buffer := io.BytesIO())
        with super()._open_for_write(path) as file:
            file.write(buffer.getvalue() + _checksum(buffer.getvalue()))

    def _load_index(self) -> dict[object, str]:
        return super()._load_index() if _is_whole(self._index_path) else {}

    def _load_data(self, name: str) -> object:
        return super()._load_data(name) if _is_whole(self._data_path(name)) else None


def compile_lazily(function: Callable[..., Any], cache: Path | None, **options: Any) -> Any:
    """A Numba dispatcher, kept on disk in `cache` if that is given."""
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache or "")
    try:
        dispatcher = numba.njit(cache=cache is not None, **OPTIONS | options)(function)
    finally:
        numba.config.CACHE_DIR = usual
    if cache is not None:
        dispatcher._cache._cache_file.__class__ = _CheckedFiles
    return dispatcher


def refuse_floats(function: Callable[..., Any], given: Sequence[object]) -> None:
    """Numba would cut the fraction off an argument that is declared `int`."""
    for argument, kind in zip(inspect.signature(function).parameters.values(), given, strict=False):
        if argument.annotation is int and isinstance(kind, numba.types.Float):
            raise TypingError(f"{function.__name__}() {NO_FRACTION} as `{argument.name}`, not a float; use // or int()")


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

        def as_declared(arguments: Sequence[object], _keywords: object) -> object:
            refuse_floats(function, arguments)
            return resolve(declared, {})

        dispatcher.get_call_template = as_declared
    return dispatcher


def jit(function: Function) -> Function:
    """Compile on first use. A recursive call must pass exactly the annotated types."""
    return _compile(function, forceinline=False)  # or it inherits that from the first caller


def inline(function: Function) -> Function:
    """Like `jit`, and always expanded in its callers."""
    return _compile(function, forceinline=True)
