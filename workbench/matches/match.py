"""Runs a match's pairs on all workers."""

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from workbench.errors import warn
from workbench.matches import record, speeds
from workbench.matches.book import Book
from workbench.matches.conditions import MAX_GAMES, Odds
from workbench.matches.faults import FaultLog
from workbench.matches.games import Arena, Pair, opening_of
from workbench.matches.score import Score
from workbench.matches.tally import Tally
from workbench.measure import executors
from workbench.measure.runner import Runner
from workbench.progress import Status
from workbench.suites import Position
from workbench.uci.external import UciEngine

GAMES_A_PROCESS = 6  # between engines at once, that one Python process can referee without holding them up

Task = Callable[[Arena, Position, int], tuple[Any, ...]]


@contextmanager
def referees(arena: Arena, runner: Runner, speed: float | None = None) -> Iterator[tuple[executors.Workers, Task]]:
    """Where games like this arena's are played, and what makes a task of a pair.

    On a cluster, each worker's clocks are scaled so that the second side has the `speed` that it has here.
    """
    jobs = runner.jobs
    if not (runner.scheduler or arena.conditions.nodes) and jobs > executors.cores():
        jobs = executors.cores()
        warn(f"jobs: a game on the clock needs a core to itself, so {jobs} are played at once, not {runner.jobs}")
    is_crowded = not runner.scheduler and min(jobs, executors.cores()) > GAMES_A_PROCESS
    with ExitStack() as exits:
        exits.callback(gc.unfreeze)  # games on a clock freeze what exists
        workers, gauge = runner.workers, list[object]()
        if runner.scheduler and not arena.conditions.nodes:
            gauge = [arena.sides[1], speed or speeds.speed(arena.sides[1])]
        elif is_crowded and all(isinstance(side, UciEngine) for side in arena.sides):
            workers = exits.enter_context(executors.processes(jobs))
        elif jobs < runner.jobs:
            workers = exits.enter_context(executors.threads(jobs))
        yield workers, lambda *pair: (speeds.play_scaled if gauge else Arena.play, *pair, runner.stop, *gauge)


def _measured(arena: Arena, book: Book, runner: Runner) -> dict[str, Any]:
    """What is measured once, and kept in the record."""
    if arena.conditions.equal_time:
        return {"odds": speeds.odds(arena, book, runner)}
    return {"speed": speeds.speed(arena.sides[1])} if runner.scheduler and not arena.conditions.nodes else {}


def _setting(arena: Arena, book: Book) -> str:
    searches = {"" if isinstance(side, UciEngine) else side.definition.name for side in arena.sides}
    search = f", in the search {searches.pop()}" if len(searches) == 1 and all(searches) else ""
    return f"from the openings {book.suite.name}{search}"


def play(arena: Arena, book: Book, folder: Path | None, runner: Runner) -> Score:
    """Until the games are played, the SPRT decides or the time is up. It goes on from the pairs in `folder`."""
    arena = record.as_stored(arena, folder)
    conditions, pairs, tally = arena.conditions, list[Pair](), Tally()
    most, sprt = (conditions.games or MAX_GAMES) // 2, conditions.sprt
    setting = _setting(arena, book)
    if sprt:
        sprt.llr([1] * 5)  # loads SciPy before any clock runs
    with (
        record.opened(folder, arena, book, lambda: _measured(arena, book, runner), setting) as kept,
        ExitStack() as exits,
    ):
        if "odds" in kept.measured:
            arena = Arena(arena.sides, arena.names, replace(conditions, odds=Odds(*kept.measured["odds"])))
        stored, deadline = kept.pairs[:most], time.monotonic() + conditions.seconds
        workers, task = exits.enter_context(referees(arena, runner, kept.measured.get("speed")))
        status = exits.enter_context(Status(lambda: str(Score(arena, pairs)), runner.progress))
        exits.callback((faults := FaultLog(folder, (it.fault for pair in kept.pairs for it in pair.games))).save)
        played = {pair.opening for pair in stored}
        openings = islice((opening for opening in book if opening_of(opening) not in played), most - len(stored))
        tasks = (task(arena, opening, number) for number, opening in enumerate(openings, len(stored) + 1))
        try:
            for pair in chain(stored, workers.in_order(tasks)):  # as they finish, short games would be favoured
                pairs.append(pair)
                tally.add(pair)
                if len(pairs) > len(stored):
                    kept.add(pair)
                    faults.add(game.fault for game in pair.games)
                    status.update(len(pairs) / most if conditions.games else 0)
                if (sprt and sprt.decision(tally.weighted)) or (
                    time.monotonic() > deadline and len(pairs) >= len(stored)
                ):
                    break
        except BaseException as error:
            if pairs:
                error.add_note(f"So far: {Score(arena, pairs)}." + (f" The games are in {folder}." if folder else ""))
            raise
    return Score(arena, pairs, setting)
