"""A file with other numbers in it, and the patch that makes it."""

import difflib
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from workbench.engines.numbers.literals import NUMBER, Spot, Value
from workbench.errors import warn


def _spelled(value: Value, old: str) -> str:
    """In the way of the number that it replaces."""
    if isinstance(value, float):
        return repr(round(value, 6) + 0.0)
    first, *others = NUMBER.finditer(old)
    suffix = first["suffix"]  # which is a part of `old` only in a shift or a product, or within brackets
    if "0x" in old.lower():
        return f"{value:#x}{suffix}"
    mark = re.search("[_']", " ".join(number["digits"] for number in (first, *others)))
    return (f"{value:_}".replace("_", mark[0]) if mark else str(value)) + suffix


def rewritten(text: str, changes: Iterable[tuple[Spot, Value]]) -> str:
    for spot, value in sorted(changes, reverse=True):
        spelled = _spelled(value, text[spot.start : spot.end])
        if value < 0 and text[: spot.start].endswith(("-", "+")):
            spelled = f" {spelled}"  # or the two signs would be one operator
        text = text[: spot.start] + spelled + text[spot.end :]
    return text


def patch_of(name: str, old: str, new: str, from_the_top: bool = False) -> str:
    """A unified diff, for `git apply` or `patch -p1`. Like the texts, it has a letter for each byte.

    `from_the_top` adds Git's own header, which says that the name starts at the top of the repository.
    """
    name = name.encode().decode("latin-1")
    ending = "\t" if " " in name else ""
    before, after = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (old, new))
    lines = [f"diff --git a/{name} b/{name}\n"] if from_the_top else []
    lines += difflib.unified_diff(before, after, f"a/{name}{ending}", f"b/{name}{ending}")
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def patch_for(folder: Path, repository: Path, changes: Mapping[str, tuple[str, str]]) -> bytes:
    """The patch that takes each file from its old text to its new one. The files' names start at `folder`.

    So do the patch's, unless a file lies outside that folder, or `git apply` would misread its name there. It does
    that with a name that begins like the folder's own path in the repository, such as `engine/x.py` in `engine`.
    """
    paths = {name: Path(os.path.normpath(folder / name)) for name in changes}
    outside = [name for name, path in paths.items() if not path.is_relative_to(folder)]
    own_path = f"{folder.relative_to(repository).as_posix()}/"
    from_the_top = bool(outside) or any(name.startswith(own_path) for name in changes)
    start = Path(os.path.commonpath([repository, *paths.values()])) if from_the_top else folder
    if outside:
        warn(f"{outside[0]} lies outside the engine's folder, so apply the patch in {start}")
    parts = [patch_of(paths[name].relative_to(start).as_posix(), *changes[name], from_the_top) for name in changes]
    return "".join(parts).encode("latin-1")
