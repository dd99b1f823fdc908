"""The files outside an engine's source that its build names by their whole paths. These cannot be frozen."""

from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from workbench.engines.building import mentions
from workbench.engines.building.selection import is_code
from workbench.engines.building.source import Source, files_in
from workbench.files import Stamp, stamp_of

SYSTEM = ("/proc", "/sys", "/dev")
MOST_IN_A_FOLDER = 1000


def named_text(source: Source, commands: str, environment: Mapping[str, str]) -> str:
    """The build's commands and the source's code, with the values of the variables that these name."""
    texts = [mentions.text_of(source.folder / name) for name in source.hashes if is_code(Path(name))]
    return mentions.with_variables("\n".join([commands, *texts]), environment)


def _named_files(source: Source, commands: str, environment: Mapping[str, str]) -> Iterator[Path]:
    text = named_text(source, commands, environment)
    left_out = [*map(Path, SYSTEM), source.origin.copied_folder, source.root.parents[1]]
    for path in mentions.absolute_paths(text, environment):
        files = [path] if mentions.is_file(path) else []
        if mentions.is_folder(path) and not any(map(path.is_relative_to, left_out)):
            files += filter(is_code, islice(files_in(path), MOST_IN_A_FOLDER))
        yield from (file for file in files if not any(map(file.is_relative_to, left_out)))


class OutsideFiles:
    def __init__(self, source: Source, commands: str, environment: Mapping[str, str]) -> None:
        self._stamps: dict[Path, Stamp] = {path: stamp_of(path) for path in _named_files(source, commands, environment)}

    def changed(self) -> list[Path]:
        return [path for path, stamp in self._stamps.items() if stamp_of(path) != stamp]

    def forget(self, paths: list[Path]) -> None:
        """Watch these no longer."""
        self._stamps = {path: stamp for path, stamp in self._stamps.items() if path not in paths}

    def accept(self, paths: list[Path]) -> None:
        """Watch these from their present state on."""
        self._stamps = self._stamps | {path: stamp_of(path) for path in paths}
