"""A command reads each file once, while it prepares its work, and then uses only what it has read.

A grid prepares all its cells with one `Inputs`, so they share what was read. The work itself runs outside
`reading_once`, because it may call a user's function, which may write a file and expect to read it back.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeAlias, TypeVar

Input = TypeVar("Input")
Inputs: TypeAlias = dict[Hashable, Any]

_current: ContextVar[Inputs | None] = ContextVar("inputs", default=None)


@contextmanager
def reading_once(inputs: Inputs | None = None) -> Iterator[None]:
    """Within this block, `once` keeps what it reads: in `inputs`, or else in those of an enclosing block."""
    if inputs is None:
        inputs = _current.get()
    token = _current.set({} if inputs is None else inputs)
    try:
        yield
    finally:
        _current.reset(token)


def once(key: Hashable, read: Callable[[], Input]) -> Input:
    """Call `read`, unless this command has already read the input that `key` names."""
    inputs = _current.get()
    if inputs is None:
        return read()
    if key not in inputs:
        inputs[key] = read()
    return inputs[key]
