"""An engine file is a TOML file that says how to start a UCI engine, and which options to give it.

Its path can be used wherever `uci:COMMAND`, `git:REVISION` or `src:FOLDER` can. When a study tunes an engine, it saves
the winner as an engine file. Relative paths start at the file's folder.

| key | meaning |
|---|---|
| `format` | the file format's version. It is 5 for a study's winner or an engine built from source, and otherwise 2 |
| `name` | the name that results show |
| `uci.command` | the command that starts the engine, as a list of words or one string. It is not run by a shell |
| `uci.folder` | the engine's working folder; by default the folder of the file |
| `uci.repo`, `uci.commit` | the repository and the commit to build, in place of `uci.command` and `uci.folder` |
| `uci.source` | the source folder to build, in place of `uci.command` and `uci.folder` |
| `uci.build`, `uci.run` | the commands that build and start a commit or a source folder, like `--build` and `--run` |
| `uci.timeout` | the longest wait for one search, in seconds; by default 60 |
| `uci.restart` | whether to start a new process for each new game, and not rely on `ucinewgame` alone |
| `[options]` | the values of UCI options, and of numbers in the engine's source |
| `[lines]` | for each number named as `FILE:LINE`, the `code` around it and its `value` when the file was saved |
| `[chosen_on]` | in a study's winner, the positions that were used to choose it |

Unless `[options]` says otherwise, the engine gets one thread and its opening book is turned off. Without `uci.restart`,
an engine is restarted for each position only if it is found to remember earlier searches after `ucinewgame`. Older
formats are still read: format 1 has no `uci.folder`, and formats 3 and 4 have no `uci.run` and no `[lines]`.

You can also give settings without a file, after commas, as in `uci:stockfish,Hash=64,uci.timeout=120`. `uci:`, `git:`
and `src:` all take UCI options, `uci.timeout` and `uci.restart`. `git:REVISION` also takes `git.repo`, `git.build` and
`git.run`, which override `--repo`, `--build` and `--run` for that engine.
"""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from workbench import documents
from workbench.chosen import ChosenOn
from workbench.engines.building.commits import Commit
from workbench.engines.building.folders import Folder
from workbench.engines.building.recipes import Recipe
from workbench.engines.built import BuiltEngine
from workbench.engines.engine import FORMAT, TIMEOUT, UciEngine, timeout_in
from workbench.engines.numbers.anchors import Anchor
from workbench.engines.spelling import PROGRAM, REVISION, SOURCE
from workbench.errors import InputError, within
from workbench.once import once
from workbench.specs.shared import Building

GAMES = "/usr/games"  # where Debian puts engines; it is often not on the PATH


def split(spelled: str) -> tuple[str, dict[str, str]]:
    """What follows the prefix: a command or a revision, and its settings."""
    first, *settings = re.split(r",(?=[^,=]+=)", spelled)
    return first.strip(), {
        key.strip(): value.strip() for key, _, value in (setting.partition("=") for setting in settings)
    }


def load(source: str | Path | UciEngine, building: Building, numbers: Sequence[str] = ()) -> UciEngine:
    """`numbers` may name some in the engine's source, which then become its parameters."""
    if isinstance(source, BuiltEngine):
        return source.with_numbers(numbers)
    if isinstance(source, UciEngine):
        return source.read_again()
    key = ("engine", source, building.repo, building.build, building.run, *numbers)
    return once(key, partial(_load, source, building, numbers))


def _load(source: str | Path, building: Building, numbers: Sequence[str]) -> UciEngine:
    if isinstance(source, Path) or not source.startswith((PROGRAM, REVISION, SOURCE)):
        return _read(Path(source), numbers)
    what, options = split(source.partition(":")[2])
    if source.startswith(REVISION):
        return revision(what, options, building, numbers)
    if source.startswith(SOURCE):
        folder = Folder.of(what or ".")
        recipe = Recipe.given(building.build, building.run)
        engine = BuiltEngine.of(folder, recipe, folder.name, timeout_in(options, what), options, numbers)
        return engine.with_options(options)
    words = _words(what, Path(), source)
    name = " ".join(Path(word).name or word for word in words)
    return _program(_located(words, Path(), source), name, timeout_in(options, name)).with_options(options)


def _program(command: list[str], name: str, timeout: float, folder: Path | None = None) -> UciEngine:
    return once(("program", name, timeout, folder, *command), partial(UciEngine, command, name, timeout, folder=folder))


def _commit(revision: str, repo: str | Path) -> Commit:
    return once(("commit", revision, repo), partial(Commit.of, revision, repo))


