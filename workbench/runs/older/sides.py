"""How earlier releases knew a side, so that the runs which they began can go on."""

import copy
import os
import platform
import re
import shutil
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from workbench import suites
from workbench.engines.building import git, mentions
from workbench.engines.building.commits import Commit
from workbench.engines.building.recipes import EXE_NAME, PROJECTS, split_folder
from workbench.engines.built import BuiltEngine
from workbench.engines.engine import BOOK, OTHER_TRIAL, TIMEOUT, TRIAL, UciEngine
from workbench.engines.numbers.lexing import SUFFIXES
from workbench.engines.process import EngineFault
from workbench.files import cache_folder, digest, file_hash
from workbench.kernel.constants import MAX_DEPTH
from workbench.measure.runner import aside
from workbench.measure.searcher import Stop, lasting_key
from workbench.orderers.compile.frozen import lasting_fingerprints
from workbench.orderers.term import Term
from workbench.sides.side import Side

FIRST_BOOKS = re.compile(r"(own|use) ?book", re.IGNORECASE)  # the only ones that earlier releases switched off
COMPILERS = ("cc", "c++", "gcc", "g++", "clang", "clang++", "rustc", "go", "zig")
TOOLS = re.compile(r"CC|CXX|AR|LD|LDLIBS|\w*FLAGS|\w*(INCLUDE|LIBRARY)_PATH|CPATH|(CARGO|CMAKE|RUSTC|RUSTUP|GO)\w*")
SHELL = re.compile(r"_|(OLD)?PWD|SHLVL|PATH|TERM|COLUMNS|LINES|DISPLAY|(SSH|WORKBENCH|PYTEST|DASK)_\w+")


def _command(engine: BuiltEngine) -> str:
    """The build, as 0.3.0 would have found it."""
    recipe = engine.builder.recipe
    return recipe.build.replace("go build -trimpath", "go build") or recipe.run


def _folder_key(engine: BuiltEngine) -> object:
    top = engine.builder.source.folder
    hashes = {}
    for folder, subfolders, names in os.walk(top, followlinks=True):
        subfolders[:] = [name for name in subfolders if name == ".cargo" or not re.fullmatch(r"\..*|runs", name)]
        for path in (Path(folder, name) for name in names):
            if path.suffix.lower() in SUFFIXES or path.name in PROJECTS:
                hashes[path.relative_to(top).as_posix()] = file_hash(path)
    return [digest(hashes), _command(engine), digest(engine.texts()), engine.values, engine.restart]


def _compilers(variables: Mapping[str, str]) -> list[tuple[str, int, float]]:
    names = [*COMPILERS, *variables.get("CC", "").split(), *variables.get("CXX", "").split()]
    programs = filter(None, map(shutil.which, names))
    return [(program, Path(program).stat().st_size, Path(program).stat().st_mtime) for program in programs]


def _inputs_hash(engine: BuiltEngine, subfolder: str, command: str) -> str:
    """Of the variables, compilers and files that a commit's build was thought to read."""
    source = engine.builder.source
    words = set(re.findall(r"\w+", command))
    for name in source.hashes:
        words.update(re.findall(r"\b[A-Z][A-Z0-9_]*\b", mentions.text_of(source.folder / name), re.ASCII))
    environment = engine.builder.workshop.environment
    names = [name for name in environment if (name in words or TOOLS.fullmatch(name)) and not SHELL.fullmatch(name)]
    variables = {name: environment[name] for name in names}
    committed = git.tracked_files(source.root)
    files = {}
    for name in {word for text in (command, *variables.values()) for word in mentions.words_in(text)}:
        copy = source.folder / subfolder / name
        is_committed = mentions.is_folder(copy) or Path(os.path.normpath(copy)) in committed
        if Path(name).is_absolute() or not is_committed:
            files[name] = file_hash(engine.origin.path / subfolder / os.path.expanduser(name))  # noqa: PTH111
    return digest(digest(variables, _compilers(variables)), files)


