"""A command reads each input file once, so editing a file while the command runs does not change the result.

The command reads its inputs while it prepares its work, and from then on uses only what it has read. An experiment
prepares all the cells of its grid together, so every cell sees the same version of each file.

This does not apply to files that your own Python code opens during the work. A function of yours can write a file and
read it back as usual.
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
    """Within this block, `once` keeps what it reads: in `inputs`, or else in those of an enclosing block.

    A grid prepares all its cells with one `Inputs`. The work itself runs outside this block, because it may call a
    user's function, which may write a file and expect to read it back.
    """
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
