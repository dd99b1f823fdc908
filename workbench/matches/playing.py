"""One match: its pairs are played on all workers, until it is over."""

import gc
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from workbench.errors import InputError, warn
from workbench.matches import speeds
from workbench.matches.book import Book
from workbench.matches.faults import FaultLog
from workbench.matches.games import Arena, Pair, opening_of
from workbench.matches.limits import Odds
from workbench.matches.record import MatchNotes, Record, parts_of, score_of
from workbench.matches.score import Score
from workbench.matches.spec import MAX_GAMES, Terms
from workbench.matches.tally import Tally
from workbench.measure import executors
from workbench.measure.runner import Runner
from workbench.measure.searcher import Stop
from workbench.measure.spot_check import DEPTH_IN_GAMES
from workbench.progress import Status
from workbench.runs.run import Run
from workbench.sides.side import Side
from workbench.suites import Position

GAMES_A_PROCESS = 6  # between engines at once, that one Python process can referee without holding them up
SPEEDS_SHARE = 0.5  # of a match's minutes, that measuring the speeds may take

Task = Callable[[Arena, Position, int], tuple[Any, ...]]


def arena_of(sides: Sequence[Side], terms: Terms, odds: Odds | None = None) -> Arena:
    return Arena([side.player for side in sides], [side.name for side in sides], terms, odds)


def _jobs(arena: Arena, runner: Runner) -> int:
    cores = executors.cores()
    if arena.terms.is_timed and runner.jobs > cores:
        warn(f"jobs: a game on the clock needs a core to itself, so {cores} are played at once, not {runner.jobs}")
        return cores
    return runner.jobs


def _local_workers(arena: Arena, runner: Runner, exits: ExitStack) -> executors.Workers:
    jobs = _jobs(arena, runner)
    if all(arena.engines) and min(jobs, executors.cores()) > GAMES_A_PROCESS:
        return exits.enter_context(executors.processes(jobs))
    return exits.enter_context(executors.threads(jobs)) if jobs < runner.jobs else runner.workers


@contextmanager
def referees(arena: Arena, runner: Runner, speed: float | None = None) -> Iterator[tuple[executors.Workers, Task]]:
    """Yield the workers for games like this arena's, and the function that makes a task of a pair.

    On a cluster, each worker's clocks are scaled so that the second side has the `speed` that it has here.
    """
    with ExitStack() as exits:
        exits.callback(gc.unfreeze)  # games on a clock freeze what exists
        stop = Stop()
        exits.callback(stop.set)  # the pairs that are still at play are not needed
        workers = runner.workers if runner.scheduler else _local_workers(arena, runner, exits)
        if runner.scheduler and arena.terms.is_timed:
            gauge = arena.players[1]
            wanted = speed or speeds.speed(gauge)
            yield workers, lambda *pair: (speeds.play_scaled, *pair, stop, gauge, wanted)
        else:
            yield workers, lambda *pair: (Arena.play, *pair, stop)


def _setting(sides: Sequence[Side], book: Book) -> str:
    openings = f"with openings from {book.suite.label.name}"
    if all(side.kernel for side in sides) and sides[0].search.name == sides[1].search.name:
        return f"{openings}, in the search named {sides[0].search.name}"
    return openings


def _prepare(run: Run, sides: Sequence[Side], terms: Terms, book: Book, runner: Runner, odds: Odds | None) -> None:
    """Keep all that a reader of the folder needs. What is measured is measured only once."""
    arena = arena_of(sides, terms)
    seconds = math.inf if terms.minutes is None else 60 * terms.minutes
    notes = run.recall(MatchNotes)
    if terms.equal_time and notes.odds is None:
        notes = replace(notes, odds=odds or speeds.odds(arena, book, runner, SPEEDS_SHARE * seconds))
    if terms.is_timed and runner.scheduler and notes.speed is None:
        notes = replace(notes, speed=speeds.speed(arena.players[1]))
    notes = replace(notes, names=list(arena.names), engines=list(arena.engines), setting=_setting(sides, book))
    run.remember(replace(notes, terms=terms.changes()))
    if terms.test:
        terms.test.llr([1] * 5)  # loads SciPy before any clock runs


def _play_pairs(record: Record, arena: Arena, book: Book, runner: Runner, pairs: list[Pair], began: float) -> None:
    """Add to `pairs`: first those that the record has, and then new ones."""
    terms = arena.terms
    most = (terms.games or MAX_GAMES) // 2
    stored = record.pairs[:most]
    played = {pair.opening for pair in stored}
    openings = islice((opening for opening in book if opening_of(opening) not in played), most - len(stored))
    deadline = began + (math.inf if terms.minutes is None else 60 * terms.minutes)
    tally = Tally()
    with (
        referees(arena, runner, record.run.recall(MatchNotes).speed) as (workers, task),
        Status(lambda: str(score_of(record.run, pairs)), runner.progress) as status,
        FaultLog(record.run, (game.fault for pair in record.pairs for game in pair.games), terms.is_timed) as faults,
    ):
        tasks = (task(arena, opening, number) for number, opening in enumerate(openings, len(stored) + 1))
        for pair in chain(stored, workers.in_order(tasks)):  # as they finish, short games would be favoured
            pairs.append(pair)
            tally.add(pair)
            if len(pairs) > len(stored):
                record.add(pair)
                faults.add(game.fault for game in pair.games)
                status.update(len(pairs) / most if terms.games else 0)
            is_late = time.monotonic() > deadline and len(pairs) >= len(stored)
            if is_late or (terms.test and terms.test.decision(tally.weighted)):
                return


def play_in(
    run: Run, sides: Sequence[Side], terms: Terms, book: Book, runner: Runner, odds: Odds | None = None
) -> Score:
    """Play until the games are played, the SPRT decides or the time is up.

    It goes on from the pairs that the run has.
    """
    began = time.monotonic()
    record = Record(run)
    if not record.is_from(book):
        raise InputError(f"{run.folder}: holds another match; these differ: positions. Choose another --out.")
    run.watch_sides(book.suite.positions, DEPTH_IN_GAMES)
    _prepare(run, sides, terms, book, runner, odds)
    record.journal.begin()
    record.write_pgn()
    pairs: list[Pair] = []
    try:
        _play_pairs(record, arena_of(sides, terms, score_of(run, pairs).odds), book, runner, pairs, began)
    except BaseException as error:
        if pairs:
            where = f" The games are in {run.folder}." if run.folder else ""
            error.add_note(f"So far: {score_of(run, pairs)}.{where}")
        Record(run).write_pgn()  # read anew, since the interruption may have come just after a line of the journal
        raise
    record.write_pgn()
    run.check_sides()
    return score_of(run, pairs)


def play(
    folder: Path | None, sides: Sequence[Side], terms: Terms, book: Book, runner: Runner, odds: Odds | None = None
) -> Score:
    """Play a match that is part of a larger run, in a folder of its own.

    `odds` may have been measured at another size.
    """
    with Run.opened(folder, "match", terms.changes(), parts_of(sides, terms)) as run:
        return play_in(run, sides, terms, book, runner, odds)
