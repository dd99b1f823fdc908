"""What the product says when its input is wrong."""

import difflib
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """The error for bad input. Its message names the place (a file and its line or key) and the cause."""

    def __init__(self, *message: object, key: str = "") -> None:
        super().__init__(*message)
        self.key = key  # the option or the parameter that is at fault, where that is known


class UnknownParameter(InputError):
    """A side has no parameter of this name."""


class SideFailed(InputError):
    """A side could not be built, or broke down in a search. In a study, that costs only the trial with those values."""


class InputWarning(UserWarning):
    """The warning that is given when input was repaired or is unwise, but was still used."""


class ScoreMismatch(RuntimeError):
    """The error that is raised when two exact searches give different root scores for the same position.

    An exact search must reach the same score under every move order, so this shows a bug in one of the two searches.
    """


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
    """Attribute an `InputError` to this option or parameter, unless the error already names one."""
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
