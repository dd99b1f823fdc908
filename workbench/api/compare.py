"""`compare`: each orderer against a baseline, position by position."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from workbench import documents, suites
from workbench.api import repeating, saving
from workbench.api.arguments import Depths, Positions, SearcherSource, SearcherSources, SearchSource
from workbench.api.count import Counts, Searches, search_all, tabulate
from workbench.api.resolving import searcher, searchers
from workbench.api.result import Result
from workbench.errors import InputError
from workbench.kernel.constants import MAX_DEPTH
from workbench.measure import paired
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.runner import Runner, check_depths
from workbench.measure.searcher import Count, Searcher
from workbench.reports.comparisons import BOUND, ORACLE, comparison_page, worst_diagrams
from workbench.reports.page import Page, as_fragment
from workbench.reports.rows import as_text
from workbench.suites import PHASES, Position, Suite

if TYPE_CHECKING:
    from pandas import DataFrame

SHOWN = ("orderer", "depth", "positions", "ratio", "low", "high", "total_ratio", "time_ratio", "verdict")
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

    def worst(self, number: int = 10) -> Worst:
        """The positions that cost the most against the baseline's nodes, each with its worst search."""
        pairs = self._pairs().sort_values("ratio", ascending=False, kind="stable").drop_duplicates("at")
        columns = ["id", "fen", "orderer", "depth", "nodes", "baseline_nodes", "ratio", "best_move"]
        return Worst(pairs.head(documents.integer(number, "number", low=0))[columns].reset_index(drop=True))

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
        return cls(saving.unpack_frame(packed["columns"]), packed["baseline"], counts, limit, packed["ablation"])

    def _inputs(self) -> Mapping[str, bytes]:
        return self.counts.inputs

    def _page(self) -> Page:
        return comparison_page(self)

    def _repr_html_(self) -> str:
        page = self._page()
        limit = [block for block in page.sections["The limit"] if not isinstance(block, list)]
        return as_fragment([page.summary[0], *self.caveats, *limit], page.sentence, page.verdict)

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
        notes = self._sameness()
        if self.frame.low.isna().all():
            notes.append("One position, or one game, gives no interval and so no verdict.")
        for row in self.frame[self.frame.budget_hits > 0].itertuples():
            notes.append(
                f"{row.orderer} at depth {row.depth}: {row.budget_hits} positions are counted at the node budget."
            )
        for row in self.frame.drop_duplicates("depth").to_dict("records"):
            own = [f"{name} {row[f'baseline_{name}']:.4g}" for name in EXTRAS if f"baseline_{name}" in row]
            notes += [f"{self.baseline} itself at depth {row['depth']}: {', '.join(own)}."] if own else []
        if "move_agreement" in self.frame:
            notes.append("Scores may differ here, so agreement is with a reference search one ply deeper.")
        if self.frame.time_ratio.isna().any():
            notes.append("Counts from the cache have no time; --no-cache measures it.")
        return notes

    def _table(self) -> str:
        return as_text(self.frame[[*SHOWN, *(name for name in EXTRAS if name in self.frame)]])

    def __str__(self) -> str:
        parts = [f"Nodes against {self.baseline}, with 95% intervals:", self._table(), *self.notes]
        if self.limit:
            parts += ["", "On the oracle's sample:", self.limit._table(), textwrap.fill(BOUND, 110)]
        worst = self.worst(3).frame[["id", "orderer", "depth", "nodes", "baseline_nodes", "ratio"]]
        return "\n".join([*parts, "", "Worst positions:", as_text(worst)])


def _row(positions: Sequence[Position], counts: list[Count], base: list[Count], comparisons: int) -> dict[str, Any]:
    found = paired.compare_counts(counts, base, positions, comparisons)
    nodes, base_nodes = sum(count.nodes for count in counts), sum(count.nodes for count in base)
    return {
        "positions": found.positions,
        "ratio": found.ratio,
        "low": found.low,
        "high": found.high,
        "time_ratio": paired.time_ratio(counts, base),
        "verdict": found.verdict,
        "total_ratio": nodes / max(base_nodes, 1),
        "nodes": nodes,
        "baseline_nodes": base_nodes,
        "positions_needed": found.positions_needed,
        "budget_hits": sum(count.budget_hit or other.budget_hit for count, other in zip(counts, base, strict=True)),
    }


def _quality(positions: Sequence[Position], counts: list[Count], reference: list[Count] | None) -> dict[str, float]:
    figures = paired.agreement(counts, reference) if reference else {}
    if any(position.has_target for position in positions):
        figures["solved"] = sum(
            bool(position.solved_by(count.best_move, count.score))
            for position, count in zip(positions, counts, strict=True)
        )
    return figures


