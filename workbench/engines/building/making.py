"""Running a build's command."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from workbench.engines.building.recipes import EXE, EXE_NAME
from workbench.engines.building.trees import Tree
from workbench.engines.watchdog import Group
from workbench.errors import SideFailed
from workbench.files import writing
from workbench.measure.executors import cores

LOG_LINES = 12  # that a failed build shows
LINES_BEFORE = 3  # of those, before the first error
ERROR = re.compile(r"\b(error|fatal)\b(?!\.)|undefined reference|\.go:\d+:\d+: |not found|No such file", re.IGNORECASE)
COMPILERS = ("cc", "c++", "gcc", "g++", "clang", "clang++")
FIXED_DATE = "1000000000"  # compilers take it for __DATE__ and __TIME__, so that two builds can be compared


def environment_in(tree: Tree, environment: Mapping[str, str]) -> dict[str, str]:
    """The user's variables, for a build or an engine that must keep to this tree."""
    variables = {name: tree.redirected(value) for name, value in environment.items()}
    variables["GIT_CEILING_DIRECTORIES"] = str(tree.root.parent)
    for name in ("CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"):
        variables.pop(name, None)
    return variables


def with_compiler_cache(environment: Mapping[str, str], folder: Path) -> dict[str, str]:
    """The variables, with a PATH on which `compiler_cache.py` stands in for each compiler."""
    folder.mkdir(exist_ok=True)
    path = environment.get("PATH", os.defpath)
    script = Path(__file__).with_name("compiler_cache.py")
    for name in COMPILERS:
        if compiler := shutil.which(name, path=path):
            command = shlex.join([sys.executable, "-I", "-S", str(script), str(folder), compiler])
            (folder / name).write_text(f'#!/bin/sh\nPATH={shlex.quote(path)} exec {command} "$@"\n')
            (folder / name).chmod(0o700)
    return {**environment, "PATH": f"{folder}{os.pathsep}{path}"}


def _first_error(log: Path) -> list[str]:
    lines = log.read_text(errors="replace").splitlines()
    errors = [number for number, line in enumerate(lines) if ERROR.search(line) and " -W" not in line]
    if not errors:
        return lines[-LOG_LINES:]
    first = max(errors[0] - LINES_BEFORE, 0)
    return lines[first : first + LOG_LINES]


def make(command: str, tree: Tree, environment: Mapping[str, str], failed_log: Path) -> None:
    """Run the command in the tree. The first line of an error has nothing of the command, which may hold a token."""
    variables = {"MAKEFLAGS": f"-j{cores()}", "SOURCE_DATE_EPOCH": FIXED_DATE, **environment_in(tree, environment)}
    if re.search(r"(^|&& )cargo ", command):  # this overrides Cargo's own settings, which may name a shared folder
        subfolder = re.match(r"cd ([\w./-]+) &&", command)
        variables["CARGO_TARGET_DIR"] = str(tree.folder / (subfolder[1] if subfolder else "") / "target")
    spelled = command.replace(EXE, EXE_NAME)
    log = tree.root.with_suffix(".log")
    with writing(log), log.open("wb") as output, closing(Group()) as group:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        status = group.start(tree.redirected(spelled), shell=True, cwd=tree.folder, env=variables, **streams).wait()
    if status:
        lines = _first_error(log)
        log.replace(failed_log)
        cause = f"{tree.source.origin}: the build failed with status {status}; its output is in {failed_log}"
        raise SideFailed("\n".join([cause, f"$ {spelled}", *lines]))
    log.unlink()
