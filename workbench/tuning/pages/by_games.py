"""The report of a study by games."""

from typing import TYPE_CHECKING

from workbench.decisions.evidence import spelled
from workbench.matches.page import held_out_text
from workbench.reports.page import Answer, Block, Page, Table, chart, plural, table
from workbench.runs import storing
from workbench.tuning.findings import WORTH, Change, FindingsByGames
from workbench.tuning.pages import common

if TYPE_CHECKING:
    from pandas import DataFrame

VALUES = {"name": ("", ""), "start": ("start", "s"), "best": ("end", "s"), "moved": ("by more than chance", "")}
MOST_VALUES = 8  # in an answer


def _value_table(changes: list[Change], moved: list[str] | None) -> Table:
    rows = []
    for change in changes:
        row = {"name": change.name, "start": spelled(change.start), "best": spelled(change.best)}
        if moved is not None:
            row["moved"] = "yes" if change.name in moved else "no"
        rows.append(row)
    return table(rows, VALUES)


def _answer(findings: FindingsByGames) -> Answer:
    moved = findings.moved or []
    changes = sorted(findings.changes, key=lambda change: change.name not in moved)
    blocks: list[Block] = [_value_table(changes[:MOST_VALUES], findings.moved)] if changes else []
    if len(changes) > MOST_VALUES:
        blocks.append(f"{len(changes) - MOST_VALUES} more values changed.")
    if needed := findings.games_needed:
        value = f"a parameter that plays {WORTH} Elo better when it is shifted one way than the other"
        blocks.append(f"A study like this needs about {needed:,} games to detect {value}.")
    if findings.test:
        blocks += [held_out_text("The test match", findings.test), findings.test.caveat]
    method = f"SPSA over {plural(findings.trials.games, 'game')} at {findings.limit}"
    return common.answer_of(findings, method, blocks)


def page(findings: FindingsByGames, steps: "DataFrame", experiment: str) -> Page:
    """`steps` has the rows of trials.csv, and `experiment` is the text of experiment.toml."""
    caption = "Each parameter's value during the study. A parameter that matters settles, and the others wander."
    figure = chart("Over the games", caption, "progress", steps, storing.as_document(findings))
    sections = {"What changed": common.change_blocks(findings, [])}
    made = Page(common.title_of(findings), _answer(findings), sections=sections, figure=figure)
    return common.completed(findings, made, experiment)