def _commit_keys(engine: BuiltEngine, commit: Commit) -> Iterator[object]:
    """A build that was found in a subfolder was stored as that folder's."""
    for subfolder, command in dict.fromkeys([("", _command(engine)), split_folder(_command(engine))]):
        yield [commit.hash, command, _inputs_hash(engine, subfolder, command), engine.values, engine.restart]
        yield [commit.hash, command, engine.values, engine.restart]


def _commit_about(engine: BuiltEngine, commit: Commit) -> dict[str, object]:
    """The second release knew a commit by its program in the cache."""
    command = _command(engine)
    program = engine.launch().command[-1]
    home = f"{commit.hash[:12]}-{digest(commit.hash, commit.inner, command, platform.machine())[:8]}"
    path = program.replace(
        str(engine.builder.first.tree.root), str(cache_folder().absolute() / "builds" / home / "tree")
    )
    path = path.replace(EXE_NAME, f"engine-{commit.hash[:8]}")
    how = {"command": [path], "timeout": engine.timeout, "restart": engine.restart}
    about = {"engine": engine.own_name, "files": [(file_hash(Path(program)) or "")[:16]], "uci": how}
    return about | {"options": engine.values, "commit": commit.hash, "build": command}


def _engine_names(side: Side, engine: UciEngine) -> set[str]:
    """Names were part of an engine's key. They held its timeout, and a second side of one name had "(2)"."""
    names = {side.name, engine.name, f"{engine.name} (2)"}
    words = engine.name.split(" ")
    timeout = f"uci.timeout={engine.timeout:g}"
    return names | {" ".join([*words[:at], timeout, *words[at:]]) for at in range(1, len(words) + 1)}


def _first_fingerprint(term: Term) -> str:
    """Return a plug-in's digest as 0.1.0 took it."""
    return lasting_fingerprints(term).without_remainder


def _keys(side: Side) -> Iterator[object]:
    engine = side.searcher
    if side.built and not isinstance(side.built.origin, Commit):
        yield _folder_key(side.built)
    elif side.built and isinstance(side.built.origin, Commit):
        yield from _commit_keys(side.built, side.built.origin)
        about = _commit_about(side.built, side.built.origin)
        yield from ([name, about] for name in _engine_names(side, side.built))
    else:
        yield lasting_key(engine)
    if isinstance(engine, UciEngine) and not side.built:
        described = engine.describe()
        for how in (described["uci"], described["uci"] | {"timeout": TIMEOUT}):
            yield from ([name, described | {"uci": how}] for name in _engine_names(side, engine))
    if side.kernel:
        yield side.kernel.key_with(_first_fingerprint)


def _with_later_books_unset(side: Side) -> Side:
    if not isinstance(side.searcher, UciEngine):
        return side
    engine = copy.copy(side.searcher)
    later_books = {name for name in engine.values if BOOK.fullmatch(name) and not FIRST_BOOKS.fullmatch(name)}
    engine.values = {name: value for name, value in engine.values.items() if name not in later_books or value}
    return Side(engine, side.name)


def keys(side: Side) -> list[object]:
    """Each key by which some release knew this side. Those of 0.3.0 come first."""
    return [*_keys(side), *_keys(_with_later_books_unset(side))]


def _engine_signature(engine: UciEngine, stop: Stop) -> str:
    with engine.start(stop) as client:
        client.new_game(stop)
        answers = [client.go(fen, "depth 6", stop, client.timeout) for fen in (TRIAL, OTHER_TRIAL)]
    return digest([(answer.move, answer.score, f"{answer.nodes:.3g}") for answer in answers])


def signature(side: Side) -> str | None:
    """A hash of a few searches, which stood where a spot check does now. None where there is none."""
    if side.kernel and side.is_compiled:
        short = side.kernel.with_settings(max_nodes=10_000)
        turns = suites.load("turns-train", limit=16).positions
        depth = MAX_DEPTH if short.settings.deepening else 4
        counts = aside(lambda stop: short.search(turns, depth, stop))
        return digest([(count.nodes, count.quiescence_nodes, count.score, count.best_move) for count in counts])
    if not isinstance(side.searcher, UciEngine):
        return getattr(side.original, "signature", None)
    try:
        first = aside(partial(_engine_signature, side.searcher))
        second = aside(partial(_engine_signature, side.searcher))
    except EngineFault:
        return None
    return first if first == second else None
