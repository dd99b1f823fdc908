"""From `uci:COMMAND,OPTION=VALUE,…`, `git:REVISION,OPTION=VALUE,…` or an engine file to a `UciEngine`.

| key | |
|---|---|
| `format` | 2; or 3 for a revision. Format 1 lacks `folder` |
| `name` | shown in results |
| `uci.command` | a list of words, or one string. No shell runs it. Paths start at the file |
| `uci.folder` | where it runs; by default beside the file |
| `uci.repo`, `uci.commit`, `uci.build` | for a revision, in place of those two |
| `uci.timeout` | the longest wait for one search, in seconds; 60 |
| `uci.restart` | a new process in place of each `ucinewgame`; false |
| `[options]` | its UCI options. Unless they say otherwise, it gets one thread and no book |

After a comma, a word takes options, `uci.timeout` and `uci.restart`; a revision also `git.repo` and `git.build`.
"""

import os
import re
import shlex
import shutil
from contextlib import suppress
from pathlib import Path

from workbench import documents
from workbench.errors import InputError
from workbench.uci import revisions
from workbench.uci.builds import BUILD, Build
from workbench.uci.external import FORMAT, PREFIX, TIMEOUT, UciEngine

GAMES = "/usr/games"  # where Debian puts engines; it is often not on the PATH


def is_engine(source: object) -> bool:
    """Whether this is an engine, or names one. An engine file is told from an orderer's by its `[uci]` table."""
    if not isinstance(source, str | Path):
        return isinstance(source, UciEngine)
    if isinstance(source, str) and source.startswith((PREFIX, revisions.PREFIX)):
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
    return isinstance(source, str) and source.startswith(revisions.PREFIX)


def load(source: str | Path | UciEngine, repo: str | Path | None = None, build: str | None = None) -> UciEngine:
    """A `git:` word is built in `repo` by the command `build`, unless it names its own."""
    if isinstance(source, UciEngine):
        return source
    if is_built(source):
        revision, values = split(str(source).removeprefix(revisions.PREFIX))
        return revisions.load(revision, values, "." if repo is None else repo, BUILD if build is None else build)
    if not (isinstance(source, str) and source.startswith(PREFIX)):
        return _read(Path(source))
    command, values = split(source.removeprefix(PREFIX))
    words = _words(command, Path(), source)
    name = " ".join(Path(word).name or word for word in words)
    timeout = documents.number(values.get("uci.timeout", TIMEOUT), f"{name}: uci.timeout", 0.01, 10**6)
    return UciEngine(_located(words, Path(), source), name, timeout).with_options(values)


def _read(path: Path) -> UciEngine:
    document = documents.read_toml(path)
    documents.check_format(document, str(path), FORMAT)
    documents.table(document, str(path), ("format", "name", "uci", "options"))
    of_revision = "commit" in documents.table(document.get("uci"), f"{path}: uci")
    keys = ("commit", "repo", "build") if of_revision else ("command", "folder")
    how = documents.table(document["uci"], f"{path}: uci", (*keys, "timeout", "restart"))
    texts = {key: documents.text(how[key], f"{path}: uci.{key}") for key in keys if key in how and key != "command"}
    name = documents.text(document.get("name", path.stem), f"{path}: name")
    timeout = documents.number(how.get("timeout", TIMEOUT), f"{path}: uci.timeout", 0.01, 10**6)
    folder = (path.parent / texts.get(keys[1], "")).absolute()
    if not (documents.exists(folder) and folder.is_dir()):
        raise InputError(f"{path}: uci.{keys[1]}: no such folder: {folder}")
    if of_revision:
        engine: UciEngine = revisions.Revision(
            Build.of(texts["commit"], folder, texts.get("build", BUILD)), name, timeout
        )
    else:
        place = f"{path}: uci.command"
        engine = UciEngine(
            _located(_words(how.get("command", []), path.parent, place), path.parent, place),
            name,
            timeout,
            folder=folder,
        )
    engine.restart = documents.switch(how.get("restart", False), f"{path}: uci.restart")
    return engine.with_parameters(documents.table(document.get("options", {}), f"{path}: options"), f"{path}: options")


def _words(command: object, folder: Path, place: str) -> list[str]:
    """A list of words, a path (with spaces too), or a line split as a shell would. No shell runs it."""
    if isinstance(command, str) and not (command and documents.exists(folder / command)):
        try:
            command = shlex.split(command, posix=os.name == "posix")
        except ValueError as error:
            raise InputError(f"{place}: {error}") from None
    if not command:
        raise InputError(f"{place}: expected an engine's path or command")
    return [documents.text(word, place) for word in documents.listed(command)]


def _located(words: list[str], folder: Path, place: str) -> list[str]:
    """With whole paths for the program and its files, so that a saved engine runs from any folder."""

    def whole(word: str) -> str | None:
        path = folder / os.path.expanduser(word)  # noqa: PTH111 (pathlib's raises on an unknown user)
        return str(path.absolute()) if documents.exists(path) and path.is_file() else None

    on_path = Path(words[0]).name == words[0] and words[0].isprintable()
    found = on_path and shutil.which(words[0], path=os.pathsep.join([*os.get_exec_path(), GAMES]))
    if not (program := str(Path(found).absolute()) if found else whole(words[0])):
        raise InputError(f"{place}: no such program: {words[0]}")
    return [program, *(whole(word) or word for word in words[1:])]
