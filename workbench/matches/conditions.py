"""A match's conditions: what a side may spend, when a game is over, and when the match is."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from workbench import documents
from workbench.errors import InputError
from workbench.matches.elo import Sprt
from workbench.uci.limits import Limits

LIMITS = ("nodes", "movetime", "tc")
DEFAULT_NODES, MAX_GAMES = 10_000, 2_000_000


class TimeControl(NamedTuple):
    """The seconds that each side has for a game, and those that it gains after each move."""

    base: float
    increment: float = 0

    @classmethod
    def parse(cls, value: object, place: str = "tc") -> Self:
        given = value.split("+") if isinstance(value, str) else documents.listed(value)
        if len(given) not in (1, 2):
            raise InputError(f"{place}: expected SECONDS or SECONDS+INCREMENT, such as 2+0.02; not {value!r}")
        base = documents.number(given[0], f"{place}: the seconds for a game", 0.001, 10**6)
        return cls(base, *(documents.number(item, f"{place}: the increment", 0, 10**6) for item in given[1:]))

    def __str__(self) -> str:
        return "+".join(f"{seconds:f}".rstrip("0").rstrip(".") for seconds in self)


Control = Limits | TimeControl  # for each move, or for the game


def check_games(value: object, place: str = "games") -> int:
    if (games := documents.integer(value, place, 2, MAX_GAMES)) % 2:
        raise InputError(f"{place}: {games} is odd, and games are played in pairs")
    return games


def _control(given: Mapping[str, object]) -> Control:
    if len(limits := [key for key in LIMITS if key in given]) > 1:
        raise InputError(f"a match has one limit: give {limits[0]} or {limits[1]}, not both")
    if "tc" in given:
        return TimeControl.parse(given["tc"])
    if "movetime" in given:
        return Limits(seconds=documents.number(given["movetime"], "movetime", 0.1, 10**7) / 1000)
    return Limits(nodes=documents.integer(given.get("nodes", DEFAULT_NODES), "nodes", 1, 10**12))


@dataclass(frozen=True)
class Conditions:
    control: Control
    adjudicate: int = 800  # the lead in centipawns that wins a game; 0 for none
    games: int | None = None  # at most; by default two for each opening
    sprt: Sprt | None = None
    seconds: float = math.inf  # for the whole run

    @classmethod
    def parse(cls, keywords: Mapping[str, object]) -> Self:
        """From the keywords of `match`. None stands for the default."""
        given = {key: value for key, value in keywords.items() if value is not None}
        return cls(
            _control(given),
            documents.integer(given.get("adjudicate", cls.adjudicate), "adjudicate", low=0),
            check_games(given["games"]) if "games" in given else None,
            Sprt.parse(given["sprt"]) if "sprt" in given else None,
            60 * documents.number(given["minutes"], "minutes", low=0) if "minutes" in given else math.inf,
        )

    @property
    def limit(self) -> str:
        """As results and records spell it."""
        if isinstance(control := self.control, TimeControl):
            return f"{control} s"
        return f"{control.nodes:,} nodes" if control.nodes else f"{1000 * control.seconds:g} ms"
