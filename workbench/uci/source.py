"""`src:FOLDER`: an engine whose parameters include numbers in its source. Each set of them is built when needed."""

import copy
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, Self

from workbench import documents
from workbench.errors import InputError, unknown, within
from workbench.files import digest
from workbench.parameters import Parameter
from workbench.sources.lexing import SUFFIXES
from workbench.sources.numbers import MARK, Number, SourceFile, Spot, Value
from workbench.sources.patches import patch_of, rewritten
from workbench.sources.recipes import find_builds
from workbench.uci.external import FORMAT, TIMEOUT, UciEngine
from workbench.uci.making import command_of
from workbench.uci.snapshots import Snapshot

PREFIX = "src:"
NAME = re.compile(
    r"(?P<file>.+?\.\w+):(?:(?P<line>\d{1,9})(?::(?P<which>\d{1,3}))?|(?P<name>\w+)(?P<cell>(?:\[\d+\])*))"
)


def file_named(snapshot: Snapshot, given: str) -> str:
    name = str(PurePosixPath(given.replace("\\", "/")))
    found = [name] if name in snapshot.hashes else [own for own in snapshot.hashes if own.endswith(f"/{name}")]
    if len(found) > 1:
        raise InputError(f"{given}: several files have that name: {', '.join(found[:5])}")
    if not found:
        raise InputError(f"{snapshot.folder.name}: {unknown('file', given, snapshot.hashes)}")
    return found[0]


def _marked_files(snapshot: Snapshot) -> list[str]:
    sources = [name for name in snapshot.hashes if PurePosixPath(name).suffix.lower() in SUFFIXES]
    return [name for name in sources if MARK.search(snapshot.read(name))]


def _first_that_builds(snapshot: Snapshot, commands: Sequence[str]) -> str:
    faults = []
    for command in commands:
        try:
            snapshot.program(command, {})
        except InputError as fault:
            faults.append(str(fault))
        else:
            passed = f", since `{commands[0]}` failed" if faults else ""
            print(f"{snapshot.folder.name}: built with `{command}`{passed}", file=sys.stderr)
            return command
    raise InputError("\n".join(faults))


class SourceEngine(UciEngine):
    def __init__(
        self, folder: str | Path, build: str | None = None, names: Iterable[str] = (), timeout: float = TIMEOUT
    ) -> None:
        """Those of `names` that name numbers become parameters, as do the numbers that comments mark."""
        self.snapshot = snapshot = Snapshot.of(folder)
        self.numbers: dict[str, Number] = {}
        self.changes: dict[str, Value] = {}  # the numbers that differ from the source's
        self._files: dict[str, SourceFile] = {}
        self._find(names)
        for file in _marked_files(snapshot):
            self._find((f"{file}:{name}" for name in self._source_file(file).marked()), unless_known=True)
        files = sorted({number.file for number in self.numbers.values()})
        self.build = build or _first_that_builds(
            snapshot, find_builds(list(snapshot.hashes), snapshot.read, str(folder), files)
        )
        program, home, seconds = snapshot.program(self.build, {})
        self.build_seconds = max(seconds, 0.01)
        super().__init__(command_of(program), snapshot.folder.name, timeout, folder=home)

    def _source_file(self, name: str) -> SourceFile:
        if name not in self._files:
            self._files[name] = SourceFile(name, self.snapshot.read(name))
        return self._files[name]

    def _find(self, names: Iterable[str], unless_known: bool = False) -> None:
        for parts in filter(None, map(NAME.fullmatch, names)):
            if parts[0] in self.numbers:
                continue
            file = self._source_file(file_named(self.snapshot, parts["file"]))
            with within(parts[0]):
                if parts["line"]:
                    found = {
                        parts[0]: file.at_line(int(parts["line"]), int(parts["which"]) if parts["which"] else None)
                    }
                else:
                    cells = file.named(parts["name"])
                    found = {f"{parts['file']}:{parts['name']}{cell}": number for cell, number in cells.items()}
            taken = {(own.file, spot): name for name, own in self.numbers.items() for spot in own.spots}
            twins = {taken.get((own.file, spot), name) for name, own in found.items() for spot in own.spots} - set(
                found
            )
            if twins and not unless_known:
                raise InputError(f"{parts[0]}: names a number that {min(twins)} names too")
            self.numbers = self.numbers if twins else self.numbers | found

    def _read_parameters(self) -> None:
        self.declarations = {name: own for name, own in self.declarations.items() if name not in self.numbers}
        super()._read_parameters()
        self.declarations |= {name: Parameter(number.value) for name, number in self.numbers.items()}
        values = {name: self.changes.get(name, number.value) for name, number in self.numbers.items()}
        self.parameters = {**self.parameters, **values}

    def with_numbers(self, names: Iterable[str]) -> Self:
        changed = copy.copy(self)
        changed._find(names)
        changed._read_parameters()
        return changed

    def with_parameters(self, values: Mapping[str, object], place: str | None = None) -> Self:
        ours = {name: value for name, value in values.items() if NAME.fullmatch(name)}
        changed = super().with_parameters({name: values[name] for name in values if name not in ours}, place)
        changed._find(ours)
        changes = dict(self.changes)
        for name, value in ours.items():
            if name not in changed.numbers:
                raise InputError(f"{place or self.name}: {unknown('number', name, changed.numbers)}")
            is_whole = isinstance(changed.numbers[name].value, int)
            changes[name] = (
                documents.integer(value, name) if is_whole else round(float(documents.number(value, name)), 6)
            )
        changed.changes = {name: value for name, value in changes.items() if value != changed.numbers[name].value}
        changed._read_parameters()
        return changed

    def _texts(self) -> dict[str, str]:
        by_file = defaultdict[str, list[tuple[Spot, Value]]](list)
        for name, value in self.changes.items():
            number = self.numbers[name]
            by_file[number.file] += [(spot, value) for spot in number.spots]
        return {file: rewritten(self.snapshot.read(file), by_file[file]) for file in sorted(by_file)}

    def patch(self) -> bytes:
        """For `git apply` in the source's folder."""
        parts = [patch_of(file, self.snapshot.read(file), text) for file, text in self._texts().items()]
        return "".join(parts).encode("latin-1")

    def program(self) -> tuple[Sequence[str], Path | None]:
        program, folder, _ = self.snapshot.program(self.build, self._texts())
        return command_of(program), folder

    def __getstate__(self) -> dict[str, Any]:
        """A worker needs the same folder, which it checks file by file, and builds for itself."""
        return vars(self) | {"_vouchers": {}, "_files": {}}

    def describe(self) -> dict[str, Any]:
        about = {"engine": self.identity, "source": self.snapshot.identity, "build": self.build}
        return super().describe() | about | {"files": [], "options": self.values | self.changes}

    @property
    def _family(self) -> str:
        return digest(self.command, self.values, self.restart)

    @property
    def lasting_key(self) -> object:
        return [self.snapshot.identity, self.build, digest(self._texts()), self.values, self.restart]

    def _file(self) -> dict[str, object]:
        how = {"source": str(self.snapshot.folder), "build": self.build}
        return {"format": FORMAT, "name": self.name, "uci": how | {"timeout": self.timeout, "restart": self.restart}}
