"""A study made ready to run: its start, its space and its positions, all checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from workbench import documents
from workbench.engines.built import BuiltEngine
from workbench.errors import InputError, concerning, within
from workbench.matches.clocks import playable
from workbench.matches.held_out import HeldOutMatch, confirming
from workbench.matches.spec import LIMITS, GameRules, Terms
from workbench.measure.estimates import clusters
from workbench.measure.spot_check import DEPTH_IN_GAMES
from workbench.rows import text_table
from workbench.runs.defaults import Defaults
from workbench.searches.search import PREFIX, Search
from workbench.sides.resolving import Setting
from workbench.sides.side import Side
from workbench.specs.kinds import check_depths
from workbench.suites import Position, Suite, marks
from workbench.tuning.findings import Carriers
from workbench.tuning.planning import experiment, optuna_parts
from workbench.tuning.planning.splits import first, load_openings, load_sets, mixed
from workbench.tuning.spaces.axes import Range
from workbench.tuning.spaces.function_space import FunctionSpace
from workbench.tuning.spaces.space import Point, Space
from workbench.tuning.spec import USUAL_SEARCHES, Objective, TuneSpec

MIN_GAMES = 64
GAMES_A_PARAMETER = 8
TRAIN_SHARE = 0.01  # of the budget, for each side that the sampler `climb` searches on the training set
VALIDATION_SHARE = 0.02  # of the budget, for each side that is searched on the validation set
LEAST_SAMPLE = 100


def sides_of(spec: TuneSpec) -> tuple[Side, Side | None]:
    """Make the start, and the reference if there is one. The reference runs in the start's search."""
    experiment.check_start(spec)
    setting = Setting.of(spec.search, [spec.start, spec.reference or spec.start], spec)
    named_parameters = spec.parameters if isinstance(spec.parameters, Mapping) else ()
    with within("start"), concerning("start"):
        start = setting.side(spec.start, spec, named_parameters)
    if start.plugins:  # a searcher that was made earlier has frozen their globals, which its variants would read anew
        start = start.with_parameters({})
    with within("reference"), concerning("reference"):
        reference = None if spec.reference is None else Setting(start.search, spec).side(spec.reference)
    return start, reference


def _space(spec: TuneSpec, start: Side, defaults: Defaults) -> Space | FunctionSpace:
    if callable(spec.parameters):
        return FunctionSpace(spec.parameters, start)
    engine = start.built
    if engine and (engine.numbers or not engine.parameters):
        if not (spec.parameters or engine.numbers):
            raise InputError(
                "parameters: name the numbers to tune, as FILE:NAME or FILE:LINE, or mark them with a comment"
            )
        ranges = {name: {"low": number.low, "high": number.high} for name, number in engine.numbers.items()}
        wanted = spec.parameters if isinstance(spec.parameters, Mapping) else dict.fromkeys(ranges, True)
        return Space.of(engine, wanted, "parameters", ranges)
    if not start.searcher.parameters:
        raise InputError(f"{start.name}: has no parameters to tune")
    if spec.parameters is None and not start.kernel:  # an engine's numbers include its threads and memory
        raise InputError(f"parameters: name those to tune (--parameters), from {', '.join(start.searcher.parameters)}")
    assert isinstance(spec.parameters, Mapping | None)
    return Space.of(start.searcher, spec.parameters, "parameters", defaults.ranges)


def _objective(spec: TuneSpec, start: Side, space: Space | FunctionSpace) -> Objective:
    tunes_pruning = not start.search.exact and any(name.startswith(PREFIX) for name in space.names)
    usual = Objective.GAMES if tunes_pruning else Objective.NODES
    objective = Objective(str(spec.objective)) if spec.objective else usual
    experiment.check_objective(spec, objective)
    if objective == Objective.GAMES:
        _check_space_for_games(space)
    return objective


