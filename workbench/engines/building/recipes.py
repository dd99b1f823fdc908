"""If you give no `--build` or `--run`, the workbench works out how to build and start a `git:` or `src:` engine.

It goes by the files in the engine's folder. In this table, `{exe}` stands for the file name of the built program.

| if the folder has | the engine is built with | and started as |
|---|---|---|
| a Makefile | `make`, or `make EXE={exe}` if the Makefile uses `EXE` | the built program |
| `Cargo.toml` | `cargo build --release`, for the `default-run` binary or the one that speaks UCI | the built program |
| `CMakeLists.txt` | `cmake`, into a new folder | the built program |
| `go.mod` | `go build`, for the `main` package that speaks UCI | the built program |
| one C or C++ file with a `main` | the system's compiler | the built program |
| a Java class with a `main` | `javac` | `java` |
| JavaScript that speaks UCI | `npm run build`, if `package.json` has that script and there is TypeScript | `node` |
| Python that speaks UCI | nothing | `python FILE`, or `python -m PACKAGE` |

The first row that fits is used. A Makefile, `Cargo.toml`, `CMakeLists.txt` or `go.mod` may also be in a subfolder. The
least deeply nested one is then used, and it is an error if two are equally deep. If you name numbers in the source to
tune, the projects that contain those source files are tried first. If one of them fails to build, the next is tried.

If the build command contains `{exe}`, the engine is the file of that name. Otherwise the engine is the only executable
that the build made. If the build made several, and one is a script that launches another, that script is the engine.
If none is, the engine is the executable that speaks UCI.

The build command and the run command both start in the engine's folder, and may begin with `cd FOLDER &&`. In `--run`,
the word `python` means the Python that runs the workbench. To use another Python, give its path.
"""

import json
import os
import re
import shlex
import shutil
import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any, NamedTuple, Self

from workbench.errors import InputError
from workbench.files import quoted

EXE = "{exe}"
EXE_NAME = "engine-built"
WITH_EXE = f" EXE={EXE}"  # as OpenBench builds
MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
PROJECTS = (*MAKEFILES, "Cargo.toml", "CMakeLists.txt", "go.mod")
C_FILES = (".c", ".cc", ".cpp", ".cxx")
JAVASCRIPT = (".js", ".mjs", ".cjs")
ASIDE = re.compile(
    r"(^|/)(docs?|tests?|bench(es|marks?)?|examples?|tools|scripts|vendor|third.?party|extern(al)?|node_modules)/"
)
C_MAIN = re.compile(r"\bint\s+main\s*\(")
JAVA_MAIN = re.compile(r"\bvoid\s+main\s*\(")
GO_MAIN = re.compile(r"^func main\(", re.MULTILINE)
GO_IGNORED = re.compile(r"^//\s*(go:build|\+build) .*(?<!!)\bignore\b", re.MULTILINE)
ONLY_A_SCRIPT = re.compile(r"python3? [^&|;]+\.py")
INTERPRETED = re.compile(r"(^|[\s/])(python[\d.]*|pypy3?|node)\s")


class Recipe(NamedTuple):
    build: str = ""  # a shell command; empty where nothing is built
    run: str = ""  # empty where the build makes a program that runs by itself

    @classmethod
    def given(cls, build: str | None, run: str | None) -> Self:
        """A `build` that is just `python FILE` makes nothing, and runs that script."""
        if build and not run and ONLY_A_SCRIPT.fullmatch(build):
            return cls(run=build)
        return cls(build or "", run or "")

    def __str__(self) -> str:
        parts = [f"built with `{self.build}`"] if self.build else []
        parts += [f"run as `{self.run}`"] if self.run else []
        return " and ".join(parts)


def split_folder(command: str) -> tuple[str, str]:
    """The folder of a leading `cd FOLDER &&`, and the rest of the command."""
    found = re.fullmatch(r"""cd ([\w./-]+|'[^']*'|"[^"]*") && (.*)""", command, re.DOTALL)
    return (found[1].strip("'\""), found[2]) if found else ("", command)


