"""What `compare` returns, and all that can be worked out from its counts with no further search."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from workbench import documents
from workbench.errors import InputError, unknown
from workbench.judging.comparisons import decide_all, decide_each, known
from workbench.judging.decision import Action, Decision
from workbench.matches.score import MatchFigures
from workbench.measure import paired
from workbench.reports.comparisons import (
    MOST_POSITIONS,
    ORACLE,
    comparison_answer,
    comparison_page,
    limit_table,
    looks_note,
    worst_diagrams,
)
from workbench.reports.counts import time_notes
from workbench.reports.page import Answer, Page, as_fragment
from workbench.reports.recipes import size_text
from workbench.results import saving
from workbench.results.counts import Counts
from workbench.results.result import Result
from workbench.suites import PHASES, Position

if TYPE_CHECKING:
    from pandas import DataFrame

TIMES = ("time_low", "time_high", "time_verdict")
MATCH = ("outcome", "elo", "low", "high", "games", "limit", "looks")
BY_RULE = "missed_by_rule."
EXTRAS = ("gap_closed", "move_agreement", "score_agreement", "solved")


class Worst(Result):
    """A notebook shows these rows as board diagrams."""

    def _repr_html_(self) -> str:
        return as_fragment([worst_diagrams(self.frame)])


@dataclass(eq=False, repr=False)
class Comparison(saving.Savable):
    """What `compare` returns. `frame` has a row for each depth and each orderer but the baseline.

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
    limit: "Comparison | None" = None  # the same orderers and the oracle, on the oracle's sample
    ablation: bool = False
    seeded: "Comparison | None" = None  # in one stored by 0.2.0: all sides again with a tie seed

    def _pairs(self) -> "DataFrame":
        """Each search of another orderer, beside the baseline's."""
        rows = self.counts.frame.assign(at=self.counts.frame.groupby(["orderer", "depth"]).cumcount())
        base = rows.loc[rows.orderer == self.baseline, ["at", "depth", "nodes"]]
        pairs = rows[rows.orderer != self.baseline].merge(
            base.rename(columns={"nodes": "baseline_nodes"}), on=["at", "depth"]
        )
        return pairs.assign(ratio=pairs.nodes.clip(lower=1) / pairs.baseline_nodes.clip(lower=1))

    def worst(self, number: object = 10, orderer: object = None) -> Worst:
        """The positions that cost the most against the baseline's nodes, each with its worst search.

        `orderer`, or its name, keeps to that one's searches. It may also stand alone: `worst("modern")`.
        """
        if orderer is None and (isinstance(number, str) or hasattr(number, "name")):
            return self.worst(orderer=str(getattr(number, "name", number)))
        pairs, names = self._pairs(), self.frame.orderer.unique().tolist()
        if orderer is not None:
            name = str(getattr(orderer, "name", orderer))
            if name not in names:
                cause = f"{name} is the baseline" if name == self.baseline else unknown("orderer", name, names)
                raise InputError(f"worst: {cause}")
            pairs = pairs[pairs.orderer == name]
        pairs = pairs.sort_values("ratio", ascending=False, kind="stable").drop_duplicates("at")
        columns = ["id", "fen", "orderer", "depth", "nodes", "baseline_nodes", "ratio", "best_move"]
        return Worst(pairs.head(documents.integer(number, "number", low=0))[columns].reset_index(drop=True))

    @property
    def looks(self) -> int:
        """The looks that its test set had had, this one included; 0 if the positions are no test set."""
        return self.counts.provenance.get("looks", 0)

    @cached_property
    def pooled(self) -> "DataFrame":
        """A row for each orderer but the baseline, over all the depths. The decision comes from it.

        `depths_disagree` says that one depth gains and another loses. `leads` marks the best, and those alike to it.
        """
        return self.counts._pool(self.baseline).pooled(dearest_first=self.ablation)

    @property
    def missed_by_rule(self) -> "DataFrame":
        """For an audited search, the refutations that each rule made it miss, and their `rate` a cutoff."""
        rows = [
            (*key, name.removeprefix(BY_RULE), missed, missed / max(own.counters["audited_cutoffs"], 1))
            for key, own in self.counts.profiles.items()
            for name, missed in own.counters.items()
            if name.startswith(BY_RULE)
        ]
        return type(self.frame)(rows, columns=["orderer", "depth", "rule", "missed", "rate"])

    @property
    def by_phase(self) -> "DataFrame":
        """The ratios and their intervals within each phase of the game."""
        pairs, rows, others = self._pairs(), [], self.frame.orderer.nunique()
        pairs["cluster"] = paired.clusters([Position(row.fen, game=row.game) for row in pairs.itertuples()])
        for phase in PHASES:
            for (name, depth), own in pairs[pairs.phase == phase].groupby(["orderer", "depth"], sort=False):
                found = paired.estimate(np.log(own.ratio), own.cluster.tolist(), others)
                rows.append((name, depth, phase, found.positions, found.ratio, found.low, found.high, found.verdict))
        columns = ["orderer", "depth", "phase", "positions", "ratio", "low", "high", "verdict"]
        frame = type(self.frame)(rows, columns=columns)
        return frame.astype({"low": float, "high": float}).assign(baseline=self.baseline)

    @property
    def waste(self) -> "DataFrame":
        """Each orderer's nodes less the oracle's, on its sample, by ply, kind of move and side of the horizon."""
        import pandas as pd

        counts = (self.limit or self).counts
        if ORACLE not in counts.frame.orderer.array:
            raise InputError("waste is measured against the oracle: compare with oracle=20")
        rows, cell = counts.nodes_by_ply, ["depth", "ply", "kind", "past_horizon"]
        oracle = rows[rows.orderer == ORACLE].drop(columns="orderer").rename(columns={"nodes": "oracle_nodes"})
        parts = [
            own.merge(oracle, "outer", on=cell).assign(orderer=name)
            for name, own in rows[rows.orderer != ORACLE].groupby("orderer", sort=False)
            if len(oracle)
        ]
        frame = pd.concat(parts or [rows[:0].assign(oracle_nodes=0)], ignore_index=True)
        frame = frame.fillna(0).astype({"nodes": int, "oracle_nodes": int})
        return frame.assign(waste=frame.nodes - frame.oracle_nodes)

    def _add_matches(self, matches: Mapping[str, list[MatchFigures]]) -> None:
        """Each side's, from the smallest games up. The frame has the last."""
        rows = type(self.frame).from_dict({name: it[-1] for name, it in matches.items()}, orient="index")[list(MATCH)]
        rows = rows.astype(dict.fromkeys(("elo", "low", "high"), float)).add_prefix("match_")
        self.frame = self.frame.join(rows, on="orderer")
        self.counts.provenance["matches"] = dict(matches)

    def _pack(self) -> dict[str, Any]:
        return self.counts._pack() | {
            "kind": "comparison",
            "baseline": self.baseline,
            "ablation": self.ablation,
            "columns": saving.pack_frame(self.frame),
            "limit": self.limit and self.limit._pack(),
            "seeded": self.seeded and self.seeded._pack(),
        }

    @classmethod
    def _unpack(cls, packed: dict[str, Any], folder: Path) -> Self:
        limit, seeded = (packed.get(part) and cls._unpack(packed[part], folder) for part in ("limit", "seeded"))
        counts, frame = Counts._unpack(packed, folder), saving.unpack_frame(packed["columns"])
        if "time_verdict" not in frame:  # format 1
            frame = frame.join(counts._pool(packed["baseline"]).times(frame)[list(TIMES)])
        if "first_move_rate" not in frame:  # formats 1 and 2
            frame = frame.join(counts._pool(packed["baseline"]).rates(frame))
        if "match_outcome" in frame and "matches" not in counts.provenance:  # formats 2 and 3 of the second release
            rows = frame.drop_duplicates("orderer").set_index("orderer").filter(like="match_")
            rows = rows.rename(columns=lambda name: name.removeprefix("match_")).assign(time_ratio=None)
            counts.provenance["matches"] = {name: [known(row)] for name, row in rows.to_dict("index").items()}
        return cls(frame, packed["baseline"], counts, limit, packed["ablation"], seeded)

    def _inputs(self) -> Mapping[str, bytes]:
        return self.counts.inputs

    def _provenance(self) -> dict[str, Any]:
        return self.counts.provenance

    def _answer(self) -> Answer:
        answer = comparison_answer(self)
        if self.limit:
            answer.blocks.append(limit_table(self.limit))
        if self.decision.action == Action.PLAY and self.decision.basis != "games":
            answer.hints = ["The same command with --confirm plays the match."]
        return answer

    def _page(self) -> Page:
        return comparison_page(self, self._answer())

    @property
    def decisions(self) -> dict[str, Decision]:
        """What to do with each orderer but the baseline."""
        frame = self.frame
        made = self.counts.provenance
        usual = (
            [] if "strength" in frame or "move_agreement" in frame else list(frame.orderer)
        )  # where it was not stored
        return decide_each(frame, self.pooled, made.get("exact", usual), self._idle(), made.get("matches", {}))

    @property
    def decision(self) -> Decision:
        """The one that ends the output. It is `worse` if that of any orderer is."""
        return decide_all(self.decisions, self.pooled, self.ablation)

    @property
    def notes(self) -> list[str]:
        """The caveats, and all else that the tables do not say."""
        notes = []
        for row in self.frame[self.frame.positions_needed.fillna(0).between(1, MOST_POSITIONS)].itertuples():
            notes.append(
                f"{row.orderer} at depth {row.depth}: about {row.positions_needed:,} positions would settle it."
            )
        for row in self.frame.drop_duplicates("depth").to_dict("records"):
            own = [f"{name} {row[f'baseline_{name}']:.4g}" for name in EXTRAS if f"baseline_{name}" in row]
            notes += [f"{self.baseline} itself at depth {row['depth']}: {', '.join(own)}."] if own else []
        if "move_agreement" in self.frame:
            notes.append("Scores may differ here, so agreement is with a reference search one ply deeper.")
        return notes + self.caveats

    def _idle(self) -> dict[str, list[int]]:
        """The depths at which all of an orderer's searches equal the baseline's, and none was cut short."""
        outcomes = self.counts.frame.set_index(["orderer", "depth"]).filter(["nodes", "score", "best_move", "reached"])
        depths: dict[str, list[int]] = {}
        for row in self.frame[
            (self.frame.ratio == 1) & ((self.frame.budget_hits == 0) | ("deeper" in self.frame))
        ].itertuples():
            own, base = (outcomes[outcomes.index.isin([(name, row.depth)])] for name in (row.orderer, self.baseline))
            if own.reset_index(drop=True).equals(base.reset_index(drop=True)):
                depths.setdefault(row.orderer, []).append(row.depth)
        return depths

    @property
    def caveats(self) -> list[str]:
        """What to know before trusting the table."""
        notes = [looks_note(self.looks)] if self.looks else []
        for name, depths in self._idle().items():
            size = size_text(self.counts.provenance, depths)
            notes.append(f"{name} and {self.baseline} have identical counts in every position at {size}.")
        for row in self.frame[(self.frame.budget_hits > 0) & ("deeper" not in self.frame)].itertuples():
            notes.append(
                f"{row.orderer} at depth {row.depth}: {row.budget_hits} positions are counted at the node budget."
            )
        return notes + time_notes(self.counts.sample, self.counts._column("seconds"))
