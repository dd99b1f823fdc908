"""The parts of a report that only a study with `--grow` has."""

from workbench.measure.estimates import Estimate
from workbench.reports.page import Block, Chart, Table, chart, estimate_row
from workbench.tuning.findings import Growth, PassedOver


def _change(estimate: Estimate | None) -> str:
    return f"{estimate.ratio - 1:+z.1%}" if estimate else ""


def path_table(growth: Growth) -> Table:
    """For the answer, where it must fit a terminal."""
    rows = [(step.name, step.fit, _change(step.nodes), _change(step.time)) for step in growth.path]
    last = growth.path[-1]
    rows.append(("all together", "", _change(last.nodes_so_far), _change(last.time_so_far)))
    return Table(("step", "as fitted", "nodes", "time"), rows, ("name", "name", "number", "number"))


def path_sentence(growth: Growth) -> str:
    positions = growth.path[-1].nodes.positions
    return f"Each step is measured against the orderer before it, on {positions:,} validation positions."


def path_charts(growth: Growth) -> list[Chart]:
    if not growth.path:
        return []
    caption = "Each step compared with the orderer before it, on the validation set, with 95% confidence intervals."
    nodes = [{"name": step.name, **estimate_row(step.nodes)} for step in growth.path]
    times = [{"name": step.name, **estimate_row(step.time)} for step in growth.path]
    return [
        chart("Nodes, step by step", caption, "estimates", nodes, unit="nodes"),
        chart("Time, step by step", caption, "estimates", times, unit="time"),
    ]


def path_blocks(growth: Growth) -> list[Block]:
    if not growth.path:
        return []
    rows = [(step.name, step.description, step.fit, str(step.nodes), str(step.time)) for step in growth.path]
    header = ("step", "what it does", "as fitted", "nodes (95% interval)", "time (95% interval)")
    caption = f"The path from the start to the winner. {path_sentence(growth)}"
    note = (
        "Where a step needed room between the scores of two rules, the base scores of the higher rules were raised. "
        "That alone does not change the order of any moves."
    )
    return [Table(header, rows, ("name", "name", "name", "number", "number"), "path", caption), note]


def _cost(step: PassedOver) -> float:
    return step.nodes.ratio * step.time.ratio if step.nodes and step.time else float("inf")


def passed_over_blocks(growth: Growth) -> list[Block]:
    rows = []
    for step in sorted(growth.passed_over, key=_cost):
        positions = f"{step.nodes.positions:,}" if step.nodes else ""
        rows.append((step.name, step.cause or step.fit, positions, str(step.nodes or ""), str(step.time or "")))
    header = ("step", "as fitted, or why not", "positions", "nodes (95% interval)", "time (95% interval)")
    caption = "The steps that were not taken. Each is compared with the best orderer at the time of its last try."
    return [Table(header, rows, ("name", "name", "number", "number", "number"), "passed-over", caption)] if rows else []
