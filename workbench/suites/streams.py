"""From a file, a folder or an archive to numbered lines of text, read lazily."""

import io
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

from workbench.errors import InputError
from workbench.files import bundled, encoding_of
from workbench.suites.faults import Log

Lines = Iterator[tuple[int, str]]

STANDARD_INPUT = Path("<stdin>")
MAX_LINE = 1_000_000  # characters
MAX_GAP = 100_000  # lines in a row that hold nothing
MAX_NESTING = 3  # archives within archives
MAX_HELD = 2**30  # bytes of an archive that must be held in memory, as one within another must
HEAD = 2**20  # bytes that tell what a file is

ZIP = re.compile(rb"PK\x03\x04|PK\x05\x06")
POSITION_FILE = re.compile(r"\.(epd|fens?|pgn|csv|tsv|txt|gz|bz2|xz|zst|zip)$", re.IGNORECASE)
IMPOSTORS = {
    r"version https://git-lfs": "a Git LFS pointer, not the file it stands for",
    r"(?i)\s*<(!doctype html|html|head|body)": "an HTML page, not a position file",
    r"\{\\rtf|%PDF": "a formatted document, not a position file; save it as plain text",
    r"\x00?(?:[^\x00]\x00){6}": "UTF-16 with no byte order mark; save it as UTF-8",
    r"(?s).{257}ustar": "a tar archive; unpack it and name the folder",
    r"(?s)(?:[^\x01-\x08\x0e-\x19]*+.){4}|[^ \x01-\x08]*+[\x01-\x08][^ ]*+$": "binary data, not a position file",
}
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060"))


def texts(path: Path, log: Log, max_size: float, copy: Path | None = None) -> Iterator[tuple[str, Lines]]:
    """The name and lines of each text under `path`. Read one text's lines before asking for the next."""
    with _reading(str(path)):
        if path.is_relative_to(bundled("positions")) and path.suffix == ".epd":
            with path.open(encoding="utf-8") as text:
                yield str(path), _lines(str(path), text, max_size)
        elif path == STANDARD_INPUT and not copy:
            yield from _unpack(str(path), sys.stdin.buffer, log, max_size)
        elif path.is_dir():
            for file in sorted(path.rglob("*")):
                if not file.is_dir() and _wanted(file.relative_to(path).as_posix(), str(file), log):
                    yield from texts(file, log, max_size)
        else:
            with (copy or path).open("rb") as stream:
                yield from _unpack(str(path), stream, log, max_size)


def _wanted(member: str, place: str, log: Log) -> bool:
    if any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(member).parts):
        return False
    if POSITION_FILE.search(member) and not PurePosixPath(member).name.lower().startswith(("readme", "licen")):
        return True
    log.note("ignored", place, "not named like a position file")
    return False


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except EOFError:
        raise InputError(f"{name}: the packed stream is cut short") from None
    except Exception as error:  # each unpacker has errors of its own
        cause = getattr(error, "strerror", None) or f"it is damaged or of an unknown kind ({error})"
        raise InputError(f"{name}: cannot be read: {cause}") from None


class _Peeked(io.RawIOBase):
    """A stream whose `head` can be looked at before it is read. It has no name, which might mislead an unpacker."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream = stream
        self.head = stream.read(HEAD)
        self._unread = io.BytesIO(self.head)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._unread.readinto(buffer) or cast(io.BufferedIOBase, self.stream).readinto(buffer)


def _too_large(name: str, max_size: float) -> InputError:
    return InputError(f"{name}: over the limit of {max_size / 2**20:,.0f} MB unpacked; use --limit")


def _unpack(name: str, packed: IO[bytes], log: Log, max_size: float, nesting: int = 0) -> Iterator[tuple[str, Lines]]:
    from xopen import xopen

    if nesting > MAX_NESTING:
        raise InputError(f"{name}: archives are nested more than {MAX_NESTING} deep")
    with _reading(name):
        stream = _Peeked(xopen(io.BufferedReader(_Peeked(packed)), "rb", threads=0))
        if not ZIP.match(stream.head):
            yield name, _lines(name, _text(name, stream), max_size)
            return
        if nesting == 0 and packed.seekable() and zipfile.is_zipfile(packed):
            archive = zipfile.ZipFile(packed)
        else:
            content = io.BufferedReader(stream).read(MAX_HELD + 1)
            if len(content) > MAX_HELD:
                size = f"{MAX_HELD / 2**20:,.0f} MB"
                raise InputError(f"{name}: over the limit of {size} for a nested or piped archive; unpack it first")
            archive = zipfile.ZipFile(io.BytesIO(content))
        if "[Content_Types].xml" in archive.namelist():
            raise InputError(f"{name}: a spreadsheet or document, not a position file; save it as CSV or text")
        members = [member for member in archive.infolist() if not member.is_dir()]
        for member in members:
            place = f"{name}/{member.filename}"
            if len(members) == 1 or _wanted(member.filename, place, log):
                yield from _unpack(place, archive.open(member), log, max_size, nesting + 1)


def _text(name: str, stream: _Peeked) -> IO[str]:
    sample = stream.head
    while len(sample) > HEAD - 64 and not sample[-1:].isascii():  # its end may cut a letter in two
        sample = sample[:-4]
    encoding = encoding_of(sample)
    start = sample[:1024].decode(encoding, "ignore").translate(INVISIBLE)
    for pattern, cause in IMPOSTORS.items():
        if re.match(pattern, start):
            raise InputError(f"{name}: {cause}")
    return io.TextIOWrapper(io.BufferedReader(stream), encoding, errors="replace")


def plain(line: str) -> str:
    """Without invisible marks, NULs, and the colours of what was saved from a terminal."""
    if not line.isascii():
        line = line.translate(INVISIBLE)
    if "\x1b" in line:
        line = re.sub(r"\x1b\[[0-9;]*[mK]", "", line)
    return line.replace("\0", " ")


def _lines(name: str, text: IO[str], max_size: float) -> Lines:
    size = 0
    filled = 0  # the last line that held anything
    with _reading(name):
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
            size += len(line)
            if size > max_size:
                raise _too_large(name, max_size)
            if len(line) > MAX_LINE:
                raise InputError(f"{name}:{number}: the line is longer than the limit of {MAX_LINE:,} characters")
            line = plain(line).rstrip("\x1a\n")
            if line.strip():
                filled = number
            elif number - filled > MAX_GAP:
                raise InputError(f"{name}:{number}: more than {MAX_GAP:,} blank lines in a row")
            yield number, line
