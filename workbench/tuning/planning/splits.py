"""An experiment's three sets of positions, which must have nothing in common."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple, Self

from workbench import documents, suites
from workbench.errors import InputError, concerning, warn, within
from workbench.suites import Position, Suite
from workbench.suites.position import by_game
from workbench.suites.reader import Part, parts
from workbench.suites.sets import PARTS, shuffled
from workbench.tuning.spec import Objective, TuneSpec

DEFAULT_SIZES = {"train": 1000, "validation": 1000, "test": 2000}  # of a set that the experiment does not name
TURNS = {"train": 1600, "validation": 1600, "test": 3200}  # likewise, where positions are searched as in play
MOST_SPLIT = 8000  # more would spend a budget on a few trials
NAMED = 5


class Selection(NamedTuple):
    """Positions as an experiment names them."""

    sources: list[Part]
    limit: int | None = None
    sample: int | None = None

    @classmethod
    def of(cls, given: Any, limit: int | None = None) -> Self:
        table = given if isinstance(given, Mapping) else {"from": given}
        limit = limit or table.get("limit")
        return cls(list(parts(table["from"])), limit and int(limit), table.get("sample") and int(table["sample"]))


def first(positions: Sequence[Position], size: int, whole_games: bool) -> list[Position]:
    """Take the first `size` positions.

    With `whole_games`, leave out a game that this would cut, unless it is the first.
    """
    end = size
    while whole_games and 0 < end < len(positions) and positions[end].game:
        if positions[end - 1].game != positions[end].game:
            break
        end -= 1
    return list(positions[: end or size])


def _load(selection: Selection, spec: TuneSpec, whole_games: bool = False) -> Suite:
    limit = selection.limit
    to_read = limit + 1 if limit and whole_games else limit  # the next position shows whether the last game is whole
    suite = suites.load(selection.sources, limit=to_read, skip_invalid=spec.skip_invalid)
    positions = tuple(first(suite.positions, limit or len(suite.positions), whole_games))
    if selection.sample:
        positions = tuple(first(mixed(positions, spec.seed), selection.sample, whole_games))
    sources: list[Any] = selection.sources
    names = [source.name if isinstance(source, Path | Suite) else source for source in sources]
    if len(names) > 3 or not all(isinstance(name, str) for name in names):
        return Suite("positions", positions)
    return Suite(", ".join(Path(name).name if documents.exists(Path(name)) else name for name in names), positions)


def selections(spec: TuneSpec, objective: Objective, whole_games: bool, probes: bool) -> dict[str, Selection]:
    """Name each set: as the spec has it, or else the bundled set that suits this study."""
    if objective == Objective.GAMES:
        usual = {part: Selection([f"openings-{part}"]) for part in ("train", "test")}
    elif whole_games:
        usual = {part: Selection([f"turns-{part}"], size) for part, size in TURNS.items()}
    else:
        usual = {part: Selection([part], size) for part, size in DEFAULT_SIZES.items()}
    if probes and objective != Objective.GAMES:  # our own methods keep taking fresh positions
        usual["train"] = Selection(usual["train"].sources)
    return usual | {part: Selection.of(getattr(spec, part)) for part in usual if getattr(spec, part) is not None}


def _some(names: Sequence[str]) -> str:
    return "; ".join(names[:NAMED]) + (f"; and {len(names) - NAMED:,} more" if len(names) > NAMED else "")


def refuse_overlap(sets: dict[str, Suite]) -> None:
    for part, other in combinations(sets, 2):
        if pairs := suites.overlaps(sets[part], sets[other]):
            names = [f"{one.source or one.id} and {twin.source or twin.id} ({one.root_fen})" for one, twin in pairs]
            shared = f"positions, or their colour-flipped twins: {_some(names)}"
        elif games := suites.shared_games(sets[part], sets[other]):
            shared = f"games: {_some(games)}"
        else:
            continue
        advice = (
            "Give all the positions as `positions`, and they will be split without overlap"
            if other in PARTS
            else "Choose other `openings`"
        )
        raise InputError(f"{part} and {other} share {shared}. {advice}.")


def _split(spec: TuneSpec, whole_games: bool) -> dict[str, Suite]:
    """Split `positions` into the three sets.

    Each keeps the order that was given, which a search with memory along a game needs.
    """
    selection = Selection.of(spec.positions, spec.limit)
    suite = _load(selection, spec, whole_games)
    places = {position: place for place, position in enumerate(suite.positions)}
    if len(suite.positions) > MOST_SPLIT and not selection.limit:
        warn(
            f"{suite.name}: using {MOST_SPLIT:,} of its {len(suite.positions):,} positions; use --limit to set how many"
        )
        suite = Suite(suite.name, tuple(first(mixed(suite.positions, spec.seed), MOST_SPLIT, whole_games)))
    return {
        part: Suite(found.name, tuple(sorted(found.positions, key=places.__getitem__)))
        for part, found in zip(PARTS, suites.split(suite, seed=spec.seed), strict=True)
    }


def load_sets(spec: TuneSpec, objective: Objective, whole_games: bool, probes: bool) -> dict[str, Suite]:
    """Load the sets. A study by games has no validation set, and trains on that part of a split too."""
    if spec.positions is not None:
        with concerning("positions"):
            sets = _split(spec, whole_games)
        if objective == Objective.GAMES:
            sets["train"] = Suite(sets["train"].name, sets["train"].positions + sets.pop("validation").positions)
        return sets
    sets = {}
    for part, selection in selections(spec, objective, whole_games, probes).items():
        with within(part), concerning(part):
            sets[part] = _load(selection, spec, whole_games)
    refuse_overlap(sets)
    return sets


def load_openings(spec: TuneSpec, objective: Objective, sets: dict[str, Suite]) -> Suite:
    """Load the openings of the confirming match, which must have had no part in choosing the winner."""
    if objective == Objective.GAMES and spec.openings is None:
        return sets["test"]
    openings = _load(Selection.of("openings-test" if spec.openings is None else spec.openings), spec)
    for part in sorted(sets.keys() - {"test"}):
        refuse_overlap({part: sets[part], "openings": openings})
    return openings


def mixed(positions: Sequence[Position], seed: int) -> list[Position]:
    """Put the positions in a seeded order, so that the first few are a fair sample.

    A game's positions stay together.
    """
    return [position for game in shuffled(by_game(positions), seed) for position in game]
