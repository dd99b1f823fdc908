"""Where the product keeps things, and how it reads and writes them."""

import hashlib
import inspect
import json
import os
import shlex
import time
import tokenize
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from workbench.errors import InputError

PACKAGE = Path(__file__).resolve().parent
ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_32"]
REPLACE_TRIES = 10
GLANCE_SECONDS = 0.2  # longer than `is_locked` holds a lock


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


def encoding_of(data: bytes) -> str:
    """Of a user's text file that begins with these bytes."""
    import charset_normalizer

    found = charset_normalizer.from_bytes(data, steps=1, cp_isolation=ENCODINGS, threshold=1, language_threshold=1)
    return getattr(found.best(), "encoding", "utf_8")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Around an addition to a run's files."""
    try:
        yield
    except OSError as error:
        advice = "Once that is fixed, run the same command again to resume."
        raise InputError(f"{path}: cannot be written: {error.strerror}. {advice}") from None


def _replace(draft: Path, path: Path) -> None:
    """Windows cannot replace a file that is open. If its reader stays, it is written over in place."""
    for _ in range(REPLACE_TRIES if os.name == "nt" else 0):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(0.05)
    if os.name == "nt":
        path.write_bytes(draft.read_bytes())
    else:
        draft.replace(path)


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
            _replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


@contextmanager
def sole_writer(folder: Path, wait: bool = False) -> Iterator[None]:
    """Make a folder, and keep other runs out of it. The system frees the lock even after a kill."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / ".lock", timeout=-1 if wait else GLANCE_SECONDS)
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


def is_locked(folder: Path) -> bool:
    """Whether a `sole_writer` is at work there."""
    from filelock import FileLock, Timeout

    try:
        with FileLock(folder / ".lock", timeout=0):
            return False
    except OSError as error:
        return isinstance(error, Timeout)


class Stamp(NamedTuple):
    """What the system tells of a file without reading it. Any write changes it."""

    size: int = 0
    written: int = 0
    changed: int = 0


def stamp_of(path: Path) -> Stamp:
    with suppress(OSError):
        status = path.stat()
        return Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return Stamp()


def file_hash(path: Path) -> str | None:
    """None where there is no such file to read."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def quoted(word: str) -> str:
    """For this system's shell."""
    return f'"{word}"' if os.name == "nt" else shlex.quote(word)


def code_digest(function: Any) -> str:
    """A hash of a user's function alone. What it calls or reads is not seen, so a run also checks what it does."""
    try:
        return digest(inspect.getsource(function))
    except (OSError, TypeError, SyntaxError, tokenize.TokenError):
        code = getattr(function, "__code__", None)
        return digest(code.co_code.hex(), code.co_names) if code else type(function).__name__


def digest(*parts: object) -> str:
    """A short stable hash of JSON-like values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:16]
