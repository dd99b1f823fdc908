"""Runs a match's pairs on all workers."""

import gc
import time
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

from workbench import suites
from workbench.errors import InputError, warn
from workbench.matches import record
from workbench.matches.games import Arena
from workbench.matches.score import Score
from workbench.matches.scoresheet import by_rule
from workbench.measure.runner import Runner
from workbench.progress import progress_bar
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


def play(arena: Arena, positions: Sequence[Position], folder: Path | None, runner: Runner) -> Score:
    """Until the openings run out, the SPRT decides or the time is up. It goes on from the pairs in `folder`."""
    pairs, tally, sprt, deadline = [], [0] * 5, arena.conditions.sprt, time.monotonic() + arena.conditions.seconds
    if sprt:
        sprt.llr([1] * 5)  # loads SciPy before any clock runs
    with record.opened(folder, arena, positions) as journal, ExitStack() as exits:
        bar = exits.enter_context(progress_bar(2 * len(positions), "games", runner.progress))
        exits.callback(gc.unfreeze)  # games on a clock freeze what exists
        stored = journal.entries[: len(positions)]
        tasks = (
            (arena.play, it, number, runner.stop) for number, it in enumerate(positions, 1) if number > len(stored)
        )
        for pair in chain(stored, runner.workers.in_order(tasks)):  # as they finish, short games would be favoured
            pairs.append(pair)
            if len(pairs) > len(stored):
                journal.add(pair)
            tally[pair.half_points] += 1
            bar.update(2)
            if (sprt and sprt.decision(tally)) or (time.monotonic() > deadline and len(pairs) >= len(stored)):
                break
    return Score(arena, pairs)
