"""Keeps compiled functions on disk, a file for each, with a checksum. A damaged one is compiled again."""

import copy
import functools
import importlib
import pickle
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding
from numba.core import serialize, sigutils
from numba.core.caching import NullCache
from numba.core.compiler import compile_result
from numba.core.runtime import _nrt_python

from workbench.errors import InputError
from workbench.files import digest, write_whole
from workbench.kernel.linking import Part

BLAS = "scipy.linalg.cython_blas"
_unwanted: set[str] = set()


def do_without_blas() -> None:
    """Keep Numba from importing SciPy's linear algebra when it first compiles, which is slow and never used."""
    _unwanted.add(BLAS)


def _before_compiling() -> None:
    if BLAS in _unwanted and BLAS not in sys.modules:
        sys.modules[BLAS] = None  # type: ignore[assignment]
        try:
            importlib.import_module("numba.np.arraymath")
        finally:
            del sys.modules[BLAS]


@functools.cache
def _link_runtime() -> None:
    """Name the functions of Numba's runtime, as it does itself only when it gets ready to compile."""
    for name, address in _nrt_python.c_helpers.items():
        binding.add_symbol(name if name.startswith("_") else f"NRT_{name}", address)


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)


class Store(NullCache):
    """In place of Numba's own cache, which sets up the whole compiler even to load a function."""

    def __init__(self, function: Callable[..., Any], folder: Path | None, library: type[Part]) -> None:
        self.function, self.library = function, library
        self.folder = None if function.__closure__ else folder

    def _path(self, signature: Any, context: Any) -> Path | None:
        function, arguments = self.function, sigutils.normalize_signature(signature)[0]
        machine = numba.__version__, sys.implementation.cache_tag, context.codegen().magic_tuple()
        key = digest(function.__code__.co_firstlineno, list(map(str, arguments)), machine)[:16]
        name = f"{function.__module__}.{function.__name__}-{key}.{self.library.__name__.lower()}"
        return self.folder and self.folder / name

    def _read(self, path: Path | None) -> Any:
        with suppress(OSError):
            content = path.read_bytes() if path else b""
            if len(content) > 4 and content[-4:] == _checksum(content[:-4]):
                return pickle.loads(content[:-4])
        return None

    def load_overload(self, signature: Any, context: Any) -> Any:
        if not (stored := self._read(self._path(signature, context))):
            return _before_compiling()
        code, description, environment, signature = stored
        _link_runtime()
        library = self.library(context.codegen(), self.function.__name__, code)
        return compile_result(
            typing_context=context.typing_context,
            target_context=context,
            entry_point=library.executable(description, environment),
            library=library,
            fndesc=description,
            environment=environment,
            signature=signature,
            objectmode=False,
            lifted=(),
        )

    def save_overload(self, signature: Any, result: Any) -> None:
        if path := self._path(signature, result.target_context):
            if result.library.has_dynamic_globals:
                raise ValueError(f"{self.function.__name__} holds an address of this process; use `native.lookup`")
            description = copy.copy(result.fndesc)
            description.typemap = description.calltypes = None
            content = serialize.dumps((result.library.code, description, result.environment, result.signature))
            with suppress(OSError, InputError):  # a cache that cannot be written costs only time
                write_whole(path, content + _checksum(content))
