"""From `uci:COMMAND,OPTION=VALUE,…`, `git:REVISION,…`, `src:FOLDER,…` or an engine file to a `UciEngine`.

| key | |
|---|---|
| `format` | 2; 3 for a revision, or 4 for a source folder. Format 1 lacks `folder` |
| `name` | shown in results |
| `uci.command` | a list of words, or one string. No shell runs it. Paths start at the file |
| `uci.folder` | where it runs; by default beside the file |
| `uci.repo`, `uci.commit`, `uci.build` | for a revision, in place of those two |
| `uci.source`, `uci.build` | for a source folder, in place of those two |
| `uci.timeout` | the longest wait for one search, in seconds; 60 |
| `uci.restart` | a new process in place of each `ucinewgame`; false |
| `[options]` | its UCI options, and numbers in its source. Unless they say otherwise, it gets one thread and no book |

After a comma, a word takes options, `uci.timeout` and `uci.restart`; a revision also `git.repo` and `git.build`.
"""

import os
import re
import shlex
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from workbench import documents
from workbench.errors import InputError
from workbench.uci import revisions
from workbench.uci.builds import Build
from workbench.uci.external import FORMAT, PREFIX, TIMEOUT, UciEngine, timeout_in
from workbench.uci.making import command_of
from workbench.uci.source import PREFIX as SOURCE
from workbench.uci.source import SourceEngine

GAMES = "/usr/games"  # where Debian puts engines; it is often not on the PATH


def is_engine(source: object) -> bool:
    """Whether this is an engine, or names one. An engine file is told from an orderer's by its `[uci]` table."""
    if not isinstance(source, str | Path):
        return isinstance(source, UciEngine)
    if isinstance(source, str) and source.startswith((PREFIX, revisions.PREFIX, SOURCE)):
        return True
    with suppress(InputError):  # whoever reads it next says what is wrong with it
        return documents.exists(path := Path(source)) and path.is_file() and "uci" in documents.read_toml(path)
    return False


def split(spelled: str) -> tuple[str, dict[str, str]]:
    """What follows the prefix: a command or a revision, and its settings."""
    first, *settings = re.split(r",(?=[^,=]+=)", spelled)
    return first.strip(), {
        key.strip(): value.strip() for key, _, value in (setting.partition("=") for setting in settings)
    }


def is_built(source: object) -> bool:
    """Whether this names an engine that is built from its source."""
    return isinstance(source, str) and source.startswith((revisions.PREFIX, SOURCE))


def load(
    source: str | Path | UciEngine,
    repo: str | Path | None = None,
    build: str | None = None,
    numbers: Sequence[str] = (),
) -> UciEngine:
    """A `git:` word is built in `repo` by the command `build`, unless it names its own."""
    if isinstance(source, UciEngine):
        return source.with_numbers(numbers) if isinstance(source, SourceEngine) else source
    if isinstance(source, str) and source.startswith(SOURCE):
        folder, values = split(source.removeprefix(SOURCE))
        timeout = timeout_in(values, folder)
        return SourceEngine(folder or ".", build, [*values, *numbers], timeout).with_options(values)
    if is_built(source):
        revision, values = split(str(source).removeprefix(revisions.PREFIX))
        return revisions.load(revision, values, "." if repo is None else repo, build)
    if not (isinstance(source, str) and source.startswith(PREFIX)):
        return _read(Path(source), numbers)
    command, values = split(source.removeprefix(PREFIX))
    words = _words(command, Path(), source)
    name = " ".join(Path(word).name or word for word in words)
    timeout = timeout_in(values, name)
    return UciEngine(_located(words, Path(), source), name, timeout).with_options(values)


def _read(path: Path, numbers: Sequence[str]) -> UciEngine:
    document = documents.read_toml(path)
    documents.check_format(document, str(path), FORMAT)
    documents.table(document, str(path), ("format", "name", "uci", "options"))
    of_revision = "commit" in documents.table(document.get("uci"), f"{path}: uci")
    keys: tuple[str, ...] = ("commit", "repo", "build") if of_revision else ("command", "folder")
    keys = ("build", "source") if "source" in document["uci"] else keys
    options = documents.table(document.get("options", {}), f"{path}: options")
    how = documents.table(document["uci"], f"{path}: uci", (*keys, "timeout", "restart"))
    texts = {key: documents.text(how[key], f"{path}: uci.{key}") for key in keys if key in how and key != "command"}
    name = documents.text(document.get("name", path.stem), f"{path}: name")
    timeout = documents.number(how.get("timeout", TIMEOUT), f"{path}: uci.timeout", 0.01, 10**6)
    folder = (path.parent / texts.get(keys[1], "")).absolute()
    if not (documents.exists(folder) and folder.is_dir()):
        raise InputError(f"{path}: uci.{keys[1]}: no such folder: {folder}")
    engine: UciEngine
    if "source" in how:
        engine = SourceEngine(folder, texts.get("build"), [*options, *numbers], timeout).named(name)
    elif of_revision:
        engine = revisions.Revision(Build.of(texts["commit"], folder, texts.get("build")), name, timeout)
    else:
        place = f"{path}: uci.command"
        engine = UciEngine(
            _located(_words(how.get("command", []), path.parent, place), path.parent, place),
            name,
            timeout,
            folder=folder,
        )
    engine.restart = documents.switch(how.get("restart", False), f"{path}: uci.restart")
    return engine.with_parameters(options, f"{path}: options")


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
    program_words = command_of(Path(program)) if os.name == "nt" else [program]  # Windows runs no script by itself
    return [*program_words, *(_file(folder, word) or word for word in words[1:])]
