"""Names that tell a command's sides apart."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Any

from workbench.rows import with_values
from workbench.sides.side import Side

MOST_VALUES = 3  # that a name lists


def _values(side: Side) -> dict[str, Any]:
    settings = asdict(side.search.settings) if side.kernel else {}
    return {**getattr(side.searcher, "values", {}), **side.searcher.parameters, **settings}


def _names(side: Side, namesake: Side) -> Iterator[str]:
    """Names for a side whose own is taken, the most telling first."""
    if side.identity == namesake.identity:
        yield f"{side.name} again"
        yield from (f"{side.name}, copy {number}" for number in count(3))
    if side.search.name != namesake.search.name:
        yield f"{side.name} in {side.search.name}"
    theirs = _values(namesake)
    differences = {key: value for key, value in _values(side).items() if theirs.get(key) != value}
    if 0 < len(differences) <= MOST_VALUES:
        yield with_values(side.name, differences)
    if isinstance(side.source, str | Path) and Path(side.source).suffix == ".toml":
        yield f"{side.name} from {'/'.join(Path(side.source).parts[-2:])}"
    yield f"{side.name}@{side.identity[:6]}"
    yield from (f"{side.name}@{side.identity[:6]}, copy {number}" for number in count(2))


def told_apart(sides: Sequence[Side]) -> list[Side]:
    """The first side of a name keeps it. A later one is named for what sets it apart."""
    by_name: dict[str, Side] = {}
    for side in sides:
        if side.name in by_name:
            side = side.named(next(name for name in _names(side, by_name[side.name]) if name not in by_name))
        by_name[side.name] = side
    return list(by_name.values())
