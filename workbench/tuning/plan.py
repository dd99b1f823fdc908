"""A study made ready to run: its start, its space and its positions, all checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from workbench import documents
from workbench.engines.built import BuiltEngine
from workbench.errors import InputError, within
from workbench.matches.held_out import HeldOutMatch, confirming
from workbench.matches.spec import LIMITS, GameRules, Terms
from workbench.matches.speeds import playable
from workbench.measure.estimates import clusters
from workbench.measure.spot_check import DEPTH_IN_GAMES
from workbench.rows import text_table
from workbench.searches.search import PREFIX, Search
from workbench.sides.resolving import Setting
from workbench.sides.side import Side
from workbench.specs.kinds import check_depths
from workbench.suites import Position, Suite
from workbench.tuning import experiment, optuna_parts
from workbench.tuning.axes import Range
from workbench.tuning.function_space import FunctionSpace
from workbench.tuning.space import Point, Space
from workbench.tuning.spec import USUAL_SEARCHES, TuneSpec
from workbench.tuning.splits import first, load_openings, load_sets, mixed
from workbench.tuning.summary import Carriers

MIN_GAMES = 64
GAMES_A_PARAMETER = 8
TRAIN_SHARE, VALIDATION_SHARE = 0.01, 0.02  # of the budget, for each side that is searched there
LEAST_SAMPLE = 100


def sides_of(spec: TuneSpec) -> tuple[Side, Side | None]:
    """The start, and the reference, which runs in the start's search."""
    experiment.check_start(spec)
    setting = Setting.of(spec.search, [spec.start, spec.reference or spec.start], spec)
    with within("start"):
        start = setting.side(spec.start, spec, spec.parameters if isinstance(spec.parameters, Mapping) else ())
    if start.plugins:  # a searcher that was made earlier has frozen their globals, which its variants would read anew
        start = start.with_parameters({})
    with within("reference"):
        reference = None if spec.reference is None else Setting(start.search, spec).side(spec.reference)
    return start, reference


def _space(spec: TuneSpec, start: Side, defaults: Mapping[str, Any]) -> Space | FunctionSpace:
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
    return Space.of(start.searcher, spec.parameters, "parameters", defaults.get("ranges", {}))


def _objective(spec: TuneSpec, start: Side, space: Space | FunctionSpace) -> str:
    tunes_pruning = not start.search.exact and any(name.startswith(PREFIX) for name in space.names)
    objective = str(spec.objective or ("games" if tunes_pruning else "nodes"))
    experiment.check_objective(spec, objective)
    if objective == "games" and isinstance(space, FunctionSpace):
        raise InputError("parameters: the objective 'games' needs a table of numbers, not a function")
    for name in space.names if objective == "games" else ():
        if not isinstance(space.axes.get(name), Range):
            advice = f"leave {name} out, as with '{name}=false'"
            raise InputError(f"parameters: the objective 'games' moves only numbers in a range; {advice}")
    return objective


