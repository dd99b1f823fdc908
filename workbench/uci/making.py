"""Running a build's command, and finding the program that it made."""

import os
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from workbench.errors import InputError
from workbench.files import writing
from workbench.measure.executors import cores
from workbench.sources.recipes import EXE
from workbench.uci.checkout import environment
from workbench.uci.watchdog import Group

LOG_LINES = 12  # that a failed build shows
ERROR = re.compile(r"\berror\b(?!\.)|undefined reference|\.go:\d+:\d+: |not found|No such file", re.IGNORECASE)
SCRIPT = re.compile(r"python3? ([^&|;]+\.py)")
BY_PRODUCTS = {"CMakeFiles", "deps", "incremental", ".fingerprint", ".git"}  # folders


def command_of(program: Path) -> list[str]:
    return [sys.executable, str(program)] if program.suffix == ".py" else [str(program)]


def _executables(tree: Path) -> dict[Path, int]:
    """With the times at which they were written."""
    found = {}
    for folder, inner, names in os.walk(tree):
        inner[:] = [
            name for name in inner if name not in BY_PRODUCTS and (name, Path(folder).name) != ("build", "release")
        ]
        for path in (Path(folder, name) for name in names):
            is_foreign = (path.suffix == ".exe") != (os.name == "nt") or path.suffix in (".so", ".dylib", ".o")
            if not is_foreign and path.is_file() and os.access(path, os.X_OK):
                found[path] = path.stat().st_mtime_ns
    return found


def named(tree: Path, exe: str) -> Path | None:
    """Wherever the build left it, as `make -C src` does."""
    found = [path for path in tree.rglob(f"{exe}*") if path.name.removesuffix(".exe") == exe]
    return min(filter(Path.is_file, found), key=lambda path: (len(path.parts), path), default=None)


def _first_error(log: Path) -> list[str]:
    lines = log.read_text(errors="replace").splitlines()
    first = next((number for number, line in enumerate(lines) if ERROR.search(line) and " -W" not in line), None)
    return lines[-LOG_LINES:] if first is None else lines[first : first + LOG_LINES]


def make(command: str, exe: str, tree: Path, folder: Path, log: Path, place: str) -> Path:
    """The command runs in `folder`, and may leave its program anywhere in `tree`."""
    if script := SCRIPT.fullmatch(command):
        if not (folder / script[1]).is_file():
            raise InputError(f"{place}: has no script {script[1]}")
        return folder / script[1]
    before = {} if EXE in command else _executables(tree)
    variables = {"MAKEFLAGS": f"-j{cores()}", **environment()}
    spelled = command.replace(EXE, exe)
    with writing(log), log.open("wb") as output, closing(Group()) as group:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        status = group.start(spelled, shell=True, cwd=folder, env=variables, **streams).wait()
    if status:
        cause = f"failed with status {status}"
    elif EXE in command:
        if program := named(tree, exe):
            return program
        cause = f"made no file named {exe}"
    else:
        made = sorted(path for path, time in _executables(tree).items() if before.get(path) != time)
        if len(made) == 1:
            return made[0]
        programs = ", ".join(str(path.relative_to(tree)) for path in made[:5]) or "none"
        cause = f"must make one program, and made {programs}; give --build, a command that names it {EXE}"
    raise InputError("\n".join([f"{place}: `{spelled}` {cause}; its output is in {log}", *_first_error(log)]))
