"""What `count` and `compare` return. Each result holds its `findings`, and shows them as frames, text or a report."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench import columns, documents
from workbench.comparing import comparison_frames, count_csv, count_frames, deciding, saving
from workbench.comparing.findings.comparisons import ComparisonFindings
from workbench.comparing.findings.counts import CountFindings
from workbench.comparing.pages import notes
from workbench.comparing.pages.comparison_answer import comparison_answer
from workbench.comparing.pages.comparison_page import comparison_page
from workbench.comparing.pages.count_page import count_answer, count_page
from workbench.comparing.saving import Extras, Savable, Saved
from workbench.decisions.decision import Decision
from workbench.errors import InputError, unknown
from workbench.measure.searcher import Profile
from workbench.measure.timing import Sample
from workbench.reports.page import Answer, Page
from workbench.reports.positions import worst_diagrams
from workbench.reports.result import Rows
from workbench.reports.writers import as_fragment
from workbench.rows import as_text
from workbench.runs import storing

if TYPE_CHECKING:
    from pandas import DataFrame

SHOWN = ["id", "orderer", "depth", "nodes", "score", "best_move", "seconds"]  # in a terminal


@dataclass(frozen=True, eq=False, repr=False)
class Counts(Savable):
    """The node counts that `count` returns. `frame` has a row for each position, orderer and depth.

    | columns | meaning |
    |---|---|
    | `id, fen, phase, game` | the position: its name, its FEN, its game phase, and the game that it comes from |
    | `orderer, depth` | the name of the orderer or engine, and the search depth |
    | `nodes` | all the nodes of the search |
    | `main_nodes, quiescence_nodes` | the nodes of the main and the quiescence search; missing for a UCI engine |
    | `score, best_move` | the search's result at the root |
    | `path_draws` | how many nodes were scored as a draw by rule, such as a repetition |
    | `budget_hit` | whether the node budget stopped the search |
    | `seconds` | the time that the search took |
    | `seconds_estimated` | true if counts came from the cache, so that `seconds` is estimated from a timed sample |
    | `solved` | whether the search met the position's `bm`, `am` and `dm`; missing if the position has none |
    | `first_move_rate` | the share of the cutoffs that the first move caused |
    | `reached` | only with `nodes=`: the last depth that the search finished |
    | `suite` | only with several files or sets of positions: the one that the position belongs to |

    If your own search returns `Count(counters=...)`, each of those counters becomes a column too. The column has the
    counter's name, or is named `counters.NAME` if that name is already taken.
    """

    findings: CountFindings
    _extras: Extras = field(default_factory=Extras)

    @cached_property
    def frame(self) -> "DataFrame":
        """A pandas frame with a row for each position, orderer and depth, and the columns above."""
        return count_frames.searches(self.findings)

    @property
    def profiles(self) -> dict[tuple[str, int], Profile]:
        """Where the searches spent their nodes and what caused their cutoffs, summed over the positions.

        The dictionary's keys are `(orderer, depth)`.
        """
        return self.findings.profiles

    @property
    def provenance(self) -> dict[str, Any]:
        """Everything that is needed to repeat the count, as a dictionary of JSON values."""
        return storing.as_document(self.findings.setup) or {}

    @property
    def sample(self) -> Sample | None:
        """The sample that was searched again to estimate times, or None if no count came from the cache.

        The sample's `seconds` has a row for each orderer and depth, in the same order as the keys of `profiles`.
        """
        return self.findings.sample

    @property
    def inputs(self) -> dict[str, bytes]:
        """The input files that are needed to repeat this count, as a dictionary from file name to contents."""
        return self._extras.inputs

    @property
    def totals(self) -> "DataFrame":
        """The sums over the positions, with a row for each suite, orderer and depth.

        A sum is missing if any of its parts is unknown.
        """
        return columns.to_frame(count_frames.total_columns(self.findings))

    @property
    def cutoffs_by_depth(self) -> "DataFrame":
        """The cutoffs by remaining depth (`depth_left`), with their `waste`.

        Waste is the nodes spent on the moves that were tried before the move that cut off. It includes the waste deeper
        in the tree, so the rows do not add up to a total.
        """
        return count_frames.cutoffs_by_depth(self.findings)

    @property
    def cutoffs_by_stage(self) -> "DataFrame":
        """The cutoffs and their `waste` by `stage`.

        The stage is the orderer's rule, or the engine's own stage, that supplied the move that cut off.
        """
        return count_frames.cutoffs_by_stage(self.findings)

    @property
    def cutoffs_by_index(self) -> "DataFrame":
        """The main search's cutoffs by `move`: the place in the order, from 1, of the move that cut off.

        The highest value of `move` also includes the cutoffs by all later moves.
        """
        return count_frames.cutoffs_by_index(self.findings)

    @property
    def cutoffs_by_rule(self) -> "DataFrame":
        """The main search's cutoffs by the orderer's rule that scored the move that cut off."""
        return count_frames.cutoffs_by_rule(self.findings)

    @property
    def counters(self) -> "DataFrame":
        """The search's other counters, summed over the positions, with a row for each orderer, depth and counter.

        For example, `uses_by_rule.futility` is how often the futility rule took effect. Where several rules add up to
        one reduction or extension, only the rule that adds most is counted.
        """
        return count_frames.counters(self.findings)

    @property
    def nodes_by_ply(self) -> "DataFrame":
        """The nodes of all iterations, by ply and by the kind of move that led to the node."""
        return count_frames.nodes_by_ply(self.findings)

    def details(self) -> str:
        return f"{as_text(self.frame[SHOWN], max_rows=100)}\n\n{super().details()}"

    def _saved(self) -> Saved:
        return Saved(self._extras.caption, count=self.findings)

    def _answer(self) -> Answer:
        return count_answer(self.findings)

    def _page(self) -> Page:
        caption = self._extras.caption
        return count_page(self.findings).headed(caption.title, caption.notes)


class Worst(Rows):
    """A notebook shows these rows as board diagrams."""

    def _repr_html_(self) -> str:
        return as_fragment([worst_diagrams(self.frame)])


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Savable):
    """The result that `compare` returns. `frame` has a row for each suite, depth and candidate.

    A candidate is any orderer or engine but the baseline, and a suite is one file or set of positions. Every ratio is
    the candidate's figure divided by the baseline's, so a ratio below 1 is a saving.

    | columns | meaning |
    |---|---|
    | `ratio, low, high` | the geometric mean of the positions' node ratios, and its 95% confidence interval |
    | `verdict` | `better`, `worse` or `inconclusive`, by nodes alone. For advice on what to do, see `decision` |
    | `positions` | the number of positions |
    | `positions_needed` | about how many positions would settle an inconclusive difference of this size |
    | `budget_hits` | the number of positions in which either search hit the node budget |
    | `total_ratio` | the ratio of the total nodes |
    | `time_ratio, time_low, time_high, time_verdict` | the ratio of the total times, its interval and its verdict |
    | `first_move_rate, baseline_first_move_rate` | the share of the cutoffs that the first move caused |
    | `deeper, deeper_low, deeper_high` | with `nodes=`: the plies of depth gained, and their interval |
    | `missed_ratio, missed_low, missed_high` | with `audit`: the ratio of missed refutations per cutoff |
    | `move_agreement` | for engines: the share of best moves that agree with a reference search one ply deeper |
    | `score_agreement` | for engines: the share of scores within 25 centipawns of that reference search's |
    | `match_outcome, match_elo, match_low, match_high` | with `confirm`: the last match's outcome, Elo and interval |
    | `match_games, match_limit` | that match's number of games, and its limit of nodes or time |
    | `match_looks` | how many times that match's held-out openings have been used |

    If there are several suites, `frame` does not give the first-move rates or the agreement. Read them from `by_depth`.
    """

    findings: ComparisonFindings
    _extras: Extras = field(default_factory=Extras)

    @property
    def baseline(self) -> str:
        """The baseline's name."""
        return self.findings.baseline

    @cached_property
    def counts(self) -> Counts:
        """The `Counts` behind the comparison, with a row for each position, orderer and depth."""
        return Counts(self.findings.counts, self._extras)

    @cached_property
    def limit(self) -> "Comparison | None":
        """A second `Comparison` that includes the oracle, to show how good an order can get.

        It covers only the positions that the oracle searched, and is None unless `oracle=` was given.
        """
        return Comparison(self.findings.with_oracle) if self.findings.with_oracle else None

    @cached_property
    def seeded(self) -> "Comparison | None":
        """A repeat of this comparison with ties broken at random. It is None unless a loaded result contains one."""
        return Comparison(self.findings.seeded) if self.findings.seeded else None

    @cached_property
    def frame(self) -> "DataFrame":
        """A pandas frame with a row for each suite, depth and candidate, and the columns above."""
        return comparison_frames.by_suite(self.findings) if self.findings.by_suite else self.by_depth

    @cached_property
    def by_depth(self) -> "DataFrame":
        """Like `frame`, but with all the suites taken together: a row for each depth and candidate."""
        return comparison_frames.by_depth(self.findings)

    @cached_property
    def pooled(self) -> "DataFrame":
        """A row for each candidate, with all the depths taken together.

        `depths_disagree` is true if the candidate gains at one depth and loses at another. `leads` is true for the best
        candidate, and for any candidate whose nodes do not differ significantly from the best one's.
        """
        return comparison_frames.pooled(self.findings)

    @property
    def by_phase(self) -> "DataFrame":
        """The node ratios and their confidence intervals in the opening, the middlegame and the endgame."""
        return comparison_frames.by_phase(self.findings)

    @property
    def missed_by_rule(self) -> "DataFrame":
        """With `audit`: how many refutations each rule made the search miss, and their `rate` per cutoff."""
        return comparison_frames.missed_by_rule(self.findings)

    @property
    def waste(self) -> "DataFrame":
        """Each orderer's nodes minus the oracle's, on the positions that the oracle searched. This needs `oracle=`.

        The rows are by ply, by kind of move, and by whether the nodes are in the quiescence search (`past_horizon`).
        """
        findings = self.findings.with_oracle or self.findings
        oracle = findings.oracle or "oracle"  # which may also have been named as a rival
        if oracle not in findings.counts.names:
            raise InputError("waste is measured against the oracle: compare with oracle=20")
        return comparison_frames.waste(findings.counts, oracle)

    def worst(self, number: object = 10, orderer: object = None) -> Worst:
        """Return the `number` positions with the highest node ratios, each with the candidate and depth that did worst.

        Give `orderer`, an orderer or its name, to see only that candidate's searches. It may also be the only argument,
        as in `worst("modern")`.
        """
        if orderer is None and (isinstance(number, str) or hasattr(number, "name")):
            return self.worst(orderer=number)
        name = None if orderer is None else str(getattr(orderer, "name", orderer))
        if name == self.baseline:
            raise InputError(f"worst: {name} is the baseline; name one of the candidates")
        if name is not None and name not in self.findings.rivals:
            raise InputError(f"worst: {unknown('orderer', name, self.findings.rivals)}")
        return Worst(comparison_frames.worst(self.findings, documents.integer(number, "number", low=0), name))

    @property
    def looks(self) -> int:
        """How many times the test set has been used, including this comparison. It is 0 if no test set was used."""
        return self.findings.looks

    @property
    def decisions(self) -> dict[str, Decision]:
        """A `Decision` for each candidate, by the candidate's name."""
        return deciding.decide_each(self.findings)

    @property
    def decision(self) -> Decision:
        """The overall `Decision`, with which the printed output ends. Its `worse` is true if any candidate is worse."""
        return deciding.decide_all(self.findings)

    @property
    def notes(self) -> list[str]:
        """All the remarks that go with the tables, including the `caveats`, as a list of sentences."""
        return notes.all_notes(self.findings)

    @property
    def caveats(self) -> list[str]:
        """What you should know before you trust the table, as a list of sentences."""
        return notes.caveats(self.findings)

    def _saved(self) -> Saved:
        return Saved(self._extras.caption, comparison=self.findings)

    def _answer(self) -> Answer:
        return comparison_answer(self.findings)

    def _page(self) -> Page:
        caption = self._extras.caption
        return comparison_page(self.findings).headed(caption.title, caption.notes)


def load(path: Path) -> Counts | Comparison:
    """Open a `result.json.gz`, or the CSV file of a count."""
    if path.suffix.lower() != ".gz":
        return Counts(count_csv.read(path))
    saved, extras = saving.read(path)
    if saved.comparison:
        return Comparison(saved.comparison, extras)
    assert saved.count
    return Counts(saved.count, extras)