@dataclass(frozen=True)
class Plan:
    spec: TuneSpec
    start: Side
    reference: Side | None  # is shown beside the start, and changes no trial
    space: Space | FunctionSpace
    objective: str
    sets: dict[str, Suite]
    whole_games: bool  # no limit cuts a game's turns short
    test_match: HeldOutMatch | None  # a study by games has one
    confirming_match: HeldOutMatch | None
    defaults: Mapping[str, Any]  # those that its run began with

    @classmethod
    def of(cls, spec: TuneSpec, start: Side, reference: Side | None, defaults: Mapping[str, Any]) -> Self:
        start = start.with_defaults(defaults.get("search", {}))
        reference = reference and reference.with_defaults(defaults.get("search", {}))
        space = _space(spec, start, defaults)
        objective = _objective(spec, start, space)
        whole_games = start.search.settings.selective and start.searcher.carries_memory and objective != "games"
        sets = load_sets(spec, objective, whole_games, experiment.sampler_of(spec, defaults) == "climb")
        rules = spec.changes(GameRules) | {"nodes": spec.nodes}
        test = confirmation = None
        if objective == "games":
            terms = Terms.of(rules | {"games": spec.test_games}).under(defaults)
            terms = playable([start.for_play()], terms)
            test = HeldOutMatch.of(terms, sets["test"], "test_games")
        if spec.confirm_keys is not None:  # it shares no opening with the test match
            played = test.book.first(spec.test_games) if test else ()
            openings = load_openings(spec, objective, sets)
            confirmation = HeldOutMatch.of(confirming(spec.confirm_keys, rules), openings, "confirm", played)
        if test or confirmation:
            start.for_play()  # or it is refused
        return cls(spec, start, reference, space, objective, sets, whole_games, test, confirmation, defaults)

    @property
    def depths(self) -> list[int]:
        return sorted(check_depths(self.spec.depth))

    @property
    def spot_depth(self) -> int:
        return DEPTH_IN_GAMES if self.test_match else max(self.depths)

    @property
    def objectives(self) -> list[str]:
        return self.objective.split(",")

    @property
    def transfer(self) -> list[int]:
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
        """Of the budget, in positions."""
        return max(int(share * self.searches / len(self.depths)), min(LEAST_SAMPLE, self.searches // 20))

    @property
    def train_size(self) -> int:
        """The positions of a whole trial."""
        size = len(self.sets["train"].positions)
        return min(size, self._share(TRAIN_SHARE)) if self.climbs else size

    @cached_property
    def validation(self) -> tuple[Position, ...]:
        """As much of that set as the budget allows."""
        positions = self.sets["validation"].positions
        if not (self.climbs or self.spec.searches):
            return positions
        return tuple(first(mixed(positions, self.spec.seed), self._share(VALIDATION_SHARE), self.whole_games))

    @cached_property
    def _for_trials(self) -> Side:
        return self.start.for_trials()

    def trial_side(self, point: Point) -> Side:
        """It counts as `side` does, and is quicker to make."""
        is_start = point == self.space.start
        return self.start if is_start else self.space.side(self._for_trials, point).for_trials()

    @property
    def source(self) -> BuiltEngine | None:
        """The start, if the study changes numbers in its source."""
        engine = self.start.built
        return engine if engine and engine.numbers.keys() & set(self.space.names) else None

    def winning_point(self, point: Point, carriers: Carriers | None) -> Point:
        """A patch has only the changes that carry its gain, and is judged so."""
        if self.source and carriers and isinstance(self.space, Space):
            return self.space.only(point, carriers["shares"])
        return point

    def listing(self) -> str:
        """The numbers that were found in a source, with their places and ranges."""
        numbers = self.source.numbers if self.source else {}
        rows = [
            (name, f"{numbers[name].file}:{numbers[name].line}", str(axis.start), f"{axis.low} to {axis.high}")
            for name, axis in self.space.axes.items()
            if name in numbers and isinstance(axis, Range)
        ]
        return text_table(("number", "at", "value", "range"), rows, (False, False, True, True)) if rows else ""

    def side(self, point: Point) -> Side:
        return self.space.side(self.start, point)

    def new_search(self, best: Side) -> Search | None:
        """The winner's search, where it is not the start's."""
        is_same = (best.search.parameters, best.search.settings) == (
            self.start.search.parameters,
            self.start.search.settings,
        )
        return None if is_same else best.search.named(self.best_name)

    @cached_property
    def method(self) -> dict[str, Any]:
        """The keys that a study must keep to its end, with their defaults filled in."""
        spec = self.spec
        if self.test_match:
            terms = self.test_match.terms
            method = {name: getattr(spec, name) for name in ("games", "seed", "probe", "rate", "lag")}
            return (
                {"objective": "games"}
                | method
                | terms.changes(GameRules)
                | {name: getattr(terms, name) for name in LIMITS}
            )
        method = {
            name: getattr(spec, name) for name in ("steps", "seed", "prune", "select", "finalists", "transfer", "ties")
        }
        parts = {"sampler": optuna_parts.spelled(self.sampler), "pruner": optuna_parts.spelled(spec.pruner)}
        return {"depth": self.depths, "objective": self.objective} | parts | method

    @property
    def parts(self) -> dict[str, Any]:
        """What makes it the same study. Only its length may change."""
        return {"the start": self.start, "parameters": self.space.document(), **self.sets, **self.method}

    @property
    def warnings(self) -> list[str]:
        """What is unwise, and can be said before any search."""
        positions = self.sets["train"].positions
        games = len(set(clusters(positions)))
        size = len(self.space.names)
        wanted = max(MIN_GAMES, GAMES_A_PARAMETER * size)
        found = []
        if games < wanted:
            has = f"{len(positions):,} positions" + (
                f", but from only {games:,} games" if games < len(positions) else ""
            )
            values = "1 tuned value needs" if size == 1 else f"{size or 'the'} tuned values need"
            found.append(
                f"the training set is too small: it has {has}. Expect overfitting; {values} positions from "
                f"{wanted:,} different games or more."
            )
        if self.spec.select == "train":
            found.append("the winner is picked on train, with no check on validation")
        return found
