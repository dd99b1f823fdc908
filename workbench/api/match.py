"""`match`: two orderers or engines at play."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from workbench import suites
from workbench.api import resolving
from workbench.api.arguments import Positions, SearcherSource, SearchSource
from workbench.files import sole_writer
from workbench.matches import match as matches
from workbench.matches import record
from workbench.matches.book import Book
from workbench.matches.conditions import Conditions, sizes
from workbench.matches.games import Arena, Side
from workbench.matches.score import Score
from workbench.matches.sides import as_side
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.runner import Runner
from workbench.results import reporting
from workbench.results.following import followed
from workbench.results.match import Match
from workbench.searches import search as searches
from workbench.uci import naming
from workbench.uci.external import without_timeout
from workbench.uci.thinker import AT_PLAY

DEFAULT_GAMES = 200


def _side(source: SearcherSource, search: SearchSource | None, all_engines: bool) -> Side:
    if naming.is_engine(source):
        return as_side(resolving.searcher(source, search if all_engines else None))
    made = resolving.searcher(source, searches.load(search).with_defaults(AT_PLAY))
    return made if type(made) is KernelSearcher and made is not source else as_side(made)  # it may ask for no memory


def match(
    a: SearcherSource,
    b: SearcherSource,
    *,
    nodes: int | Sequence[int] | str | None = None,
    movetime: float | None = None,
    tc: str | float | tuple[float, float] | None = None,
    equal_time: bool = False,
    odds: float | None = None,
    time_margin: float | None = None,
    games: int | None = None,
    sprt: str | Sequence[float | str] | None = None,
    minutes: float | None = None,
    adjudicate: int = 800,
    draw: str | Sequence[int] | None = None,
    out: str | Path | None = None,
    positions: Positions = "validation",
    search: SearchSource | None = None,
    limit: int | None = None,
    skip_invalid: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
) -> Match:
    """Play pairs of games between two orderers or UCI engines, at `nodes` or `movetime` milliseconds a move.

    Or give `tc`, such as "2+0.02" or "40/60": a clock, which a side may overstep by `time_margin` milliseconds.
    Several `nodes` make a ladder, with a row for each. `equal_time` gives the slower side fewer nodes, by its measured
    speed; `odds` sets the first side's share of the second's by hand.

    The match ends after `games`, after `minutes`, or when `sprt`, such as (0, 20) or (0, 5, "normalized"), decides.
    A game is won once both sides see a lead of `adjudicate` centipawns; 0 plays it out. `draw`, such as (40, 8, 10),
    draws it after that move, once both have seen no more than that score for that many moves.
    The folder `out` keeps the games and a report, and resumes.
    They are played on `jobs` cores, or on the cluster at `scheduler`.
    """
    given = {"movetime": movetime, "tc": tc, "games": games, "sprt": sprt, "minutes": minutes, "adjudicate": adjudicate}
    given |= {"equal_time": equal_time, "odds": odds, "draw": draw, "time_margin": time_margin}
    ladder = {size: Conditions.parse(given | {"nodes": size}) for size in sizes(nodes)}
    sides = [_side(source, search, naming.is_engine(a) and naming.is_engine(b)) for source in (a, b)]
    first, second = (without_timeout(side.name) for side in sides)
    book, scores = Book(suites.load(positions, limit=limit, skip_invalid=skip_invalid)), list[Score]()
    reported = Path(out) if out and reporting.kind_of(Path(out)) in (None, "match") else None
    book.check(next(iter(ladder.values())).games or 2)
    with Runner(jobs, scheduler, cache=False, progress=progress) as runner, followed(reported):
        for size in ladder if out and len(ladder) > 1 else ():  # so that a stopped ladder shows what it lacks
            with sole_writer(Path(out or "", f"nodes-{size}")):
                pass
        for size, conditions in ladder.items():
            most = conditions.games or (DEFAULT_GAMES if sprt is None and minutes is None else None)
            conditions = replace(conditions, games=most, seconds=conditions.seconds / len(ladder))
            arena = Arena(sides, [first, f"{second} (2)" if first == second else second], conditions)
            folder = Path(out, f"nodes-{size}" if len(ladder) > 1 else "") if out else None
            try:
                arena = record.as_stored(arena, folder)
                sides = list(arena.sides)  # a ladder's sizes all break ties alike
                scores.append(matches.play(arena, book, folder, runner))
            except BaseException as error:
                for score in scores:
                    error.add_note(f"At {score.arena.conditions.limit}: {score}.")
                raise
    played = Match._of(scores)
    if reported:
        reporting.write_report(played, reported)
    return played
