"""What a comparison says at a glance: in a terminal, in a notebook, and at the head of its report."""

import math

from workbench.comparing.deciding import decide_all, decide_each
from workbench.comparing.findings.comparisons import ComparisonFindings, Rival
from workbench.comparing.findings.ratios import Ratio
from workbench.comparing.pages.notes import caveats, depth_note, diagnosis_note
from workbench.comparing.pages.ratio_tables import oracle_table
from workbench.comparing.pages.recipe import setup_line
from workbench.comparing.pages.trees import counter_blocks, yardstick_blocks
from workbench.decisions.rulings import Action
from workbench.measure.paired import Plies
from workbench.reports.page import Answer, Block, Table, hints_for, plural, table, time_cell
from workbench.rows import Row

COLUMNS = {
    "suite": ("suite", ""),
    "orderer": ("", ""),
    "depth": ("depth", "s"),
    "nodes": ("nodes (95% interval)", "s"),
    "deeper": ("plies deeper (95% interval)", "s"),
    "misses": ("misses", "+z.0%"),
    "time": ("time (95% interval)", "s"),
    "played": ("Elo in games", "s"),
    "action": ("advice", ""),
}
# What to do with a rival. `KEEP` is the advice to keep the baseline, and so to drop the rival.
ACTIONS = {
    Action.USE: "use",
    Action.DEEPEN: "other depths",
    Action.PLAY: "play",
    Action.TEST: "other positions",
    Action.FINISH: "cut off",
    Action.KEEP: "drop",
    Action.MEND: "mend",
}


def _plies_text(plies: Plies) -> str:
    if math.isnan(plies.low):
        return f"{plies.gain:+z.2f}"
    return f"{plies.gain:+z.2f} ({plies.low:+z.2f} to {plies.high:+z.2f})"


def _cells(ratio: Ratio) -> Row:
    cells: Row = {"time": time_cell(ratio.time)}
    if ratio.deeper:
        cells["deeper"] = _plies_text(ratio.deeper)
    else:
        cells["nodes"] = str(ratio.nodes)
    if ratio.misses:
        cells["misses"] = ratio.misses.ratio - 1
    return cells


def _pooled_cells(rival: Rival) -> Row:
    cells = _cells(rival.pooled)
    if rival.checks.matches:
        cells["played"] = rival.checks.matches[-1].evidence.elo_cell
    return cells


def _table_of_depths(rival: Rival) -> Table:
    rows = [_cells(ratio) | {"depth": str(ratio.depth)} for ratio in rival.by_depth]
    rows.append(_pooled_cells(rival) | {"depth": "all"})
    return table(rows, COLUMNS)


def _table_of_rivals(findings: ComparisonFindings) -> Table:
    decisions = decide_each(findings)
    rows = []
    for rival in findings.ranked:
        row = _pooled_cells(rival) | {"orderer": rival.name}
        if len(findings.rivals) > 1 and not findings.is_ablation:
            row["action"] = ACTIONS[decisions[rival.name].action]
        rows.append(row)
    return table(rows, COLUMNS)


def _table_of_suites(findings: ComparisonFindings) -> Table:
    rows = []
    for ratio in findings.by_suite:
        rows.append(_cells(ratio) | {"suite": ratio.ours.suite, "orderer": ratio.orderer, "depth": str(ratio.depth)})
    return table(rows, COLUMNS, "suites")


def comparison_answer(findings: ComparisonFindings) -> Answer:
    first, *others = findings.rivals.values()
    blocks: list[Block] = [_table_of_suites(findings)] if findings.by_suite else []
    if others or len(first.by_depth) == 1:
        blocks.append(_table_of_rivals(findings))
    else:
        blocks.append(_table_of_depths(first))
    blocks += counter_blocks(findings.counts)
    if not others:
        blocks += [f"An earlier, smaller match: {match.evidence}." for match in first.checks.matches[:-1]]
    blocks += [rival.checks.matches[-1].caveat for rival in findings.rivals.values() if rival.checks.matches]
    decision = decide_all(findings)
    blocks += [*yardstick_blocks(findings.counts), *caveats(findings), diagnosis_note(findings)]
    if decision.action != Action.DEEPEN:  # which says so itself
        blocks.append(depth_note(findings))
    if findings.with_oracle:
        blocks.append(oracle_table(findings.with_oracle))
    rivals = plural(len(findings.rivals), "orderer") if others else first.name
    setup = f"{rivals} against {findings.baseline}: {setup_line(findings.counts.setup)}"
    return Answer(setup, blocks, decision, hints_for(decision))
