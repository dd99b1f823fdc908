"""Estimates from a comparison's counts: its times and misses, its depths taken together, and which orderers lead."""

import math
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from workbench.measure import audit, cutoffs, paired
from workbench.measure.paired import Estimate, Floats
from workbench.measure.searcher import Profile

if TYPE_CHECKING:
    from pandas import DataFrame

Row = dict[str, float | str | None]
TIME_KINDS: dict[str, object] = dict.fromkeys(("time_ratio", "time_low", "time_high"), float)


class Pool:
    """Each orderer's nodes and seconds, as arrays with a row for each depth and a column for each position."""

    def __init__(
        self,
        rows: "DataFrame",
        baseline: str,
        profiles: cutoffs.Profiles,
        games: Sequence[Hashable],
        timed_games: int | None,
    ) -> None:
        self.baseline, self.depths = baseline, rows.depth.unique().tolist()
        self.profiles, self.games, self.timed_games = profiles, games, timed_games
        self.nodes, self.seconds, *self.audit = (
            {
                name: own.to_numpy(float).reshape(len(self.depths), -1)
                for name, own in rows[column].groupby(rows.orderer)
            }
            for column in ("nodes", "seconds", *audit.AUDIT)
            if column in rows
        )
        self.reached = (
            {name: own.to_numpy(float) for name, own in rows.reached.groupby(rows.orderer)}
            if "reached" in rows and len(self.depths) == 1
            else {}
        )
        self.others = [name for name in rows.orderer.unique() if name != baseline]

    def _logs(self, name: str, against: str) -> Floats:
        return np.log(np.maximum(self.nodes[name], 1) / np.maximum(self.nodes[against], 1))

    def _estimate(self, logs: Floats, tries: int = 1) -> Estimate:
        return paired.estimate(logs, self.games, len(self.others) * tries)

    def _time(self, name: str, depths: Sequence[int]) -> Row:
        rows = [self.depths.index(depth) for depth in depths]
        ours, theirs = (self.seconds[side][rows].sum(axis=0) for side in (name, self.baseline))
        found = paired.ratio_of_totals(ours, theirs, self.games, len(self.others), games=self.timed_games)
        return {
            "time_ratio": found.ratio,
            "time_low": found.low,
            "time_high": found.high,
            "time_verdict": found.verdict,
            **(self._misses(name, rows) if self.audit else {}),
            **(self._deeper(name) if self.reached else {}),
        }

    def _deeper(self, name: str) -> Row:
        """The plies gained in the same nodes. A position that either side searched to its end gains none."""
        found = self._estimate(np.nan_to_num(self.reached[name] - self.reached[self.baseline]))
        ends = {"deeper": found.ratio, "deeper_low": found.low, "deeper_high": found.high}
        return {key: math.log(it) if it else math.nan for key, it in ends.items()}

    def _misses(self, name: str, rows: list[int]) -> Row:
        def rates(side: str) -> Floats:
            return audit.miss_rates(*(part[side][rows].sum(axis=0) for part in self.audit))

        missed = audit.missed_ratio(rates(name), rates(self.baseline), self.games, len(self.others))
        return {"missed_ratio": missed.ratio, "missed_low": missed.low, "missed_high": missed.high}

    @property
    def _kinds(self) -> dict[str, object]:
        audited = {"missed_low": float, "missed_high": float}
        return TIME_KINDS | (audited if self.audit else {})

    def times(self, frame: "DataFrame") -> "DataFrame":
        """The time columns, and an audit's, for each `orderer` and `depth` of a frame."""
        return type(frame)([self._time(row.orderer, [row.depth]) for row in frame.itertuples()]).astype(self._kinds)

    def _rates(self, name: str, depths: Sequence[int]) -> Row:
        def rate(side: str) -> float:
            return cutoffs.first_move_rate(Profile.total(self.profiles[side, depth] for depth in depths))

        return {"first_move_rate": rate(name), "baseline_first_move_rate": rate(self.baseline)}

    def rates(self, frame: "DataFrame") -> "DataFrame":
        """The first-move cutoff rates for each `orderer` and `depth` of a frame."""
        return type(frame)([self._rates(row.orderer, [row.depth]) for row in frame.itertuples()])

    def _depths_disagree(self, logs: Floats) -> bool:
        """One depth gains and another loses, and either both are clear or the difference between them is."""
        means = logs.mean(axis=1)
        if not means.min() < 0 < means.max():
            return False
        gap = self._estimate(logs[means.argmax()] - logs[means.argmin()], math.comb(len(logs), 2))
        return gap.verdict != "inconclusive" or {"better", "worse"} <= {self._estimate(own).verdict for own in logs}

    def _alike(self, name: str, first: str) -> bool:
        """The first is picked after the fact, so the intervals hold together over every pair."""
        pairs = max(math.comb(len(self.others), 2), 1)
        return paired.estimate(self._logs(name, first).mean(axis=0), self.games, pairs).verdict == "inconclusive"

    def _row(self, name: str) -> Row:
        logs = self._logs(name, self.baseline)
        found = self._estimate(logs.mean(axis=0))
        return {
            "orderer": name,
            "positions": found.positions,
            "ratio": found.ratio,
            "low": found.low,
            "high": found.high,
            "verdict": found.verdict,
            "total_ratio": self.nodes[name].sum() / max(self.nodes[self.baseline].sum(), 1),
            "positions_needed": found.positions_needed,
            **self._time(name, self.depths),
            "depths_disagree": self._depths_disagree(logs),
            **self._rates(name, self.depths),
        }

    def pooled(self, dearest_first: bool = False) -> "DataFrame":
        """Each position's log ratio is averaged over the depths. The first, and those alike to it, get `leads`."""
        import pandas as pd

        kinds = {"low": float, "high": float, "positions_needed": "Int64"} | self._kinds
        frame = pd.DataFrame(map(self._row, self.others)).astype(kinds)
        first = frame.orderer[frame.ratio.idxmax() if dearest_first else frame.ratio.idxmin()]
        return frame.assign(leads=[self._alike(name, first) for name in self.others], baseline=self.baseline)
