"""The report of a comparison."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

from workbench.comparing.count_page import (
    MAX_SERIES,
    Counted,
    among,
    budget_notes,
    cutoff_blocks,
    node_blocks,
    tree_charts,
)
from workbench.comparing.cutoff_tables import FIRST_MOVE, WARNING, yardstick_blocks
from workbench.comparing.deciding import subjects
from workbench.decisions.decision import Action, Decision
from workbench.decisions.evidence import elo_text
from workbench.matches.held_out import evidence_of
from workbench.matches.page import size_chart
from workbench.measure.estimates import Estimate
from workbench.reports.page import (
    Answer,
    Block,
    Chart,
    Page,
    Table,
    chart,
    confirm_hints,
    interval,
    plural,
    table,
    with_intervals,
)
from workbench.reports.positions import DIAGRAMS, SEEN, worst_diagrams
from workbench.reports.recipes import recipe, setup
from workbench.rows import Row, listed, rows_of

if TYPE_CHECKING:
    from pandas import DataFrame

ORACLE = "oracle"
RATIOS = {
    "orderer": ("orderer", ""),
    "depth": ("depth", "d"),
    "verdict": ("verdict", ""),
    "ratio": ("ratio", ".3f"),
    "interval": ("95% interval", "s"),
    "total_ratio": ("ratio of totals", ".3f"),
    "time_ratio": ("time", ".2f"),
    "time_interval": ("its interval", "s"),
    "time_word": ("speed", ""),
    **FIRST_MOVE,
    "gap_closed": ("gap closed", "z.0%"),
    "past_horizon": ("waste past the horizon", ".0%"),
    "move_agreement": ("same move", ".1%"),
    "score_agreement": ("same score", ".1%"),
    "solved": ("solved", ",.0f"),
}
AUDITED = {
    "orderer": ("orderer", ""),
    "depth": ("depth", "d"),
    "missed_ratio": ("missed refutations", ".2f"),
    "missed_interval": ("95% interval", "s"),
}
SPEEDS = {"better": "faster", "worse": "slower"}
MISSES = "A miss is a node that decides otherwise when it is searched again without its own pruning and reductions."
ANSWER = {  # the nodes and the Elo with their 95% intervals
    "orderer": ("", ""),
    "depth": ("depth", "s"),
    "nodes": ("nodes (95% interval)", "s"),
    "deeper": ("plies deeper (95% interval)", "s"),
    "misses": ("misses", "+z.0%"),
    "time": ("time", "+z.0%"),
    "played": ("Elo in games", "s"),
    "action": ("", ""),
}
ACTIONS = {Action.USE: "use", Action.PLAY: "play", Action.KEEP: "drop", Action.MEND: "mend"}
BOUND = (
    "The oracle cheats: it knows each move's value and cost before it orders. Its count is one that a real order "
    "achieved in the same search, so it is an upper bound on the fewest nodes possible, and not a floor."
)


class Compared(Protocol):
    """What a page reads of a `Comparison`."""

    by_depth: "DataFrame"
    baseline: str
    ablation: bool

    @property
    def frame(self) -> "DataFrame": ...

    @property
    def counts(self) -> Counted: ...

    @property
    def limit(self) -> "Compared | None": ...

    @property
    def seeded(self) -> "Compared | None": ...

    @property
    def pooled(self) -> "DataFrame": ...

    @property
    def by_phase(self) -> "DataFrame": ...

    @property
    def missed_by_rule(self) -> "DataFrame": ...

    @property
    def waste(self) -> "DataFrame": ...

    @property
    def caveats(self) -> list[str]: ...

    @property
    def notes(self) -> list[str]: ...

    @property
    def decisions(self) -> Mapping[str, Decision]: ...

    @property
    def decision(self) -> Decision: ...

    def worst(self, number: int) -> Any: ...


def _deepest(frame: "DataFrame") -> "DataFrame":
    return frame[frame.depth == frame.depth.max()]


def _captioned(frame: "DataFrame", columns: Mapping[str, tuple[str, str]], name: str, what: str) -> Table:
    """Rows by depth, or pooled ones. A single depth is named in the caption."""
    caption = f"{what} against {frame.baseline.iloc[0]}, on {plural(frame.positions.max(), 'position')}"
    if "depth" not in frame:
        caption += ", pooled over the depths"
    elif frame.depth.nunique() == 1:
        frame, caption = frame.drop(columns="depth"), f"{caption} at depth {frame.depth.max()}"
    return table(frame, columns, name, f"{caption}.")


def baseline_rates(frame: "DataFrame") -> list[str]:
    """A sentence, if the baseline counted its cutoffs."""
    if "baseline_first_move_rate" not in frame or frame.baseline_first_move_rate.isna().all():
        return []
    rates = f"{frame.baseline_first_move_rate.max():.1%}"
    if "depth" in frame and frame.depth.nunique() > 1:
        rows = frame.dropna(subset="baseline_first_move_rate").drop_duplicates("depth").sort_values("depth")
        rates = ", ".join(f"{row.baseline_first_move_rate:.1%} at depth {row.depth}" for row in rows.itertuples())
    return [f"The baseline's first-move cutoff rate is {rates}."]


def ratio_table(frame: "DataFrame", name: str) -> Table:
    rows = with_intervals(frame).assign(
        time_interval=list(map(interval, frame.time_low, frame.time_high)), time_word=frame.time_verdict.map(SPEEDS)
    )
    made = _captioned(rows, RATIOS, name, "Nodes and time")
    return replace(made, caption=" ".join([made.caption, *baseline_rates(frame)]))


def _audit_table(frame: "DataFrame") -> Table:
    rows = frame.assign(missed_interval=list(map(interval, frame.missed_low, frame.missed_high)))
    return _captioned(rows, AUDITED, "audit", "Missed refutations")


def _tables(frame: "DataFrame", pooled: "DataFrame") -> list[Table]:
    several = frame.depth.nunique() > 1
    tables = [ratio_table(frame, "ratios"), *([ratio_table(pooled, "pooled")] if several else [])]
    return tables + ([_audit_table(pooled if several else frame)] if "missed_ratio" in frame else [])


def miss_table(misses: "DataFrame") -> "DataFrame":
    """A row for each orderer and rule, with its misses in 100 cutoffs, averaged over the depths."""
    rates = 100 * misses.groupby(["orderer", "rule"], sort=False).rate.sum() / misses.depth.nunique()
    rows = rates.rename("misses").reset_index().sort_values("misses", ascending=False, kind="stable")
    return among(rows, list(misses.orderer.unique()))


def _misses(comparison: Compared, few: list[str]) -> list[Block]:
    misses = miss_table(among(comparison.missed_by_rule, [*few, comparison.baseline]))
    columns = {"orderer": ("orderer", ""), "rule": ("rule", ""), "misses": ("misses in 100 cutoffs", ".2f")}
    shown = replace(table(misses, columns, "misses", "Misses by the rule that caused them."), grouped=True)
    return [MISSES, shown] if len(misses) else []


def oracle_ratio(comparison: Compared) -> float | None:
    ratios = _deepest(comparison.limit.by_depth).set_index("orderer").ratio if comparison.limit else {}
    return ratios.get(ORACLE)


def _few(frame: "DataFrame") -> list[str]:
    """All the orderers; or, of too many for one figure, the best and those that differ most from the baseline."""
    ratios = _deepest(frame).set_index("orderer").ratio
    if len(ratios) < MAX_SERIES:
        return list(ratios.index)
    chosen = {ratios.idxmin(), *ratios.combine(1 / ratios, max).nlargest(6).index}
    return [name for name in ratios.index if name in chosen]


def _ratio_charts(comparison: Compared, few: list[str]) -> list[Chart]:
    frame = comparison.by_depth
    rows = _deepest(comparison.by_depth)
    by_phase = comparison.by_phase
    caption = "The geometric mean over the positions" + (", with its 95% interval." if rows.low.notna().any() else ".")
    coloured = partial(chart, order=[*few, comparison.baseline])
    if comparison.ablation:
        charts = [coloured("What each part is worth", caption, "ablation", frame)]
    else:
        if comparison.limit:
            caption += " The oracle's line is from a smaller sample."
        charts = [coloured("Nodes against the baseline", caption, "ratios", frame, oracle=oracle_ratio(comparison))]
    if by_phase.phase.nunique() > 1:
        sizes = ", ".join(f"{row.phase} {row.positions:,}" for row in by_phase.drop_duplicates("phase").itertuples())
        charts.append(coloured("By phase", f"Positions: {sizes}.", "ratio_by_phase", among(by_phase, few)))
    if frame.depth.nunique() > 1:
        charts.append(
            coloured("By depth", "A gain should last as the search deepens.", "ratio_by_depth", among(frame, few))
        )
    if among(rows, few).time_ratio.notna().any():
        caption = "Above the dotted line, a node takes longer than one of the baseline's."
        charts.append(coloured("Nodes against time", caption, "nodes_against_time", among(frame, few)))
    if rows.positions.max() > 1:
        own = among(rows, subjects(list(rows.orderer)))
        name = own.orderer[own.ratio.idxmax() if comparison.ablation else own.ratio.idxmin()]
        caption = f"Below 1, {name} needs fewer nodes."
        charts.append(
            coloured("Position by position", caption, "scatter", comparison.counts.frame, comparison.baseline, name)
        )
    return charts


def limit_table(limit: Compared) -> Table:
    waste = limit.waste
    totals = waste.groupby(["orderer", "depth"]).waste.sum()
    past = waste[waste.past_horizon].groupby(["orderer", "depth"]).waste.sum() / totals.where(totals > 0)
    frame = limit.by_depth.join(past.rename("past_horizon"), on=["orderer", "depth"]) if len(waste) else limit.by_depth
    unshown = ["solved", "first_move_rate", "baseline_first_move_rate"]
    return ratio_table(frame.drop(columns=unshown, errors="ignore"), "limit")


def _limit(limit: Compared, few: list[str], oracle: float | None) -> list[Block]:
    others = limit.by_depth[limit.by_depth.orderer != ORACLE]
    waste = limit.waste
    order = [*few, limit.baseline]
    line = "The dashed line is the oracle."
    charts = [chart("Nodes on the oracle's sample", line, "ratios", others, oracle=oracle, order=order)]
    if len(waste):
        meaning = "Waste is an orderer's nodes less the oracle's."
        charts.append(chart("Waste by ply", meaning, "waste_by_ply", among(waste, order), order=order))
        meaning = "By the move that led to the node."
        charts.append(chart("Waste by kind of move", meaning, "waste_by_kind", among(waste, order)))
    sample = f"It is slow, so this part is on the first {plural(limit.by_depth.positions.max(), 'position')}."
    gap = f"Gap closed is an orderer's saving over {limit.baseline}, as a share of the oracle's."
    return [BOUND, f"{sample} {gap}", limit_table(limit), charts]


def _answer_row(row: Row, comparison: Compared) -> Row:
    """From a row for one depth, or a pooled one."""
    is_pooled = "depth" not in row
    cells: Row = {"orderer": row["orderer"], "depth": "all" if is_pooled else str(row["depth"])}
    if "deeper" in row:
        interval = "" if row["deeper_low"] is None else " ({deeper_low:+z.2f} to {deeper_high:+z.2f})".format_map(row)
        cells["deeper"] = f"{row['deeper']:+z.2f}{interval}"
    else:
        cells["nodes"] = str(Estimate.of(row))
    for column, ratio in (("misses", "missed_ratio"), ("time", "time_ratio")):
        cells[column] = row.get(ratio) and row[ratio] - 1
    played = comparison.counts.provenance.get("matches", {}).get(row["orderer"])
    if played and is_pooled:
        games = evidence_of(played[-1])
        cells["played"] = elo_text(games.elo, games.low, games.high, "")
    return cells


def _depth_note(frame: "DataFrame", pooled: "DataFrame") -> str:
    if pooled.depths_disagree.any():
        return f"The depths disagree on {listed(pooled.orderer[pooled.depths_disagree])}."
    if (frame.depth % 2).nunique() > 1 or "deeper" in frame:
        return ""
    if frame.depth.nunique() == 1:
        return "This is one depth: odd and even depths can disagree."
    return f"These depths are all {'odd' if frame.depth.max() % 2 else 'even'}: odd and even depths can disagree."


def _ranked(comparison: Compared) -> list[Row]:
    return rows_of(comparison.pooled.sort_values("ratio", ascending=not comparison.ablation, kind="stable"))


def _answer_table(comparison: Compared) -> Table:
    """A row for each depth of one orderer; or for each of several orderers, over all the depths."""
    ranked = _ranked(comparison)
    if len(ranked) == 1 and len(comparison.by_depth) > 1:
        by_depth = [*rows_of(comparison.by_depth), *ranked]
        return table([_answer_row(row, comparison) | {"orderer": None} for row in by_depth], ANSWER)
    rows = [_answer_row(row, comparison) | {"depth": None} for row in ranked]
    if len(rows) > 1 and not comparison.ablation:
        decisions = comparison.decisions
        for row in rows:
            row["action"] = ACTIONS[decisions[str(row["orderer"])].action]
    return table(rows, ANSWER)


def comparison_answer(comparison: Compared) -> Answer:
    provenance = comparison.counts.provenance
    names = list(comparison.pooled.orderer)
    blocks: list[Block] = [_answer_table(comparison)]
    if "suite" in comparison.frame:
        rows = [_answer_row(row, comparison) | {"suite": row["suite"]} for row in rows_of(comparison.frame)]
        blocks.insert(0, table(rows, {"suite": ("suite", "")} | ANSWER, "suites"))
    if len(names) == 1:
        smaller = provenance.get("matches", {}).get(names[0], [])[:-1]
        blocks += [f"Before that: {evidence_of(match)}." for match in smaller]
    blocks += yardstick_blocks(provenance)
    blocks += [*comparison.caveats, _depth_note(comparison.by_depth, comparison.pooled)]
    if comparison.limit:
        blocks.append(limit_table(comparison.limit))
    whom = names[0] if len(names) == 1 else plural(len(names), "orderer")
    decision = comparison.decision
    return Answer(
        f"{whom} against {comparison.baseline}: {setup(provenance)}", blocks, decision, confirm_hints(decision)
    )


def _first_figure(comparison: Compared) -> Chart:
    """Of the evidence that decided, with the answer's own numbers."""
    played = comparison.counts.provenance.get("matches", {})
    if played and comparison.decision.basis == "games":
        if len(played) > 1:
            return size_chart({name: evidence_of(matches[-1]) for name, matches in played.items()})
        return size_chart({match["limit"]: evidence_of(match) for matches in played.values() for match in matches})
    rows = [row | {"name": row["orderer"]} for row in _ranked(comparison)]
    if "deeper" in rows[0]:
        gains = [row | {"gain": row["deeper"], "low": row["deeper_low"], "high": row["deeper_high"]} for row in rows]
        return chart(
            "Depth in the same nodes", "With 95% intervals.", "gains", gains, unit="plies deeper", spec="+z.2f"
        )
    if len(rows) == 1 and len(comparison.by_depth) > 1:
        by_depth = [row | {"name": f"depth {row['depth']}"} for row in rows_of(comparison.by_depth)]
        rows = [*by_depth, rows[0] | {"name": "all"}]
    return chart(f"Nodes against {comparison.baseline}", "With 95% intervals.", "estimates", rows)


