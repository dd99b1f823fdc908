"""A file that survives a kill: a header, then a line of JSON for each finished piece of work."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, TypeVar

from workbench import documents
from workbench.errors import InputError
from workbench.files import write_whole

Entry = TypeVar("Entry")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = "The same command will go on from here."
        raise InputError(f"{path}: cannot be written: {error.strerror}. {advice}") from None


def drop_torn_line(path: Path) -> None:
    """A kill can cut only the last line short. That work is done again."""
    with path.open("rb") as file:
        whole = sum(len(line) for line in file if line.endswith(b"\n"))
    os.truncate(path, whole)


class Journal(Generic[Entry]):
    """Making one only reads. Call `begin` and `add` within `sole_writer`. With no path it stays in memory.

    `parse` makes an entry, a dataclass, of its line, and raises if the line is damaged.
    """

    def __init__(self, path: Path | None, newest: int, parse: Callable[[Any], Entry], what: str) -> None:
        self.path, self.header, self.entries = path, dict[str, Any](), list[Entry]()
        first, *lines = (path.read_bytes() if path and path.exists() else b"").split(b"\n")
        for number, line in enumerate([first, *lines[:-1]] if first or lines else [], 1):
            try:
                if number > 1:
                    self.entries.append(parse(json.loads(line)))
                else:
                    self.header = documents.table(json.loads(line), f"{path}:1")
                    documents.check_format(self.header, str(path), newest)
            except InputError:
                raise
            except (ValueError, TypeError, KeyError):
                raise InputError(f"{path}:{number}: damaged, or not a line of {what}; choose another --out") from None

    def begin(self, header: Mapping[str, object]) -> None:
        """Get ready to add. With no entry yet nothing can mix, so `header` replaces the stored one."""
        if not self.entries:
            self.header = dict(header)
        if self.path and self.entries:
            with writing(self.path):
                drop_torn_line(self.path)
        elif self.path:
            write_whole(self.path, json.dumps(header) + "\n")

    def add(self, entry: Entry) -> None:
        if self.path:
            with writing(self.path), self.path.open("a", encoding="utf-8") as file:
                file.write(json.dumps(entry, default=vars) + "\n")
        self.entries.append(entry)
