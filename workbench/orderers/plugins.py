"""Users' own terms and evaluations: loading their files, and all that other packages need of a plug-in."""

import importlib
import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from workbench.errors import InputError
from workbench.files import digest
from workbench.orderers.compile.dispatchers import compiled
from workbench.orderers.compile.frozen import fingerprint, frozen, is_pinned, lasting_fingerprint

__all__ = ["compiled", "fault", "fingerprint", "frozen", "is_pinned", "lasting_fingerprint", "load_plugin"]

_NEIGHBOURS: set[str] = set()  # the modules that plug-ins imported from beside themselves


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let a plug-in import the modules beside it, as they are now."""
    while _NEIGHBOURS:
        sys.modules.pop(_NEIGHBOURS.pop(), None)
    importlib.invalidate_caches()
    before, usual = set(sys.modules), sys.dont_write_bytecode
    added = str(folder) not in sys.path
    sys.path += [str(folder)] * added
    sys.dont_write_bytecode = True  # Python would take it for fresh after an edit within the same second
    try:
        yield
    finally:
        sys.dont_write_bytecode = usual
        if added and str(folder) in sys.path:
            sys.path.remove(str(folder))
        for name in set(sys.modules) - before:
            top, file = name.partition(".")[0], Path(getattr(sys.modules[name], "__file__", None) or "")
            if top not in before and (file == folder / f"{top}.py" or file.is_relative_to(folder / top)):
                _NEIGHBOURS.add(name)


def load_plugin(path: str | Path) -> None:
    """Run a Python file, so that the terms and evaluations in it can be named."""
    if not Path(path).is_file():
        raise InputError(f"{path}: no such plug-in file")
    try:
        with _importing_from(Path(path).resolve().parent):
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
