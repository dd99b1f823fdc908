"""What a study finds. The fields are the keys of `summary.json`, and their comments go into the manual.

Give a new field a default. Without one, the summaries that are stored already would no longer open.
"""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from workbench.decisions.evidence import CLEARLY
from workbench.matches.findings import MatchFindings
from workbench.measure.depths import AtDepths, Fading
from workbench.measure.estimates import Estimate, Verdict
from workbench.measure.paired import NO_SEARCHES, SearchTally
from workbench.suites import SetLabel

Value: TypeAlias = bool | int | float | str | list[Any] | None  # of a parameter
StopReason = Literal["trials", "searches", "budget", "patience", "optuna", "converged"]
WORTH = 10  # Elo: the effect of a value that `games_needed` is worked out for


@dataclass(frozen=True)
class Change:
    """A parameter's value at the start and in the winner. The two may be equal."""

    name: str
    start: Value
    best: Value
    low: int | float | None  # the ends of its range, if it has one
    high: int | float | None

    @property
    def differs(self) -> bool:
        return self.start != self.best


@dataclass(frozen=True)
class Plugins:
    load: list[str]  # the files that `--plugin` must name
    remarks: list[str]


@dataclass(frozen=True, kw_only=True)
class StudySetup:
    """How a study was made. An option is None if its method has no use for it."""

    version: str  # of the workbench
    study: str  # its id
    sampler: str | dict[str, Any] | None = None
    seed: int | None = None
    select: str | None = None
    prune: bool | None = None
    pruner: str | dict[str, Any] | None = None
    probe: int | float | None = None
    rate: int | float | None = None
    lag: int | None = None
    positions: dict[str, SetLabel]  # by `train`, `validation` and `test`
    start_name: str
    start: dict[str, Any]  # this and the next two are what a searcher says of itself
    best: dict[str, Any]
    reference: dict[str, Any] | None = None
    space: Literal["function"] | None = None  # if a function stood for the space
    plugins: Plugins | None = None


@dataclass(frozen=True, kw_only=True)
class StudyFindings:
    """Every study has these findings."""

    name: str
    description: str
    objective: str  # `games`, or what the ratios are of: `nodes` or `time`. For "nodes,time" it is `nodes`
    exact: bool  # whether the winner must reach the start's score in every position
    winner: int  # a trial's or a step's number; 0 is the start
    winner_name: str = ""  # if the winner is a candidate with a name of its own
    parameters: list[Change]  # `name`, `start`, `best`, `low` and `high` of each
    idle: list[str] = field(default_factory=list)  # the values that changed no count
    warnings: list[str]
    best_search: bool = False  # whether there is a best-search.toml
    patch: bool = False  # whether there is a best.patch
    can_play: bool = True  # whether a match can be played
    confirmation: MatchFindings | None = None  # the confirming match
    provenance: StudySetup  # the release, the method, each set's hash, and both searchers

    @property
    def changes(self) -> list[Change]:
        """The parameters in which the winner differs from the start."""
        return [change for change in self.parameters if change.differs]


# A study by counts. Each estimate is of a side's nodes over the start's, or of its time if that is the objective.


@dataclass(frozen=True, kw_only=True)
class OnTest(Estimate):
    """The winner on the whole test set, at the depths that it was tuned at."""

    nodes_ratio: float  # the same as `ratio`, unless the objective is time
    total_ratio: float
    time_ratio: float | None
    time_low: float | None = None
    time_high: float | None = None
    time_verdict: Verdict = "inconclusive"

    @property
    def time(self) -> Estimate | None:
        return Estimate(self.positions, self.time_ratio, self.time_low, self.time_high) if self.time_ratio else None


@dataclass(frozen=True, kw_only=True)
class InPhase(Estimate):
    phase: str


@dataclass(frozen=True, kw_only=True)
class AtDepth(Estimate):
    depth: int


@dataclass(frozen=True, kw_only=True)
class Finalist(Estimate):
    """One of the best trials, on the validation set."""

    trial: int
    train: float  # its ratio on the training set
    train_time: float | None = None  # this and the next two are measured only for the objective "nodes,time"
    time_ratio: float | None = None
    time_verdict: Verdict | None = None

    @property
    def is_clearly_slower(self) -> bool:
        return self.time_verdict == "worse" and (self.time_ratio or 0) > CLEARLY


