"""A profile's cutoffs as rows. Any searcher may have counted them, and may have left any part out."""

import math
from collections.abc import Mapping
from typing import Any

from workbench.measure.searcher import Profile

Row = dict[str, Any]
Profiles = Mapping[tuple[str, int], Profile]  # by orderer and depth

# The columns of each table, with their types in a frame.
_KEY = {"orderer": "str", "depth": "int64"}
_WASTE = {"waste": "Int64", "waste_per_cutoff": "float64"}
BY_DEPTH = _KEY | {"depth_left": "int64", "cutoffs": "int64", "first_move_rate": "float64"} | _WASTE
BY_DEPTH |= {"waste_share": "float64"}
BY_STAGE = _KEY | {"stage": "str", "cutoffs": "int64", "share": "float64"} | _WASTE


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


def _share(part: int | None, whole: int) -> float | None:
    return None if part is None else part / max(whole, 1)


def _with_waste(row: Row, waste: int | None) -> Row:
    return row | {"waste": waste, "waste_per_cutoff": _share(waste, row["cutoffs"])}


def by_depth(profiles: Profiles, nodes: Mapping[tuple[str, int], int]) -> list[Row]:
    """`nodes` has the total of each orderer and depth."""
    rows = []
    for (name, depth), own in profiles.items():
        firsts = _cells(own, "first_cutoffs_by_depth")
        cutoffs = _cells(own, "cutoffs_by_depth")
        for left in sorted((left for left in cutoffs if cutoffs[left] and left.removeprefix("-").isdecimal()), key=int):
            row = {"orderer": name, "depth": depth, "depth_left": int(left), "cutoffs": cutoffs[left]}
            row["first_move_rate"] = firsts.get(left, 0) / cutoffs[left]
            waste = _waste(own, "waste_by_depth", left)
            rows.append(_with_waste(row, waste) | {"waste_share": _share(waste, nodes[name, depth])})
    return rows


def by_stage(profiles: Profiles) -> list[Row]:
    rows = []
    for (name, depth), own in profiles.items():
        for stage, cutoffs in sorted(own.cutoffs_by_rule.items(), key=lambda cell: -cell[1]):
            if cutoffs:
                share = cutoffs / sum(own.cutoffs_by_rule.values())
                row = {"orderer": name, "depth": depth, "stage": stage, "cutoffs": cutoffs, "share": share}
                rows.append(_with_waste(row, _waste(own, "waste_by_stage", stage)))
    return rows
