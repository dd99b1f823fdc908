"""A study made ready to run: its start, its space and its positions, all checked."""

import math
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, replace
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
from workbench.rows import listed, text_table
from workbench.runs.defaults import Defaults
from workbench.runs.plugins import Sources
from workbench.searches.search import PREFIX, Search
from workbench.sides.resolving import Setting
from workbench.sides.side import Side
from workbench.specs.kinds import check_depths
from workbench.specs.shared import Building
from workbench.suites import Position, Suite, marks
from workbench.tuning.findings import Carriers
from workbench.tuning.growing.catalogue import Catalogue, built_in_documents
from workbench.tuning.planning import experiment, optuna_parts
from workbench.tuning.planning.splits import DEFAULT_SIZES, first, load_openings, load_sets, mixed
from workbench.tuning.spaces.axes import Range
from workbench.tuning.spaces.function_space import FunctionSpace
from workbench.tuning.spaces.growth_space import GrowthSpace
from workbench.tuning.spaces.space import Point, Space
from workbench.tuning.spec import SEARCHES_TO_GROW, USUAL_SEARCHES, Objective, TuneSpec

MIN_GAMES = 64
GAMES_A_PARAMETER = 8
TRAIN_SHARE = 0.01  # of the budget: where one of our own methods needs the winner's figure on the training set
TRIAL_SHARE = 0.05  # of a budget of time, at most, for each trial of an Optuna sampler
VALIDATION_SHARE = 0.02  # of the budget, for each side that is searched on the validation set
SIDES_ON_VALIDATION = 3  # of `climb`: the start and two finalists
GROWING_VALIDATION_SHARE = 0.005  # for `--grow`, which has more finalists
GROWING_SIDES_ON_VALIDATION = 17
LEAST_SAMPLE = 100
BRANCHING = 4.5  # about what one more ply costs
MOST_ATTRIBUTIONS = 32  # searches of the validation set, to find the changes that carry a winner's gain
WRAP_UP_SECONDS = 12  # for starting Python, the last spot check and the report

AnySpace = Space | FunctionSpace | GrowthSpace


@dataclass(frozen=True)
class Pace:
    """What a study with a budget of time has measured at its start."""

    seconds: float  # on the wall clock, for one position at all its depths, with all the workers
    setup: float  # the seconds that went by before the first trial, as for a build
    positions: int | None  # that half of the budget was enough for. The sizes of the samples follow from it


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


def _advice_on_numbers(spec: TuneSpec, engine: BuiltEngine) -> str:
    """For a source in which no number is named: list those that look like scores of moves, and how to tune them."""
    advice = "parameters: name the numbers to tune, as FILE:NAME or FILE:LINE, or mark them with a comment"
    if engine.parameters:
        advice += f". Its UCI options can be named too: {listed(engine.parameters, 12)}"
    likely = engine.named_numbers.likely_scores(engine.builder.recipe.build)
    if not likely:
        return advice
    words = ["workbench", "tune", "--from", str(spec.start)]
    for name, value in spec.changes(Building).items():
        words += [f"--{name}", str(value)]
    table = text_table(("number", "code"), list(likely.items()), (False, False))
    command = shlex.join([*words, "--parameters", *likely])
    return f"{advice}. These look like scores of moves:\n\n{table}\n\nThis command tunes them:\n\n{command}"


def _growth_space(spec: TuneSpec, start: Side, defaults: Defaults) -> GrowthSpace:
    if not start.kernel:
        advice = "Write its move order as an orderer file; `workbench diagnose` shows the order that an engine has"
        raise InputError(f"--grow changes the rules of an orderer, and {start.name} is not an orderer. {advice}")
    orderer = start.kernel.orderer
    return GrowthSpace(orderer, Catalogue.of(orderer, defaults.steps or {}, spec.add_steps, spec.skip_steps))