def _check_space_for_games(space: Space | FunctionSpace) -> None:
    if isinstance(space, FunctionSpace):
        raise InputError("parameters: the objective 'games' needs a table of numbers, not a function")
    for name in space.names:
        if not isinstance(space.axes.get(name), Range):
            advice = f"leave {name} out, as with '{name}=false'"
            raise InputError(f"parameters: the objective 'games' moves only numbers in a range; {advice}")


@dataclass(frozen=True)
class Plan:
    spec: TuneSpec
    start: Side
    reference: Side | None  # is shown beside the start, and changes no trial
    space: Space | FunctionSpace
    objective: Objective
    sets: dict[str, Suite]  # by `train`, `validation` and `test`; a study by games has no validation set
    whole_games: bool  # the search keeps its memory along a game, so a limit must not cut a game's positions apart
    test_match: HeldOutMatch | None  # a study by games has one
    confirming_match: HeldOutMatch | None
    defaults: Defaults  # those that its run began with

    @classmethod
    def of(cls, spec: TuneSpec, start: Side, reference: Side | None, defaults: Defaults) -> Self:
        start = start.with_defaults(defaults.search)
        reference = reference and reference.with_defaults(defaults.search)
        with concerning("parameters"):
            space = _space(spec, start, defaults)
        objective = _objective(spec, start, space)
        by_games = objective == Objective.GAMES
        whole_games = start.search.settings.selective and start.searcher.carries_memory and not by_games
        climbs = experiment.sampler_of(spec, defaults) == "climb"
        sets = load_sets(spec, objective, whole_games, climbs)
        rules = spec.changes(GameRules) | {"nodes": spec.nodes}
        test = None
        confirmation = None
        if by_games:
            terms = Terms.of(rules | {"games": spec.test_games}).under(defaults)
            terms, defaults = playable([start.for_play()], terms, defaults)
            test = HeldOutMatch.of(terms, sets["test"], "test_games")
        if spec.confirm_keys is not None:  # it shares no opening with the test match
            played = test.book.first(spec.test_games) if test else ()
            openings = load_openings(spec, objective, sets)
            confirmation = HeldOutMatch.of(confirming(spec.confirm_keys, rules), openings, "confirm", played)
        if test or confirmation:
            start.for_play()  # this refuses a side that cannot play
        return cls(spec, start, reference, space, objective, sets, whole_games, test, confirmation, defaults)

    @property
    def depths(self) -> list[int]:
        return sorted(check_depths(self.spec.depth or self.defaults.depths))

    @property
    def spot_depth(self) -> int:
        return DEPTH_IN_GAMES if self.by_games else max(self.depths)

    @property
    def by_games(self) -> bool:
        return self.objective == Objective.GAMES

    @property
    def transfer(self) -> list[int]:
        """The numbers of test positions to search one ply deeper, two plies deeper, and so on."""
        return documents.listed(self.spec.transfer)

    @property
    def best_name(self) -> str:
        return f"{self.spec.name}-best"

    @property
    def sampler(self) -> Any:
        return experiment.sampler_of(self.spec, self.defaults)

    @property
    def climbs(self) -> bool:
        return self.sampler == "climb"

    @property
    def searches(self) -> int:
        return self.spec.searches or USUAL_SEARCHES

    def _share(self, share: float) -> int:
        """Turn a share of the budget into a number of positions."""
        positions = int(share * self.searches / len(self.depths))
        least = min(LEAST_SAMPLE, self.searches // 20)
        return max(positions, least)

    @property
    def train_size(self) -> int:
        """The number of positions that a whole trial searches."""
        size = len(self.sets["train"].positions)
        return min(size, self._share(TRAIN_SHARE)) if self.climbs else size

    @cached_property
    def validation(self) -> tuple[Position, ...]:
        """As much of the validation set as the budget allows."""
        positions = self.sets["validation"].positions
        if not (self.climbs or self.spec.searches):
            return positions
        return tuple(first(mixed(positions, self.spec.seed), self._share(VALIDATION_SHARE), self.whole_games))

    @cached_property
    def _for_trials(self) -> Side:
        return self.start.for_trials()

    def trial_side(self, point: Point) -> Side:
        """Make a side with the same counts as `side(point)`. It needs no new compiling, but its times may be longer."""
        if point == self.space.start:
            return self.start
        return self.space.side(self._for_trials, point).for_trials()

    @property
    def patched_engine(self) -> BuiltEngine | None:
        """The start, if it is an engine and the study changes numbers in its source code."""
        engine = self.start.built
        return engine if engine and engine.numbers.keys() & set(self.space.names) else None

    def winning_point(self, point: Point, carriers: Carriers | None) -> Point:
        """Return the point that is judged as the winner.

        That is the winning trial's own point, unless the study changes an engine's source code. A patch should have no
        needless change, so then only the changes that carry the gain are kept.
        """
        if self.patched_engine and carriers and isinstance(self.space, Space):
            return self.space.only(point, carriers.shares)
        return point

    def listing(self) -> str:
        """List the numbers that were found in a source, with their places and ranges."""
        numbers = self.patched_engine.numbers if self.patched_engine else {}
        rows = [
            (name, f"{numbers[name].file}:{numbers[name].line}", str(axis.start), f"{axis.low} to {axis.high}")
            for name, axis in self.space.axes.items()
            if name in numbers and isinstance(axis, Range)
        ]
        return text_table(("number", "at", "value", "range"), rows, (False, False, True, True)) if rows else ""

    def side(self, point: Point) -> Side:
        return self.space.side(self.start, point)

    def as_winner(self, side: Side) -> Side:
        """Tell a side that it was chosen on this study's positions."""
        choosing_sets = [suite for part, suite in self.sets.items() if part != "test"]
        positions = self.start.chosen_on | marks.chosen_on(choosing_sets)
        return side.also_chosen_on(positions, with_search=self.new_search(side) is not None)

    def new_search(self, best: Side) -> Search | None:
        """Return the winner's search, or None if it is the start's."""
        before = self.start.search
        if best.search.parameters == before.parameters and best.search.settings == before.settings:
            return None
        return best.search.named(self.best_name)

    @cached_property
    def method_options(self) -> dict[str, Any]:
        """The options that a study must keep to its end, with their defaults filled in."""
        spec = self.spec
        if self.test_match:
            terms = self.test_match.terms
            of_spsa = {name: getattr(spec, name) for name in ("games", "seed", "probe", "rate", "lag")}
            limits = {name: getattr(terms, name) for name in LIMITS}
            return {"objective": self.objective.value} | of_spsa | terms.changes(GameRules) | limits
        options: dict[str, Any] = {"depth": self.depths, "objective": self.objective.value}
        options |= {"sampler": optuna_parts.spelled(self.sampler), "pruner": optuna_parts.spelled(spec.pruner)}
        names = ("steps", "seed", "prune", "select", "finalists", "transfer", "ties")
        return options | {name: getattr(spec, name) for name in names}

    @property
    def sameness(self) -> dict[str, Any]:
        """All that must stay the same for a stored study to go on. Only its length may change."""
        return {"the start": self.start, "parameters": self.space.document(), **self.sets, **self.method_options}

    @property
    def warnings(self) -> list[str]:
        """What is unwise, and can be said before any search."""
        positions = self.sets["train"].positions
        games = len(set(clusters(positions)))
        size = len(self.space.names)
        wanted = max(MIN_GAMES, GAMES_A_PARAMETER * size)
        found = []
        if games < wanted:
            has = f"{len(positions):,} positions"
            if games < len(positions):
                has += f", but from only {games:,} games"
            values = "1 tuned value needs" if size == 1 else f"{size or 'the'} tuned values need"
            found.append(
                f"the training set is too small: it has {has}. Expect overfitting; {values} positions from "
                f"{wanted:,} different games or more."
            )
        if self.spec.select == "train":
            found.append("the winner is picked on train, with no check on validation")
        return found
