"""Where the product keeps things, and how it reads and writes them."""

import codecs
import hashlib
import io
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from workbench.errors import InputError

PACKAGE = Path(__file__).resolve().parent


def bundled(folder: str) -> Path:
    """The bundled `positions` or `experiments`: inside the package in a wheel, beside it in a checkout."""
    packed = PACKAGE / "bundled" / folder
    return packed if packed.is_dir() else PACKAGE.parent / folder


def cache_folder() -> Path:
    """Holds compiled code and counts. Deleting it loses only time."""
    import platformdirs

    return Path(os.environ.get("WORKBENCH_CACHE") or platformdirs.user_cache_dir("move-ordering-workbench"))


def data_folder() -> Path:
    """Holds what must outlive the cache: the record of looks at test sets."""
    import platformdirs

    return Path(os.environ.get("WORKBENCH_DATA") or platformdirs.user_data_dir("move-ordering-workbench"))


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """To the end of the line only, since files that were joined together hold UTF-8 too."""
    assert isinstance(error, UnicodeDecodeError)
    if error.encoding != "utf-8":
        return "\N{REPLACEMENT CHARACTER}", error.end
    rest = error.object[error.start :].splitlines()[0]
    return rest.decode("cp1252", "replace"), error.start + len(rest)


codecs.register_error("windows-1252", _as_windows_1252)


def as_text(stream: IO[bytes], head: bytes) -> io.TextIOWrapper:
    """A user's file that begins with `head`: UTF-8, -16 or -32, or Windows-1252, with any line ends."""
    return io.TextIOWrapper(stream, json.detect_encoding(head), errors="windows-1252")


def write_whole(path: Path, content: str | bytes) -> None:
    """Write a file completely or not at all, making its folder if need be."""
    data = content.encode() if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            path.write_bytes(data)
            return
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{uuid.uuid4().hex}.part")
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


@contextmanager
def sole_writer(folder: Path, wait: bool = False) -> Iterator[None]:
    """Make a folder, and keep other runs out of it. The system frees the lock even after a kill."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / ".lock", timeout=-1 if wait else 0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"{folder}: another run is writing there; wait for it, or choose another --out") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{folder}: cannot be written: {getattr(error, 'strerror', error)}") from None
    try:
        yield
    finally:
        lock.release()


def digest(*parts: object) -> str:
    """A short stable hash of JSON-like values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:16]
