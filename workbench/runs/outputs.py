"""Some options write a file outside any run's folder, such as `--csv FILE`. They never overwrite a file of yours.

An existing file is replaced only if the same option of the same command wrote it, and nobody has changed it since. To
check that, the workbench keeps a hash of each such file under `outputs/` in your user data folder. An empty file, or
one that already has the new contents, is accepted too. You may write into a run's folder, but not under a name that the
run uses for one of its own files.
"""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from workbench import documents
from workbench.errors import InputError
from workbench.files import data_folder, digest, write_whole
from workbench.runs import layout
from workbench.runs.run import read_header


def _holding_run(path: Path) -> Path | None:
    """The run that has reserved this path."""
    for folder in path.parents:
        with suppress(InputError):
            header = read_header(folder)
            if header and layout.is_reserved(header.kind, path.relative_to(folder).parts[0]):
                return folder
    return None


@dataclass(frozen=True)
class Output:
    path: Path
    role: str  # the command and the option that name it

    @property
    def _record(self) -> Path:
        return data_folder() / "outputs" / digest(str(self.path.resolve()))

    def _mark(self, content: bytes) -> str:
        return f"{self.role} {hashlib.sha256(content).hexdigest()}"

    def _may_replace(self, wanted: bytes | None) -> bool:
        content = self.path.read_bytes()
        if content in (b"", wanted):
            return True
        return documents.exists(self._record) and self._record.read_text(encoding="utf-8") == self._mark(content)

    def check(self, content: bytes | None = None) -> None:
        """Refuse a path that `write` would refuse. That can be done before any work."""
        path = self.path
        if "\0" in str(path) or any(documents.exists(parent) and parent.is_file() for parent in path.parents):
            raise InputError(f"{path}: cannot be written: a file is in its path")
        if documents.exists(path) and path.is_dir():
            raise InputError(f"{path}: cannot be written: it is a folder")
        if folder := _holding_run(path.resolve()):
            raise InputError(f"{path}: belongs to the run in {folder.name}; choose another name")
        if documents.exists(path) and path.is_file() and not self._may_replace(content):
            raise InputError(f"{path}: exists, and is not what `{self.role}` wrote; delete it, or choose another name")

    def write(self, content: str | bytes) -> None:
        data = content.encode() if isinstance(content, str) else content
        self.check(data)
        write_whole(self.path, data)
        with suppress(InputError):  # without a record, the next run asks for the file to be deleted first
            write_whole(self._record, self._mark(data))
