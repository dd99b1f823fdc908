"""A match's conditions: what a side may spend, when a game is over, and when the match is."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from workbench import documents
from workbench.errors import InputError
from workbench.matches.elo import Sprt
from workbench.uci.limits import Limits

LIMITS = ("nodes", "movetime", "tc")
GAME_KEYS = (*LIMITS, "draw", "time_margin")  # that bear on a single game
DEFAULT_NODES, MAX_GAMES = 20_000, 2_000_000
EARLIER_NODES = 10_000  # the default before 0.3.0, at which a stored run goes on
LEAST, MOST = 0.5, 1.2  # of a move's limit, that an engine may use on average
PIPE_SECONDS = 0.002  # that an engine's answer may take to arrive


class TimeControl(NamedTuple):
    """The seconds that each side has for a game, or anew for every so many `moves`; and those that a move gains."""

    base: float
    increment: float = 0
    moves: int = 0

    @classmethod
    def parse(cls, value: object, place: str = "tc") -> Self:
        """As cutechess writes it: `2+0.02`, `1:30+1` or `40/60+0.6`."""
        given = value.split("+") if isinstance(value, str) else documents.listed(value)
        if len(given) not in (1, 2) or not (found := re.fullmatch(r"(?:(.*)/)?(?:(.*):)?(.*)", str(given[0]).strip())):
            raise InputError(f"{place}: expected [MOVES/]SECONDS+INCREMENT, such as 2+0.02 or 40/1:30; not {value!r}")
        moves = 0 if found[1] is None else documents.integer(found[1], f"{place}: the moves", 1, 1000)
        minutes = 0 if found[2] is None else documents.integer(found[2], f"{place}: the minutes", 0, 10**4)
        seconds = documents.number(found[3], f"{place}: the seconds for a game", 0 if minutes else 0.001, 10**6)
        increment = documents.number([*given, 0][1], f"{place}: the increment", 0, 10**6)
        return cls(60 * minutes + seconds, increment, moves)

    def __str__(self) -> str:
        times = "+".join(f"{seconds:f}".rstrip("0").rstrip(".") for seconds in self[:2])
        return f"{self.moves}/{times}" if self.moves else times


Control = Limits | TimeControl  # for each move, or for the game


class Draw(NamedTuple):
    """After move `movenumber`, a game is drawn once both sides have seen at most `score` for `movecount` moves."""

    movenumber: int
    movecount: int
    score: int

    @classmethod
    def parse(cls, value: object, place: str = "draw") -> Self:
        """`40,8,10`, or with cutechess's names: `movenumber=40 movecount=8 score=10`."""
        words = re.split(r"[,\s]+", value.strip()) if isinstance(value, str) else documents.listed(value)
        named = dict(str(word).split("=", 1) for word in words if "=" in str(word))
        given = value if isinstance(value, Mapping) else named or dict(zip(cls._fields, words, strict=False))
        if set(given) != set(cls._fields) or len(words) not in (1, 3):
            raise InputError(f"{place}: expected MOVENUMBER,MOVECOUNT,SCORE, such as 40,8,10; not {value!r}")
        return cls(*(documents.integer(given[it], f"{place}: {it}", it == "movecount", 10**4) for it in cls._fields))


class Odds(NamedTuple):
    """The first side's nodes as a share of the second's, and the interval of that where it was measured."""

    share: float
    low: float
    high: float


def check_games(value: object, place: str = "games") -> int:
    if (games := documents.integer(value, place, 2, MAX_GAMES)) % 2:
        raise InputError(f"{place}: {games} is odd, and games are played in pairs")
    return games


def sizes(nodes: object) -> Sequence[int | None]:
    """One count of nodes, or a ladder's from the smallest up."""
    if isinstance(nodes, str) and (re.fullmatch(r"\d\d?(,\d{3})+", nodes) or re.search(r",0\d", nodes)):
        raise InputError(f"nodes: commas part a ladder's sizes, so write {nodes} as {nodes.replace(',', '')}")
    given = nodes.split(",") if isinstance(nodes, str) else documents.listed(nodes)
    return [None] if nodes is None else sorted({documents.integer(it, "nodes", 1, 10**12) for it in given or [given]})


