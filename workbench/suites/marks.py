"""Short hashes, by which a record knows positions again in any file, in any order, and with their colours flipped."""

import hashlib
from collections.abc import Iterable, Sequence

from workbench.chosen import MARK_BYTES, ChosenOn
from workbench.suites.position import Position, Suite
from workbench.suites.reader import bundled_names, load
from workbench.suites.sets import twin_identity


def _mark(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()[:MARK_BYTES]


def mark_of(position: Position) -> bytes:
    return _mark(twin_identity(position))


def _with_games(positions: Iterable[Position]) -> frozenset[bytes]:
    """The marks of the positions and of their games, since positions of one game are much alike."""
    marks = set()
    for position in positions:
        marks.add(mark_of(position))
        if position.game:
            marks.add(_mark(f"game {position.game}"))
    return frozenset(marks)


def _begins_a_bundled_set(suite: Suite) -> bool:
    return suite.name in bundled_names() and suite.positions == load(suite.name, limit=len(suite.positions)).positions


def chosen_on(suites: Iterable[Suite]) -> ChosenOn:
    """Make the record for a winner that these suites have chosen."""
    record = ChosenOn()
    for suite in suites:
        if _begins_a_bundled_set(suite):
            record |= ChosenOn(sets={suite.name: len(suite.positions)})
        else:
            record |= ChosenOn(marks=_with_games(suite.positions))
    return record


def choosers(record: ChosenOn, positions: Sequence[Position]) -> list[int]:
    """Find the places of the positions that the record has, or whose games it has."""
    if not record:
        return []
    marks = record.marks
    for name, size in record.sets.items():
        marks |= _with_games(load(name, limit=size).positions)
    return [place for place, position in enumerate(positions) if _with_games([position]) & marks]
