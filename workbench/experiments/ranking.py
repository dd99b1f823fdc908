"""What a grid finds: its effects over all its depths and suites, ranked, and under their short names."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from workbench.errors import InputError
from workbench.experiments.effects import Design
from workbench.experiments.names import short_names
from workbench.kernel.constants import MAX_DEPTH
from workbench.measure import differences
from workbench.measure.effects import BY_SETTING, COLUMNS, POSITION, SETTINGS, effects

COMPARED_AS_THEY_STAND = {"orderer", "case", "baseline"}  # a comparison's own ratios answer for these factors


@dataclass(frozen=True, eq=False)
class Ranking:
    designs: Sequence[Design]  # each has only the factors that vary
    names: Mapping[str, str]  # of the factors

    def _joined(self, frame_of: Callable[[Design], pd.DataFrame], columns: Sequence[str]) -> pd.DataFrame:
        """Join a frame of each design. Where each case is a design, its effects bear the case's name."""
        frames = []
        for design in self.designs:
            frame = frame_of(design)
            frames.append(frame.assign(effect=f"{design.case}: " + frame.effect) if design.case else frame)
        return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame(columns=list(columns))

    def _within(self, *panels: str) -> pd.DataFrame:
        def effects_of(design: Design) -> pd.DataFrame:
            return effects(design.rows, design.factors, panels, names=self.names)

        return self._joined(effects_of, [*panels, *COLUMNS, *BY_SETTING])

    @cached_property
    def _pooled(self) -> pd.DataFrame:
        return self._within()

    @cached_property
    def effects(self) -> pd.DataFrame:
        """The effects over all the depths and suites. The largest, alone or last, comes first."""
        rows = self._pooled[self._pooled["with"].isna()].drop(columns="with")
        return _largest_first(rows, SETTINGS)

    @cached_property
    def interactions(self) -> pd.DataFrame:
        return _largest_first(self._pooled.dropna(subset="with"), ["ratio"])

    def effects_by(self, panel: str) -> pd.DataFrame:
        """The effects at each depth or on each suite, in the order of the ranking."""
        rows = self._within(panel)
        rows = rows[rows["with"].isna()]
        places = {name: place for place, name in enumerate(self.effects.effect)}
        return rows.sort_values("effect", key=lambda names: names.map(places), kind="stable")

    @cached_property
    def differences(self) -> pd.DataFrame:
        def tests_of(design: Design) -> pd.DataFrame:
            return differences.differences(design.rows, design.factors, design.panels, self.names)

        return self._joined(tests_of, differences.COLUMNS)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """All the searches."""
        return pd.concat([design.rows for design in self.designs], ignore_index=True)

    @property
    def varied_panels(self) -> list[str]:
        return sorted(panel for panel in self.designs[0].panels if self.rows[panel].nunique() > 1)

    @property
    def has_several_factors(self) -> bool:
        """With a single factor, `alone`, `last` and the mean are all the same."""
        return any(len(design.factors) > 1 for design in self.designs)

    @property
    def first_values(self) -> dict[str, object]:
        """The value that each factor's effects are measured against, by the factor's name. A switch has no entry."""
        return {
            self.names[factor] or factor: design.rows[factor].iloc[0]
            for design in self.designs
            for factor in design.factors
            if design.rows[factor].dtype != bool
        }

    @property
    def _position_columns(self) -> list[str]:
        return [column for column in POSITION if column in self.rows]

    @property
    def positions(self) -> int:
        return len(self.rows.drop_duplicates(self._position_columns))

    @property
    def changed_scores(self) -> int:
        """The number of positions whose score, at one depth, is not the same in all the cells."""
        if "score" not in self.rows:
            return 0
        scores = self.rows.groupby([*self._position_columns, "depth"], dropna=False).score.nunique()
        return len(scores[scores > 1].index.droplevel("depth").unique())

    @property
    def budget_hits(self) -> int:
        return int(self.rows.budget_hit.sum()) if "budget_hit" in self.rows else 0


def _largest_first(rows: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    sizes = np.abs(np.log(rows[list(columns)].to_numpy(float))).max(axis=1)
    return rows.iloc[np.argsort(-sizes, kind="stable")].reset_index(drop=True)


def _with_switches(design: Design) -> Design:
    """Keep the factors that vary, and take one that goes from 0 to 1 for a switch."""
    factors = [factor for factor in design.factors if design.rows[factor].nunique() > 1]
    switches = [factor for factor in factors if design.rows[factor].unique().tolist() in ([0, 1], [False, True])]
    rows = design.rows.astype(dict.fromkeys(switches, bool)).infer_objects()
    return replace(design, rows=rows, factors=factors)


def _needs_effects(design: Design) -> bool:
    """A search to a number of nodes costs the same under every value, so its effects on the nodes say nothing."""
    if (design.rows.depth == MAX_DEPTH).any():
        return False
    return design.command == "count" or not COMPARED_AS_THEY_STAND.issuperset(design.factors)


def ranking_of(designs: Sequence[Design], given_names: Mapping[str, str]) -> Ranking:
    """Rank the effects. There are none if the cells' own figures say all, or the depths have different cells."""
    designs = list(filter(_needs_effects, map(_with_switches, designs)))
    factors = dict.fromkeys(factor for design in designs for factor in design.factors)
    ranking = Ranking(designs, short_names(factors, given_names) | {"orderer": ""})
    with suppress(InputError):
        if len({design.command for design in designs}) == 1 and len(ranking.effects):
            return ranking
    return Ranking([], {})
