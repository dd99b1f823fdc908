"""Older experiment files."""

from workbench.errors import InputError
from workbench.runs.older.peeking import NO_STRENGTH
from workbench.runs.storing import Document

GONE = ("agreement", "pull")  # keys of format 1 that mean nothing any longer


def upgraded(document: Document) -> Document:
    """Return a file's keys, less its format.

    Only a file that says it is of format 1 may have the keys that are gone.
    """
    if document.get("objective") == "strength":
        raise InputError(f"objective: {NO_STRENGTH}")
    left_out = ("format", *GONE) if str(document.get("format")).strip() == "1" else ("format",)
    return {key: value for key, value in document.items() if key not in left_out}