def revision(name: str, values: Mapping[str, Any], building: Building, numbers: Sequence[str] = ()) -> BuiltEngine:
    """`values` are its options. Among them, `git.repo`, `git.build` and `git.run` replace those of `building`."""
    options = dict(values)
    for key in Building.options():
        if f"git.{key}" in options:
            building = Building.of(building.changes(Building) | {key: options.pop(f"git.{key}")})
    commit = _commit(documents.text(name, "revision"), building.repo or ".")
    shown = commit.name if commit.hash.startswith(name) else f"{name}@{commit.name}"
    recipe = Recipe.given(building.build, building.run)
    return BuiltEngine.of(commit, recipe, shown, timeout_in(options, name), options, numbers).with_options(options)


def _anchors(table: object, place: str) -> dict[str, Anchor]:
    anchors = {}
    for name, given in documents.table(table, place).items():
        keys = documents.table(given, f"{place}.{name}", ("code", "value"))
        code = documents.text(keys.get("code"), f"{place}.{name}.code")
        anchors[name] = Anchor(code, documents.number(keys.get("value"), f"{place}.{name}.value"))
    return anchors


def _read(path: Path, numbers: Sequence[str]) -> UciEngine:
    document = documents.read_toml(path)
    documents.check_format(document, str(path), FORMAT)
    documents.table(document, str(path), ("format", "name", "uci", "options", "lines", "chosen_on"))
    how = documents.table(document.get("uci"), f"{path}: uci")
    keys: tuple[str, ...] = ("folder", "command")  # the first is that of its folder
    if "source" in how:
        keys = ("source", "build", "run")
    elif "commit" in how:
        keys = ("repo", "commit", "build", "run")
    documents.table(how, f"{path}: uci", (*keys, "timeout", "restart"))
    texts = {key: documents.text(how[key], f"{path}: uci.{key}") for key in keys if key in how and key != "command"}
    options = documents.table(document.get("options", {}), f"{path}: options")
    name = documents.text(document.get("name", path.stem), f"{path}: name")
    timeout = documents.number(how.get("timeout", TIMEOUT), f"{path}: uci.timeout", 0.01, 10**6)
    restart = documents.switch(how.get("restart", False), f"{path}: uci.restart")
    folder = (path.parent / texts.get(keys[0], "")).absolute()
    if not (documents.exists(folder) and folder.is_dir()):
        raise InputError(f"{path}: uci.{keys[0]}: no such folder: {folder}")
    engine: UciEngine
    if "command" in keys:
        place = f"{path}: uci.command"
        words = _words(how.get("command", []), path.parent, place)
        engine = _program(_located(words, path.parent, place), name, timeout, folder)
    else:
        anchors = _anchors(document.get("lines", {}), f"{path}: lines")
        recipe = Recipe.given(texts.get("build"), texts.get("run"))
        with within(path):
            origin = Folder.of(folder) if "source" in how else _commit(texts["commit"], folder)
            engine = BuiltEngine.of(origin, recipe, name, timeout, options, numbers, anchors)
    engine = engine.with_parameters({"uci.restart": restart} | options, f"{path}: options")
    engine.chosen_on = ChosenOn.parse(document.get("chosen_on", {}), f"{path}: chosen_on")
    return engine


def _file(folder: Path, word: str) -> str | None:
    """Its whole path. On Windows, a program may be named without `.exe`."""
    for ending in ("", ".exe") if os.name == "nt" else ("",):
        path = folder / (os.path.expanduser(word) + ending)  # noqa: PTH111 (pathlib's raises on an unknown user)
        if documents.exists(path) and path.is_file():
            return str(path.absolute())
    return None


def _words(command: object, folder: Path, place: str) -> list[str]:
    """A list of words, a path (with spaces too), or a line split as a shell would. No shell runs it."""
    if isinstance(command, str) and not (command and _file(folder, command)):
        try:
            command = shlex.split(command.replace("\\", "/") if os.name == "nt" else command)
        except ValueError as error:
            raise InputError(f"{place}: {error}") from None
    if not command:
        raise InputError(f"{place}: expected an engine's path or command")
    return [documents.text(word, place) for word in documents.listed(command)]


def _located(words: list[str], folder: Path, place: str) -> list[str]:
    """With whole paths for the program and its files, so that a saved engine runs from any folder."""
    on_path = Path(words[0]).name == words[0] and words[0].isprintable()
    found = on_path and shutil.which(words[0], path=os.pathsep.join([*os.get_exec_path(), GAMES]))
    if not (program := str(Path(found).absolute()) if found else _file(folder, words[0])):
        raise InputError(f"{place}: no such program: {words[0]}")
    interpreter = [sys.executable] if os.name == "nt" and program.endswith(".py") else []  # Windows runs no script
    return [*interpreter, program, *(_file(folder, word) or word for word in words[1:])]
