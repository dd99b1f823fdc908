"""What can be asked of a match. `Terms` is that of one match, and `MatchSpec` that of the command."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench import documents
from workbench.errors import InputError
from workbench.matches.rules import Draw, TimeControl
from workbench.measure.elo import Sprt
from workbench.specs import kinds, shared
from workbench.specs.kinds import Kind
from workbench.specs.shared import A_SIDE, Building, Changes, Workers
from workbench.specs.spec import ARGUMENT, REQUIRED, Spec, option

if TYPE_CHECKING:
    from workbench.runs.defaults import Defaults
    from workbench.sides.arguments import Positions, SearcherSource, SearchSource

LIMITS = ("nodes", "movetime", "tc")  # of a move. A match has one of them
USUAL_NODES = 20_000
USUAL_GAMES = 200
MAX_GAMES = 2_000_000


def _check_games(value: object, place: str) -> int:
    games = documents.integer(value, place, 2, MAX_GAMES)
    if games % 2:
        raise InputError(f"{place}: {games} is odd, and games are played in pairs")
    return games


def _check_sizes(value: object, place: str) -> list[int]:
    """Check a ladder's sizes, and sort them."""
    if isinstance(value, str) and (re.fullmatch(r"\d\d?(,\d{3})+", value) or re.search(r",0\d", value)):
        raise InputError(f"{place}: a comma separates two sizes, so write {value} as {value.replace(',', '')}")
    return sorted({kinds.NODES.check(size, place) for size in kinds.items(value) or [value]})


def _check_bounds(value: object, place: str) -> tuple[Any, ...]:
    """Check an SPRT's bounds. They end with the kind of Elo only if that was given: else `Terms.under` adds it."""
    bounds = astuple(Sprt.parse(value, place, "logistic"))
    return bounds if str(kinds.items(value)[-1]).strip().isalpha() else bounds[:-1]


GAMES = Kind("N", _check_games, limits=f"an even number, 2 to {MAX_GAMES:,}")
SIZES = Kind("N", _check_sizes, limits=kinds.NODES.limits)
CLOCK = Kind("CLOCK", lambda value, place: str(TimeControl.parse(value, place)))
DRAW = Kind("N,COUNT,CP", lambda value, place: tuple(Draw.parse(value, place)))
BOUNDS = Kind("ELO0,ELO1", _check_bounds)


