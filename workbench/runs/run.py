"""A *run* is the work of one command, saved in the folder that `--out` names.

If the folder already holds a run, the command resumes it only if the work is the same. Otherwise the folder is refused,
and the message says what differs. A run never overwrites a file that it did not write.

Every run has a file `run.json` (format 2), which holds:

- the options that the command was given;
- a hash of each input that must stay the same for the run to be resumed;
- for each engine that was built from source, the hashes of its files;
- for each orderer or engine, a *spot check*: a few searches and their results, which are repeated later to show whether
  it has changed.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from workbench import documents
from workbench.errors import InputError
from workbench.files import is_locked, sole_writer, write_whole
from workbench.measure.spot_check import SpotCheck
from workbench.runs import layout, storing
from workbench.runs.defaults import Defaults
from workbench.runs.header import FORMAT, Header
from workbench.runs.identity import Parts, changed_parts, files_of, identity_of, sides_in
from workbench.runs.journal import Journal
from workbench.runs.older import headers as older_headers
from workbench.runs.watch import SideChanged, Watch
from workbench.specs.spec import plain
from workbench.suites import Position

Stored = TypeVar("Stored")
State = Literal["running", "stopped", "finished"]
COMPILED_SAMPLE = 12  # positions: compiled code can differ only under another release of the workbench


def read_header(folder: Path) -> Header | None:
    """Read the header of the run in a folder. Return None if the folder holds no run."""
    path = folder / layout.HEADER
    if not documents.exists(path):
        return older_headers.inferred(folder) if documents.exists(folder) and folder.is_dir() else None
    with storing.reading(f"{path}: damaged, or not written by the workbench"):
        document = storing.upgraded_document(path.read_bytes(), path, FORMAT, partial(older_headers.upgraded, folder))
        return storing.from_document(Header, document)


def defaults_of(folder: str | Path | None) -> Defaults:
    """Those of the run in this folder, or those of a new run."""
    header = read_header(Path(folder)) if folder else None
    return header.defaults if header else Defaults()


def obstacle(folder: Path, kind: layout.Kind, parts: Parts) -> str:
    """Why this work cannot go into a folder; empty if it can."""
    if "\0" in str(folder) or any(documents.exists(path) and not path.is_dir() for path in (folder, *folder.parents)):
        return f"{folder}: cannot be used as a folder: a file is in its path"
    header = read_header(folder)
    if header is None:
        names = sorted(path.name for path in folder.iterdir()) if documents.exists(folder) else []
        taken = [name for name in names if layout.is_reserved(kind, name)]
        return f"{folder / taken[0]}: already exists, and would be overwritten by this {kind}" if taken else ""
    if header.kind != kind:
        article = "an" if header.kind[0] in "aeiou" else "a"
        return f"{folder}: holds {article} {header.kind}, which this {kind} would replace"
    if not layout.has_work(folder):
        return ""
    if header.spoiled:
        return f"{folder}: holds a {kind} that cannot be resumed. {header.spoiled.rstrip('.')}"
    changed = _differences(folder, header, parts)
    return f"{folder}: holds another {kind}; these differ: {', '.join(changed)}" if changed else ""


def _differences(folder: Path, header: Header, parts: Parts) -> list[str]:
    if header.format < FORMAT:
        from workbench.runs.older import sameness  # late, since it loads the builder of engines

        return sameness.differences(folder, header, parts)
    if changed := changed_parts(header.identity or {}, header.files, parts):
        return changed
    changed = []
    for name, side in sides_in(parts).items():
        if name in header.spot_checks and not header.spot_checks[name].holds_for(side.searcher):
            changed.append(f"what {name} computes")
    return changed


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
    def opened(cls, out: str | Path | None, kind: layout.Kind, spec: Mapping[str, Any], parts: Parts) -> Iterator[Self]:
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
            header = Header(kind, plain(spec), identity_of(parts), before.defaults, files=files_of(parts))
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
                checks[side] = self.header.spot_checks[name]
            elif self.folder or not side.is_compiled:
                sample = positions[:COMPILED_SAMPLE] if side.is_compiled else positions
                checks[side] = SpotCheck.take(side.searcher, sample, depth)
                self.header.spot_checks[name] = checks[side]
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
        self.store(layout.HEADER, self.header, FORMAT)

    @property
    def state(self) -> State:
        if self.header.finished:
            return "finished"
        return "running" if self.folder and is_locked(self.folder) else "stopped"

    def keep(self, defaults: Defaults) -> None:
        """Go on under these defaults, which hold what the run has chosen for itself."""
        if defaults != self.header.defaults:
            self.header.defaults = defaults
            self._save()

    def remember(self, notes: object) -> None:
        """Keep a dataclass in the header. It has what the command finds out once and needs again, such as odds."""
        self.header.facts = storing.as_document(notes)
        self._save()

    def recall(self, kind: type[Stored]) -> Stored:
        """What `remember` was given. Before that, each field has its default."""
        with storing.reading(f"{self.folder}: a damaged {self.header.kind}"):
            return storing.from_document(kind, self.header.facts)

    def path(self, name: str) -> Path | None:
        return self.folder / name if self.folder else None

    def write(self, name: str, content: str | bytes) -> None:
        assert layout.is_reserved(self.header.kind, Path(name).parts[0]), name
        if self.folder:
            write_whole(self.folder / name, content)

    def store(self, name: str, findings: object, version: int) -> None:
        """Write a dataclass as a file of JSON, in this version of its format."""
        if self.folder:
            self.write(name, storing.as_json(findings, version))

    def journal(self, name: str, version: int, kind: type[Stored]) -> Journal[Stored]:
        return Journal(self.path(name), version, kind)


def _refuse(cause: str) -> None:
    if cause:
        raise InputError(f"{cause}. Choose another --out, or delete what is there.")