@dataclass(frozen=True)
class Check:
    """While the trials run, the best one so far is checked on the validation set now and then."""

    trial: int  # after which the check was made
    incumbent: int  # the trial that was checked
    train: float  # its ratio on the training set
    ratio: float
    low: float | None
    high: float | None
    budget_hits: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Carriers:
    """The changes that carry a winner's gain on the validation set."""

    shares: dict[str, float | None]  # of the gain, that is lost without each; None if it was not tried alone
    validation: Estimate  # of the winner with its other changes put back


@dataclass(frozen=True)
class PathStep:
    """A step that `--grow` took, on the validation set."""

    name: str
    description: str
    fit: str  # the place, the weight or the values that it got
    nodes: Estimate  # this and the next are against the orderer before the step
    time: Estimate
    nodes_so_far: Estimate  # this and the next are against the start
    time_so_far: Estimate


@dataclass(frozen=True)
class PassedOver:
    """A step that `--grow` did not take, against the orderer that led when the step was last tried."""

    name: str
    description: str
    fit: str = ""
    nodes: Estimate | None = None
    time: Estimate | None = None
    cause: str = ""  # if its figures do not say why


@dataclass(frozen=True)
class Growth:
    path: list[PathStep]  # from the start to the winner
    passed_over: list[PassedOver]


@dataclass(frozen=True)
class Reference:
    """A side that is shown beside the start and the winner, on the test set."""

    name: str
    key: str  # its identity
    against_start: Estimate
    winner_against: Estimate


@dataclass(frozen=True, kw_only=True)
class TrialTally:
    total: int
    complete: int
    pruned: int
    failed: int
    searches: int | None = None  # until the winner was chosen
    seconds: float
    stopped: StopReason


@dataclass(frozen=True, kw_only=True)
class FindingsByCounts(StudyFindings):
    """A study by counts has these too."""

    depths: list[int]  # that it was tuned at
    trials: TrialTally  # `total`, the count of each state, `searches` until the choice, `seconds`, and why it `stopped`
    curve: list[Check]  # the best trial on train and on validation, at each check
    finalists: list[Finalist]  # each `trial`, its `train` ratio, and its estimate on validation
    carriers: Carriers | None = None  # the changes that carry the gain
    growth: Growth | None = None  # with `--grow`: the steps of its `path`, and those `passed_over`
    train: Estimate  # the winner's estimate
    validation: Estimate  # the winner's estimate
    test: OnTest  # the winner's estimate, with `total_ratio`, `time_ratio`, `time_low` and `time_high`
    phases: list[InPhase]  # estimates on test, by `phase`
    by_depth: list[AtDepth] = field(default_factory=list)  # estimates on test at each depth, if there are several
    transfer: list[AtDepth]  # estimates on test, by a greater `depth`
    headline: AtDepths | None = None  # the estimate on test over all those `depths`, on which the decision rests
    untuned: AtDepths | None = None  # the same over the greater depths alone
    fading: Fading | None = None  # if the gain clearly shrinks with depth, its `shallow` and `deep` estimates
    test_searches: SearchTally = NO_SEARCHES  # their `total`, how many were `cut_off`, and the `scores_changed`
    test_choosers: int = 0  # the test positions that chose the start or the winner in an earlier study
    noise_floor: Estimate | None  # the start against itself, under two tie seeds
    random_ties: Estimate | None  # the winner against the start, under one seed
    reference: Reference | None = None  # its `name`, and the estimates `against_start` and `winner_against`
    looks: int  # at this test set so far, this one included
    budget_hits: list[str]  # the positions that hit the node budget

    @property
    def verdict(self) -> Verdict:
        return self.test.verdict

    @property
    def is_held_out(self) -> bool:
        """Test positions that chose either side are left out, unless that would leave none."""
        return self.test_choosers < self.provenance.positions["test"].count


# A study by games


@dataclass(frozen=True, kw_only=True)
class StepTally:
    total: int
    failed: int
    games: int
    faults: int = 0
    seconds: float


@dataclass(frozen=True, kw_only=True)
class FindingsByGames(StudyFindings):
    """A study by games has these instead."""

    limit: str  # of a move
    trials: StepTally  # its steps: `total`, `failed`, `games`, `faults` and `seconds`
    moved: list[str] | None = None  # the values that moved by more than chance
    games_needed: int | None = None  # to notice a value that plays 10 Elo better when shifted one way than the other
    test_games: int  # that were asked for
    test: MatchFindings | None  # the winner's match against the start; null if the start is the winner

    @property
    def verdict(self) -> Verdict:
        return self.test.verdict if self.test else "inconclusive"


Findings: TypeAlias = FindingsByCounts | FindingsByGames