def _compare(runner: Runner, measured: list[Searcher], suite: Suite, depths: list[int]) -> Comparison:
    import pandas as pd

    baseline, *others = measured
    positions, searches = suite.positions, search_all(runner, measured, suite, depths)
    references = {}
    if not all(paired.must_agree(other, baseline) for other in others) and _has_moves(searches):
        judge = baseline.reference()
        references = {depth: runner.run(judge, positions, min(depth + 1, MAX_DEPTH)) for depth in depths}
    rows = []
    for other in others:
        for depth in depths:
            counts, base, reference = searches[other.name, depth], searches[baseline.name, depth], references.get(depth)
            paired.check_scores(other, counts, baseline, base, positions)
            row = {"orderer": other.name, "depth": depth, **_row(positions, counts, base, len(others))}
            own = {f"baseline_{name}": value for name, value in _quality(positions, base, reference).items()}
            rows.append(row | {"baseline": baseline.name} | _quality(positions, counts, reference) | own)
    kinds = {"low": float, "high": float, "time_ratio": float, "positions_needed": "Int64"}
    return Comparison(pd.DataFrame(rows).astype(kinds), baseline.name, tabulate(suite, measured, searches))


def _has_moves(searches: Searches) -> bool:
    return any(count.best_move for counts in searches.values() for count in counts)


def _with_gap(limit: Comparison, oracle: str) -> Comparison:
    frame = limit.frame
    possible = frame.depth.map(1 - frame[frame.orderer == oracle].set_index("depth").ratio)
    frame["gap_closed"] = (1 - frame.ratio) / possible.where(possible > 0)
    return limit


def _ablations(baseline: Searcher) -> list[Searcher]:
    """Without the hash move, the stages, each rule, each term that a rule adds, and each of the search's rules."""
    if not isinstance(baseline, KernelSearcher):
        raise InputError(f"{baseline.name}: only an orderer can be ablated")
    orderer = baseline.orderer
    rules = {f"{key}.{rule.name}": rule for key, rules in orderer.rule_lists.items() for rule in rules if rule.enabled}
    added = dict.fromkeys(f"term.{term}" for rule in rules.values() for term in rule.add)
    variants = {
        name: orderer.with_parameters({name: False}) for name in ("hash_move", "staged") if orderer.switches[name]
    }
    variants |= {name: orderer.without(name) for name in (*rules, *added)}
    search = baseline.definition
    pruning = [name for name, use in search.rules.items() if use.values["enabled"]]
    return [
        *(KernelSearcher(variant.named(f"without {name}"), search) for name, variant in variants.items()),
        *(KernelSearcher(orderer.named(f"without search.{name}"), search.without(name)) for name in pruning),
    ]


def compare(
    baseline: SearcherSource,
    *others: SearcherSources,
    positions: Positions = "validation",
    depth: Depths = 5,
    search: SearchSource | None = None,
    ablate: bool = False,
    oracle: int = 0,
    limit: int | None = None,
    skip_invalid: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: bool = True,
    progress: bool = True,
) -> Comparison:
    """Compare orderers, or any `Searcher`s, with a baseline.

    `ablate` adds the baseline without each of its parts. `oracle` also runs the oracle, on that many positions.
    The other keywords are those of `count`.
    """
    depths, measured = check_depths(depth), searchers([baseline, *others], search)
    sample = documents.integer(oracle, "oracle", low=0)
    named, measured = measured, measured + (_ablations(measured[0]) if ablate else [])
    if len(measured) < 2:
        raise InputError(
            "compare needs something to hold against the baseline: another orderer, --set, --drop or --ablate"
        )
    with_oracle = searchers([*measured, searcher("oracle", search)], search) if sample else []
    suite = suites.load(positions, limit=limit, skip_invalid=skip_invalid)
    with Runner(jobs, scheduler, cache, progress) as runner:
        comparison = _compare(runner, measured, suite, depths)
        if sample:
            limit_run = _compare(runner, with_oracle, Suite(suite.name, suite.positions[:sample]), depths)
            comparison.limit = _with_gap(limit_run, with_oracle[-1].name)
    command = ["compare", *(["--ablate"] if ablate else []), *(["--oracle", str(sample)] if sample else [])]
    counts, comparison.ablation = comparison.counts, ablate and len(named) == 1
    counts.inputs = repeating.record(counts.provenance, command, named, positions, suite, limit)
    return comparison
