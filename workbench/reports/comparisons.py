"""The report of a comparison."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

from workbench.judging.comparisons import known, listed, subjects
from workbench.judging.decision import Action, Decision
from workbench.judging.evidence import Games, elo_text
from workbench.measure.paired import Estimate
from workbench.reports.counts import (
    DIAGRAMS,
    MAX_SERIES,
    SEEN,
    Counted,
    among,
    budget_notes,
    cutoff_blocks,
    diagram,
    node_blocks,
    tree_charts,
)
from workbench.reports.cutoffs import FIRST_MOVE, WARNING
from workbench.reports.matches import size_chart
from workbench.reports.page import Answer, Block, Chart, Diagram, Page, Table, chart, interval, plural, table
from workbench.reports.recipes import recipe, setup

if TYPE_CHECKING:
    from pandas import DataFrame

ORACLE = "oracle"
MOST_POSITIONS = 20_000  # that it is worth advising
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
    frame: "DataFrame"
    baseline: str
    ablation: bool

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


def looks_note(looks: int) -> str:
    return f"This test set has had {plural(looks, 'look')}." + " Each look weakens its verdicts." * (looks > 1)


def _deepest(frame: "DataFrame") -> "DataFrame":
    return frame[frame.depth == frame.depth.max()]


def with_intervals(frame: "DataFrame") -> "DataFrame":
    return frame.assign(interval=list(map(interval, frame.low.astype(float), frame.high.astype(float))))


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
    ratios = _deepest(comparison.limit.frame).set_index("orderer").ratio if comparison.limit else {}
    return ratios.get(ORACLE)


def worst_diagrams(worst: "DataFrame") -> list[Diagram]:
    return [
        diagram(
            row,
            f"{row.orderer}, depth {row.depth}",
            f"{row.ratio:.2f} times the nodes",
            f"{row.nodes:,} against {row.baseline_nodes:,}",
        )
        for row in worst.itertuples()
    ]


def _few(frame: "DataFrame") -> list[str]:
    """All the orderers; or, of too many for one figure, the best and those that differ most from the baseline."""
    ratios = _deepest(frame).set_index("orderer").ratio
    if len(ratios) < MAX_SERIES:
        return list(ratios.index)
    chosen = {ratios.idxmin(), *ratios.combine(1 / ratios, max).nlargest(6).index}
    return [name for name in ratios.index if name in chosen]


def _ratio_charts(comparison: Compared, few: list[str]) -> list[Chart]:
    frame, rows, by_phase = comparison.frame, _deepest(comparison.frame), comparison.by_phase
    caption = "The geometric mean over the positions" + (", with its 95% interval." if rows.low.notna().any() else ".")
    coloured = partial(chart, order=[*few, comparison.baseline])
    if comparison.ablation:
        charts = [coloured("What each part is worth", caption, "ablation", frame)]
    else:
        caption += " The oracle's line is from a smaller sample." * bool(comparison.limit)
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
    frame = limit.frame.join(past.rename("past_horizon"), on=["orderer", "depth"]) if len(waste) else limit.frame
    unshown = ["solved", "first_move_rate", "baseline_first_move_rate"]
    return ratio_table(frame.drop(columns=unshown, errors="ignore"), "limit")


def _limit(limit: Compared, few: list[str], oracle: float | None) -> list[Block]:
    others, waste = limit.frame[limit.frame.orderer != ORACLE], limit.waste
    order, line = [*few, limit.baseline], "The dashed line is the oracle."
    charts = [chart("Nodes on the oracle's sample", line, "ratios", others, oracle=oracle, order=order)]
    if len(waste):
        meaning = "Waste is an orderer's nodes less the oracle's."
        charts.append(chart("Waste by ply", meaning, "waste_by_ply", among(waste, order), order=order))
        meaning = "By the move that led to the node."
        charts.append(chart("Waste by kind of move", meaning, "waste_by_kind", among(waste, order)))
    sample = f"It is slow, so this part is on the first {plural(limit.frame.positions.max(), 'position')}."
    gap = f"Gap closed is an orderer's saving over {limit.baseline}, as a share of the oracle's."
    return [BOUND, f"{sample} {gap}", limit_table(limit), charts]


def _answer_row(row: Mapping[str, Any], comparison: Compared) -> dict[str, object]:
    name, is_pooled, figures = row["orderer"], "depth" not in row, known(row)
    played = comparison.counts.provenance.get("matches", {}).get(name)
    games = Games.of(played[-1]) if played else None
    cells: dict[str, object] = {
        "orderer": name,
        "depth": "all" if is_pooled else str(row["depth"]),
        "nodes": str(Estimate.of(figures)),
    }
    cells |= {key: figures.get(of) and row[of] - 1 for key, of in (("misses", "missed_ratio"), ("time", "time_ratio"))}
    if "deeper" in row:
        cells |= {"nodes": None, "deeper": "{deeper:+z.2f} ({deeper_low:+z.2f} to {deeper_high:+z.2f})".format_map(row)}
    if games and is_pooled:
        cells["played"] = elo_text(games.elo, games.low, games.high, "")
    return cells


def _depth_note(frame: "DataFrame", pooled: "DataFrame") -> str:
    if pooled.depths_disagree.any():
        return f"The depths disagree on {listed(pooled.orderer[pooled.depths_disagree])}."
    if (frame.depth % 2).nunique() > 1 or "deeper" in frame:
        return ""
    these = f"These depths are all {'odd' if frame.depth.max() % 2 else 'even'}"
    return f"{'This is one depth' if frame.depth.nunique() == 1 else these}: odd and even depths can disagree."


def comparison_answer(comparison: Compared) -> Answer:
    """A row for each depth of one orderer; or for each of several orderers, over all the depths."""
    frame, pooled, made = comparison.frame, comparison.pooled, comparison.counts.provenance
    ranked = pooled.sort_values("ratio", ascending=not comparison.ablation, kind="stable").to_dict("records")
    rows = [_answer_row(row, comparison) | {"depth": None} for row in ranked]
    if len(rows) > 1 and not comparison.ablation:
        rows = [row | {"action": ACTIONS[comparison.decisions[str(row["orderer"])].action]} for row in rows]
    elif len(rows) == 1 and len(frame) > 1:
        rows = [_answer_row(row, comparison) | {"orderer": None} for row in [*frame.to_dict("records"), *ranked]]
    whom = pooled.orderer[0] if len(pooled) == 1 else plural(len(pooled), "orderer")
    blocks: list[Block] = [table(rows, ANSWER)]
    blocks += (
        [*(f"Before that: {Games.of(it)}." for own in made.get("matches", {}).values() for it in own[:-1])]
        if len(pooled) == 1
        else []
    )
    blocks += [*comparison.caveats, _depth_note(frame, pooled)]
    asked = f"{whom} against {comparison.baseline}: {setup(made)}"
    return Answer(asked, blocks, comparison.decision)


def _first_figure(comparison: Compared) -> Chart:
    """Of the evidence that decided, with the answer's own numbers."""
    frame, pooled = comparison.frame, comparison.pooled.sort_values("ratio", ascending=not comparison.ablation)
    played = comparison.counts.provenance.get("matches", {})
    if played and comparison.decision.basis == "games":
        sizes = {it["limit"]: it for own in played.values() for it in own}
        shown = sizes if len(played) == 1 else {name: own[-1] for name, own in played.items()}
        return size_chart({name: Games.of(it) for name, it in shown.items()})
    if "deeper" in pooled:
        rows = pooled.assign(name=pooled.orderer, gain=pooled.deeper, low=pooled.deeper_low, high=pooled.deeper_high)
        return chart("Depth in the same nodes", "With 95% intervals.", "gains", rows, unit="plies deeper", spec="+z.2f")
    named = [row | {"name": row["orderer"]} for row in pooled.to_dict("records")]
    if len(named) == 1 and len(frame) > 1:
        named = [
            *(row | {"name": f"depth {row['depth']}"} for row in frame.to_dict("records")),
            named[0] | {"name": "all"},
        ]
    return chart(f"Nodes against {comparison.baseline}", "With 95% intervals.", "estimates", named)


