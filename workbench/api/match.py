"""`match`: two orderers or engines at play."""

from collections.abc import Sequence
from pathlib import Path

from workbench import suites
from workbench.api import resolving
from workbench.api.arguments import Positions, SearcherSource, SearchSource
from workbench.matches import match as matches
from workbench.matches.conditions import Conditions
from workbench.matches.games import Arena, Side, as_side
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.runner import Runner
from workbench.results.match import Match
from workbench.searches import search as searches
from workbench.uci import naming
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
    nodes: int | None = None,
    movetime: float | None = None,
    tc: str | float | tuple[float, float] | None = None,
    games: int | None = None,
    sprt: str | Sequence[float | str] | None = None,
    minutes: float | None = None,
    adjudicate: int = 800,
    out: str | Path | None = None,
    positions: Positions = "validation",
    search: SearchSource | None = None,
    limit: int | None = None,
    skip_invalid: bool = False,
    jobs: int | None = None,
    progress: bool = True,
) -> Match:
    """Play pairs of games between two orderers or UCI engines, at `nodes` or `movetime` milliseconds a move.

    Or give `tc`, such as "2+0.02": the seconds on each side's clock, and those that it gains with each move.
    The match ends after `games`, after `minutes`, or when `sprt`, such as (0, 20) or
    (0, 5, "normalized"), decides. A game is won once both sides see a lead of `adjudicate` centipawns; 0 plays it out.
    The folder `out` keeps the games, and resumes.
    """
    given = {"nodes": nodes, "movetime": movetime, "tc": tc, "games": games, "sprt": sprt, "minutes": minutes}
    conditions = Conditions.parse(given | {"adjudicate": adjudicate})
    sides = [_side(source, search, naming.is_engine(a) and naming.is_engine(b)) for source in (a, b)]
    names = [sides[0].name, sides[1].name + (" (2)" if sides[0].name == sides[1].name else "")]
    suite = suites.load(positions, limit=limit, skip_invalid=skip_invalid)
    openings = matches.openings(suite, conditions.games and conditions.games // 2)
    if games is None and sprt is None and minutes is None:
        openings = openings[: DEFAULT_GAMES // 2]
    with Runner(jobs, cache=False, progress=progress) as runner:
        return Match._of(matches.play(Arena(sides, names, conditions), openings, Path(out) if out else None, runner))
