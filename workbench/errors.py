"""What the product says when its input is wrong."""

import difflib
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message names the place (a file and its line or key) and the cause."""

    def __init__(self, *message: object, key: str = "") -> None:
        super().__init__(*message)
        self.key = key  # the option or the parameter that is at fault, where that is known


class UnknownParameter(InputError):
    """A side has no parameter of this name."""


class SideFailed(InputError):
    """A side could not be built, or broke down in a search. In a study, that costs only the trial with those values."""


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
        if not str(error).startswith(f"{place}:"):
            error.args = (f"{place}: {error}",)
        raise


@contextmanager
def concerning(key: str) -> Iterator[None]:
    """Lay bad input at the door of this option or parameter, unless a more exact one is known."""
    try:
        yield
    except InputError as error:
        error.key = error.key or key
        raise


def nearest(name: object, known: Iterable[str]) -> str | None:
    """Find the known name that this one may be a misspelling of."""
    near = difflib.get_close_matches(str(name).lower(), list(known), n=1)
    return near[0] if near else None


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """Say that `name` is no `kind`, and suggest the nearest known name, or list them if they are few."""
    names = list(known)
    if near := nearest(name, names):
        return f"unknown {kind} {name!r}; did you mean {near!r}?"
    if 0 < len(names) <= 24:
        return f"unknown {kind} {name!r}; choose from {', '.join(names)}"
    return f"unknown {kind} {name!r}"
