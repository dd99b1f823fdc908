"""The files and variables that a source, or a command, names in its text."""

import os
import re
import shlex
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

HEAD_BYTES = 8000  # a text has no NUL byte in so many
MOST_BYTES = 16 * 2**20  # of one file, that are read for names
QUOTES = "\"'`"
PATH_END = r"""[^\s"'`<>:;,()|&=\0]*"""
ABSOLUTE = re.compile(rf"""(?:(?<=-[IL])|(?<![\w./*}})<-]))/[\w.]{PATH_END}|(?<=["'])/[\w.][^"'\n\0]*""")
UPWARD = re.compile(rf"(?:(?<=-[IL])|(?<![\w.]))\.\./{PATH_END}")
VARIABLE = re.compile(r"\$[({]?(\w+)[)}]?")
READ_BY_TOOLS = re.compile(r"\w*FLAGS|\w+PATH")  # compilers and interpreters read these without being told to


def text_of(path: Path, of_any_file: bool = False) -> str:
    """The file's text. A file that is not text has none, unless `of_any_file`."""
    with suppress(OSError), path.open("rb") as file:
        head = file.read(HEAD_BYTES)
        if of_any_file or b"\0" not in head:
            return (head + file.read(MOST_BYTES)).decode(errors="surrogateescape")
    return ""


def _stands_in(text: str, start: str, before: str = r"(?<![\w.-])", after: str = r"(?!\w)") -> bool:
    return start in text and re.search(before + re.escape(start) + after, text) is not None


def names_exactly(text: str, path: Path) -> bool:
    return _stands_in(text, path.name)


def names_as_folder(text: str, folder: Path) -> bool:
    """As in `nets/big.bin` or `join("nets", name)`."""
    return _stands_in(text, folder.name, after=f"[/\\\\{QUOTES}]")


def may_name(text: str, path: Path) -> bool:
    """Whether the text names the file, or a part from which a program could put its name together."""
    if names_exactly(text, path):
        return True
    has_stem = _stands_in(text, path.stem, f"(?<=[/{QUOTES}])", f"[{QUOTES}]")
    has_pattern = bool(path.suffix) and _stands_in(text, path.suffix, rf"(?:[*}}){QUOTES}]|[%$]\w+)")
    return has_stem or has_pattern


def with_variables(text: str, environment: Mapping[str, str]) -> str:
    """The text, followed by the values of the variables that it names, and of those that tools always read."""
    words = set(re.findall(r"\w+", text))
    names = [name for name in sorted(environment) if name in words or READ_BY_TOOLS.fullmatch(name)]
    return "\n".join([text, *(environment[name] for name in names)])


def absolute_paths(text: str, environment: Mapping[str, str]) -> set[Path]:
    expanded = VARIABLE.sub(lambda found: environment.get(found[1], found[0]), text)
    expanded = expanded.replace("~/", f"{environment.get('HOME', '~')}/")
    return set(map(Path, ABSOLUTE.findall(expanded)))


def upward_paths(text: str) -> set[str]:
    """Those that begin with `../`."""
    return set(UPWARD.findall(text))


def words_in(command: str) -> set[str]:
    """Whatever in a command, or in a variable's value, could be a file's name."""
    words = {command}
    with suppress(ValueError):  # a quote is left open
        words.update(shlex.split(command))
    parts = {part for word in words for part in re.split(r"""[=;,&|<>()"' ]""", word)}
    return (words | parts) - {""}


def is_file(path: Path) -> bool:
    """A word that only looked like a path may be too long, or hold a NUL."""
    return os.path.isfile(path)  # noqa: PTH113 (pathlib's raises for such a word)


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (as above)
