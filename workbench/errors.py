"""What the product says when its input is wrong."""

import difflib
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message names the place (a file and its line or key) and the cause."""


class InputWarning(UserWarning):
    """Input that was repaired or is unwise, and was used all the same."""


class ScoreMismatch(RuntimeError):
    """Two exact searches gave different root scores, which is a bug in one of them."""


def warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=3)


@contextmanager
def within(place: object) -> Iterator[None]:
    """Put a place, such as a file, in front of the message of bad input."""
    try:
        yield
    except InputError as error:
        if str(error).startswith(f"{place}:"):
            raise
        raise InputError(f"{place}: {error}") from None


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """Say that `name` is no `kind`, and suggest the nearest known name, or list them if they are few."""
    names = list(known)
    if near := difflib.get_close_matches(str(name).lower(), names, n=1):
        return f"unknown {kind} {name!r}; did you mean {near[0]!r}?"
    if 0 < len(names) <= 24:
        return f"unknown {kind} {name!r}; choose from {', '.join(names)}"
    return f"unknown {kind} {name!r}"
