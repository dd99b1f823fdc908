"""A profile's cutoffs as rows. Any searcher may have counted them, and may have left any part out."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

from workbench.measure.searcher import Profile

if TYPE_CHECKING:
    from pandas import DataFrame, Series

Profiles = Mapping[tuple[str, int], Profile]  # by orderer and depth


def _cells(profile: Profile, counter: str) -> dict[str, int]:
    prefix = f"{counter}."
    return {name.removeprefix(prefix): count for name, count in profile.counters.items() if name.startswith(prefix)}


def first_move_rate(profile: Profile | None) -> float:
    """The share of the cutoffs that the first move made; NaN where none was counted."""
    if profile is None:
        return math.nan
    if cutoffs := sum(profile.cutoffs_by_index):
        return profile.cutoffs_by_index[0] / cutoffs
    cutoffs = sum(_cells(profile, "cutoffs_by_depth").values())
    return sum(_cells(profile, "first_cutoffs_by_depth").values()) / cutoffs if cutoffs else math.nan


def _waste(profile: Profile, counter: str, cell: str) -> int | None:
    """A cell of 0 is left out of the counters. So is all waste by a searcher that does not count it."""
    cells = _cells(profile, counter)
    return cells.get(cell, 0) if cells or first_move_rate(profile) == 1 else None


def _frame(rows: list[tuple[object, ...]], kinds: Mapping[str, str]) -> "DataFrame":
    import pandas as pd

    kinds = {"depth": "int64", **kinds, "waste": "Int64"}
    frame = pd.DataFrame(rows, columns=["orderer", *kinds]).astype(kinds)
    return frame.assign(waste_per_cutoff=frame.waste.astype(float) / frame.cutoffs)


def by_depth(profiles: Profiles, nodes: "Series") -> "DataFrame":
    """`nodes` has the total of each orderer and depth."""
    rows: list[tuple[object, ...]] = []
    for key, own in profiles.items():
        firsts, cutoffs = _cells(own, "first_cutoffs_by_depth"), _cells(own, "cutoffs_by_depth")
        for left in sorted((left for left in cutoffs if cutoffs[left] and left.removeprefix("-").isdecimal()), key=int):
            rate = firsts.get(left, 0) / cutoffs[left]
            rows.append((*key, int(left), cutoffs[left], rate, _waste(own, "waste_by_depth", left)))
    frame = _frame(rows, {"depth_left": "int64", "cutoffs": "int64", "first_move_rate": "float64"})
    totals = [max(nodes[key], 1) for key in zip(frame.orderer, frame.depth, strict=True)]
    return frame.assign(waste_share=frame.waste.astype(float) / totals)


def by_stage(profiles: Profiles) -> "DataFrame":
    rows: list[tuple[object, ...]] = [
        (*key, stage, cutoffs, cutoffs / sum(own.cutoffs_by_rule.values()), _waste(own, "waste_by_stage", stage))
        for key, own in profiles.items()
        for stage, cutoffs in sorted(own.cutoffs_by_rule.items(), key=lambda cell: -cell[1])
        if cutoffs
    ]
    return _frame(rows, {"stage": "str", "cutoffs": "int64", "share": "float64"})
