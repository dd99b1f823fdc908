"""Compiles the generated source of a hook, once in a process, and once on a machine if it calls no plug-in."""

import math
import sys
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType

from workbench.files import write_whole
from workbench.kernel.compiler import compile_lazily, inline
from workbench.kernel.constants import MAX_SCORE
from workbench.kernel.native import arguments_apart, readable
from workbench.kernel.records import hook_address

COMPILING = threading.RLock()
_ADDRESSES: dict[str, int] = {}


@inline
def whole(value: float) -> int:
    """What a plug-in returns, rounded down and kept within a score's range."""
    if value != value:
        raise ValueError("the result is not a number")
    return math.floor(min(max(value + 0, -MAX_SCORE), MAX_SCORE))


def generated_hook(
    name: str, key: str, text: str, scope: Callable[[], Mapping[str, object]], cache: Path | None
) -> int:
    """The address of the function `name` in `text`. `key` stands for the text and for all that `scope` gives it."""
    module_name = f"hook_{key}_{name}"
    with COMPILING:
        if module_name not in _ADDRESSES:
            module = sys.modules[module_name] = ModuleType(module_name)  # Numba finds cached code's globals by this
            vars(module).update(scope(), arguments_apart=arguments_apart, readable=readable)
            path = (cache or Path()) / "generated" / f"{module_name}.py"
            if cache and not (path.is_file() and path.read_bytes() == text.encode()):
                write_whole(path, text)
            exec(compile(text, path, "exec"), vars(module))
            vars(module)[name] = compile_lazily(vars(module)[name], cache, no_cpython_wrapper=True)
            _ADDRESSES[module_name] = hook_address(vars(module)[name])
    return _ADDRESSES[module_name]
