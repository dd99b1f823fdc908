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
        raise InputError(f"{place}: commas part a ladder's sizes, so write {value} as {value.replace(',', '')}")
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

    movetime: float | None = option(None, kinds.real(0.1, 10**7, "MS"), "milliseconds a move, in place of nodes")
    tc: str | float | tuple[float, float] | None = option(
        None, CLOCK, "a clock in place of nodes, as in 2+0.02, 1:30+1 or 40/60+0.6", is_usual=True
    )
    time_margin: float = option(0, kinds.real(0, 10**7, "MS"), "by which a side may overstep its clock")
    adjudicate: int = option(
        800, kinds.whole(0, metavar="CP"), "a game is won once both sides see this lead; 0 plays it out"
    )
    draw: str | Sequence[int] | None = option(
        None, DRAW, "after move N, draw once both sides have seen at most CP for COUNT moves, as in 40,8,10"
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class MatchRules(GameRules):
    equal_time: bool = option(
        False, kinds.SWITCH, "measure both sides' speeds, and give the slower one fewer nodes", is_usual=True
    )
    odds: float | None = option(
        None, kinds.real(0.001, 1000, "SHARE"), "give the first side this share of the second's nodes"
    )
    games: int | None = option(
        None, GAMES, f"play at most so many (default: {USUAL_GAMES}; with an SPRT or minutes, no limit)", is_usual=True
    )
    sprt: str | Sequence[float | str] | None = option(
        None,
        BOUNDS,
        "stop once a gain of ELO0 or of ELO1 is accepted; ,ALPHA,BETA may follow (default: 0.05 each), "
        "and then ,logistic (default: normalized Elo, as in OpenBench, fishtest and fastchess)",
        is_usual=True,
    )
    minutes: float | None = option(None, kinds.real(0, metavar="N"), "stop after so long", is_usual=True)


@dataclass(frozen=True, eq=False, kw_only=True)
class Terms(MatchRules):
    nodes: int | None = option(None, kinds.NODES, f"a move (default: {USUAL_NODES})")

    def validate(self) -> None:
        limits = [name for name in LIMITS if getattr(self, name)]
        if len(limits) > 1:
            raise InputError(f"a match has one limit: give {limits[0]} or {limits[1]}, not both")
        if self.time_margin and not self.tc:
            raise InputError("time_margin: only a clock has one, so it needs tc")
        shares = [name for name in ("equal_time", "odds") if getattr(self, name)]
        if len(shares) > 1 or (shares and self.is_timed):
            raise InputError(f"{shares[0]}: it shares out nodes, so it goes with `nodes` alone")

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
        "end with an SPRT on held-out openings; in Python or a file, a table of `match`'s keys sets its terms",
        is_usual=True,
    )
    confirm_with: Mapping[str, Any] | None = option(
        None,
        kinds.TABLE,
        "confirm on other terms: games (the most), sprt (default: 0,10), nodes, equal_time, tc and so on",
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
        None, SIZES, f"a move (default: {USUAL_NODES}); several, as in 5000,20000, play a ladder", is_usual=True
    )
    out: str | Path | None = option(
        None, kinds.FOLDER, "keep the games and their report here, and go on from them", is_usual=True
    )
    positions: Positions = shared.positions_option()
    limit: int | None = shared.limit_option()
    skip_invalid: bool = shared.skip_invalid_option()
    search: SearchSource | None = shared.search_option()


@dataclass(frozen=True, eq=False)
class MatchSpec(_MatchOptions):
    """Play pairs of games between two orderers or UCI engines. The Elo is A's, and `set` and `drop` change A."""

    a: SearcherSource = option(REQUIRED, kinds.SIDE, A_SIDE, flag=ARGUMENT)
    b: SearcherSource = option(REQUIRED, kinds.SIDE, "its opponent", flag=ARGUMENT)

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
