"""What sets of positions have in common, and how to part them so that they have nothing."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import chess

from workbench.documents import number
from workbench.errors import InputError, warn
from workbench.suites.position import Position, Suite

T = TypeVar("T")
PARTS = ("train", "validation", "test")


def identity(position: Position) -> str:
    """The root's first four FEN fields, with an en passant square only where the capture is legal."""
    fields = position.root_fen.rsplit(" ", 2)[0]
    return fields if fields.endswith("-") else chess.Board(fields).epd()


def twin_identity(position: Position) -> str:
    """The same for a position and its colour-flipped twin: that of the one with White to move."""
    fields = identity(position)
    placement, side, castling, passant = fields.split()
    if side == "w":
        return fields
    flipped = "/".join(reversed(placement.swapcase().split("/")))
    return f"{flipped} w {''.join(sorted(castling.swapcase()))} {passant.replace('3', '6')}"


def duplicates(positions: Iterable[Position]) -> Iterator[tuple[Position, Position]]:
    """Each position that came before, as (first, again)."""
    seen: dict[str, Position] = {}
    for position in positions:
        if (key := identity(position)) in seen:
            yield seen[key], position
        else:
            seen[key] = position


def overlaps(a: Suite, b: Suite) -> list[tuple[Position, Position]]:
    """Each position of `b` that `a` holds too, itself or colour-flipped, after the first such position of `a`."""
    first = {twin_identity(position): position for position in reversed(a.positions)}
    return [(first[key], position) for position in b.positions if (key := twin_identity(position)) in first]


def shared_games(a: Suite, b: Suite) -> list[str]:
    """The games that have positions in both."""
    return sorted({position.game for position in a.positions} & {position.game for position in b.positions} - {""})


def shuffled(items: Iterable[T], seed: object) -> list[T]:
    """By `random()` alone, the one method whose sequence Python promises to keep."""
    generator = random.Random(str(seed))
    return sorted(items, key=lambda _: generator.random())


def split(suite: Suite, *, shares: Sequence[float] = (0.5, 0.25, 0.25), seed: int = 0) -> tuple[Suite, Suite, Suite]:
    """Train, validation and test: whole games, shuffled, and no position or twin twice."""
    if len(shares) != 3 or min(weights := [number(share, "shares", low=0) for share in shares]) == 0:
        raise InputError(f"shares: expected three numbers above 0, not {shares!r}")
    distinct: dict[str, Position] = {}
    for position in suite.positions:
        distinct.setdefault(twin_identity(position), position)
    games: dict[str, list[Position]] = {}
    for key, position in distinct.items():
        games.setdefault(position.game or key, []).append(position)
    if len(games) < 3:
        raise InputError(f"{suite.name}: a split needs three games or unrelated positions, and it has {len(games)}")
    if repeats := len(suite.positions) - len(distinct):
        warn(f"{suite.name}: the split leaves out {repeats:,} repeated or colour-flipped positions")
    parts: list[list[Position]] = [[], [], []]
    for game in shuffled(games.values(), seed):
        emptiest = min(range(3), key=lambda part: len(parts[part]) / weights[part])
        parts[emptiest] += game
    train, validation, test = (
        Suite(f"{suite.name} ({name})", tuple(shuffled(part, f"{seed} {name}")))
        for name, part in zip(PARTS, parts, strict=True)
    )
    return train, validation, test
