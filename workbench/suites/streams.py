"""From a file, a folder or an archive to numbered lines of text, read lazily."""

import io
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, cast

from workbench.errors import InputError
from workbench.files import as_text
from workbench.suites.faults import Log

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

Lines = Iterator[tuple[int, str]]

STANDARD_INPUT = Path("<stdin>")
MAX_LINE = 1_000_000  # characters
MAX_GAP = 100_000  # lines in a row that hold nothing
MAX_NESTING = 3  # archives within archives
HEAD = 1024  # bytes that tell what a file is

PACKINGS = {
    "gzip": re.compile(rb"\x1f\x8b"),
    "bzip2": re.compile(rb"BZh[1-9]"),
    "xz": re.compile(rb"\xfd7zXZ"),
    "zstd": re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"),
    "zip": re.compile(rb"PK\x03\x04|PK\x05\x06"),
}
POSITION_FILE = re.compile(r"\.(epd|fens?|pgn|csv|tsv|txt|gz|bz2|xz|zst|zip)$", re.IGNORECASE)
IMPOSTORS = {
    r"version https://git-lfs": "a Git LFS pointer, not the file it stands for",
    r"(?i)\s*<(!doctype html|html|head|body)": "an HTML page, not a position file",
    r"\{\\rtf|%PDF": "a formatted document, not a position file; save it as plain text",
    r"(?s).{257}ustar": "a tar archive; unpack it and name the folder",
    r"(?s)(?:[^\x01-\x08\x0e-\x19]*+.){4}|[^ \x01-\x08]*+[\x01-\x08][^ ]*+$": "binary data, not a position file",
}
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060"))


def texts(path: Path, log: Log, max_size: float, copy: Path | None = None) -> Iterator[tuple[str, Lines]]:
    """The name and lines of each text under `path`. Read one text's lines before asking for the next."""
    with _reading(str(path), "file"):
        if path == STANDARD_INPUT and not copy:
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
    log.note("passed over", place, "not named like a position file")
    return False


@contextmanager
def _reading(name: str, packing: str) -> Iterator[None]:
    try:
        yield
    except EOFError:
        raise InputError(f"{name}: the {packing} stream is cut short") from None
    except (OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, RuntimeError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or f"the {packing} is damaged or of an unknown kind ({error})"
        raise InputError(f"{name}: cannot be read: {cause}") from None


class _Chunks(io.RawIOBase):
    """A file made of an iterator's bytes."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self.chunks, self.left = chunks, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        target = memoryview(buffer)
        self.left = self.left or memoryview(next(filter(None, self.chunks), b""))
        size = min(len(target), len(self.left))
        target[:size], self.left = self.left[:size], self.left[size:]
        return size


def _chunks(name: str, packing: str, head: bytes, stream: IO[bytes], max_size: float) -> Iterator[bytes]:
    yield head
    size = len(head)
    with _reading(name, packing):
        while chunk := cast(io.BufferedIOBase, stream).read1(2**16):
            if (size := size + len(chunk)) > max_size:
                raise InputError(f"{name}: over the limit of {max_size / 2**20:,.0f} MB unpacked; use --limit")
            yield chunk


def _unpack(
    name: str, stream: IO[bytes], log: Log, max_size: float, packings: tuple[str, ...] = ("file",)
) -> Iterator[tuple[str, Lines]]:
    """Go by the first bytes, since names mislead and standard input has none."""
    if len(packings) > MAX_NESTING + 1:
        raise InputError(f"{name}: packed more than {MAX_NESTING} times over")
    with _reading(name, packings[-1]):
        head = stream.read(HEAD)
    whole = io.BufferedReader(_Chunks(_chunks(name, packings[-1], head, stream, max_size)))
    packing = next((packing for packing, magic in PACKINGS.items() if magic.match(head)), None)
    if packing is None:
        yield name, _lines(name, whole, head)
    elif packing != "zip":
        yield from _unpack(name, _decompressed(packing, whole), log, max_size, (*packings, packing))
    else:
        seekable = len(packings) == 1 and stream.seekable()
        with _reading(name, "zip"), zipfile.ZipFile(stream if seekable else io.BytesIO(whole.read())) as archive:
            if "[Content_Types].xml" in archive.namelist():
                raise InputError(f"{name}: a spreadsheet or document, not a position file; save it as CSV or text")
            members = [member for member in archive.infolist() if not member.filename.endswith("/")]
            for member in members:
                place = f"{name}/{member.filename}"
                if len(members) == 1 or _wanted(member.filename, place, log):
                    yield from _unpack(place, archive.open(member), log, max_size, (*packings, packing))


def _decompressed(packing: str, stream: IO[bytes]) -> IO[bytes]:
    import bz2
    import gzip

    if packing == "zstd":
        return io.BufferedReader(_Chunks(_zstd(stream)))
    unpacker = {"gzip": gzip, "bzip2": bz2, "xz": lzma}[packing]
    return unpacker.open(stream)


def _zstd(stream: IO[bytes]) -> Iterator[bytes]:
    """Frame by frame, because the library's own reader ends without a word where a file is cut short."""
    import zstandard

    data = b""
    while data := data or stream.read(HEAD):
        frame = zstandard.ZstdDecompressor().decompressobj()
        while not frame.eof:
            if not (data := data or stream.read(HEAD)):
                raise EOFError
            try:
                yield frame.decompress(data)
            except zstandard.ZstdError as error:
                raise OSError(error) from None
            data = frame.unused_data


def plain(line: str) -> str:
    """Without invisible marks, NULs, and the colours of what was saved from a terminal."""
    if not line.isascii():
        line = line.translate(INVISIBLE)
    if "\x1b" in line:
        line = re.sub(r"\x1b\[[0-9;]*[mK]", "", line)
    return line.replace("\0", " ")


def _lines(name: str, stream: IO[bytes], head: bytes) -> Lines:
    start = as_text(io.BytesIO(head), head).read().translate(INVISIBLE)
    for pattern, cause in IMPOSTORS.items():
        if re.match(pattern, start):
            raise InputError(f"{name}: {cause}")
    text = as_text(stream, head)
    filled = 0
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
        if len(line) > MAX_LINE:
            raise InputError(f"{name}:{number}: the line is longer than the limit of {MAX_LINE:,} characters")
        line = plain(line).rstrip("\x1a\n")
        if line.strip():
            filled = number
        elif number - filled > MAX_GAP:
            raise InputError(f"{name}:{number}: more than {MAX_GAP:,} blank lines in a row")
        yield number, line
