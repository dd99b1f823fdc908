"""The commands that an experiment can run, and the rows that it keeps of each one's result."""

import pkgutil
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from workbench import columns
from workbench.comparing import count_frames
from workbench.comparing.results import Comparison, Counts
from workbench.comparing.spec import CompareSpec, CountSpec
from workbench.experiments.findings import CellRows, CommandName
from workbench.learning.spec import TrainSpec
from workbench.matches.spec import MatchSpec
from workbench.rows import Row, frame_of
from workbench.runs.job import Job
from workbench.specs.spec import Spec
from workbench.tuning.findings import Findings, FindingsByCounts
from workbench.tuning.spec import TuneSpec

if TYPE_CHECKING:
    from workbench.learning.result import Training
    from workbench.matches.result import Match
    from workbench.tuning.result import Tuning

# The columns that are kept of a comparison and of a match. `pages/cells.py` says which of them the report shows.
OF_EACH_SEARCH = ["orderer", "depth", "suite", "id", "fen", "game", "nodes", "score", "budget_hit"]
OF_A_COMPARISON = [
    *("orderer", "suite", "depth", "positions", "ratio", "low", "high", "time_ratio", "missed_ratio", "verdict"),
    *("deeper", "deeper_low", "deeper_high", "match_elo", "match_low", "match_high"),
]
OF_A_MATCH = ["a", "b", "limit", "games", "wins", "draws", "losses", "elo", "low", "high", "verdict"]


def _of_count(counts: Counts) -> CellRows:
    return CellRows(count_frames.search_columns(counts.findings), count_frames.total_columns(counts.findings))


def _of_comparison(comparison: Comparison) -> CellRows:
    rows = columns.from_frame(comparison.frame)
    searches = count_frames.search_columns(comparison.findings.counts)
    summary = columns.only(rows, OF_A_COMPARISON)
    return CellRows(rows, summary, nodes=columns.only(searches, OF_EACH_SEARCH))


def _of_match(match: "Match") -> CellRows:
    rows = columns.from_frame(match.frame)
    return CellRows(rows, columns.only(rows, OF_A_MATCH))


def _study_figures(findings: Findings) -> Row:
    if isinstance(findings, FindingsByCounts):
        test = findings.test
        seen = {"train_ratio": findings.train.ratio, "validation_ratio": findings.validation.ratio}
        return seen | {"ratio": test.ratio, "low": test.low, "high": test.high}
    match = findings.test
    return {"elo": match.elo, "low": match.low, "high": match.high} if match else {}


def _study_changes(findings: Findings) -> list[Row]:
    """List the changes that carry the winner's gain, or all its changes if the carriers are not known."""
    if isinstance(findings, FindingsByCounts) and findings.growth:
        return [
            {"parameter": step.name, "start": "absent", "best": step.fit or "taken"} for step in findings.growth.path
        ]
    changes = findings.changes
    if isinstance(findings, FindingsByCounts) and findings.carriers:
        changes = [change for change in changes if change.name in findings.carriers.shares]
    return [{"parameter": change.name, "start": str(change.start), "best": str(change.best)} for change in changes]


def _of_study(tuning: "Tuning") -> CellRows:
    summary = _study_figures(tuning.findings) | {"verdict": tuning.verdict, "decision": tuning.decision.advice}
    return CellRows(
        rows=columns.from_frame(tuning.frame),
        summary=columns.from_frame(frame_of([summary])),
        changes=columns.from_rows(_study_changes(tuning.findings), {}),
    )


def _of_training(training: "Training") -> CellRows:
    rows = columns.from_frame(training.frame)
    return CellRows(rows, columns.only(rows, ["round", "ratio", "low", "high"]))


class Command(NamedTuple):
    spec: type[Spec]
    preparer: str  # the function that makes its job, as `module:name`. It is imported only if a cell needs it
    changed: tuple[str, ...]  # `set` and `drop` act on the first of these options that is given
    rows_of: Callable[[Any], CellRows]  # it takes the command's result

    def prepare(self, keys: dict[str, Any]) -> Job[Any]:
        prepare = pkgutil.resolve_name(f"workbench.{self.preparer}")
        return prepare(self.spec.of(keys))


COMMANDS: dict[CommandName, Command] = {
    "count": Command(CountSpec, "comparing.count:prepare_cell", ("orderer",), _of_count),
    "compare": Command(CompareSpec, "comparing.compare:prepare", ("others", "baseline"), _of_comparison),
    "match": Command(MatchSpec, "matches.match:prepare", ("a",), _of_match),
    "tune": Command(TuneSpec, "tuning.tune:prepare", ("start",), _of_study),
    "train": Command(TrainSpec, "learning.train:prepare", ("orderer",), _of_training),
}