def _within(folder: PurePosixPath, command: str) -> str:
    return f"cd {quoted(str(folder))} && {command}" if folder.parts else command


def _order(file: PurePosixPath) -> tuple[int, int, str]:
    rank = PROJECTS.index(file.name) if file.name in PROJECTS else len(PROJECTS)
    return len(file.parts), rank, str(file)


class _Finder:
    """Each method for a language returns its recipe, or None if the folder has no engine in that language."""

    def __init__(self, names: Sequence[str], read: Callable[[str], str], place: str, run: str) -> None:
        self.files = sorted(map(PurePosixPath, names), key=_order)
        self.place = place
        self.run = run
        self._read = read

    def read(self, file: PurePosixPath) -> str:
        return self._read(str(file))

    def having(self, suffixes: tuple[str, ...], pattern: str | re.Pattern[str] = "") -> list[PurePosixPath]:
        return [file for file in self.files if file.suffix in suffixes and re.search(pattern, self.read(file))]

    def nearest(self, files: Sequence[PurePosixPath]) -> PurePosixPath | None:
        """The file that is nearest the top. Two that are equally near are refused, unless they are of one project."""
        level = [file for file in files if len(file.parts) == len(files[0].parts)]
        if len({file.parent if file.name in PROJECTS else file for file in level}) > 1:
            found = ", ".join(map(str, level[:5]))
            advice = "name the folder of the engine, or give --build or --run"
            raise InputError(f"{self.place}: has several things to build, {found}; {advice}")
        return level[0] if level else None

    def speaker(self, texts: dict[PurePosixPath, str]) -> PurePosixPath | None:
        """Of several programs, with their code: the one that speaks UCI, or else calls something of that name."""
        for pattern in ("uciok", r"(?<![a-z])uci(?![a-z])|Uci|UCI", ""):
            if candidates := [program for program, text in texts.items() if re.search(pattern, text)]:
                return self.nearest(sorted(candidates, key=_order))
        return None

    def project(self, file: PurePosixPath) -> Recipe:
        if file.name in MAKEFILES:
            uses_exe = re.search(r"\$[({]EXE[)}]", self.read(file))
            command = f"make{WITH_EXE}" if uses_exe else "make"
        elif file.name == "Cargo.toml":
            binary = None if self.run else self._cargo_binary(file)
            command = f"cargo build --release --bin {quoted(binary)}" if binary else "cargo build --release"
        elif file.name == "go.mod":
            command = f"go build -trimpath -o {EXE} {quoted(self._go_package(file.parent))}"
        else:
            command = "cmake -S . -B built -DCMAKE_BUILD_TYPE=Release && cmake --build built --config Release"
        return Recipe(_within(file.parent, command))

    def _cargo_binary(self, file: PurePosixPath) -> str | None:
        """None where the package has only one, or where this is a workspace."""
        manifest: dict[str, Any] = {}
        with suppress(ValueError):  # Cargo will say what is wrong
            manifest = tomllib.loads(self.read(file))
        package = manifest.get("package", {})
        if "default-run" in package:
            return str(package["default-run"])
        folder = file.parent
        names = {folder / "src/main.rs": package.get("name")}
        for path in self.files:
            program = path.parent if path.name == "main.rs" else path.with_suffix("")
            if path.suffix == ".rs" and program.parent == folder / "src/bin":
                names[path] = program.name
        names |= {folder / target["path"]: target.get("name") for target in manifest.get("bin", []) if "path" in target}
        texts = {path: self.read(path) for path in names if path in self.files}
        speaker = self.speaker(texts) if len(texts) > 1 else None
        return names[speaker] if speaker else None

    def _go_package(self, module: PurePosixPath) -> str:
        files = [file for file in self.having((".go",)) if file.is_relative_to(module)]
        files = [file for file in files if not file.stem.endswith("_test") and not GO_IGNORED.search(self.read(file))]
        packages = {file.parent for file in files if GO_MAIN.search(self.read(file))}
        texts = {package: "".join(self.read(file) for file in files if file.parent == package) for package in packages}
        speaker = self.speaker(texts)
        return f"./{speaker.relative_to(module)}" if speaker else "."

    def compiler(self, file: PurePosixPath) -> Recipe:
        names = ("cc", "gcc", "clang", "cl") if file.suffix == ".c" else ("c++", "g++", "clang++", "cl")
        name = next(filter(shutil.which, names), names[0])
        if name == "cl":
            return Recipe(f"cl /O2 /EHsc /std:c++20 {quoted(str(file))} /Fe:{EXE}")
        standard = "" if file.suffix == ".c" else " -std=c++20"
        return Recipe(f"{name} -O2{standard} -pthread {quoted(f'./{file}')} -o {EXE} -lm")

    def any_project(self) -> Recipe | None:
        file = self.nearest([file for file in self.files if file.name in PROJECTS])
        return self.project(file) if file else None

    def c(self) -> Recipe | None:
        file = self.nearest(self.having(C_FILES, C_MAIN))
        return self.compiler(file) if file else None

    def java(self) -> Recipe | None:
        mains = self.having((".java",), JAVA_MAIN)
        mains = [file for file in mains if re.search(rf"\b{re.escape(file.stem)}\b", self.run)] or mains
        mains = [file for file in mains if "System.in" in self.read(file)] or mains
        file = self.speaker({file: self.read(file) for file in mains})
        if file is None or "-jar" in self.run:  # nothing says how that archive is made
            return None
        declared = re.search(r"^\s*package\s+([\w.]+)\s*;", self.read(file), re.MULTILINE)
        packages = declared[1].split(".") if declared else []
        sources = file.parents[min(len(packages), len(file.parents) - 1)]
        libraries = [str(jar) for jar in self.files if jar.suffix == ".jar" and "lib" in jar.parts]
        classes = self._classes_folder()
        class_path = os.pathsep.join([str(sources), *libraries])
        build = f"javac -Xprefer:source -cp {quoted(class_path)} -d {quoted(classes)} {quoted(str(file))}"
        run_path = os.pathsep.join([classes, class_path, str(sources.parent / "resources")])
        run_path = run_path.removesuffix(f"{os.pathsep}resources")
        return Recipe(build, f"java -cp {quoted(run_path)} {'.'.join([*packages, file.stem])}")

    def _classes_folder(self) -> str:
        """Where the user's own `--run` will look for the classes."""
        if not self.run:
            return "built"
        folder, command = split_folder(self.run)
        given = re.search(rf"""-(?:cp|classpath|-class-path)\s+["']?([^\s"'{os.pathsep}]+)""", command)
        return str(PurePosixPath(folder, given[1] if given else "."))

    def node(self) -> Recipe | None:
        if not self.having((*JAVASCRIPT, ".ts"), "uciok"):
            return None
        manifest: dict[str, Any] = {}
        if PurePosixPath("package.json") in self.files:
            with suppress(ValueError, TypeError):
                manifest = dict(json.loads(self._read("package.json")))
        scripts = manifest.get("scripts", {})
        build = "npm run build" if "build" in scripts and self.having((".ts",)) else ""
        if scripts.get("start", "").startswith("node "):
            return Recipe(build, scripts["start"])
        programs = manifest.get("bin") or manifest.get("main") or []
        programs = list(programs.values()) if isinstance(programs, dict) else [programs] if programs else []
        readers = self.having(JAVASCRIPT, r"process\.stdin|readFileSync\(0")
        if len(programs) == 1 and (build or "bin" in manifest or not readers):
            return Recipe(build, f"node {quoted(programs[0])}")
        mains = [file for file in self.having(JAVASCRIPT) if file.stem in ("main", "index")]
        mains = [file for file in mains if all(len(file.parts) <= len(reader.parts) for reader in readers)]
        file = self.nearest(mains) or self.speaker({file: self.read(file) for file in readers})
        return Recipe(build, f"node {quoted(str(file))}") if file else None

    def python(self) -> Recipe | None:
        speaking = self.having((".py",), "uciok")
        if not speaking:
            return None
        mains = [file for file in self.files if file.name in ("__main__.py", "main.py")]
        file = self.nearest(mains or [file for file in speaking if "__main__" in self.read(file)] or speaking)
        assert file
        top = file.parent.parent if file.name == "__main__.py" else file.parent  # where its outermost package lies
        while top.parts and top / "__init__.py" in self.files:
            top = top.parent
        module = file.relative_to(top).with_suffix("").parts
        package = module[0]
        imports_its_package = re.search(rf"^\s*(from \.|(from|import) {re.escape(package)}\b)", self.read(file), re.M)
        if len(module) == 1 or not imports_its_package:
            return Recipe(run=f"python {shlex.quote(str(file))}")
        return Recipe(run=_within(top, f"python -m {'.'.join(module).removesuffix('.__main__')}"))

    def around(self, tuned: Sequence[PurePosixPath]) -> list[Recipe]:
        """The recipes that would take in these files, whose numbers are to be changed."""
        suffixes = {file.suffix for file in tuned}
        if suffixes == {".py"}:
            return list(filter(None, [self.python()]))
        if suffixes <= set(JAVASCRIPT):
            return list(filter(None, [self.node()]))
        projects = [file for file in self.files if file.name in PROJECTS]
        projects = [file for file in projects if all(name.is_relative_to(file.parent) for name in tuned)]
        recipes = list(map(self.project, projects))
        if len(tuned) == 1 and tuned[0].suffix in C_FILES and C_MAIN.search(self.read(tuned[0])):
            recipes.append(self.compiler(tuned[0]))
        if suffixes == {".java"}:
            recipes += filter(None, [self.java()])
        return recipes

    def first(self) -> list[Recipe]:
        for find in (self.any_project, self.c, self.java, self.node, self.python):
            if recipe := find():
                return [recipe]
        return []


