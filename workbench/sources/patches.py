"""A file with other numbers in it, and the patch that makes it."""

import difflib
import re
from collections.abc import Iterable

from workbench.sources.numbers import Spot, Value


def _spelled(value: Value, old: str) -> str:
    """In the way of the number that it replaces."""
    if isinstance(value, float):
        return repr(round(value, 6) + 0.0)
    if "0x" in old.lower():
        return f"{value:#x}"
    mark = re.search("[_']", old)
    return f"{value:_}".replace("_", mark[0]) if mark else str(value)


def rewritten(text: str, changes: Iterable[tuple[Spot, Value]]) -> str:
    for spot, value in sorted(changes, reverse=True):
        spelled = _spelled(value, text[spot.start : spot.end])
        if value < 0 and text[: spot.start].endswith(("-", "+")):
            spelled = f" {spelled}"  # or the two signs would be one operator
        text = text[: spot.start] + spelled + text[spot.end :]
    return text


def patch_of(name: str, old: str, new: str) -> str:
    """A unified diff, for `git apply` or `patch -p1`. Like the texts, it has a letter for each byte."""
    name = name.encode().decode("latin-1") + ("\t" if " " in name else "")
    before, after = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (old, new))
    lines = difflib.unified_diff(before, after, f"a/{name}", f"b/{name}")
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