def breach(control: Control, nodes: float, seconds: float) -> tuple[int, str]:
    """1 if an engine's mean move took more than the limit, -1 if it took far less, or 0; and what it took."""
    if isinstance(control, TimeControl):
        return 0, ""
    if control.nodes:
        return (nodes > MOST * control.nodes) - (nodes < LEAST * control.nodes), f"{nodes:,.0f} nodes"
    over = seconds > MOST * control.seconds + PIPE_SECONDS
    return over - (seconds < LEAST * control.seconds), f"{1000 * seconds:,.1f} ms"


def _control(given: Mapping[str, object]) -> Control:
    if len(limits := [key for key in LIMITS if key in given]) > 1:
        raise InputError(f"a match has one limit: give {limits[0]} or {limits[1]}, not both")
    if "time_margin" in given and "tc" not in given:
        raise InputError("time_margin: only a clock has one, so it needs tc")
    evened = [key for key in ("equal_time", "odds") if key in given]
    if evened and (evened[1:] or {*limits} - {"nodes"}):
        raise InputError(f"{evened[0]}: it shares out nodes, so it goes with `nodes` alone")
    if "tc" in given:
        return TimeControl.parse(given["tc"])
    if "movetime" in given:
        return Limits(seconds=documents.number(given["movetime"], "movetime", 0.1, 10**7) / 1000)
    return Limits(nodes=documents.integer(given.get("nodes", DEFAULT_NODES), "nodes", 1, 10**12))


@dataclass(frozen=True)
class Conditions:
    control: Control
    adjudicate: int = 800  # the lead in centipawns that wins a game; 0 for none
    games: int | None = None  # at most
    sprt: Sprt | None = None
    seconds: float = math.inf  # for the whole run
    draw: Draw | None = None
    time_margin: float = 0  # the seconds by which a side may overstep its clock
    equal_time: bool = False  # the odds are to be measured
    odds: Odds | None = None
    is_usual_size: bool = False  # no limit was given

    @classmethod
    def parse(cls, keywords: Mapping[str, object]) -> Self:
        """From the keywords of `match`. None stands for the default."""
        given = {key: value for key, value in keywords.items() if value is not None}
        if not documents.switch(given.get("equal_time", False), "equal_time"):
            given.pop("equal_time", None)
        return cls(
            _control(given),
            documents.integer(given.get("adjudicate", cls.adjudicate), "adjudicate", low=0),
            check_games(given["games"]) if "games" in given else None,
            Sprt.parse(given["sprt"]) if "sprt" in given else None,
            60 * documents.number(given["minutes"], "minutes", low=0) if "minutes" in given else math.inf,
            Draw.parse(given["draw"]) if "draw" in given else None,
            documents.number(given.get("time_margin", 0), "time_margin", 0, 10**7) / 1000,
            "equal_time" in given,
            Odds(*[documents.number(given["odds"], "odds", 0.001, 1000)] * 3) if "odds" in given else None,
            not given.keys() & LIMITS,
        )

    @property
    def nodes(self) -> int | None:
        """A move; None where time is the limit."""
        return self.control.nodes if isinstance(self.control, Limits) else None

    @property
    def limit(self) -> str:
        """As results and records spell it."""
        if isinstance(control := self.control, TimeControl):
            return f"{control} s"
        if not control.nodes:
            return f"{1000 * control.seconds:g} ms"
        odds = ", equal time" if self.equal_time else f", odds {self.odds.share:g}" if self.odds else ""
        return f"{control.nodes:,} nodes{odds}"

    def at_earlier_size(self) -> Self:
        return replace(self, control=Limits(nodes=EARLIER_NODES)) if self.is_usual_size else self

    def control_of(self, side: int) -> Control:
        """Under odds, the favoured side has the whole limit."""
        if not (self.odds and self.nodes):
            return self.control
        share = min(1 / self.odds.share if side else self.odds.share, 1)
        return Limits(nodes=max(round(self.nodes * share), 1))

    def slowed(self, factor: float) -> Self:
        """For a machine that needs so many times as long."""
        if isinstance(control := self.control, TimeControl):
            return replace(self, control=TimeControl(control.base * factor, control.increment * factor, control.moves))
        return replace(self, control=replace(control, seconds=control.seconds * factor))
