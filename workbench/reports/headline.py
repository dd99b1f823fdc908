"""A comparison's finding in a few sentences, the same in a terminal, a notebook and a report."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from workbench.reports.page import plural

if TYPE_CHECKING:
    from pandas import DataFrame

NAMED = 5  # orderers in a list
STRENGTHS = {"stronger": "Stronger", "weaker": "Weaker", "trade-off": "A trade-off", "unknown": "Strength unknown"}
OUTCOMES = {"won": "won", "lost": "failed", "undecided": "did not settle"}
ONE_DEPTH = "This is one depth: odd and even depths can disagree."


def interval(low: float, high: float) -> str | None:
    if not low > 0:  # there is none
        return None
    digits = 4 if 0 < high - low < 0.003 else 3  # or its ends would look alike
    return f"{low:.{digits}f} to {high:.{digits}f}" if high < 1e4 else f"{low:.2g} to {high:.2g}"


def _amount(ratio: float) -> str:
    if ratio == 1:
        return "as many nodes as"
    if ratio >= 2:
        return f"{ratio:.2f} times the nodes of"
    return f"{abs(ratio - 1):.{1 if abs(ratio - 1) > 0.001 else 3}%} {'fewer' if ratio < 1 else 'more'} nodes than"


def _listed(items: Iterable[object], most: int = NAMED) -> str:
    words = list(map(str, items))
    *first, last = words if len(words) <= most else [*words[: most - 1], f"{len(words) - most + 1} more"]
    return f"{', '.join(first)} and {last}" if first else last


def _time(row: Any) -> str:
    if not row.time_ratio > 0:
        return ""
    amount = f"{row.time_ratio:.2f} {'of' if row.time_ratio < 1 else 'times'} its time"
    if ends := interval(row.time_low, row.time_high):
        amount += f" ({ends})"
    if row.time_ratio <= 1:
        return f", in {amount}"
    return f", {'but' if row.ratio < 1 else 'and'} {'is' if row.time_verdict == 'worse' else 'may be'} slower: {amount}"


def _finding(row: Any) -> str:
    finding = f"needs {_amount(row.ratio)} {row.baseline}"
    if ends := interval(row.low, row.high):
        finding += f" (ratio {row.ratio:.3f}, 95% interval {ends})"
    return finding + _time(row)


def _ranking(rows: "DataFrame", ablation: bool) -> str:
    first, leaders = next(rows.itertuples()), rows.orderer[rows.leads]
    if len(rows) == 1:
        doubt = " That may be luck." * (first.verdict == "inconclusive" and first.ratio != 1)
        return f"{first.orderer} {_finding(first)}.{doubt}"
    tally = rows.verdict.value_counts().reindex(["better", "worse", "inconclusive"]).dropna()
    verdicts = "Verdicts: " + ", ".join(f"{number:.0f} {verdict}" for verdict, number in tally.items())
    if ablation:
        parts = list(leaders.str.removeprefix("without "))
        most = "matter most, and cannot be told apart" if len(parts) > 1 else "matters most"
        part = parts[0] if len(parts) > 1 else "it"
        return f"{_listed(parts)} {most}: a copy without {part} {_finding(first)}. {verdicts}."
    if "better" not in tally:
        best = f"{_listed(leaders)} cannot be told apart: {first.orderer}"
        best = best if len(leaders) > 1 else f"The best, {first.orderer},"
        return f"none of {len(rows)} is shown to be better. {best} {_finding(first)}."
    if len(leaders) > 1:
        tie = f"{_listed(leaders)} come first of {len(rows)}, and cannot be told apart"
        return f"{tie}: {first.orderer} {_finding(first)}. {verdicts}."
    return f"{first.orderer} comes first of {len(rows)}: it {_finding(first)}. {verdicts}."


def _slower(rows: "DataFrame") -> list[str]:
    """Of several orderers, those that the headline counts as better or names as first, and that take longer."""
    praised = rows[(rows.verdict == "better") | (rows.leads & (rows.ratio < 1))]
    longer, sure = praised[praised.time_ratio > 1], "worse"
    lists = {
        "Fewer nodes, but slower": longer.orderer[longer.time_verdict == sure],
        "Fewer nodes, but perhaps slower": longer.orderer[longer.time_verdict != sure],
    }
    return [f"{label}: {_listed(names)}." for label, names in lists.items() if len(names) and len(rows) > 1]


def _depths(frame: "DataFrame", rows: "DataFrame") -> list[str]:
    names = rows.orderer[rows.depths_disagree]
    if len(names) == 1:
        own = frame[frame.orderer == names.iloc[0]].sort_values("depth")
        ratios = ", ".join(f"{row.ratio:.3f} at depth {row.depth}" for row in own.itertuples())
        return [f"The depths disagree on {names.iloc[0]}: {ratios}."]
    if len(names):
        return [f"The depths disagree on {_listed(names)}."]
    if frame.depth.nunique() == 1:
        return [ONE_DEPTH]
    if (frame.depth % 2).nunique() == 1:
        return [f"These depths are all {'odd' if frame.depth.max() % 2 else 'even'}: odd and even depths can disagree."]
    return []


def _elo(elo: float, low: float, high: float) -> str:
    return f"{elo:+z.0f} Elo" + f" ({low:+z.0f} to {high:+z.0f})" * (low <= high)


def _strength(frame: "DataFrame", rows: "DataFrame") -> list[str]:
    """Where a search prunes, nodes alone do not settle it."""
    if "strength" not in rows:
        advice = "move_agreement" in frame and "match_outcome" not in frame and (rows.verdict == "better").any()
        return ["Such a search can save nodes by seeing less: play a match."] * bool(advice)
    if len(rows) > 1:
        return [f"{STRENGTHS[word]}: {_listed(own.orderer)}." for word, own in rows.groupby("strength", sort=False)]
    row = next(rows.itertuples())
    if math.isnan(row.elo):
        return [f"{STRENGTHS[row.strength]}: only games can say."]
    said = f"{STRENGTHS[row.strength]}: its nodes and misses suggest {_elo(row.elo, row.elo_low, row.elo_high)}"
    said += f" at equal nodes, and {row.timed_elo:+z.0f} at equal time." if math.isfinite(row.timed_elo) else "."
    needed = rows.strength_positions_needed.dropna()
    if row.strength in ("stronger", "weaker"):
        return [said]
    return [said, f"About {needed.iloc[0]:,} positions would settle it." if len(needed) else "Only games can say."]


def _matches(frame: "DataFrame") -> list[str]:
    return [
        f"{row.orderer} {OUTCOMES[row.match_outcome]} its confirming match at {row.match_limit}: "
        f"{_elo(row.match_elo, row.match_low, row.match_high)} in {row.match_games:,} games, "
        f"on look {row.match_looks} at those openings."
        for row in frame.drop_duplicates("orderer").itertuples()
        if "match_outcome" in frame
    ]


def sentence(frame: "DataFrame", pooled: "DataFrame", ablation: bool = False, has_engine: bool = False) -> str:
    """From a comparison's rows by depth, and its pooled ones."""
    rows, depths = pooled.sort_values("ratio", ascending=not ablation, kind="stable"), sorted(frame.depth.unique())
    where = f"Over depths {_listed(depths, len(depths))}" if len(depths) > 1 else f"At depth {depths[0]}"
    lead = f"{where}, on {plural(rows.positions.max(), 'position')}, {_ranking(rows, ablation)}"
    unfitted = has_engine and "strength" in rows and rows.elo.notna().any()
    strength = _strength(frame, rows) + ["That is by a model that was not fitted for this engine."] * int(unfitted)
    return " ".join([lead, *_slower(rows), *_depths(frame, rows), *strength, *_matches(frame)])


def badge(pooled: "DataFrame") -> str:
    """The verdict that stands before the sentence, for a comparison of one orderer."""
    if len(pooled) > 1:
        return ""
    row = pooled.iloc[0]
    if "strength" in row:
        return row.strength
    if row.depths_disagree:
        return "depths disagree"
    return "better but slower" if row.verdict == "better" and row.time_verdict == "worse" else row.verdict
