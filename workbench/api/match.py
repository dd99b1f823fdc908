"""`match`: two orderers or engines at play."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench import documents, suites
from workbench.api import resolving
from workbench.api.arguments import Positions, SearcherSource, SearchSource
from workbench.api.result import Result
from workbench.errors import InputError
from workbench.files import digest, write_whole
from workbench.matches import elo
from workbench.matches import match as matches
from workbench.matches.games import LOST_ON_TIME, Arena, Pair, Side, opening_of
from workbench.matches.record import Record
from workbench.matches.seats import Control, TimeControl
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.runner import Runner
from workbench.measure.searcher import lasting_identity, released_identity
from workbench.reports.rows import as_text
from workbench.searches import search as searches
from workbench.uci import naming
from workbench.uci.external import UciEngine
from workbench.uci.limits import Limits
from workbench.uci.thinker import AT_PLAY

if TYPE_CHECKING:
    from pandas import DataFrame

DEFAULT_GAMES, DEFAULT_NODES = 200, 10_000
VERDICTS = {1: "better", 0: "inconclusive", -1: "worse"}
LEAST, MOST = 0.5, 1.2  # of a move's limit, that an engine may use on average
PIPE_SECONDS = 0.002  # that an engine's answer may take to arrive


@dataclass(eq=False, repr=False)
class Match(Result):
    """`frame` has one row, seen from the first side; `games` has a row a game."""

    games: "DataFrame"
    pgn: str
    sprt: elo.Sprt | None
    control: Control | None = None

    def save_pgn(self, path: str | Path) -> None:
        write_whole(Path(path), self.pgn)

    def __str__(self) -> str:
        import pandas as pd

        row = self.frame.iloc[0]
        on_clock = isinstance(self.control, TimeControl)
        lines = [
            f"{row.a} against {row.b} at {row.limit}{'' if on_clock else ' a move'}: "
            f"{row.elo:+.0f} Elo (95% interval {row.low:+.0f} to {row.high:+.0f}), {row.verdict}."
            + f" {row.caveat}".rstrip(),
            f"{row.games:,} games: {row.wins:,} won, {row.draws:,} drawn, {row.losses:,} lost. "
            f"Pairs that scored 0, 0.5, 1, 1.5 and 2: {row.pair_scores}.",
        ]
        if on_clock:
            lines.append(f"Losses on time: {row.time_losses_a:,} by {row.a}, {row.time_losses_b:,} by {row.b}.")
        if self.sprt:
            low, high = self.sprt.bounds
            said = {"H0": "accepts H0", "H1": "accepts H1"}.get(row.sprt, "has not decided")
            lines.append(
                f"The SPRT of H0, {self.sprt.elo0:+g} {self.sprt.model} Elo, against H1, {self.sprt.elo1:+g}, "
                f"{said}: LLR {row.llr:.2f}, bounds {low:.2f} and {high:.2f}."
                + " A match that stops so tends to exaggerate its Elo."
                * (row.sprt != "undecided")
            )
        sides = [
            {"a move of": row[side], "depth": row[f"depth_{side}"], "nodes": round(row[f"nodes_{side}"])}
            | {"ms": 1000 * row[f"seconds_{side}"]}
            for side in "ab"
        ]
        return "\n".join([*lines, "", as_text(pd.DataFrame(sides))])


def read_control(nodes: object, movetime: object, tc: object) -> tuple[Control, str]:
    given = [name for name, value in {"nodes": nodes, "movetime": movetime, "tc": tc}.items() if value is not None]
    if len(given) > 1:
        raise InputError(
            f"a match is at fixed nodes, at fixed time or on a clock: give {given[0]} or {given[1]}, not both"
        )
    if tc is not None:
        return (clock := TimeControl.parse(tc)), f"{clock} s"
    if movetime is None:
        count = DEFAULT_NODES if nodes is None else documents.integer(nodes, "nodes", 1, 10**12)
        return Limits(nodes=count), f"{count:,} nodes"
    milliseconds = documents.number(movetime, "movetime", 0.1, 10**7)
    return Limits(seconds=milliseconds / 1000), f"{milliseconds:g} ms"


def _side(source: SearcherSource, search: SearchSource | None, all_engines: bool) -> Side:
    if type(source) is KernelSearcher:
        return source.with_settings(memory="game")
    if naming.is_engine(source):
        made = resolving.searcher(source, search if all_engines else None)
    else:
        made = resolving.searcher(source, searches.load(search).with_defaults(AT_PLAY))
    if isinstance(made, UciEngine) or type(made) is KernelSearcher:  # not the oracle, which is a subclass
        return made
    raise InputError(f"{made.name}: only an orderer or a UCI engine can play a match")


def _breach(side: Side, control: Control, nodes: float, seconds: float) -> tuple[int, str]:
    """1 if an engine's mean move took more than the limit, -1 if it took far less, or 0; and what it took."""
    if not isinstance(side, UciEngine) or isinstance(control, TimeControl):
        return 0, ""
    if control.nodes:
        return (nodes > MOST * control.nodes) - (nodes < LEAST * control.nodes), f"{nodes:,.0f} nodes"
    over = seconds > MOST * control.seconds + PIPE_SECONDS
    return over - (seconds < LEAST * control.seconds), f"{1000 * seconds:,.1f} ms"


