"""What the probe in a user's engine prints, as the `Profile` that the kernel would give.

An engine in another language can print the line itself, before `bestmove`. Any key may be left out, and several lines
add up. Figures that cannot be true are refused, and so are more than 4 MB in one search.

    info string workbench-probe {"format":1,"cutoffs_by_index":[90,8,2],"cutoffs_by_stage":{"captures":70,"quiets":30}}

| key | holds |
|---|---|
| `cutoffs_by_index` | a list, by the move's place among those searched |
| `cutoffs_by_depth`, `first_cutoffs_by_depth` | lists by the depth left, from 0: all cutoffs, and the first move's |
| `waste_by_depth` | likewise, the nodes spent on the moves before the one that cut off |
| `cutoffs_by_stage`, `waste_by_stage` | the same by the stage's name |
| `audited_cutoffs` | under the audit, the cutoffs at zero-window nodes of depth 1 to 6 |
| `missed_by_rule` | under the audit, the misses by the rule's name, scaled by the rate of drawing |
"""

import json
from collections.abc import Sequence
from typing import Any

from workbench import documents
from workbench.errors import InputError
from workbench.kernel.constants import CUTOFF_INDICES
from workbench.measure.searcher import Profile

FORMAT = 1
PREFIX = "info string workbench-probe "
AUDIT_OPTION = "Probe Audit"
LISTS = ("cutoffs_by_index", "cutoffs_by_depth", "first_cutoffs_by_depth", "waste_by_depth")
NAMED = ("cutoffs_by_stage", "waste_by_stage", "missed_by_rule")
MOST_TEXT = 2**22  # of one search's reports
MOST = 10**15  # a count that has wrapped round is far above this


def _cells(report: dict[str, Any], counter: str, place: str) -> dict[Any, int]:
    """Those that are not 0, by their index or name."""
    kind = list if counter in LISTS else dict
    place = f"{place}: {counter}"
    if not isinstance(given := report.get(counter, kind()), kind):
        raise InputError(f"{place}: expected {'a list of counts' if kind is list else 'counts by name'}")
    cells = given.items() if isinstance(given, dict) else enumerate(given)
    for name in (key for key in given if kind is dict and any(0xD800 <= ord(letter) < 0xE000 for letter in key)):
        raise InputError(f"{place}: the name {name!a} is not text")
    return {key: count for key, value in cells if (count := documents.integer(value, place, 0, MOST))}


def _refuse_the_impossible(cells: dict[str, dict[Any, int]], place: str) -> None:
    by_depth = cells["cutoffs_by_depth"]
    by_stage = cells["cutoffs_by_stage"]
    for depth, firsts in cells["first_cutoffs_by_depth"].items():
        if firsts > by_depth.get(depth, 0):
            raise InputError(f"{place}: {firsts:,} first-move cutoffs of {by_depth.get(depth, 0):,}, at depth {depth}")
    for counter, cutoffs in (("waste_by_depth", by_depth), ("waste_by_stage", by_stage)):
        for key in cells[counter].keys() - cutoffs.keys():
            raise InputError(f"{place}: {counter} has waste before a cutoff at {key!r}, where there was no cutoff")
    totals = {name: sum(by_key.values()) for name, by_key in cells.items() if name.startswith("cutoffs_") and by_key}
    if len(set(totals.values())) > 1:
        sums = " and ".join(f"{name} to {total:,}" for name, total in totals.items())
        raise InputError(f"{place}: each cutoff counts once in each list, but they add up differently: {sums}")


def _profile(line: str, place: str) -> Profile:
    try:
        report = json.loads(line.removeprefix(PREFIX))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place}: not JSON ({error}); does another thread print at the same time?") from None
    documents.check_format(documents.table(report, place), place, FORMAT)
    documents.table(report, place, ("format", *LISTS, *NAMED, "audited_cutoffs"))
    cells = {counter: _cells(report, counter, place) for counter in (*LISTS, *NAMED)}
    _refuse_the_impossible(cells, place)
    by_index = [0] * CUTOFF_INDICES
    for index, cutoffs in cells.pop("cutoffs_by_index").items():
        by_index[min(index, CUTOFF_INDICES - 1)] += cutoffs
    by_stage = cells.pop("cutoffs_by_stage")
    counters = {f"{counter}.{key}": count for counter, by_key in cells.items() for key, count in by_key.items()}
    if "audited_cutoffs" in report:
        audited = documents.integer(report["audited_cutoffs"], f"{place}: audited_cutoffs", 0, MOST)
        counters |= {"audited_cutoffs": audited, "missed": sum(cells["missed_by_rule"].values())}
    return Profile((), by_index, by_stage, counters)


def read(lines: Sequence[str], place: str) -> Profile | None:
    """The sum of one search's reports, since each holds the counts since the last."""
    return Profile.total(_profile(line, place) for line in lines) if lines else None
