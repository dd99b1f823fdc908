"""How to start what was built: by the command that was given or found, or else as the program that the build made."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from workbench.engines.building import mentions
from workbench.engines.building.recipes import EXE, EXE_NAME, Recipe, split_folder
from workbench.engines.building.selection import is_native
from workbench.engines.building.trees import BY_PRODUCTS, LIBRARIES, Tree
from workbench.engines.numbers.lexing import is_compiled
from workbench.engines.process import Launch
from workbench.errors import InputError
from workbench.files import quoted

NEEDS_A_SHELL = re.compile(r"^\w+=|[&|;<>$`]")
PYTHON = re.compile(r"(?<!\S)python3?(?=\s)")


def _is_executable(path: Path) -> bool:
    is_library = not set(path.suffixes).isdisjoint(LIBRARIES)
    is_for_this_system = (path.suffix == ".exe") == (os.name == "nt")
    return is_for_this_system and not is_library and path.is_file() and os.access(path, os.X_OK)


def _programs(tree: Tree, made: Collection[str]) -> list[Path]:
    paths = [tree.folder / name for name in sorted(made) if not BY_PRODUCTS.search(name)]
    return list(filter(_is_executable, paths))


def _named_program(tree: Tree, made: Collection[str]) -> Path:
    """The file `{exe}`, wherever the build has left it."""
    names = [name for name in made if PurePosixPath(name).name.removesuffix(".exe") == EXE_NAME]
    if not names:
        raise InputError(f"{tree.source.origin}: the build made no file named {EXE_NAME}, which {EXE} stands for")
    return tree.folder / min(names, key=lambda name: (name.count("/"), name))


def _likeliest_program(tree: Tree, made: Collection[str]) -> Path:
    """The only program that the build has made; or the script that starts another; or the one that speaks UCI."""
    programs = _programs(tree, made)
    launchers = []
    for program in programs:
        script = mentions.text_of(program)
        if any(mentions.names_exactly(script, other) for other in programs if other != program):
            launchers.append(program)
    speaking = [program for program in programs if b"uciok" in program.read_bytes()]
    for candidates in (programs, launchers, speaking):
        if len(candidates) == 1:
            return candidates[0]
    listed = ", ".join(map(tree.name_of, programs[:5])) or "none"
    advice = "give --run, the command that starts the engine"
    raise InputError(f"{tree.source.origin}: the build must make one program, and made {listed}; {advice}")


def _built_program(tree: Tree, made: Collection[str], recipe: Recipe) -> Path:
    return _named_program(tree, made) if EXE in recipe.build else _likeliest_program(tree, made)


def _working_folder(tree: Tree, program: Path, recipe: Recipe) -> Path:
    """Beside the program, or where it was built: whichever has more of the files that the program names."""
    content = program.read_bytes()
    data_files = [Path(os.path.normpath(tree.folder / name)) for name in tree.source.hashes if not is_compiled(name)]
    beside = Path(os.path.normpath(program.parent))
    built_in = Path(os.path.normpath(tree.folder / split_folder(recipe.build)[0]))

    def named_files(folder: Path) -> int:
        inside = [path.relative_to(folder) for path in data_files if path.is_relative_to(folder) and path.suffix]
        return sum(os.fsencode(path.as_posix()) in content for path in inside)

    is_in_source = any(path.parent == beside for path in data_files)
    return max([beside, built_in] if is_in_source else [built_in, beside], key=named_files)


def _located(word: str, folder: Path, tree: Tree) -> str:
    """The whole path of a command's program. One in a virtual environment is only in the user's own folder."""
    if PYTHON.match(f"{word} "):
        return sys.executable
    is_bare = Path(word).name == word
    places = [shutil.which(word)] if is_bare else []
    places.append(shutil.which(folder / word))
    users_own = tree.source.origin.path / word
    if (users_own.parent.parent / "pyvenv.cfg").exists():
        places.append(shutil.which(users_own))
    found = next(filter(None, places), None)
    if found is None:
        cause = "not executable; use chmod +x" if mentions.is_file(folder / word) else "no such program"
        raise InputError(f"{tree.source.origin}: run: {word}: {cause}")
    return os.path.abspath(found)  # noqa: PTH100 (pathlib's would leave `..` in it)


def _refuse_an_old_program(program: Path, tree: Tree, made: Collection[str]) -> None:
    is_old = program.is_relative_to(tree.root) and tree.name_of(program) not in made and is_native(program)
    if is_old and (programs := _programs(tree, made)):
        cause = f"{tree.name_of(program)} is left from an earlier build; this build made {tree.name_of(programs[0])}"
        raise InputError(f"{tree.source.origin}: run: {cause}")


def _by_command(tree: Tree, made: Collection[str], recipe: Recipe) -> Launch:
    subfolder, command = split_folder(tree.redirected(recipe.run))
    folder = tree.folder / subfolder
    if EXE in command:
        program = _built_program(tree, made, recipe)
        command = command.replace(f"./{EXE}", EXE).replace(EXE, quoted(str(program)))
    if NEEDS_A_SHELL.search(command):
        shell = ("cmd", "/c") if os.name == "nt" else ("/bin/sh", "-c")
        return Launch((*shell, PYTHON.sub(lambda _: quoted(sys.executable), command)), folder)
    try:
        first, *arguments = shlex.split(command.replace("\\", "/") if os.name == "nt" else command)
    except ValueError:
        raise InputError(f"{tree.source.origin}: run: expected a command, with its quotes closed") from None
    located = _located(first, folder, tree)
    _refuse_an_old_program(Path(located), tree, made)
    return Launch((located, *arguments), folder)


def launch_in(tree: Tree, made: Collection[str], recipe: Recipe) -> Launch:
    """`made` has the names of the files that the build has written."""
    if recipe.run:
        return _by_command(tree, made, recipe)
    program = _built_program(tree, made, recipe)
    return Launch((str(program),), _working_folder(tree, program, recipe))
