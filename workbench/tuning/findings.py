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
    """The summary of every study has these keys. The *start* is the orderer or engine as it was before tuning."""

    name: str  # the study's name
    description: str  # the study's description, as it was given
    objective: str  # what was optimised: `nodes`, `time` or `games`. A study of both nodes and time has `nodes` here
    exact: bool  # whether the search is exact, so that the winner must reach the start's score in every position
    winner: int  # the number of the winning trial, or of the winning SPSA step. It is 0 if the start won
    winner_name: str = ""  # the winner's own name, if it came from `judge` or from a function given as `parameters`
    parameters: list[Change]  # each tuned parameter's `name`, `start` and `best` values, and range (`low` and `high`)
    idle: list[str] = field(default_factory=list)  # the parameters whose changes had no effect on any search or game
    warnings: list[str]  # the warnings that the study gave
    best_search: bool = False  # whether the study's folder has a `best-search.toml`
    patch: bool = False  # whether the study's folder has a `best.patch`
    can_play: bool = True  # whether the start can play games, so that a match is possible
    confirmation: MatchFindings | None = None  # the result of the match that `--confirm` played, if there was one
    provenance: StudySetup  # the workbench's version, the method, each position set's hash, the start and the winner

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
    """A study whose objective is nodes or time also has the keys below.

    Unless a row says otherwise, an estimate is the ratio of the winner's nodes to the start's, so a ratio below 1 is a
    gain. If the objective is time, it is the ratio of their times. A *test estimate* is measured on the test set.

    Besides the numbers of trials, `trials` has `searches` (how many were run until the winner was chosen), `seconds`,
    and `stopped` (why the tuning ended). `test` also has the ratio of the total nodes, `total_ratio`, and the ratio of
    the times, `time_ratio`, with its confidence interval from `time_low` to `time_high`. `test_searches` has the
    `total` number of searches, how many the node budget stopped (`cut_off`), and in how many the winner's score
    differed from the start's (`scores_changed`). In `reference`, `against_start` is the ratio of the reference to the
    start, and `winner_against` is the ratio of the winner to the reference.
    """

    depths: list[int]  # the depths at which the study tuned
    trials: TrialTally  # the `total` number of trials, and how many were `complete`, `pruned` and `failed`
    curve: list[Check]  # the training and validation ratios of the best trial so far, at intervals during the study
    finalists: list[Finalist]  # the trials that went to validation: each `trial`, its `train` ratio, and its estimate
    carriers: Carriers | None = None  # the changes that the gain comes from, with their `shares` of that gain
    growth: Growth | None = None  # with `--grow`: the steps that were taken (`path`), and the others (`passed_over`)
    train: Estimate  # the estimate on the training set
    validation: Estimate  # the estimate on the validation set
    test: OnTest  # the test estimate at the tuned depths
    phases: list[InPhase]  # a test estimate for each `phase` of the game
    by_depth: list[AtDepth] = field(default_factory=list)  # a test estimate for each tuned depth, if there are several
    transfer: list[AtDepth]  # a test estimate for each `depth` that is greater than the tuned depths
    headline: AtDepths | None = None  # the test estimate that the decision uses: tuned and greater `depths` together
    untuned: AtDepths | None = None  # the test estimate over the greater depths alone
    fading: Fading | None = None  # if the gain clearly shrinks with depth, a `shallow` and a `deep` estimate to show it
    test_searches: SearchTally = NO_SEARCHES  # counts of the searches on the test set, as described above
    test_choosers: int = 0  # how many test positions helped to choose the start or the winner in an earlier study
    noise_floor: Estimate | None  # the start against itself with another seed for ties, to show what chance alone does
    random_ties: Estimate | None  # the winner against the start, with ties broken at random by the same seed for both
    reference: Reference | None = None  # the `name` of `--reference`, and two estimates that are described above
    looks: int  # how many times this test set has been used for a verdict so far, including this time
    budget_hits: list[str]  # the ids of the positions in which a search was cut off by the node budget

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
    """A study whose objective is games has the keys below, and not those of the previous table.

    `games_needed` shows how sensitive the study was. Suppose that a parameter plays 10 Elo better when SPSA shifts it
    one way than when SPSA shifts it the other way. After that many games, `moved` would list it four times in five.
    """

    limit: str  # the limit on each move, such as its nodes or the time control, in words
    trials: StepTally  # the SPSA steps: their `total`, how many `failed`, and their `games`, `faults` and `seconds`
    moved: list[str] | None = None  # the parameters whose values moved further than chance alone would move them
    games_needed: int | None = None  # about how many games it takes to detect an effect of 10 Elo in one parameter
    test_games: int  # the number of games that was asked for in the test match
    test: MatchFindings | None  # the result of the winner's match against the start. It is null if the start won

    @property
    def verdict(self) -> Verdict:
        return self.test.verdict if self.test else "inconclusive"


Findings: TypeAlias = FindingsByCounts | FindingsByGames