def _title(comparison: Compared) -> str:
    if comparison.ablation:
        return f"What is each part of {comparison.baseline} worth?"
    names = subjects(list(comparison.pooled.orderer))
    return f"Is {names[0] if len(names) == 1 else f'any of {len(names)} orderers'} better than {comparison.baseline}?"


def _summary(comparison: Compared, answer: Answer) -> list[Block]:
    frame = comparison.by_depth
    if comparison.ablation:
        frame = frame.sort_values(["depth", "ratio"], ascending=False)
    key = "The ratio is the geometric mean of nodes over the baseline's; the time is a ratio of totals."
    if frame.orderer.nunique() > 1 and frame.low.notna().any():
        key += " The intervals are widened so that they hold together."
    return [
        *_tables(frame, comparison.pooled),
        key,
        WARNING if frame.first_move_rate.notna().any() else "",
        *(note for note in comparison.notes if note not in answer.blocks),
        *budget_notes(comparison.counts.frame)[:MAX_SERIES],
    ]


def comparison_page(comparison: Compared) -> Page:
    answer = comparison_answer(comparison)
    counts = comparison.counts
    names = list(comparison.pooled.orderer)
    few = _few(comparison.by_depth)
    shown = [*few, comparison.baseline]
    choice = (
        f"Most figures show {len(few)} of the {len(names)}: the best, and those that differ most from the baseline."
    )
    sections: dict[str, list[Block]] = {
        "Node counts": node_blocks(counts, comparison.baseline),
        "Nodes and time": [choice if len(few) < len(names) else "", _ratio_charts(comparison, few)],
        "With a tie seed": [ratio_table(comparison.seeded.by_depth, "seeded")] if comparison.seeded else [],
        "Missed refutations": _misses(comparison, few),
        "The limit": _limit(comparison.limit, few, oracle_ratio(comparison)) if comparison.limit else [],
        "Inside the search": [tree_charts(counts, shown)],
        "Cutoffs": cutoff_blocks(counts, shown),
        "The worst positions": [SEEN, worst_diagrams(comparison.worst(DIAGRAMS).frame)],
        "To repeat it": recipe(counts.provenance, names if comparison.ablation else ()),
    }
    page = Page(_title(comparison), answer, _summary(comparison, answer), sections, figure=_first_figure(comparison))
    return page.headed(**counts.provenance.get("heading", {}))
