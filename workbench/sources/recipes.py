"""How an engine is built, where no command is given.

The first of these that the folder has is taken: a Makefile, with or without `EXE`; `Cargo.toml`; `CMakeLists.txt`;
`go.mod`. One in a subfolder is taken if no other is as near the top. Then come a single C or C++ file with a `main`,
and a Python script that speaks UCI. Where numbers are named, the builds around their file come first, and one that
fails is passed over for the next.

The program is the file `{exe}`, or else the one executable that the build has made. `python FILE` makes nothing, and
runs that script.
"""

import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePosixPath

from workbench.errors import InputError
from workbench.files import quoted

EXE = "{exe}"
BUILD = f"make EXE={EXE}"  # as OpenBench builds
MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
PROJECTS = (*MAKEFILES, "Cargo.toml", "CMakeLists.txt", "go.mod")
C_FILES = (".c", ".cc", ".cpp", ".cxx")
ASIDE = re.compile(r"(^|/)(docs?|tests?|bench(es|marks?)?|examples?|tools|scripts|vendor|third.?party|extern(al)?)/")
MAIN = re.compile(r"\bint\s+main\s*\(")
SCRIPTS = ("__main__.py", "main.py", "uci.py")
Read = Callable[[str], str]


def _go_package(folder: PurePosixPath, names: Sequence[PurePosixPath], read: Read) -> str:
    own = [name for name in names if name.suffix == ".go" and name.is_relative_to(folder)]
    mains = [name.parent for name in own if re.search(r"^func main\(", read(str(name)), re.MULTILINE)]
    return f"./{mains[0].relative_to(folder)}" if mains else "."


def _project(file: PurePosixPath, names: Sequence[PurePosixPath], read: Read) -> str:
    if file.name in MAKEFILES:
        command = BUILD if re.search(r"\$[({]EXE[)}]", read(str(file))) else "make"
    elif file.name == "Cargo.toml":
        command = "cargo build --release"
    elif file.name == "go.mod":
        command = f"go build -o {EXE} {quoted(_go_package(file.parent, names, read))}"
    else:
        command = "cmake -S . -B built -DCMAKE_BUILD_TYPE=Release && cmake --build built --config Release"
    return f"cd {quoted(str(file.parent))} && {command}" if file.parent.parts else command


def _compiler(file: PurePosixPath) -> str:
    names = ("cc", "gcc", "clang", "cl") if file.suffix == ".c" else ("c++", "g++", "clang++", "cl")
    name = next(filter(shutil.which, names), names[0])
    if name == "cl":
        return f"cl /O2 /EHsc /std:c++20 {quoted(str(file))} /Fe:{EXE}"
    language = "" if file.suffix == ".c" else " -std=c++20"
    return f"{name} -O2{language} -pthread {quoted(f'./{file}')} -o {EXE} -lm"


def _scripts(names: Sequence[PurePosixPath], read: Read) -> list[PurePosixPath]:
    scripts = [name for name in names if name.suffix == ".py"]
    speaking = [name for name in scripts if "uciok" in read(str(name))]
    mains = [name for name in scripts if name.name in SCRIPTS[:2]] if speaking else []
    return mains or [name for name in speaking if "__main__" in read(str(name))] or speaking


def _nearest(files: Sequence[PurePosixPath], place: str) -> Iterator[PurePosixPath]:
    """The one that is nearest the top, if there is any."""
    level = [file for file in files if len(file.parts) == len(files[0].parts)]
    if len({file.parent if file.name in PROJECTS else file for file in level}) > 1:
        found = ", ".join(map(str, level[:5]))
        raise InputError(f"{place}: has several things to build, {found}; name one's folder, or give --build")
    yield from level[:1]


def _order(name: PurePosixPath) -> tuple[int, int, str]:
    return len(name.parts), PROJECTS.index(name.name) if name.name in PROJECTS else len(PROJECTS), str(name)


def find_builds(files: Sequence[str], read: Read, place: str, named: Sequence[str] = ()) -> list[str]:
    """The commands to try in turn. `named` are the files whose numbers are to be changed."""
    names = sorted((PurePosixPath(file) for file in files if file in named or not ASIDE.search(file)), key=_order)
    projects = [name for name in names if name.name in PROJECTS]
    own = list(map(PurePosixPath, named))
    around = [project for project in projects if own and all(file.is_relative_to(project.parent) for file in own)]
    commands = [_project(project, names, read) for project in around]
    if len(own) == 1 and own[0].suffix in C_FILES and MAIN.search(read(named[0])):
        commands.append(_compiler(own[0]))
    if own and all(file.suffix == ".py" for file in own):
        commands = [f"python {script}" for script in _nearest(_scripts(names, read), place)]
    commands = commands or [_project(project, names, read) for project in _nearest(projects, place)]
    if not commands:
        mains = [name for name in names if name.suffix in C_FILES and MAIN.search(read(str(name)))]
        commands = [_compiler(file) for file in _nearest(mains, place)]
    commands = commands or [f"python {script}" for script in _nearest(_scripts(names, read), place)]
    if not commands:
        kinds = "Makefile, Cargo.toml, CMakeLists.txt, go.mod, C or C++ file with a main, or Python script"
        raise InputError(f"{place}: has no {kinds}; give --build, a command that makes the program {EXE}")
    return commands