@dataclass(frozen=True, eq=False, kw_only=True)
class GameRules(Spec):
    """What bears on a single game, but for its nodes. A run cannot go on under others."""

    movetime: float | None = option(
        None, kinds.real(0.1, 10**7, "MS"), "limit each move to this many milliseconds, instead of limiting its nodes"
    )
    tc: str | float | tuple[float, float] | None = option(
        None,
        CLOCK,
        "play on a clock instead of limiting nodes: [MOVES/]SECONDS+INCREMENT, as in 2+0.02, 1:30+1 or 40/60+0.6",
        is_usual=True,
    )
    time_margin: float = option(
        0, kinds.real(0, 10**7, "MS"), "the milliseconds by which a player may overrun its clock without losing on time"
    )
    adjudicate: int = option(
        800,
        kinds.whole(0, metavar="CP"),
        "end a game as won once both players have agreed, for three moves in a row, that one of them leads by this "
        "many centipawns; 0 turns this off",
    )
    draw: str | Sequence[int] | None = option(
        None,
        DRAW,
        "after move N, end a game as drawn once both players' scores have stayed within CP centipawns of zero "
        "for COUNT moves, as in 40,8,10. A capture or a pawn move restarts the count",
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class MatchRules(GameRules):
    equal_time: bool = option(
        False,
        kinds.SWITCH,
        "measure both players' speeds, and give the slower one fewer nodes so that both use the same time",
        is_usual=True,
    )
    odds: float | None = option(
        None,
        kinds.real(0.001, 1000, "SHARE"),
        "give the first player this multiple of the second player's nodes, such as 0.5 for half as many",
    )
    games: int | None = option(
        None,
        GAMES,
        f"play at most this many games (default: {USUAL_GAMES}, or no limit with --sprt or --minutes)",
        is_usual=True,
    )
    sprt: str | Sequence[float | str] | None = option(
        None,
        BOUNDS,
        "stop as soon as a sequential test (SPRT) decides between a gain of ELO0 and a gain of ELO1, as in 0,5. "
        "Two more numbers set the error rates alpha and beta, as in 0,5,0.05,0.1 (default: 0.05 each). The bounds are "
        "in normalized Elo, as in OpenBench, fishtest and fastchess. For ordinary Elo, end with the word logistic, "
        "as in 0,5,logistic",
        is_usual=True,
    )
    minutes: float | None = option(
        None, kinds.real(0, metavar="N"), "stop the match after this many minutes", is_usual=True
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class Terms(MatchRules):
    nodes: int | None = option(None, kinds.NODES, f"the node limit for each move (default: {USUAL_NODES})")

    def validate(self) -> None:
        limits = [name for name in LIMITS if getattr(self, name)]
        if len(limits) > 1:
            raise InputError(f"a match has one limit: give {limits[0]} or {limits[1]}, not both")
        if self.time_margin and not self.tc:
            raise InputError("time_margin: applies only to games on a clock, so it needs tc")
        shares = [name for name in ("equal_time", "odds") if getattr(self, name)]
        if len(shares) > 1 or (shares and self.is_timed):
            raise InputError(
                f"{shares[0]}: sets each side's share of the nodes, "
                "so give only one of equal_time, odds, movetime and tc"
            )

    @property
    def is_timed(self) -> bool:
        return bool(self.movetime or self.tc)

    @property
    def size(self) -> int | None:
        """The nodes a move; None where time is the limit."""
        return None if self.is_timed else self.nodes or USUAL_NODES

    @cached_property
    def clock(self) -> TimeControl | None:
        return TimeControl.parse(self.tc) if self.tc else None

    @cached_property
    def draw_rule(self) -> Draw | None:
        return Draw.parse(self.draw) if self.draw else None

    @cached_property
    def test(self) -> Sprt | None:
        return Sprt.parse(self.sprt) if self.sprt else None

    @property
    def limit(self) -> str:
        """In words."""
        if self.tc:
            return f"{self.tc} s"
        if self.movetime:
            return f"{self.movetime:g} ms"
        if self.equal_time:
            return f"{self.size:,} nodes, equal time"
        return f"{self.size:,} nodes, odds {self.odds:g}" if self.odds else f"{self.size:,} nodes"

    def under(self, defaults: Defaults) -> Terms:
        """Fill in the run's default size and kind of Elo, if those were not given."""
        keys = self.changes()
        if not self.is_timed:
            keys.setdefault("nodes", defaults.nodes or USUAL_NODES)
        if self.sprt:
            keys["sprt"] = astuple(Sprt.parse(self.sprt, model=defaults.elo))
        return Terms.of(keys)


@dataclass(frozen=True, eq=False, kw_only=True)
class Confirming(Spec):
    """The options of a command that can end with a match."""

    confirm: bool | Mapping[str, Any] = option(
        False,
        Kind(
            "",
            lambda value, place: (
                (dict(value) or True) if isinstance(value, Mapping) else documents.switch(value, place)
            ),
            kinds.Form.SWITCH,
        ),
        "confirm the result in games: end with an SPRT match on held-out openings. In Python or an experiment file, "
        "you can give this key a table of the match's options, which --confirm-with describes",
        is_usual=True,
    )
    confirm_with: Mapping[str, Any] | None = option(
        None,
        kinds.TABLE,
        "like --confirm, but also set an option of the match, as in games=2000. The keys are those of the command "
        "`match`, such as games, sprt (default: 0,10), nodes, equal_time and tc",
    )

    @property
    def confirm_keys(self) -> dict[str, Any] | None:
        """The terms that were given for that match; None if none is asked for."""
        if not (self.confirm or self.confirm_with):
            return None
        return {**(self.confirm if isinstance(self.confirm, Mapping) else {}), **(self.confirm_with or {})}


@dataclass(frozen=True, eq=False, kw_only=True)
class _MatchOptions(Workers, Building, Changes, MatchRules):
    nodes: int | Sequence[int] | str | None = option(
        None,
        SIZES,
        f"the node limit for each move (default: {USUAL_NODES}). Give several limits, as in 5000,20000, to play a "
        "match at each and see whether the gain grows or fades",
        is_usual=True,
    )
    out: str | Path | None = option(
        None,
        kinds.FOLDER,
        "save the games and the report in this folder; running the same command again resumes the match",
        is_usual=True,
    )
    positions: Positions = shared.positions_option()
    limit: int | None = shared.limit_option()
    skip_invalid: bool = shared.skip_invalid_option()
    search: SearchSource | None = shared.search_option()


@dataclass(frozen=True, eq=False)
class MatchSpec(_MatchOptions):
    """Play a match between two orderers or UCI engines. `--positions` gives the openings, and each is played once with
    each colour. The result is the Elo of the first player against the second. `--set` and `--drop` change only the
    first player.
    """

    a: SearcherSource = option(REQUIRED, kinds.SIDE, f"the first player: {A_SIDE}", flag=ARGUMENT)
    b: SearcherSource = option(REQUIRED, kinds.SIDE, "the opponent, named in any of the same ways", flag=ARGUMENT)

    def validate(self) -> None:
        self.ladder()

    def ladder(self) -> list[Terms]:
        """The terms of each size, from the smallest up. The sizes share the minutes."""
        sizes = documents.listed(self.nodes)
        keys = self.changes(MatchRules)
        if self.minutes is not None:
            keys["minutes"] = self.minutes / len(sizes)
        elif not self.sprt:
            keys.setdefault("games", USUAL_GAMES)
        return [Terms.of(keys | {"nodes": size}) for size in sizes]