def _for_run(recipe: Recipe, run: str, place: str) -> Recipe:
    """A build that was found, made to give the program that the user's own `--run` starts."""
    if EXE in run or EXE not in recipe.build:
        return Recipe(recipe.build, run)
    if recipe.build.endswith(WITH_EXE):
        return Recipe(recipe.build.removesuffix(WITH_EXE), run)
    if program := re.match(r"\./([\w-]+)( |$)", run):
        return Recipe(recipe.build.replace(EXE, program[1]), run)
    raise InputError(f"{place}: run: write {EXE} in this command to stand for the built program, or give --build too")


def find_recipes(
    given: Recipe, names: Sequence[str], read: Callable[[str], str], place: str, tuned_files: Sequence[str] = ()
) -> list[Recipe]:
    """The recipes to try in turn. `tuned_files` are those whose numbers are to be changed."""
    finder = _Finder([name for name in names if name in tuned_files or not ASIDE.search(name)], read, place, given.run)
    if given.build:
        return [given]
    tuned = list(map(PurePosixPath, tuned_files))
    if INTERPRETED.search(given.run) and all(file.suffix in (".py", *JAVASCRIPT) for file in tuned):
        return [given]
    recipes = (finder.around(tuned) if tuned else []) or finder.first()
    if given.run:
        return [_for_run(recipe, given.run, place) for recipe in recipes] or [given]
    if not recipes:
        kinds = "Makefile, Cargo.toml, CMakeLists.txt or go.mod, and no engine in C, C++, Java, JavaScript or Python"
        raise InputError(f"{place}: has no {kinds}; give --build, or --run, or both")
    return recipes
