"""A count's findings as frames, for users and for charts. No decision is read from a frame."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from workbench import columns
from workbench.columns import TEXT, Column, Columns
from workbench.comparing.findings.counts import CountedPosition, CountFindings, Series, Total
from workbench.kernel.constants import MAX_DEPTH, MOVE_KINDS, QUIESCENCE_NODE
from workbench.measure import cutoffs
from workbench.rows import Row, frame_of

if TYPE_CHECKING:
    from pandas import DataFrame

KEY = ["orderer", "depth"]


def _type_of_parts(counts: CountFindings) -> str:
    """The main and the quiescence nodes are plain integers, unless some are missing."""
    return "Int64" if any(None in series.quiescence_nodes for series in counts.series) else "int64"


def _counter_column(counts: CountFindings, name: str) -> Column:
    """A side whose search has no such counter gets missing values."""
    missing = [None] * len(counts.positions)
    return Column.of([cell for series in counts.series for cell in series.counters.get(name, missing)])


def search_columns(counts: CountFindings) -> Columns:
    """The columns of `Counts.frame`, which has a row for each search."""
    size = len(counts.positions)

    def of_series(read: Callable[[Series], Sequence[Any]]) -> list[Any]:
        return [cell for series in counts.series for cell in read(series)]

    def of_positions(read: Callable[[CountedPosition], str]) -> Column:
        return Column(TEXT, [read(position) for position in counts.positions] * len(counts.series))

    found = {
        "id": of_positions(lambda position: position.id),
        "fen": of_positions(lambda position: position.fen),
        "orderer": Column(TEXT, of_series(lambda series: [series.orderer] * size)),
        "depth": Column("int64", of_series(lambda series: [series.depth] * size)),
        "nodes": Column.of(of_series(lambda series: series.nodes)),
        "main_nodes": Column(_type_of_parts(counts), of_series(lambda series: series.main_nodes)),
        "quiescence_nodes": Column(_type_of_parts(counts), of_series(lambda series: series.quiescence_nodes)),
        "score": Column("Int64", of_series(lambda series: series.scores)),
        "best_move": Column(TEXT, of_series(lambda series: series.best_moves)),
        "path_draws": Column.of(of_series(lambda series: series.path_draws)),
        "budget_hit": Column("bool", of_series(lambda series: series.budget_hits)),
        "seconds": Column("float64", of_series(counts.seconds_of)),
        "solved": Column("boolean", of_series(lambda series: series.solved)),
        "phase": of_positions(lambda position: position.phase),
        "game": of_positions(lambda position: position.game),
        "first_move_rate": Column("float64", of_series(lambda series: series.first_move_rates)),
    }
    missed = of_series(lambda series: series.missed)
    if set(missed) != {None}:
        found["missed"] = Column.of(missed)
        found["audited_cutoffs"] = Column.of(of_series(lambda series: series.audited_cutoffs))
    if MAX_DEPTH in counts.depths:
        found["reached"] = Column.of(of_series(lambda series: series.reached))
    if any(counts.suites):
        found["suite"] = of_positions(lambda position: position.suite)
    found["seconds_estimated"] = Column("bool", [counts.are_times_estimated] * size * len(counts.series))
    for name in counts.counter_names:
        found[f"counters.{name}" if name in found else name] = _counter_column(counts, name)
    return found


def searches(counts: CountFindings) -> "DataFrame":
    return columns.to_frame(search_columns(counts))


def total_row(total: Total) -> Row:
    row: Row = {"suite": total.suite} if total.suite else {}
    return row | {
        "orderer": total.orderer,
        "depth": total.depth,
        "positions": total.positions,
        "nodes": total.nodes,
        "main_nodes": total.main_nodes,
        "quiescence_nodes": total.quiescence_nodes,
        "budget_hit": total.budget_hits,
        "solved": total.solved,
        "seconds": total.seconds,
        "first_move_rate": total.first_move_rate,
    }


def total_columns(counts: CountFindings) -> Columns:
    """The columns of `Counts.totals`. A figure that no side has gets no column."""
    types = {"solved": "Int64", "main_nodes": _type_of_parts(counts), "quiescence_nodes": _type_of_parts(counts)}
    found = columns.from_rows([total_row(total) for total in counts.totals], types)
    for name in ("solved", "seconds", "first_move_rate"):
        if set(found[name].values) == {None}:
            del found[name]
    return found


def cutoff_rows_by_depth(counts: CountFindings) -> list[Row]:
    nodes = {(series.orderer, series.depth): int(sum(series.nodes)) for series in counts.series}
    return cutoffs.by_depth(counts.profiles, nodes)


def cutoffs_by_depth(counts: CountFindings) -> "DataFrame":
    return frame_of(cutoff_rows_by_depth(counts), cutoffs.BY_DEPTH).astype(cutoffs.BY_DEPTH)


def cutoffs_by_stage(counts: CountFindings) -> "DataFrame":
    return frame_of(cutoffs.by_stage(counts.profiles), cutoffs.BY_STAGE).astype(cutoffs.BY_STAGE)


def cutoffs_by_index(counts: CountFindings) -> "DataFrame":
    rows = []
    for key, profile in counts.profiles.items():
        rows += [(*key, move, cutoffs) for move, cutoffs in enumerate(profile.cutoffs_by_index, 1)]
    return frame_of(rows, [*KEY, "move", "cutoffs"])


def cutoffs_by_rule(counts: CountFindings) -> "DataFrame":
    rows = []
    for key, profile in counts.profiles.items():
        rows += [(*key, rule, cutoffs) for rule, cutoffs in profile.cutoffs_by_rule.items()]
    return frame_of(rows, [*KEY, "rule", "cutoffs"])


def counters(counts: CountFindings) -> "DataFrame":
    rows: list[tuple[str, int, str, float]] = []
    for key, profile in counts.profiles.items():
        rows += [(*key, counter, count) for counter, count in profile.counters.items()]
    for series in counts.series:
        rows += [(series.orderer, series.depth, name, sum(cells)) for name, cells in series.counters.items()]
    return frame_of(rows, [*KEY, "counter", "count"])


def nodes_by_ply(counts: CountFindings) -> "DataFrame":
    rows = []
    for key, profile in counts.profiles.items():
        for ply, by_kind in enumerate(profile.nodes_by_ply):
            for kind, nodes in enumerate(by_kind):
                if nodes:
                    rows.append((*key, ply, MOVE_KINDS[kind % QUIESCENCE_NODE], kind >= QUIESCENCE_NODE, nodes))
    frame = frame_of(rows, [*KEY, "ply", "kind", "past_horizon", "nodes"])
    return frame.astype({"past_horizon": bool})
