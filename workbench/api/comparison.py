"""What `compare` returns, and all that can be worked out from its counts with no further search."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from workbench import documents
from workbench.api import saving
from workbench.api.arguments import SearcherSource
from workbench.api.counts import Counts
from workbench.api.pooling import Pool
from workbench.api.result import Result
from workbench.errors import InputError, unknown
from workbench.measure import paired
from workbench.reports.comparisons import (
    BOUND,
    ORACLE,
    UNFITTED,
    baseline_rates,
    comparison_page,
    has_engine,
    looks_note,
    miss_table,
    worst_diagrams,
)
from workbench.reports.counts import time_notes
from workbench.reports.headline import sentence
from workbench.reports.page import Page, Table, as_fragment
from workbench.reports.rows import as_text
from workbench.suites import PHASES, Position

if TYPE_CHECKING:
    from pandas import DataFrame

SHOWN = ("orderer", "depth", "positions", "ratio", "low", "high", "total_ratio", "time_ratio", "verdict")
TIMES = ("time_low", "time_high", "time_verdict")
STRENGTHS = ("missed_ratio", "missed_low", "missed_high", "elo", "elo_low", "elo_high", "timed_elo", "strength")
BY_RULE = "missed_by_rule."
EXTRAS = ("gap_closed", "move_agreement", "score_agreement", "solved")


class Worst(Result):
    """A notebook shows these rows as board diagrams."""

    def _repr_html_(self) -> str:
        return as_fragment([worst_diagrams(self.frame)])


@dataclass(eq=False, repr=False)
class Comparison(saving.Savable):
    """What `compare` returns. `frame` has a row for each depth and each orderer but the baseline."""

    baseline: str
    counts: Counts  # position by position
    limit: "Comparison | None" = None  # the same orderers and the oracle, on the oracle's sample
    ablation: bool = False

    def _pairs(self) -> "DataFrame":
        """Each search of another orderer, beside the baseline's."""
        rows = self.counts.frame.assign(at=self.counts.frame.groupby(["orderer", "depth"]).cumcount())
        base = rows.loc[rows.orderer == self.baseline, ["at", "depth", "nodes"]]
        pairs = rows[rows.orderer != self.baseline].merge(
            base.rename(columns={"nodes": "baseline_nodes"}), on=["at", "depth"]
        )
        return pairs.assign(ratio=pairs.nodes.clip(lower=1) / pairs.baseline_nodes.clip(lower=1))

    def worst(self, number: int | SearcherSource = 10, orderer: SearcherSource | None = None) -> Worst:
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

    @property
    def pooled(self) -> "DataFrame":
        """A row for each orderer but the baseline, over all the depths. The headline comes from it."""
        return Pool(self.counts, self.baseline).pooled(dearest_first=self.ablation)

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

    def _pack(self) -> dict[str, Any]:
        return self.counts._pack() | {
            "kind": "comparison",
            "baseline": self.baseline,
            "ablation": self.ablation,
            "columns": saving.pack_frame(self.frame),
            "limit": self.limit and self.limit._pack(),
        }

    @classmethod
    def _unpack(cls, packed: dict[str, Any], folder: Path) -> Self:
        counts, limit = Counts._unpack(packed, folder), packed["limit"] and cls._unpack(packed["limit"], folder)
        frame = saving.unpack_frame(packed["columns"])
        if "time_verdict" not in frame:  # format 1
            frame = frame.join(Pool(counts, packed["baseline"]).times(frame)[list(TIMES)])
        if "first_move_rate" not in frame:  # formats 1 and 2
            frame = frame.join(Pool(counts, packed["baseline"]).rates(frame))
        return cls(frame, packed["baseline"], counts, limit, packed["ablation"])

    def _inputs(self) -> Mapping[str, bytes]:
        return self.counts.inputs

    def _provenance(self) -> dict[str, Any]:
        return self.counts.provenance

    def _page(self) -> Page:
        return comparison_page(self)

    def _repr_html_(self) -> str:
        page = self._page()
        limit = [block for block in page.sections["The limit"] if not isinstance(block, list)]
        last = max(place for place, block in enumerate(page.summary) if isinstance(block, Table))
        tables = page.summary[: last + 1]
        return as_fragment([*tables, *self.caveats, *limit], page.sentence, page.verdict)

    @property
    def notes(self) -> list[str]:
        """What the table alone does not say."""
        needs = [
            f"{row.orderer} at depth {row.depth}: about {row.positions_needed:,} positions would settle it."
            for row in self.frame.dropna(subset="positions_needed").itertuples()
        ]
        return needs + self.caveats

    def _sameness(self) -> list[str]:
        """A note for each orderer whose searches all equal the baseline's, and were not cut short by the budget."""
        outcomes = self.counts.frame.set_index(["orderer", "depth"])[["nodes", "score", "best_move"]]
        depths: dict[str, list[int]] = {}
        for row in self.frame[(self.frame.ratio == 1) & (self.frame.budget_hits == 0)].itertuples():
            own, base = (outcomes[outcomes.index.isin([(name, row.depth)])] for name in (row.orderer, self.baseline))
            if own.reset_index(drop=True).equals(base.reset_index(drop=True)):
                depths.setdefault(row.orderer, []).append(row.depth)
        return [
            f"{name} and {self.baseline} have identical counts in every position at depth "
            f"{', '.join(map(str, same))}: the change did nothing there."
            for name, same in depths.items()
        ]

    @property
    def caveats(self) -> list[str]:
        """What to know before trusting the table."""
        notes = ([looks_note(self.looks)] if self.looks else []) + self._sameness()
        if self.frame.low.isna().all():
            notes.append("One position, or one game, gives no interval and so no verdict.")
        for row in self.frame[self.frame.budget_hits > 0].itertuples():
            notes.append(
                f"{row.orderer} at depth {row.depth}: {row.budget_hits} positions are counted at the node budget."
            )
        for row in self.frame.drop_duplicates("depth").to_dict("records"):
            own = [f"{name} {row[f'baseline_{name}']:.4g}" for name in EXTRAS if f"baseline_{name}" in row]
            notes += [f"{self.baseline} itself at depth {row['depth']}: {', '.join(own)}."] if own else []
        if "strength" in self.frame:
            pool = Pool(self.counts, self.baseline)
            blind = {name: keys[0] for name in pool.others if (keys := pool.unaudited(name))}
            notes += [f"{name} differs in {key}, which the audit cannot judge." for name, key in blind.items()]
            notes += [UNFITTED] * has_engine(self)
        if "move_agreement" in self.frame:
            notes.append("Scores may differ here, so agreement is with a reference search one ply deeper.")
        return notes + time_notes(self.counts.sample, self.counts._column("seconds"))

    def _table(self) -> str:
        extras = [name for name in ("first_move_rate", *EXTRAS) if name in self.frame]
        return as_text(self.frame[[*SHOWN, *TIMES]].join(self.frame[extras].dropna(axis=1, how="all")))

    def __str__(self) -> str:
        pooled = self.pooled
        parts = [f"Nodes against {self.baseline}, with 95% intervals:", self._table(), *baseline_rates(self.frame)]
        parts += self.notes
        if self.frame.depth.nunique() > 1:
            shown = [name for name in (*SHOWN, *TIMES) if name != "depth"]
            parts += ["", "Pooled over the depths:", as_text(pooled[shown])]
        if "strength" in pooled:
            strengths = pooled[["orderer", *STRENGTHS]].round(dict.fromkeys(STRENGTHS[3:-1], 0))
            strengths = strengths.astype(dict.fromkeys(STRENGTHS[3:-1], "Int64"))
            parts += ["", "Missed refutations, and the Elo that they and the nodes suggest:", as_text(strengths)]
            if len(misses := self.missed_by_rule):
                parts += ["", "Misses in 100 cutoffs, by rule:", as_text(miss_table(misses))]
        if self.limit:
            parts += ["", "On the oracle's sample:", self.limit._table(), textwrap.fill(BOUND, 110)]
        ranked = pooled.sort_values("ratio", ascending=not self.ablation, kind="stable").orderer
        parts += self.counts._cutoff_lines([self.baseline, *ranked])
        worst = self.worst(3).frame[["id", "orderer", "depth", "nodes", "baseline_nodes", "ratio"]]
        said = sentence(self.frame, pooled, self.ablation, has_engine(self))
        headline = textwrap.fill(said, 110, break_on_hyphens=False)
        return "\n".join([*parts, "", "Worst positions:", as_text(worst), "", headline])
