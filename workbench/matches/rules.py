"""A game's clock, and its rule for draws, as users write them."""

import re
from collections.abc import Mapping
from typing import NamedTuple, Self

from workbench import documents
from workbench.errors import InputError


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
        seconds = documents.number(found[3], f"{place}: the seconds for a game", 0, 10**6)
        increment = documents.number([*given, 0][1], f"{place}: the increment", 0, 10**6)
        if not minutes and seconds < 0.001 and increment < 0.001:
            raise InputError(f"{place}: the seconds for a game must be at least 0.001, unless there is an increment")
        return cls(60 * minutes + seconds, increment, moves)

    def __str__(self) -> str:
        times = "+".join(f"{seconds:f}".rstrip("0").rstrip(".") for seconds in self[:2])
        return f"{self.moves}/{times}" if self.moves else times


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
        return cls(
            *(
                documents.integer(given[field], f"{place}: {field}", field == "movecount", 10**4)
                for field in cls._fields
            )
        )
