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
    """What `count` returns. `frame` has a row for each position, orderer and depth.

    Its columns are `id, fen, orderer, depth, nodes, main_nodes, quiescence_nodes, score, best_move, path_draws,
    budget_hit, seconds, solved, phase, game, first_move_rate`; with `nodes=` also the depth `reached`, and with several
    files or sets their `suite`. A UCI engine does not tell main from quiescence nodes. Where counts came from the
    cache, `seconds` are estimates from a timed sample, as `seconds_estimated` says.
    """

    findings: CountFindings
    _extras: Extras = field(default_factory=Extras)

    @cached_property
    def frame(self) -> "DataFrame":
        return count_frames.searches(self.findings)

    @property
    def profiles(self) -> dict[tuple[str, int], Profile]:
        """By orderer and depth, summed over the positions."""
        return self.findings.profiles

    @property
    def provenance(self) -> dict[str, Any]:
        """All that is needed to count again, as JSON values."""
        return storing.as_document(self.findings.setup) or {}

    @property
    def sample(self) -> Sample | None:
        """It was timed afresh, if counts came from the cache. Its rows follow `profiles`."""
        return self.findings.sample

    @property
    def inputs(self) -> dict[str, bytes]:
        """The files that its command reads."""
        return self._extras.inputs

    @property
    def totals(self) -> "DataFrame":
        """A row for each suite, orderer and depth. A sum with an unknown part is missing."""
        return columns.to_frame(count_frames.total_columns(self.findings))

    @property
    def cutoffs_by_depth(self) -> "DataFrame":
        """The cutoffs by `depth_left`, and their `waste`: the nodes of the moves that were tried before.

        Those nodes hold the waste further down, so the rows do not add up.
        """
        return count_frames.cutoffs_by_depth(self.findings)

    @property
    def cutoffs_by_stage(self) -> "DataFrame":
        """The same by `stage`: the orderer's rule, or the engine's own stage, that gave the move that cut off."""
        return count_frames.cutoffs_by_stage(self.findings)

    @property
    def cutoffs_by_index(self) -> "DataFrame":
        """The main search's cutoffs by `move`, the place in the order. The last place takes in all later ones."""
        return count_frames.cutoffs_by_index(self.findings)

    @property
    def cutoffs_by_rule(self) -> "DataFrame":
        """The main search's cutoffs by the rule that scored the move."""
        return count_frames.cutoffs_by_rule(self.findings)

    @property
    def counters(self) -> "DataFrame":
        """What else the search counted, such as `uses_by_rule.futility`: how often that rule took effect."""
        return count_frames.counters(self.findings)

    @property
    def nodes_by_ply(self) -> "DataFrame":
        """The nodes of all iterations, by ply and by the kind of move that led to them."""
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
    """What `compare` returns. `frame` has a row for each suite, each depth and each orderer but the baseline.

    | columns | |
    |---|---|
    | `ratio, low, high, verdict` | the geometric mean of nodes over the baseline's; `verdict` is of nodes, not advice |
    | `positions, positions_needed, budget_hits` | how many there were, would settle it, and hit the node budget |
    | `total_ratio, time_ratio, time_low, time_high, time_verdict` | ratios of the total nodes and times |
    | `first_move_rate, baseline_first_move_rate` | the share of cutoffs that the first move made |
    | `deeper, deeper_low, deeper_high` | with `nodes=`, the plies gained |
    | `missed_ratio, missed_low, missed_high` | with `audit`, missed refutations a cutoff, over the baseline's |
    | `move_agreement, score_agreement` | of engines, with a search one ply deeper; scores within 25 centipawns |
    | `match_outcome, match_elo, match_low, match_high, match_games, match_limit, match_looks` | of `confirm` |

    With several suites, the first-move rates and the agreement are only in `by_depth`.
    """

    findings: ComparisonFindings
    _extras: Extras = field(default_factory=Extras)

    @property
    def baseline(self) -> str:
        """Its name."""
        return self.findings.baseline

    @cached_property
    def counts(self) -> Counts:
        """Position by position."""
        return Counts(self.findings.counts, self._extras)

    @cached_property
    def limit(self) -> "Comparison | None":
        """The same orderers and the oracle, on the oracle's sample."""
        return Comparison(self.findings.with_oracle) if self.findings.with_oracle else None

    @cached_property
    def seeded(self) -> "Comparison | None":
        """All sides again under a tie seed, if a stored comparison has that."""
        return Comparison(self.findings.seeded) if self.findings.seeded else None

    @cached_property
    def frame(self) -> "DataFrame":
        return comparison_frames.by_suite(self.findings) if self.findings.by_suite else self.by_depth

    @cached_property
    def by_depth(self) -> "DataFrame":
        """The rows of `frame`, over all the suites."""
        return comparison_frames.by_depth(self.findings)

    @cached_property
    def pooled(self) -> "DataFrame":
        """A row for each orderer but the baseline, over all the depths.

        `depths_disagree` says that one depth gains and another loses. `leads` marks the best, and those alike to it.
        """
        return comparison_frames.pooled(self.findings)

    @property
    def by_phase(self) -> "DataFrame":
        """The ratios and their intervals within each phase of the game."""
        return comparison_frames.by_phase(self.findings)

    @property
    def missed_by_rule(self) -> "DataFrame":
        """For an audited search, the refutations that each rule made it miss, and their `rate` a cutoff."""
        return comparison_frames.missed_by_rule(self.findings)

    @property
    def waste(self) -> "DataFrame":
        """Each orderer's nodes less the oracle's, on its sample, by ply, kind of move and side of the horizon."""
        findings = self.findings.with_oracle or self.findings
        oracle = findings.oracle or "oracle"  # which may also have been named as a rival
        if oracle not in findings.counts.names:
            raise InputError("waste is measured against the oracle: compare with oracle=20")
        return comparison_frames.waste(findings.counts, oracle)

    def worst(self, number: object = 10, orderer: object = None) -> Worst:
        """The positions that cost the most against the baseline's nodes, each with its worst search.

        `orderer`, or its name, keeps to that one's searches. It may also stand alone: `worst("modern")`.
        """
        if orderer is None and (isinstance(number, str) or hasattr(number, "name")):
            return self.worst(orderer=number)
        name = None if orderer is None else str(getattr(orderer, "name", orderer))
        if name == self.baseline:
            raise InputError(f"worst: {name} is the baseline")
        if name is not None and name not in self.findings.rivals:
            raise InputError(f"worst: {unknown('orderer', name, self.findings.rivals)}")
        return Worst(comparison_frames.worst(self.findings, documents.integer(number, "number", low=0), name))

    @property
    def looks(self) -> int:
        """How often its test set has been used, up to and with this comparison. It is 0 for other positions."""
        return self.findings.looks

    @property
    def decisions(self) -> dict[str, Decision]:
        """What to do with each orderer but the baseline."""
        return deciding.decide_each(self.findings)

    @property
    def decision(self) -> Decision:
        """The one that ends the output. It is `worse` if that of any orderer is."""
        return deciding.decide_all(self.findings)

    @property
    def notes(self) -> list[str]:
        """The caveats, and all else that the tables do not say."""
        return notes.all_notes(self.findings)

    @property
    def caveats(self) -> list[str]:
        """What to know before trusting the table."""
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
