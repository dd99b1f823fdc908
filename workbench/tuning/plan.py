"""An experiment made ready to run: its start, its space and its positions, all checked."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from workbench.errors import InputError
from workbench.files import digest
from workbench.matches.conditions import DEFAULT_NODES, EARLIER_NODES, LIMITS, Conditions
from workbench.matches.games import Side
from workbench.matches.held_out import HeldOutMatch, confirming
from workbench.matches.sides import as_side
from workbench.measure.kernel_searcher import KernelSearcher, with_square_ties
from workbench.measure.paired import clusters
from workbench.measure.searcher import Searcher, as_released, lasting_identity, released_identity, signature
from workbench.searches.search import PREFIX, Search
from workbench.suites import Suite
from workbench.tuning.axes import Range
from workbench.tuning.experiment import Experiment, refuse_idle_keys
from workbench.tuning.space import Point, Space
from workbench.tuning.splits import load_openings, load_sets
from workbench.tuning.trial_log import COMPUTED, PLUG_INS

METHOD = (
    *("depth", "objective", "sampler", "steps", "seed", "prune", "pull"),
    *("select", "finalists", "transfer", "ties"),
)
METHOD_OF_GAMES = ("objective", "games", "seed", "probe", "rate", "lag", *LIMITS)
MIN_GAMES, GAMES_A_PARAMETER = 64, 8


def search_of(searcher: Searcher) -> Search:
    """An engine, or a user's own searcher, has one with no settings and no rules."""
    return searcher.definition if isinstance(searcher, KernelSearcher) else Search()


def _check_objective(experiment: Experiment, space: Space) -> None:
    if experiment.objective == "games":
        for name in (name for name in space.names if not isinstance(space.axes.get(name), Range)):
            raise InputError(
                f"{experiment.place}: parameters: the objective 'games' moves only numbers in a range; "
                f"leave {name} out, as with '{name}=false'"
            )


def _matches(
    given: Experiment, start: Searcher, sets: dict[str, Suite]
) -> tuple[HeldOutMatch | None, HeldOutMatch | None]:
    """The test match of a study by games, and the confirming match, which shares no opening with it."""
    test, last = None, None
    if given.objective == "games":
        test = HeldOutMatch.of(Conditions.parse(given.limit | {"games": given.test_games}), sets["test"], given.place)
    if given.confirm:
        conditions = confirming(given.confirm, f"{given.place}: confirm", given.limit)
        played = test.book.first(given.test_games) if test else ()
        last = HeldOutMatch.of(conditions, load_openings(given, sets), given.place, played)
    if test or last:
        as_side(start)  # or it is refused
    return test, last


@dataclass(frozen=True)
class Plan:
    experiment: Experiment
    start: Searcher
    space: Space
    sets: dict[str, Suite]
    test_match: HeldOutMatch | None = None  # a study by games has one
    confirming_match: HeldOutMatch | None = None
    whole_games: bool = False  # no limit cuts a game short; the first release's searches keep their cuts
    reference: Searcher | None = None  # is shown beside the start, and changes no trial

    @classmethod
    def of(cls, experiment: Experiment, start: Searcher, reference: Searcher | None = None) -> Self:
        place, wanted = f"{experiment.place}: parameters", experiment.parameters
        if not start.parameters:
            raise InputError(f"{start.name}: has no parameters to tune")
        if wanted is None and not hasattr(start, "orderer"):  # an engine's numbers include its threads and memory
            raise InputError(f"{place}: name those to tune (--parameters), from {', '.join(start.parameters)}")
        space, selective = Space.of(start, wanted, place), search_of(start).settings.selective
        tunes_search = not search_of(start).exact and any(name.startswith(PREFIX) for name in space.names)
        filled = replace(experiment, objective=experiment.objective or ("games" if tunes_search else "nodes"))
        refuse_idle_keys(filled)
        _check_objective(filled, space)
        if filled.objective == "games" and not filled.given & {*LIMITS}:
            filled = replace(filled, nodes=DEFAULT_NODES)
        whole_games = selective and start.carries_memory and filled.objective != "games"
        sets = load_sets(filled, whole_games)
        return cls(filled, start, space, sets, *_matches(filled, start, sets), whole_games, reference)

    def earlier(self) -> Iterator[Self]:
        """What a stored study may follow instead: an earlier release's ranges, ties, size or identity of an engine."""
        if (start := as_released(self.start)) is not self.start:
            yield replace(self, start=start)
        with suppress(InputError):
            space = Space.of(self.start, self.experiment.parameters, "", first_release=True)
            if space != self.space:
                yield replace(self, space=space)
        by_square = replace(self, start=with_square_ties(self.start), reference=with_square_ties(self.reference))
        yield by_square
        if self.test_match and not self.experiment.given & {*LIMITS}:
            smaller = replace(self.experiment, nodes=EARLIER_NODES)
            test, last = _matches(smaller, self.start, self.sets)
            for plan in (self, by_square):
                yield replace(plan, experiment=smaller, test_match=test, confirming_match=last)

    def searcher(self, point: Point) -> Searcher:
        return self.start if point == self.space.start else self.start.with_parameters(self.space.values(point))

    def sides(self, best: Searcher) -> list[Side]:
        return [as_side(best, "winner"), as_side(self.start, "start")]

    @property
    def best_name(self) -> str:
        return f"{self.experiment.name}-best"

    def new_search(self, best: Searcher) -> Search | None:
        """The winner's search, where it is not the start's."""
        search = search_of(best)
        return None if search.parameters == search_of(self.start).parameters else search.named(self.best_name)

    @property
    def method(self) -> dict[str, object]:
        keys = (*METHOD_OF_GAMES, *self.experiment.limit) if self.test_match else METHOD
        return {key: getattr(self.experiment, key) for key in keys}

    @cached_property
    def identity(self) -> dict[str, str]:
        """A hash of each part that a study must keep to the end. Only its budget may change."""
        parts: dict[str, object] = {
            "start (its numbers, search settings or code)": released_identity(self.start),
            PLUG_INS: lasting_identity(self.start),
            **({COMPUTED: computed} if (computed := signature(self.start)) else {}),
            "parameters": self.space.document(),
            **{part: [suite.digest, clusters(suite.positions)] for part, suite in self.sets.items()},
            **self.method,
        }
        return {name: digest(part) for name, part in parts.items()}

    @property
    def reference_key(self) -> str | None:
        return digest(self.reference.name, lasting_identity(self.reference)) if self.reference else None

    @property
    def check_every(self) -> int:
        """Trials between two checks on validation, which should cost about a quarter of what they do."""
        train, validation = (len(self.sets[part].positions) for part in ("train", "validation"))
        return min(max(math.ceil(4 * validation / train), 10), 50)

    @property
    def patience(self) -> int:
        given = self.experiment.patience
        return max(100, 20 * len(self.space.axes)) if given is None else given

    @property
    def warnings(self) -> list[str]:
        """What is unwise, and can be said before any search."""
        games, size = len(set(clusters(self.sets["train"].positions))), len(self.space.names)
        wanted, found = max(MIN_GAMES, GAMES_A_PARAMETER * size), []
        if games < wanted:
            positions = len(self.sets["train"].positions)
            has = f"{positions:,} positions" + (f", but from only {games:,} games" if games < positions else "")
            found.append(
                f"the training set is too small: it has {has}. Expect overfitting; {size} tuned "
                f"{'value needs' if size == 1 else 'values need'} positions from {wanted:,} different games or more."
            )
        if self.experiment.select == "train":
            found.append("the winner is picked on train, with no check on validation")
        return found
