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
    sentence = "what to read: a bundled set's name, a file, a folder, a FEN, or - for standard input"
    files = Kind("FILE", lambda value, _place: (value,) if isinstance(value, str) else tuple(value), Form.WORDS)
    return option(REQUIRED, files, sentence, flag=ARGUMENT, is_variadic=True)


@dataclass(frozen=True, eq=False, kw_only=True)
class _CheckOptions(Spec):
    limit: int | None = option(None, kinds.whole(1, 10**9), "read only the first N positions of each source")
    skip_invalid: bool = shared.skip_invalid_option()


@dataclass(frozen=True, eq=False)
class CheckSpec(_CheckOptions):
    """Check files of positions, and show what they hold. For each file, this shows the number of positions, their game
    phases and any duplicates. It also shows whether two files have positions or games in common.
    """

    sources: Sequence[Positions] = _sources_option()


def _check_sets(value: Any, place: str) -> Any:
    return pairs(value.split(","), place) if isinstance(value, str) else value


@dataclass(frozen=True, eq=False, kw_only=True)
class _BuildOptions(Spec):
    out: str | Path = option(
        REQUIRED, kinds.FOLDER, "the folder in which to write the sets, and a manifest of how they were drawn"
    )
    sets: Mapping[str, int] | None = option(
        None,
        Kind("NAME=SIZE,...", _check_sets),
        "the name and size of each set to draw (default: train=4000,validation=2000,test=2000)",
    )
    seed: int = option(0, kinds.whole(-(2**63), 2**63), "the random seed; the same seed draws the same sets")
    per_game: int = option(1, kinds.whole(1), "take at most N positions from each game")
    consecutive: bool = option(
        False,
        kinds.SWITCH,
        "take each game's positions from consecutive turns of one player, in playing order. --per-game says how many",
    )
    eco: Sequence[str] = option(
        (), kinds.NAMES, "use only games with these ECO codes, prefixes or ranges, such as A30,B8,C60-C99"
    )
    phases: Sequence[str] = option(
        (), kinds.NAMES, "use only positions in these game phases: opening, middlegame or endgame", flag="--phase"
    )
    min_ply: int | None = option(
        None,
        kinds.whole(0),
        "use only positions that are at least N plies into their game (default: 20 in games from the start position, "
        "otherwise 0)",
    )
    max_ply: int | None = option(None, kinds.whole(0), "use only positions that are at most N plies into their game")
    min_rating: int | None = option(None, kinds.whole(0), "use only games in which both players are rated at least N")
    exclude: Positions = option((), kinds.POSITIONS, "leave out these positions, and the games that they come from")
    skip_invalid: bool = shared.skip_invalid_option()
    overwrite: bool = option(False, kinds.SWITCH, "replace the sets if their files already exist")
    progress: bool = option(True, kinds.SWITCH, "show progress while the command runs", flag=NO_FLAG)


@dataclass(frozen=True, eq=False)
class BuildSpec(_BuildOptions):
    """Draw train, validation and test sets of positions from PGN or EPD files. No game or position goes into more than
    one set.
    """

    sources: Sequence[Positions] = _sources_option()
