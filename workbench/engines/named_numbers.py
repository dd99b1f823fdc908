"""The numbers of a source that are an engine's parameters, by the names that the user gave them."""

import copy
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath
from typing import Self

from workbench.engines.building import mentions
from workbench.engines.building.source import Source
from workbench.engines.numbers import suggesting
from workbench.engines.numbers.anchors import Anchor
from workbench.engines.numbers.finding import MARK, NoSuchNumber, Number, SourceFile
from workbench.engines.numbers.lexing import SUFFIXES
from workbench.engines.numbers.literals import Spot, Value
from workbench.engines.numbers.patches import rewritten
from workbench.errors import InputError, unknown, warn, within

NAME = re.compile(
    r"(?P<file>.+?\.\w+):(?:(?P<line>\d{1,9})(?::(?P<which>\d{1,3}))?|(?P<name>\w+)(?P<cell>(?:\[\d+(?:\+\d+)?\])*))"
)
OTHERS_CODE = re.compile(r"(^|/)node_modules/|\.min\.js$")


class NamedNumbers:
    """Immutable: each `with_…` method returns a copy that has more numbers."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.by_name: dict[str, Number] = {}
        self._files: dict[str, SourceFile] = {}  # shared with its copies

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_files": {}}

    def _with(self, numbers: Mapping[str, Number]) -> Self:
        larger = copy.copy(self)
        larger.by_name = {**self.by_name, **numbers}
        larger._files = self._files
        return larger

    def _file(self, given: str) -> SourceFile:
        """The file of this name, or the only one whose path ends so."""
        name = str(PurePosixPath(given.replace("\\", "/")))
        names = [other for other in self.source.hashes if other.endswith(f"/{name}")]
        path = self.source.folder / name
        if mentions.is_file(path) and path.resolve().is_relative_to(self.source.root):
            names = [name]
        real_names = sorted(set(map(self.source.real_name, names)))
        if len(real_names) > 1:
            raise InputError(f"{given}: several files have that name: {', '.join(real_names[:5])}")
        if not real_names:
            raise InputError(f"{self.source.origin.name}: {unknown('file', given, self.source.hashes)}")
        [name] = real_names
        if name not in self._files:
            self._files[name] = SourceFile(name, self.source.read(name))
        return self._files[name]

    def _found(self, parts: re.Match[str]) -> dict[str, Number]:
        file = self._file(parts["file"])
        with within(parts[0]):
            if parts["line"]:
                which = int(parts["which"]) if parts["which"] else None
                return {parts[0]: file.at_line(int(parts["line"]), which)}
            cells = self._cells(file, parts["name"], parts["cell"])
        return {f"{parts['file']}:{parts['name']}{cell}": number for cell, number in cells.items()}

    def _cells(self, file: SourceFile, name: str, cell: str) -> dict[str, Number]:
        """A table that the program fills as it starts cannot be tuned, so the error names what it is made from."""
        try:
            cells = file.named(name, cell)
        except NoSuchNumber as error:
            raise InputError(self._how_it_is_filled(name) or str(error)) from None
        is_blank = "" not in cells and not any(number.value for number in cells.values())
        if is_blank and (cause := self._how_it_is_filled(name)):
            raise InputError(cause)
        return cells

    def _how_it_is_filled(self, name: str) -> str:
        return suggesting.how_it_is_filled(name, self._own_code(re.compile(rf"\b{name}\b")))

    def _files_with(self, pattern: re.Pattern[str]) -> list[str]:
        """Name the files of the engine's own code whose text has this pattern."""
        code = [name for name in self.source.names if Path(name).suffix.lower() in SUFFIXES]
        return [name for name in code if not OTHERS_CODE.search(name) and pattern.search(self.source.read(name))]

    def _own_code(self, pattern: re.Pattern[str]) -> list[SourceFile]:
        """Read the files to take suggestions from. A binary file has none to give."""
        return [self._file(name) for name in self._files_with(pattern) if "\0" not in self.source.read(name)]

    def likely_scores(self, build: str) -> dict[str, str]:
        """The names of the numbers that look like scores of moves, each with its line of code."""
        return suggesting.likely_scores(self._own_code(suggesting.OF_ORDERING), build)

    def _other_names(self, found: Mapping[str, Number]) -> set[str]:
        """The names that these numbers have already."""
        spots = {(number.file, spot) for number in found.values() for spot in number.spots}
        return {
            name
            for name, number in self.by_name.items()
            if name not in found and any((number.file, spot) in spots for spot in number.spots)
        }

    def with_names(self, names: Iterable[str]) -> Self:
        """Names that are not of the form of a number's are passed over, since they are UCI options."""
        numbers = self
        for parts in filter(None, map(NAME.fullmatch, names)):
            if parts[0] not in numbers.by_name:
                found = numbers._found(parts)
                if others := numbers._other_names(found):
                    raise InputError(f"{parts[0]}: is the same number as {min(others)}; give only one of the two names")
                numbers = numbers._with(found)
        return numbers

    def with_marked(self) -> Self:
        """With the numbers that comments mark, unless they have a name already."""
        numbers = self
        for file in map(self._file, self._files_with(MARK)):
            for marked in file.marked():
                parts = NAME.fullmatch(f"{file.name}:{marked}")
                if parts and parts[0] not in numbers.by_name:
                    found = numbers._found(parts)
                    numbers = numbers if numbers._other_names(found) else numbers._with(found)
        return numbers

    def with_anchored(self, anchors: Mapping[str, Anchor], values: Mapping[str, object]) -> Self:
        """With the numbers of a saved engine. Each keeps its saved name, even if it is on another line now."""
        found = {}
        for name, anchor in anchors.items():
            parts = NAME.fullmatch(name)
            if not (parts and parts["line"]):
                raise InputError(f"{name}: expected a name of the form FILE:LINE")
            with within(name):
                number = found[name] = anchor.find(self._file(parts["file"]), values.get(name))
            if number.line != int(parts["line"]):
                warn(f"{name}: this number has moved to line {number.line}, and is set there")
        return self._with(found)

    def anchors(self) -> dict[str, Anchor]:
        """Of the numbers that are named by their lines."""
        anchors = {}
        for name, number in self.by_name.items():
            parts = NAME.fullmatch(name)
            if parts and parts["line"]:
                tuned = [spot for other in self.by_name.values() if other.file == number.file for spot in other.spots]
                anchors[name] = Anchor.of(self._file(number.file), number, tuned)
        return anchors

    @property
    def files(self) -> list[str]:
        return sorted({number.file for number in self.by_name.values()})

    def texts(self, changes: Mapping[str, Value], source: Source) -> dict[str, str]:
        """The new text of each file that these values change. On a worker, `source` is that machine's copy."""
        by_file = defaultdict[str, list[tuple[Spot, Value]]](list)
        for name, value in changes.items():
            number = self.by_name[name]
            by_file[number.file] += [(spot, value) for spot in number.spots]
        return {file: rewritten(source.read(file), by_file[file]) for file in sorted(by_file)}
