"""Users' own terms and evaluations: loading their files, and all that other packages need of a plug-in."""

import ast
import importlib
import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from workbench.errors import InputError
from workbench.files import digest
from workbench.orderers.compile.dispatchers import compiled
from workbench.orderers.compile.frozen import fingerprint, frozen, is_pinned, lasting_fingerprint
from workbench.orderers.term import Term

__all__ = ["compiled", "fault", "files_of", "fingerprint", "frozen", "is_pinned", "lasting_fingerprint", "load_plugin"]

FILES = "__plugin_files__"  # the global in which a plug-in's modules keep the files as they were loaded

_NEIGHBOURS: set[str] = set()  # the modules that plug-ins imported from beside themselves


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let a plug-in import the modules beside it, as they are now."""
    while _NEIGHBOURS:
        sys.modules.pop(_NEIGHBOURS.pop(), None)
    importlib.invalidate_caches()
    before = set(sys.modules)
    usual = sys.dont_write_bytecode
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
            top = name.partition(".")[0]
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            if top not in before and (file == folder / f"{top}.py" or file.is_relative_to(folder / top)):
                _NEIGHBOURS.add(name)


def _imported(source: bytes) -> set[str]:
    nodes = list(ast.walk(ast.parse(source)))
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    return {name.partition(".")[0] for name in names} - {"workbench"}


def _neighbours(source: bytes, folder: Path) -> Iterator[tuple[Path, ModuleType]]:
    """The loaded modules in a folder that this source imports."""
    tops = _imported(source)
    for name, module in sorted(sys.modules.copy().items()):
        if (top := name.partition(".")[0]) in tops:
            file = Path(getattr(module, "__file__", None) or "")
            if file.suffix == ".py" and (file == folder / f"{top}.py" or file.is_relative_to(folder / top)):
                yield file, module


def _add_neighbours(files: dict[str, bytes], source: bytes, folder: Path) -> None:
    for file, module in _neighbours(source, folder):
        if (name := file.relative_to(folder).as_posix()) not in files and file.is_file():
            files[name], vars(module)[FILES] = file.read_bytes(), files
            _add_neighbours(files, files[name], folder)


def files_of(term: Term) -> dict[str, bytes]:
    """The file that `load_plugin` ran for a term, then the modules beside it that it imports. Empty if it ran none."""
    return term.functions["value"].__globals__.get(FILES, {})


def load_plugin(path: str | Path) -> None:
    """Run a Python file of your own, so that the terms, rules, evaluations and searches in it can be used by name."""
    if not Path(path).is_file():
        raise InputError(f"{path}: no such plug-in file")
    try:
        folder = Path(path).resolve().parent
        source = Path(path).read_bytes()
        files = {Path(path).name: source}
        with _importing_from(folder):
            runpy.run_path(str(path), {FILES: files}, f"plugin_{digest(str(path))}")
        _add_neighbours(files, source, folder)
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
