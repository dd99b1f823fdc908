"""What `compare` returns, and all that can be worked out from its counts with no further search."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from workbench import documents
from workbench.comparing import ratios, saving
from workbench.comparing.comparison_page import ORACLE, comparison_answer, comparison_page
from workbench.comparing.counts import Counts
from workbench.comparing.deciding import decide_all, decide_each
from workbench.decisions.decision import Decision
from workbench.errors import InputError, unknown
from workbench.matches.held_out import MatchFigures
from workbench.measure.estimates import MOST_POSITIONS
from workbench.reports.page import Answer, Page
from workbench.reports.positions import worst_diagrams
from workbench.reports.recipes import looks_note, size_text
from workbench.reports.result import Rows
from workbench.reports.writers import as_fragment
from workbench.rows import frame_of, rows_of
from workbench.suites import PHASES

if TYPE_CHECKING:
    from pandas import DataFrame

MATCH = ("outcome", "elo", "low", "high", "games", "limit", "looks")
OUTCOME = ("nodes", "score", "best_move", "reached")  # of a search
BY_RULE = "missed_by_rule."
EXTRAS = ("gap_closed", "move_agreement", "score_agreement", "solved")


class Worst(Rows):
    """A notebook shows these rows as board diagrams."""

    def _repr_html_(self) -> str:
        return as_fragment([worst_diagrams(self.frame)])


@dataclass(eq=False, repr=False)
class Comparison(saving.Savable):
    """What `compare` returns. `frame` has a row for each suite, each depth and each orderer but the baseline.

    | columns | |
    |---|---|
    | `ratio, low, high, verdict` | the geometric mean of nodes over the baseline's; `verdict` is of nodes, not advice |
    | `positions, positions_needed, budget_hits` | how many there were, would settle it, and hit the node budget |
    | `total_ratio, time_ratio, time_low, time_high, time_verdict` | ratios of totals; time is processor time |
    | `first_move_rate, baseline_first_move_rate` | the share of cutoffs that the first move made |
    | `deeper, deeper_low, deeper_high` | with `nodes=`, the plies gained |
    | `missed_ratio, missed_low, missed_high` | with `audit`, missed refutations a cutoff, over the baseline's |
    | `move_agreement, score_agreement` | of engines, with a search one ply deeper; scores within 25 centipawns |
    | `match_outcome, match_elo, match_low, match_high, match_games, match_limit, match_looks` | of `confirm` |
    """

    baseline: str
    counts: Counts  # position by position
    ablation: bool = False
    limit: "Comparison | None" = None  # the same orderers and the oracle, on the oracle's sample
    seeded: "Comparison | None" = None  # in one that 0.2.0 stored: all sides again, with a tie seed
    by_depth: "DataFrame" = field(init=False)  # the rows of `frame`, over all the suites

    def __post_init__(self) -> None:
        self.by_depth = ratios.by_depth(self.counts, self.baseline)
        self.provenance = self.counts.provenance
        self.inputs = self.counts.inputs

    @property
    def frame(self) -> "DataFrame":
        if len(self.counts._suites) == 1:
            return self.by_depth
        matches = self.by_depth.filter(regex="^(orderer|depth|match_.*)$")
        return ratios.by_suite(self.counts, self.baseline).merge(matches, on=["orderer", "depth"])

    def _pairs(self) -> "DataFrame":
        """Each search of another orderer, beside the baseline's."""
        rows = self.counts.frame.assign(at=self.counts.frame.groupby(["orderer", "depth"]).cumcount())
        base = rows.loc[rows.orderer == self.baseline, ["at", "depth", "nodes"]].rename(
            columns={"nodes": "baseline_nodes"}
        )
        pairs = rows[rows.orderer != self.baseline].merge(base, on=["at", "depth"])
        return pairs.assign(ratio=pairs.nodes.clip(lower=1) / pairs.baseline_nodes.clip(lower=1))

    def worst(self, number: object = 10, orderer: object = None) -> Worst:
        """The positions that cost the most against the baseline's nodes, each with its worst search.

        `orderer`, or its name, keeps to that one's searches. It may also stand alone: `worst("modern")`.
        """
        if orderer is None and (isinstance(number, str) or hasattr(number, "name")):
            return self.worst(orderer=number)
        pairs = self._pairs()
        if orderer is not None:
            name = str(getattr(orderer, "name", orderer))
            if name == self.baseline:
                raise InputError(f"worst: {name} is the baseline")
            if name not in pairs.orderer.array:
                raise InputError(f"worst: {unknown('orderer', name, pairs.orderer.unique())}")
            pairs = pairs[pairs.orderer == name]
        pairs = pairs.sort_values("ratio", ascending=False, kind="stable").drop_duplicates("at")
        columns = ["id", "fen", "orderer", "depth", "nodes", "baseline_nodes", "ratio", "best_move"]
        return Worst(pairs.head(documents.integer(number, "number", low=0))[columns].reset_index(drop=True))

    @property
    def looks(self) -> int:
        """The looks that its test set had had, this one included; 0 if the positions are no test set."""
        return self.provenance.get("looks", 0)

    @cached_property
    def pooled(self) -> "DataFrame":
        """A row for each orderer but the baseline, over all the depths. The decision comes from it.

        `depths_disagree` says that one depth gains and another loses. `leads` marks the best, and those alike to it.
        """
        return ratios.pooled(self.counts, self.baseline, dearest_first=self.ablation)

    @property
    def missed_by_rule(self) -> "DataFrame":
        """For an audited search, the refutations that each rule made it miss, and their `rate` a cutoff."""
        rows = []
        for key, profile in self.counts.profiles.items():
            cutoffs = max(profile.counters.get("audited_cutoffs", 0), 1)
            for name, missed in profile.counters.items():
                if name.startswith(BY_RULE):
                    rows.append((*key, name.removeprefix(BY_RULE), missed, missed / cutoffs))
        return frame_of(rows, ["orderer", "depth", "rule", "missed", "rate"])

    @property
    def by_phase(self) -> "DataFrame":
        """The ratios and their intervals within each phase of the game."""
        phases = [row["phase"] for row in self.counts._groups[self.baseline, self.counts._depths[0]]]
        others = ratios.against(self.counts, self.baseline)
        rows = []
        for phase in filter(phases.__contains__, PHASES):
            places = [place for place, own in enumerate(phases) if own == phase]
            for name, paired in others.items():
                for at, depth in enumerate(self.counts._depths):
                    found = paired.at_depth(at).at_positions(places).nodes
                    rows.append(
                        (name, depth, phase, found.positions, found.ratio, found.low, found.high, found.verdict)
                    )
        frame = frame_of(rows, ["orderer", "depth", "phase", "positions", "ratio", "low", "high", "verdict"])
        return frame.astype({"low": float, "high": float}).assign(baseline=self.baseline)

    @property
    def waste(self) -> "DataFrame":
        """Each orderer's nodes less the oracle's, on its sample, by ply, kind of move and side of the horizon."""
        import pandas as pd

        counts = (self.limit or self).counts
        if ORACLE not in counts._names:
            raise InputError("waste is measured against the oracle: compare with oracle=20")
        rows = counts.nodes_by_ply
        oracle = rows[rows.orderer == ORACLE].drop(columns="orderer").rename(columns={"nodes": "oracle_nodes"})
        parts = [rows[:0].assign(oracle_nodes=0)]
        for name, own in rows[rows.orderer != ORACLE].groupby("orderer", sort=False) if len(oracle) else ():
            parts.append(own.merge(oracle, "outer", on=["depth", "ply", "kind", "past_horizon"]).assign(orderer=name))
        frame = pd.concat(parts, ignore_index=True).fillna(0).astype({"nodes": int, "oracle_nodes": int})
        return frame.assign(waste=frame.nodes - frame.oracle_nodes)

    def _add_matches(self, matches: Mapping[str, Sequence[MatchFigures]]) -> None:
        """Each side's, from the smallest games up. The frame has the last."""
        last = frame_of([played[-1] for played in matches.values()], MATCH).set_axis(list(matches))
        last = last.astype(dict.fromkeys(("elo", "low", "high"), float)).add_prefix("match_")
        self.by_depth = self.by_depth.join(last, on="orderer")
        self.provenance["matches"] = dict(matches)

    def _pack(self) -> dict[str, Any]:
        return self.counts._pack() | {
            "kind": "comparison",
            "baseline": self.baseline,
            "ablation": self.ablation,
            "columns": saving.pack_frame(self.by_depth),
            "limit": self.limit and self.limit._pack(),
            "seeded": self.seeded and self.seeded._pack(),
        }

    @classmethod
    def _unpack(cls, packed: dict[str, Any], folder: Path) -> Self:
        limit = packed["limit"] and cls._unpack(packed["limit"], folder)
        seeded = packed["seeded"] and cls._unpack(packed["seeded"], folder)
        comparison = cls(packed["baseline"], Counts._unpack(packed, folder), packed["ablation"], limit, seeded)
        comparison.by_depth = comparison.by_depth.assign(**saving.unpack_frame(packed["columns"]))
        return comparison

    def _answer(self) -> Answer:
        return comparison_answer(self)

    def _page(self) -> Page:
        return comparison_page(self)

    @property
    def decisions(self) -> dict[str, Decision]:
        """What to do with each orderer but the baseline."""
        return decide_each(self.by_depth, self.pooled, self.provenance, self._idle)

    @property
    def decision(self) -> Decision:
        """The one that ends the output. It is `worse` if that of any orderer is."""
        return decide_all(self.decisions, self.pooled, self.ablation)

    @property
    def notes(self) -> list[str]:
        """The caveats, and all else that the tables do not say."""
        notes = []
        for row in rows_of(self.by_depth):
            if 0 < (row["positions_needed"] or 0) <= MOST_POSITIONS:
                notes.append(
                    "{orderer} at depth {depth}: about {positions_needed:,} positions would settle it.".format_map(row)
                )
        for row in rows_of(self.by_depth.drop_duplicates("depth")):
            figures = [f"{name} {row[f'baseline_{name}']:.4g}" for name in EXTRAS if f"baseline_{name}" in row]
            if figures:
                notes.append(f"{self.baseline} itself at depth {row['depth']}: {', '.join(figures)}.")
        if "move_agreement" in self.by_depth:
            notes.append("Scores may differ here, so agreement is with a reference search one ply deeper.")
        return notes + self.caveats

    @cached_property
    def _idle(self) -> dict[str, list[int]]:
        """The depths at which all of an orderer's searches equal the baseline's, and none was cut short."""

        def outcomes(name: str, depth: int) -> list[list[Any]]:
            return [[row.get(column) for column in OUTCOME] for row in self.counts._groups[name, depth]]

        depths: dict[str, list[int]] = {}
        for row in self.by_depth.itertuples():
            is_whole = row.budget_hits == 0 or "deeper" in self.by_depth
            if row.ratio == 1 and is_whole and outcomes(row.orderer, row.depth) == outcomes(self.baseline, row.depth):
                depths.setdefault(row.orderer, []).append(row.depth)
        return depths

    @property
    def caveats(self) -> list[str]:
        """What to know before trusting the table."""
        notes = [looks_note(self.looks)] if self.looks else []
        for name, depths in self._idle.items():
            size = size_text(self.provenance, depths)
            notes.append(f"{name} and {self.baseline} have identical counts in every position at {size}.")
        for row in self.by_depth.itertuples():
            if row.budget_hits and "deeper" not in self.by_depth:
                notes.append(
                    f"{row.orderer} at depth {row.depth}: {row.budget_hits} positions are counted at the node budget."
                )
        return notes + self.counts._notes
