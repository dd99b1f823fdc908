"""Runs a match's pairs on all workers."""

import gc
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack

from workbench import suites
from workbench.errors import InputError, warn
from workbench.matches.elo import Sprt
from workbench.matches.games import Arena, Pair
from workbench.matches.record import Record
from workbench.matches.scoresheet import by_rule
from workbench.measure.runner import Runner, progress_bar
from workbench.suites import Position, Suite


def openings(suite: Suite, wanted: int | None) -> list[Position]:
    """None twice: the same pair again would narrow the interval and tell nothing."""
    distinct: dict[str, Position] = {}
    skipped = 0
    for position in suite.positions:
        if len(distinct) == wanted:
            break
        if (key := suites.twin_identity(position)) in distinct or by_rule(position.board()):
            skipped += 1
        else:
            distinct[key] = position
    if len(distinct) < (wanted or 1):
        raise InputError(
            f"{suite.name}: has openings for {2 * len(distinct):,} games, not {2 * (wanted or 1):,}; "
            "each pair needs a position of its own that is still in play"
        )
    if skipped:
        warn(f"{suite.name}: {skipped:,} positions are no openings: repeated, colour-flipped or already decided")
    return list(distinct.values())


def tally_of(pairs: Sequence[Pair]) -> list[int]:
    return [sum(pair.half_points == halves for pair in pairs) for halves in range(5)]


def _in_order(arena: Arena, positions: Sequence[Position], record: Record, runner: Runner) -> Iterator[Pair]:
    """The recorded pairs, then new ones. Taking them as they finish would favour short games."""
    yield from record.pairs[: len(positions)]
    waiting = deque(list(enumerate(positions, 1))[len(record.pairs) :])
    running: deque[Future[Pair]] = deque()
    while waiting or running:
        while waiting and len(running) < 3 * runner.workers.size:
            number, position = waiting.popleft()
            running.append(runner.workers.executor.submit(arena.play, position, number, runner.stop))
        record.add(running.popleft().result())
        yield record.pairs[-1]


def play(
    arena: Arena, positions: Sequence[Position], record: Record, runner: Runner, sprt: Sprt | None, seconds: float
) -> list[Pair]:
    """Until the openings run out, the SPRT decides or the time is up."""
    pairs, tally, deadline = [], [0] * 5, time.monotonic() + seconds
    if sprt:
        sprt.llr([1] * 5)  # loads SciPy before any clock runs
    with progress_bar(2 * len(positions), "games", runner.progress) as bar, ExitStack() as exits:
        exits.callback(gc.unfreeze)  # games on a clock freeze what exists
        for pair in _in_order(arena, positions, record, runner):
            pairs.append(pair)
            tally[pair.half_points] += 1
            bar.update(2)
            if (sprt and sprt.decision(tally)) or (time.monotonic() > deadline and len(pairs) == len(record.pairs)):
                break
    return pairs