def comparison_page(comparison: Compared, answer: Answer) -> Page:
    frame, baseline, few = comparison.frame, comparison.baseline, _few(comparison.frame)
    names, pooled = list(frame.orderer.unique()), comparison.pooled
    rows = frame.sort_values(["depth", "ratio"], ascending=False) if comparison.ablation else frame
    own = subjects(names)
    title = f"Is {own[0] if len(own) == 1 else f'any of {len(own)} orderers'} better than {baseline}?"
    key = "The ratio is the geometric mean of nodes over the baseline's; the time is a ratio of totals."
    key += " The intervals are widened so that they hold together." * (len(names) > 1 and bool(frame.low.notna().any()))
    chosen = (
        f"Most figures show {len(few)} of the {len(names)}: the best, and those that differ most from the baseline."
    )
    page = Page(
        f"What is each part of {baseline} worth?" if comparison.ablation else title,
        answer,
        [
            *_tables(rows, pooled),
            key,
            WARNING * bool(frame.first_move_rate.notna().any()),
            *(note for note in comparison.notes if note not in answer.blocks),
            *budget_notes(comparison.counts.frame)[:MAX_SERIES],
        ],
        {
            "Node counts": node_blocks(comparison.counts, baseline),
            "Nodes and time": [chosen * (len(few) < len(names)), _ratio_charts(comparison, few)],
            "With a tie seed": [ratio_table(comparison.seeded.frame, "seeded")] if comparison.seeded else [],
            "Missed refutations": _misses(comparison, few),
            "The limit": _limit(comparison.limit, few, oracle_ratio(comparison)) if comparison.limit else [],
            "Inside the search": [tree_charts(comparison.counts, [*few, baseline])],
            "Cutoffs": cutoff_blocks(comparison.counts, [*few, baseline]),
            "The worst positions": [SEEN, worst_diagrams(comparison.worst(DIAGRAMS).frame)],
            "To repeat it": recipe(comparison.counts.provenance, names if comparison.ablation else ()),
        },
        figure=_first_figure(comparison),
    )
    return page.headed(**comparison.counts.provenance.get("heading", {}))
