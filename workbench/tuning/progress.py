"""The best so far and the time left: a bar in a terminal or a notebook, and a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from workbench.measure.runner import progress_bar
from workbench.tuning.standing import Standing

LINE_SECONDS = 10


def status(standing: Standing) -> str:
    trials, incumbent = standing.plan.experiment.trials, standing.incumbent
    train = incumbent.user_attrs["train_ratio"] if incumbent else 1
    left = timedelta(seconds=round(standing.seconds_left))
    return (
        f"trial {standing.trials:,}{f' of {trials:,}' if trials else ''}: best so far train {train - 1:+.1%}, "
        f"validation {standing.best_check['ratio'] - 1:+.1%}; up to {left} left"
    )


@contextmanager
def watching(standing: Standing, shown: bool) -> Iterator[Callable[[], None]]:
    """Call what it yields after each trial."""
    next_line = 0.0

    def show() -> None:
        nonlocal next_line
        bar.set_description_str(status(standing), refresh=False)
        bar.update(standing.seconds / (standing.seconds + standing.seconds_left or 1) - bar.n)
        if shown and bar.disable and standing.trials > 1 and time.monotonic() >= next_line:
            print(status(standing), file=sys.stderr, flush=True)
            next_line = time.monotonic() + LINE_SECONDS

    with progress_bar(1, "", shown, bar_format="{desc} |{bar}|", miniters=0) as bar:
        yield show
