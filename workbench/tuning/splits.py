"""An experiment's three sets of positions, which must have nothing in common."""

from collections.abc import Sequence
from itertools import combinations, groupby
from pathlib import Path

from workbench import suites
from workbench.errors import InputError, warn
from workbench.suites import Position, Suite
from workbench.suites.sets import PARTS, shuffled
from workbench.tuning.experiment import Experiment, Selection

DEFAULT_SIZES = {"train": 1000, "validation": 1000, "test": 2000}  # of a set that the experiment does not name
TURNS = {"train": 1600, "validation": 1600, "test": 3200}  # likewise, where positions are searched as in play
MOST_SPLIT = 8000  # more would spend a budget on a few trials
NAMED = 5


def first(positions: Sequence[Position], size: int, whole_games: bool) -> list[Position]:
    """With `whole_games`, less a game that would be cut short, unless it is the only one."""
    end = size
    while whole_games and 0 < end < len(positions) and positions[end].game:
        if positions[end - 1].game != positions[end].game:
            break
        end -= 1
    return list(positions[: end or size])


def _load(selection: Selection, experiment: Experiment, whole_games: bool = False) -> Suite:
    limit = selection.limit
    suite = suites.load(selection.sources, limit=limit and limit + whole_games, skip_invalid=experiment.skip_invalid)
    positions = tuple(first(suite.positions, limit or len(suite.positions), whole_games))
    names = [source.name if isinstance(source, Path | Suite) else source for source in selection.sources]
    plain = len(names) <= 3 and all(isinstance(name, str) for name in names)
    return Suite(", ".join(map(str, names)) if plain else "positions", positions)  # a result holds no folder's path


def selections(experiment: Experiment, whole_games: bool) -> dict[str, Selection]:
    if experiment.objective == "games":
        usual = {part: Selection([f"openings-{part}"]) for part in ("train", "test")}
    elif whole_games:
        usual = {part: Selection([f"turns-{part}"], size) for part, size in TURNS.items()}
    else:
        usual = {part: Selection([part], size) for part, size in DEFAULT_SIZES.items()}
    return {part: getattr(experiment, part) or selection for part, selection in usual.items()}


def _some(names: Sequence[str]) -> str:
    return "; ".join(names[:NAMED]) + (f"; and {len(names) - NAMED:,} more" if len(names) > NAMED else "")


def refuse_overlap(sets: dict[str, Suite], place: str) -> None:
    for a, b in combinations(sets, 2):
        if pairs := suites.overlaps(sets[a], sets[b]):
            names = [f"{one.source or one.id} and {other.source or other.id} ({one.root_fen})" for one, other in pairs]
            shared = f"positions, or their colour-flipped twins: {_some(names)}"
        elif games := suites.shared_games(sets[a], sets[b]):
            shared = f"games: {_some(games)}"
        else:
            continue
        advice = "Give them all as `positions`, to be split cleanly" if b in PARTS else "Name other `openings`"
        raise InputError(f"{place}: {a} and {b} share {shared}. {advice}.")


def _split(selection: Selection, experiment: Experiment, whole_games: bool) -> dict[str, Suite]:
    suite = _load(selection, experiment, whole_games)
    places = {position: at for at, position in enumerate(suite.positions)}
    if len(suite.positions) > MOST_SPLIT and not selection.limit:
        warn(f"{suite.name}: using {MOST_SPLIT:,} of its {len(suite.positions):,} positions; a limit sets how many")
        suite = Suite(suite.name, tuple(first(mixed(suite.positions, experiment.seed), MOST_SPLIT, whole_games)))
    return {  # in the order given, which a search that carries memory along a game needs
        part: Suite(found.name, tuple(sorted(found.positions, key=places.__getitem__)))
        for part, found in zip(PARTS, suites.split(suite, seed=experiment.seed), strict=True)
    }


def load_sets(experiment: Experiment, whole_games: bool) -> dict[str, Suite]:
    """A study by games has no validation set, and trains on that part of a split too."""
    if experiment.positions:
        sets = _split(experiment.positions, experiment, whole_games)
        if experiment.objective == "games":
            sets["train"] = Suite(sets["train"].name, sets["train"].positions + sets.pop("validation").positions)
        return sets
    sets = {part: _load(it, experiment, whole_games) for part, it in selections(experiment, whole_games).items()}
    refuse_overlap(sets, experiment.place)
    return sets


def load_openings(experiment: Experiment, sets: dict[str, Suite]) -> Suite:
    """Those of the confirming match, which must have had no part in choosing the winner."""
    if experiment.objective == "games" and not experiment.openings:
        return sets["test"]
    openings = _load(experiment.openings or Selection(["openings-test"]), experiment)
    for part in sorted(sets.keys() - {"test"}):
        refuse_overlap({part: sets[part], "openings": openings}, experiment.place)
    return openings


def mixed(positions: Sequence[Position], seed: int) -> list[Position]:
    """In a seeded order, so that the first few are a fair sample. A game's positions stay together."""
    runs = groupby(enumerate(positions), lambda pair: pair[1].game or pair[0])
    return [position for game in shuffled([list(run) for _, run in runs], seed) for _, position in game]