def _space(spec: TuneSpec, start: Side, defaults: Defaults) -> AnySpace:
    if spec.grow:
        return _growth_space(spec, start, defaults)
    if callable(spec.parameters):
        return FunctionSpace(spec.parameters, start)
    engine = start.built
    if engine and not (spec.parameters or engine.numbers):
        raise InputError(_advice_on_numbers(spec, engine))
    if engine and engine.numbers:
        ranges = {name: {"low": number.low, "high": number.high} for name, number in engine.numbers.items()}
        wanted = spec.parameters if isinstance(spec.parameters, Mapping) else dict.fromkeys(ranges, True)
        return Space.of(engine, wanted, "parameters", ranges | defaults.ranges)
    if not start.searcher.parameters:
        raise InputError(f"{start.name}: has no parameters to tune")
    if spec.parameters is None and not start.kernel:  # an engine's numbers include its threads and memory
        known = ", ".join(start.searcher.parameters)
        raise InputError(f"parameters: name the parameters to tune with --parameters; choose from {known}")
    assert isinstance(spec.parameters, Mapping | None)
    return Space.of(start.searcher, spec.parameters, "parameters", defaults.ranges)


def _objective(spec: TuneSpec, start: Side, space: AnySpace) -> Objective:
    tunes_pruning = not start.search.exact and any(name.startswith(PREFIX) for name in space.names)
    usual = Objective.GAMES if tunes_pruning else Objective.NODES
    objective = Objective(str(spec.objective)) if spec.objective else usual
    experiment.check_objective(spec, objective)
    if objective == Objective.GAMES:
        _check_space_for_games(space)
    return objective


def _check_space_for_games(space: AnySpace) -> None:
    if not isinstance(space, Space):
        raise InputError("parameters: the objective 'games' needs a table of numbers, not a function")
    for name in space.names:
        axis = space.axes.get(name)
        if not isinstance(axis, Range):
            advice = f"leave {name} out, as with '{name}=false'"
            raise InputError(f"parameters: the objective 'games' can tune only numbers that have a range; {advice}")
        if not axis.holds(axis.start):
            cause = f"the objective 'games' begins at the starting values, but the range of {name} leaves out"
            raise InputError(
                f"parameters: {cause} {axis.start}; widen the range, or give another starting value with `set`"
            )


