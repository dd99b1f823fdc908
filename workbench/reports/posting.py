"""A report is made to be posted, so it names a file without the folders that lead to it on this machine."""

import re
from dataclasses import fields, is_dataclass, replace
from typing import Any

# From the root or a drive, up to a path's last separator. Within quotes, a folder's name may hold spaces.
_START = r"(?:~?/|[A-Za-z]:(?:\\\\?|/))"
_BEFORE = r"(?:(?<![^\s=(\[,])|(?<=src:|uci:))"
FOLDERS = re.compile(rf"""(?<=["']){_START}[^"'\n]*[/\\]|{_BEFORE}{_START}[^\s"',;]*[/\\]""")


def without_folders(text: str) -> str:
    return FOLDERS.sub("", text)


def for_posting(value: Any) -> Any:
    """A page, or any part of one, with `without_folders` applied to all its text."""
    if type(value) is str:
        return without_folders(value)
    if type(value) in (list, tuple):
        return type(value)(map(for_posting, value))
    if isinstance(value, dict):
        return {for_posting(key): for_posting(item) for key, item in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        untouched = ("notes", "links")  # the user's own words, and addresses
        texts = [part.name for part in fields(value) if part.name not in untouched]
        return replace(value, **{name: for_posting(getattr(value, name)) for name in texts})
    return value
