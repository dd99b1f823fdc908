"""What to draw from a collection of games."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from workbench.documents import choice, integer, listed
from workbench.errors import InputError
from workbench.suites.position import PHASES

OPENING_PLIES = 20
MAX_DRAWN = 1_000_000
ECO = re.compile(r"([A-E]\d{0,2})(?:-([A-E]\d{0,2}))?")


@dataclass
class Recipe:
    """The sets to make, by name and size, and the games and positions that may go into them."""

    sets: Mapping[str, int] = field(default_factory=lambda: {"train": 4000, "validation": 2000, "test": 2000})
    seed: int = 0
    per_game: int = 1
    consecutive: bool = False  # exactly `per_game` turns of one side in a row, kept in playing order
    eco: Sequence[str] = ()  # codes, beginnings of codes, or ranges: A30, B8, C60-C99
    phases: Sequence[str] = ()
    min_ply: int | None = None  # by default OPENING_PLIES in games from the start position, and otherwise 0
    max_ply: int | None = None
    min_rating: int | None = None  # of both players

    def __post_init__(self) -> None:
        self.sets = {name: integer(size, f"sets: {name}", 1, MAX_DRAWN) for name, size in self.sets.items()}
        names = {name.lower() for name in self.sets if re.fullmatch(r"\w[\w.-]{0,99}", name)}
        if not names or len(names) < len(self.sets):
            raise InputError(f"sets: expected different names of letters, digits and dashes, not {list(self.sets)}")
        self.seed = integer(self.seed, "seed")
        self.per_game = integer(self.per_game, "per_game", low=1)
        if self.consecutive and any(size % self.per_game for size in self.sets.values()):
            raise InputError(f"sets: with --consecutive, each size must be a multiple of {self.per_game} (--per-game)")
        self.phases = [choice(phase, "phase", PHASES) for phase in listed(self.phases)]
        self.eco = [str(code).strip().upper() for code in listed(self.eco)]
        for code in self.eco:
            if not ECO.fullmatch(code):
                raise InputError(f"eco: expected a code such as A30, B8 or C60-C99, not {code!r}")
        for name in ("min_ply", "max_ply", "min_rating"):
            if (value := getattr(self, name)) is not None:
                setattr(self, name, integer(value, name, low=0))
        if self.max_ply is not None and self.max_ply < (self.min_ply or 0):
            raise InputError(f"max_ply: {self.max_ply} is below min_ply, {self.min_ply}")

    def admits_game(self, tags: Mapping[str, str]) -> bool:
        if self.eco and not any(_within(tags.get("eco", "").upper(), codes) for codes in self.eco):
            return False
        ratings = (tags.get(tag, "") for tag in ("whiteelo", "blackelo"))
        return not self.min_rating or all(r.isdecimal() and len(r) < 6 and int(r) >= self.min_rating for r in ratings)

    def admits_ply(self, ply: int, *, from_start: bool) -> bool:
        first = OPENING_PLIES * from_start if self.min_ply is None else self.min_ply
        return first <= ply and (self.max_ply is None or ply <= self.max_ply)


def _within(code: str, codes: str) -> bool:
    low, _, high = codes.partition("-")
    return low <= code and code[: len(high or low)] <= (high or low)