@dataclass(frozen=True)
class Plan:
    spec: TuneSpec
    start: Side
    reference: Side | None  # is shown beside the start, and changes no trial
    space: AnySpace
    objective: Objective
    sets: dict[str, Suite]  # by `train`, `validation` and `test`; a study by games has no validation set
    whole_games: bool  # the search keeps its memory along a game, so a limit must not cut a game's positions apart
    test_match: HeldOutMatch | None  # a study by games has one
    confirming_match: HeldOutMatch | None
    defaults: Defaults  # those that its run began with
    pace: Pace | None = None  # once that is measured, if the study has a budget of time

    @classmethod
    def of(cls, spec: TuneSpec, start: Side, reference: Side | None, defaults: Defaults) -> Self:
        start = start.with_defaults(defaults.search)
        reference = reference and reference.with_defaults(defaults.search)
        sampler = experiment.sampler_of(spec, defaults)
        if spec.grow and defaults.steps is None:
            defaults = replace(defaults, steps=built_in_documents())
        experiment.check_method(spec, sampler)
        with concerning("parameters"):
            space = _space(spec, start, defaults)
        objective = _objective(spec, start, space)
        by_games = objective == Objective.GAMES
        whole_games = start.search.settings.selective and start.searcher.carries_memory and not by_games
        sets = load_sets(spec, objective, whole_games, probes=sampler in (None, "climb"))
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
    def grows(self) -> bool:
        return self.spec.grow

    @property
    def probes(self) -> bool:
        """Whether it runs one of our own methods, which choose their own positions: `climb`, or growth."""
        return not self.by_games and self.sampler in (None, "climb")

    @property
    def given_searches(self) -> int | None:
        """The searches that the options allow one of our own methods. A trial stands for a pass over `train`."""
        spec = self.spec
        size = len(self.sets["train"].positions)
        if spec.train is None and spec.positions is None:
            size = min(size, DEFAULT_SIZES["train"])
        limits = [spec.searches, spec.trials and spec.trials * size * len(self.depths)]
        return min(filter(None, limits), default=None)

    @property
    def searches(self) -> int | None:
        """The budget in searches. It is None if only time limits the study, or the trials of an Optuna sampler."""
        if not self.probes:
            return self.spec.searches
        usual = SEARCHES_TO_GROW if self.grows else USUAL_SEARCHES
        return self.given_searches or (None if self.spec.budget else usual)

    @property
    def _positions_in_time(self) -> int | None:
        return self.pace.positions if self.pace else None

    def _share(self, share: float) -> int | None:
        """Turn a share of the budget into a number of positions. None stands for no limit."""
        limits = [self.searches and self.searches // len(self.depths), self._positions_in_time]
        positions = min((limit for limit in limits if limit is not None), default=None)
        if positions is None:
            return None
        least = min(LEAST_SAMPLE, int(2.5 * share * positions * len(self.depths)))
        return max(int(share * positions), least, 2)

    def _sample(self, part: str, size: int | None) -> tuple[Position, ...]:
        positions = mixed(self.sets[part].positions, self.spec.seed)
        return tuple(first(positions, size or len(positions), self.whole_games))

    @cached_property
    def train(self) -> tuple[Position, ...]:
        """The positions of a whole trial."""
        if self.probes:
            return self._sample("train", self._share(TRAIN_SHARE))
        in_time = self._positions_in_time
        return self._sample("train", None if in_time is None else max(int(TRIAL_SHARE * in_time), 2))

    @cached_property
    def validation(self) -> tuple[Position, ...]:
        """As much of the validation set as the budget allows."""
        size = self._share(GROWING_VALIDATION_SHARE if self.grows else VALIDATION_SHARE)
        return self.sets["validation"].positions if size is None else self._sample("validation", size)

    @property
    def searches_on_validation(self) -> int:
        """That one of our own methods sets aside for its finalists."""
        sides = GROWING_SIDES_ON_VALIDATION if self.grows else SIDES_ON_VALIDATION
        return sides * len(self.validation) * len(self.depths)

    @property
    def _judging_positions(self) -> float:
        """Estimate what choosing and judging the winner will cost, in positions at the tuning depths."""
        test = len(self.sets["test"].positions)
        deeper = sum(min(size, test) * BRANCHING**plies for plies, size in enumerate(self.transfer, 1))
        attributions = min(2 * len(self.space.names), MOST_ATTRIBUTIONS)
        finalists = GROWING_SIDES_ON_VALIDATION if self.grows else self.spec.finalists
        choosing = (finalists + attributions) * len(self.validation)
        random_ties = 4 * min(self.spec.ties, test)
        reference = 4 * test if self.reference else 0
        return choosing + 2 * (test + deeper) + random_ties + reference

    @property
    def seconds_for_searches(self) -> float:
        """What a budget of time leaves for the trials and the verdict together."""
        if not (self.spec.budget and self.pace):
            return math.inf
        budget = float(self.spec.budget)
        return budget - self.pace.setup - min(WRAP_UP_SECONDS, budget / 3)

    @property
    def seconds_for_trials(self) -> float:
        """The verdict gets the rest: what it is likely to need, but half at most."""
        if math.isinf(self.seconds_for_searches) or not self.pace:
            return math.inf
        judging = self._judging_positions * self.pace.seconds
        return self.seconds_for_searches - min(judging, self.seconds_for_searches / 2)

    @cached_property
    def _for_trials(self) -> Side:
        return self.start.for_trials()

    def trial_side(self, point: Point) -> Side:
        """Make a side with the same counts as `side(point)`. It needs no new compiling, but its times may be longer."""
        if point in ({}, self.space.start):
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

    def plug_ins(self, best: Side) -> Sources:
        """The code of all the plug-ins that repeating the study needs."""
        steps = self.space.added_sides if isinstance(self.space, GrowthSpace) else []
        return Sources.of([self.start, best, *steps])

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
        options["grow"] = self.grows or None
        names = ("steps", "seed", "prune", "select", "finalists", "transfer", "ties")
        return options | {name: getattr(spec, name) for name in names}

    @property
    def sameness(self) -> dict[str, Any]:
        """All that must stay the same for a stored study to go on. Only its length may change."""
        return {
            "the start": self.start,
            "the steps" if self.grows else "parameters": self.space.document(),
            **self.sets,
            **self.method_options,
        }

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
