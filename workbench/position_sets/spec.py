"""What can be asked of `positions check` and `positions build`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.specs import kinds, shared
from workbench.specs.kinds import Form, Kind
from workbench.specs.spec import ARGUMENT, NO_FLAG, REQUIRED, Spec, option
from workbench.specs.words import pairs

if TYPE_CHECKING:
    from workbench.sides.arguments import Positions


def _sources_option() -> Any:
    sentence = "a bundled set, a file, a folder, a FEN, or - for standard input"
    files = Kind("FILE", lambda value, _place: (value,) if isinstance(value, str) else tuple(value), Form.WORDS)
    return option(REQUIRED, files, sentence, flag=ARGUMENT, is_variadic=True)


@dataclass(frozen=True, eq=False, kw_only=True)
class _CheckOptions(Spec):
    limit: int | None = option(None, kinds.whole(1, 10**9), "read only the first N positions of each source")
    skip_invalid: bool = shared.skip_invalid_option()


@dataclass(frozen=True, eq=False)
class CheckSpec(_CheckOptions):
    """Show what is read: counts, phases, duplicates and overlaps."""

    sources: Sequence[Positions] = _sources_option()


def _check_sets(value: Any, place: str) -> Any:
    return pairs(value.split(","), place) if isinstance(value, str) else value


@dataclass(frozen=True, eq=False, kw_only=True)
class _BuildOptions(Spec):
    out: str | Path = option(REQUIRED, kinds.FOLDER, "the folder for the sets and their manifest")
    sets: Mapping[str, int] | None = option(
        None, Kind("NAME=SIZE,...", _check_sets), "the sets to draw (default: train=4000,validation=2000,test=2000)"
    )
    seed: int = option(0, kinds.whole(-(2**63), 2**63), "the same seed draws the same sets")
    per_game: int = option(1, kinds.whole(1), "positions from one game, at most")
    consecutive: bool = option(False, kinds.SWITCH, "take one side's turns in a row, and keep them in playing order")
    eco: Sequence[str] = option((), kinds.NAMES, "openings' codes, such as A30,B8,C60-C99")
    phases: Sequence[str] = option((), kinds.NAMES, "opening, middlegame, endgame", flag="--phase")
    min_ply: int | None = option(None, kinds.whole(0), "plies played, at least (default: 20 in whole games, else 0)")
    max_ply: int | None = option(None, kinds.whole(0), "plies played, at most")
    min_rating: int | None = option(None, kinds.whole(0), "of both players")
    exclude: Positions = option((), kinds.POSITIONS, "leave out these, and their games")
    skip_invalid: bool = shared.skip_invalid_option()
    overwrite: bool = option(False, kinds.SWITCH, "replace sets that exist")
    progress: bool = option(True, kinds.SWITCH, "show how far it is", flag=NO_FLAG)


@dataclass(frozen=True, eq=False)
class BuildSpec(_BuildOptions):
    """Draw train, validation and test sets from PGN or EPD."""

    sources: Sequence[Positions] = _sources_option()
