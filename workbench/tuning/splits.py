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
MOST_SPLIT = 8000  # more would spend a budget on a few trials
NAMED = 5


def _load(selection: Selection, experiment: Experiment) -> Suite:
    suite = suites.load(selection.sources, limit=selection.limit, skip_invalid=experiment.skip_invalid)
    names = [source.name if isinstance(source, Path | Suite) else source for source in selection.sources]
    plain = len(names) <= 3 and all(isinstance(name, str) for name in names)
    return Suite(
        ", ".join(map(str, names)) if plain else "positions", suite.positions
    )  # a result holds no folder's path


def selections(experiment: Experiment) -> dict[str, Selection]:
    return {part: getattr(experiment, part) or Selection([part], size) for part, size in DEFAULT_SIZES.items()}


def _first(names: Sequence[str]) -> str:
    return "; ".join(names[:NAMED]) + (f"; and {len(names) - NAMED:,} more" if len(names) > NAMED else "")


def refuse_overlap(sets: dict[str, Suite], place: str) -> None:
    for a, b in combinations(PARTS, 2):
        if pairs := suites.overlaps(sets[a], sets[b]):
            names = [f"{one.source or one.id} and {other.source or other.id} ({one.root_fen})" for one, other in pairs]
            shared = f"positions, or their colour-flipped twins: {_first(names)}"
        elif games := suites.shared_games(sets[a], sets[b]):
            shared = f"games: {_first(games)}"
        else:
            continue
        raise InputError(f"{place}: {a} and {b} share {shared}. Give them all as `positions`, to be split cleanly.")


def _split(selection: Selection, experiment: Experiment) -> dict[str, Suite]:
    suite = _load(selection, experiment)
    places = {position: at for at, position in enumerate(suite.positions)}
    if len(suite.positions) > MOST_SPLIT and not selection.limit:
        warn(f"{suite.name}: using {MOST_SPLIT:,} of its {len(suite.positions):,} positions; a limit sets how many")
        suite = Suite(suite.name, tuple(mixed(suite.positions, experiment.seed)[:MOST_SPLIT]))
    return {  # in the order given, which a search that carries memory along a game needs
        part: Suite(found.name, tuple(sorted(found.positions, key=places.__getitem__)))
        for part, found in zip(PARTS, suites.split(suite, seed=experiment.seed), strict=True)
    }


def load_sets(experiment: Experiment) -> dict[str, Suite]:
    if experiment.positions:
        return _split(experiment.positions, experiment)
    sets = {part: _load(selection, experiment) for part, selection in selections(experiment).items()}
    refuse_overlap(sets, experiment.place)
    return sets


def mixed(positions: Sequence[Position], seed: int) -> list[Position]:
    """In a seeded order, so that the first few are a fair sample. A game's positions stay together."""
    runs = groupby(enumerate(positions), lambda pair: pair[1].game or pair[0])
    return [position for game in shuffled([list(run) for _, run in runs], seed) for _, position in game]
