"""A run owns its folder. It goes on only with the same work, and replaces no file that is not its own.

Its `run.json` (format 2) has what was asked, a hash of each part that must stay the same, the hashes of the files of
each engine that was built, and a spot check of each side.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from workbench import __version__, documents
from workbench.errors import InputError
from workbench.files import is_locked, sole_writer, write_whole
from workbench.measure.spot_check import SpotCheck
from workbench.runs import layout, older
from workbench.runs.header import FORMAT, Header
from workbench.runs.identity import Parts, changed_parts, files_of, identity_of, sides_in
from workbench.runs.journal import Journal
from workbench.runs.watch import SideChanged, Watch
from workbench.specs.spec import plain
from workbench.suites import Position

Entry = TypeVar("Entry")
State = Literal["running", "stopped", "finished"]
COMPILED_SAMPLE = 12  # positions: compiled code can differ only under another release of the workbench


def read_header(folder: Path) -> Header | None:
    """None where the folder holds no run."""
    path = folder / layout.HEADER
    if not documents.exists(path):
        return older.header(folder) if documents.exists(folder) and folder.is_dir() else None
    try:
        stored = documents.table(json.loads(path.read_bytes()), str(path))
        if documents.check_format(stored, str(path), FORMAT) < FORMAT:
            stored = asdict(Header("")) | stored
        header = Header(**{key: stored[key] for key in Header.__annotations__})
        for check in header.spot_checks.values():
            SpotCheck.read(check)
        layout.NAMES[header.kind]
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{path}: damaged, or not written by the workbench") from None
    return header


def defaults_of(folder: str | Path | None) -> dict[str, Any]:
    """A run goes on under the defaults of the release that began it."""
    header = read_header(Path(folder)) if folder else None
    return header.defaults if header else {}


def obstacle(folder: Path, kind: str, parts: Parts) -> str:
    """Why this work cannot go into a folder; empty if it can."""
    if "\0" in str(folder) or any(documents.exists(path) and not path.is_dir() for path in (folder, *folder.parents)):
        return f"{folder}: cannot be used as a folder: a file is in its path"
    header = read_header(folder)
    if header is None:
        names = sorted(path.name for path in folder.iterdir()) if documents.exists(folder) else []
        taken = [name for name in names if layout.is_reserved(kind, name)]
        return f"{folder / taken[0]}: is no part of a {kind}, and would be overwritten" if taken else ""
    if header.kind != kind:
        return f"{folder}: holds a {header.kind}, which this {kind} would replace"
    if not layout.has_work(folder):
        return ""
    if header.spoiled:
        return f"{folder}: holds a {kind} that cannot go on. {header.spoiled.rstrip('.')}"
    changed = _differences(folder, header, parts)
    return f"{folder}: holds another {kind}; these differ: {', '.join(changed)}" if changed else ""


def _differences(folder: Path, header: Header, parts: Parts) -> list[str]:
    if header.format < FORMAT:
        return older.differences(folder, header, parts)
    if changed := changed_parts(header.identity or {}, header.files, parts):
        return changed
    checked = {name: side for name, side in sides_in(parts).items() if name in header.spot_checks}
    return [
        f"what {name} computes"
        for name, side in checked.items()
        if not SpotCheck.read(header.spot_checks[name]).holds_for(side.searcher)
    ]


def _state_of(folder: Path) -> object:
    header = read_header(folder)
    return header and (header, layout.has_work(folder))


class Run:
    """With no folder, it keeps nothing."""

    def __init__(self, folder: Path | None, header: Header, parts: Parts | None = None) -> None:
        self.folder = folder
        self.header = header
        self._sides = sides_in(parts or {})
        self._watch = Watch({})

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        header = read_header(folder)
        return cls(folder, header) if header else None

    @classmethod
    @contextmanager
    def opened(cls, out: str | Path | None, kind: str, spec: Mapping[str, Any], parts: Parts) -> Iterator[Self]:
        """Begin a run, or go on with this very one. It counts as finished once the block ends without an error."""
        if not out:
            yield cls(None, Header(kind), parts)
            return
        folder = Path(out)
        state = _state_of(folder)
        _refuse(obstacle(folder, kind, parts))
        with sole_writer(folder):
            if _state_of(folder) != state:  # another run has ended there meanwhile
                _refuse(obstacle(folder, kind, parts))
            before = read_header(folder) or Header(kind)
            header = Header(kind, plain(spec), identity_of(parts), before.defaults, files=dict(files_of(parts)))
            if layout.has_work(folder):
                header.facts = before.facts
                header.spot_checks = before.spot_checks
            elif before.identity in (None, header.identity):
                header.facts = before.facts
            run = cls(folder, header, parts)
            run._save()
            yield run
            run.header.finished = True
            run._save()

    def watch_sides(self, positions: Sequence[Position], depth: int) -> None:
        """Take a spot check of each side that has none yet, for `check_sides` and for a later command."""
        checks = {}
        for name, side in self._sides.items():
            if name in self.header.spot_checks:
                checks[side] = SpotCheck.read(self.header.spot_checks[name])
            elif self.folder or not side.is_compiled:
                sample = positions[:COMPILED_SAMPLE] if side.is_compiled else positions
                checks[side] = SpotCheck.take(side.searcher, sample, depth)
                self.header.spot_checks[name] = asdict(checks[side])
        self._watch = Watch(checks)
        self._save()

    def check_sides(self) -> None:
        """Refuse to give a result if a side has changed since `watch_sides`. The run can then never go on."""
        try:
            self._watch.check()
        except SideChanged as error:
            self.header.spoiled = str(error)
            self._save()
            raise

    def _save(self) -> None:
        if not self.folder:
            return
        document = {"format": FORMAT, "version": __version__, **vars(self.header)}
        self.write(layout.HEADER, json.dumps(document, indent=1) + "\n")

    @property
    def state(self) -> State:
        if self.header.finished:
            return "finished"
        return "running" if self.folder and is_locked(self.folder) else "stopped"

    @property
    def facts(self) -> Mapping[str, Any]:
        return self.header.facts

    def remember(self, **facts: Any) -> None:
        self.header.facts |= plain(facts)
        self._save()

    def path(self, name: str) -> Path | None:
        return self.folder / name if self.folder else None

    def write(self, name: str, content: str | bytes) -> None:
        assert layout.is_reserved(self.header.kind, Path(name).parts[0]), name
        if self.folder:
            write_whole(self.folder / name, content)

    def journal(self, name: str, version: int, parse: Callable[[Any], Entry]) -> Journal[Entry]:
        return Journal(self.path(name), version, parse)


def _refuse(cause: str) -> None:
    if cause:
        raise InputError(f"{cause}. Choose another --out, or delete what is there.")
