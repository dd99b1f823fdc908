"""How far a run is: a bar in a terminal or a notebook, and a line now and then in a log."""

import functools
import sys
import time
from collections.abc import Callable
from typing import Any, Self

LINE_SECONDS = 10


class _CellOutput:
    """One output of a notebook's cell, written over in place. A bar that ends leaves it empty."""

    def __init__(self, _cell: int) -> None:
        self.show = functools.partial(sys.modules["IPython.display"].display, raw=True, display_id=str(id(self)))
        self.is_shown = False

    def write(self, text: str) -> None:
        if text.strip() or self.is_shown:
            self.show({"text/plain": text.strip()} if text.strip() else {}, update=self.is_shown)
            self.is_shown = True


_output_of = functools.cache(_CellOutput)


def progress_bar(total: float | None, unit: str, shown: bool, **options: Any) -> Any:
    """A `tqdm` that leaves nothing behind."""
    from tqdm import tqdm

    if in_notebook := type(sys.stderr).__module__.startswith("ipykernel"):
        options |= {"file": _output_of(sys.modules["IPython"].get_ipython().execution_count), "ascii": False}
    watched = shown and (in_notebook or sys.stderr.isatty())
    return tqdm(total=total, unit=f" {unit}", disable=not watched, leave=False, delay=0.5, **options)


class Status:
    """A bar with a sentence. `say` is asked for that only when it is due, and a log gets its first after `delay`."""

    def __init__(self, say: Callable[[], str], shown: bool, delay: float = LINE_SECONDS) -> None:
        self.say = say
        self.shown = shown
        self.bar = progress_bar(1, "", shown, bar_format="{desc} |{bar}|", miniters=0)
        self.due = time.monotonic() + (delay if self.bar.disable else 0)

    def update(self, share: float) -> None:
        if not self.shown or time.monotonic() < self.due:
            return
        self.due = time.monotonic() + (LINE_SECONDS if self.bar.disable else 0.2)
        if self.bar.disable:
            print(self.say(), file=sys.stderr, flush=True)
        else:
            self.bar.set_description_str(self.say(), refresh=False)
            self.bar.update(share - self.bar.n)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_details: object) -> None:
        self.bar.close()
