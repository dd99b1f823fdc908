"""A file that survives a kill: a line with its format, then a line of JSON for each finished piece of work."""

import json
import os
from pathlib import Path
from typing import Generic, TypeVar

from workbench import documents
from workbench.errors import InputError
from workbench.files import write_whole, writing
from workbench.runs import storing

Entry = TypeVar("Entry")


def drop_torn_line(path: Path) -> None:
    """A kill can cut only the last line short. That work is done again."""
    with path.open("rb") as file:
        whole = sum(len(line) for line in file if line.endswith(b"\n"))
    os.truncate(path, whole)


class Journal(Generic[Entry]):
    """A new `Journal` reads its file, and writes nothing before `begin`. With no path it stays in memory.

    An entry is a dataclass of the type `kind`. Its `__post_init__` may raise `ValueError` for a damaged line.
    """

    def __init__(self, path: Path | None, version: int, kind: type[Entry]) -> None:
        self.path = path
        self.version = version
        self.entries: list[Entry] = []
        content = path.read_bytes() if path and path.exists() else b""
        head, *lines = content.split(b"\n")
        whole_lines = [head, *lines[:-1]] if content else []
        for number, line in enumerate(whole_lines, 1):
            try:
                if number == 1:
                    documents.check_format(documents.table(json.loads(line), f"{path}:1"), str(path), version)
                else:
                    self.entries.append(storing.from_document(kind, json.loads(line)))
            except InputError:
                raise
            except (ValueError, TypeError, KeyError):
                raise self.damaged(number) from None

    def damaged(self, line_number: int) -> InputError:
        return InputError(f"{self.path}:{line_number}: damaged, or not a line of a journal; choose another --out")

    def begin(self) -> None:
        """Get ready to add."""
        if self.path and self.entries:
            with writing(self.path):
                drop_torn_line(self.path)
        elif self.path:
            write_whole(self.path, json.dumps({"format": self.version}) + "\n")

    def add(self, entry: Entry) -> None:
        if self.path:
            with writing(self.path), self.path.open("a", encoding="utf-8") as file:
                file.write(json.dumps(storing.as_document(entry)) + "\n")
        self.entries.append(entry)