def _verdict(arena: Arena, row: Mapping[str, Any]) -> dict[str, str]:
    """A win does not count where a side that did not keep the limit may account for it."""
    winner, said, tainted = (row["low"] > 0) - (row["high"] < 0), [], False
    for side, letter, sign in zip(arena.sides, "ab", (1, -1), strict=True):
        breach, took = _breach(side, arena.control, row[f"nodes_{letter}"], row[f"seconds_{letter}"])
        if breach:
            said.append(f"{row[letter]} did not keep the limit: it used {took} a move.")
            tainted |= breach * sign == winner
    if tainted:
        said.append("That may account for the score; play on a clock, with --tc.")
    return {"verdict": VERDICTS[0 if tainted else winner], "caveat": " ".join(said)}


def _result(arena: Arena, limit: str, pairs: Sequence[Pair], sprt: elo.Sprt | None) -> Match:
    import pandas as pd

    names = arena.names
    games, tally = [game for pair in pairs for game in pair.games], matches.tally_of(pairs)
    points, (gain, low, high) = [game.points for game in games], elo.estimate(tally)
    row: dict[str, Any] = {"a": names[0], "b": names[1], "limit": limit, "games": len(games)}
    row |= {"wins": points.count(1), "draws": points.count(0.5), "losses": points.count(0)}
    row |= {"elo": gain, "low": low, "high": high}
    row["verdict"] = None  # holds the column's place
    row |= {"pair_scores": " ".join(map(str, tally)), "llr": sprt and sprt.llr(tally)}
    row["sprt"] = sprt and (sprt.decision(tally) or "undecided")
    for at, side in enumerate("ab"):
        moves = max(sum(game.moves[at] for game in games), 1)
        for column, field in (("depth", "depths"), ("nodes", "nodes"), ("seconds", "seconds")):
            row[f"{column}_{side}"] = sum(getattr(game, field)[at] for game in games) / moves
    for side, loss in (("a", 0), ("b", 1)):
        row[f"time_losses_{side}"] = sum(game.ending == LOST_ON_TIME and game.points == loss for game in games)
    row |= {"sprt_model": sprt and sprt.model} | _verdict(arena, row)
    rows = [
        {"pair": number, "opening": pair.opening, "white": white}
        | {"points": game.points, "ending": game.ending, "plies": sum(game.moves)}
        for number, pair in enumerate(pairs, 1)
        for white, game in zip(names, pair.games, strict=True)
    ]
    return Match(pd.DataFrame([row]), pd.DataFrame(rows), "".join(game.pgn for game in games), sprt, arena.control)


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
    (control, spelled), test = read_control(nodes, movetime, tc), None if sprt is None else elo.Sprt.parse(sprt)
    seconds = math.inf if minutes is None else 60 * documents.number(minutes, "minutes", low=0)
    margin = documents.integer(adjudicate, "adjudicate", low=0)
    if games is not None and documents.integer(games, "games", low=2) % 2:
        raise InputError(f"games: {games} is odd, and games are played in pairs")
    sides = [_side(source, search, naming.is_engine(a) and naming.is_engine(b)) for source in (a, b)]
    names = [sides[0].name, sides[1].name + " (2)" * (sides[0].name == sides[1].name)]
    suite = suites.load(positions, limit=limit, skip_invalid=skip_invalid)
    openings = matches.openings(suite, None if games is None else int(games) // 2)
    if games is None and test is None and minutes is None:
        openings = openings[: DEFAULT_GAMES // 2]
    terms = {"names": names, "limit": spelled, "adjudicate": margin}
    terms["sides"] = [digest(released_identity(side)) for side in sides]
    terms["plug-ins"] = [digest(lasting_identity(side)) for side in sides]
    record = Record(None if out is None else Path(out), terms, list(map(opening_of, openings)))
    arena = Arena(sides, names, control, margin)
    with Runner(jobs, cache=False, progress=progress) as runner, record.opened():
        pairs = matches.play(arena, openings, record, runner, test, seconds)
    return _result(arena, spelled, pairs, test)
