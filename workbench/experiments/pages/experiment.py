"""The report of an experiment. It leads with the effects of the factors if there are any, and else with the cells."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from workbench.experiments.findings import ExperimentNotes
from workbench.experiments.joining import Joined
from workbench.experiments.pages import effects
from workbench.experiments.pages.cells import MOST_AT_A_GLANCE, MOST_ON_A_PAGE, Cells, recurring_changes
from workbench.experiments.ranking import Ranking
from workbench.reports.page import Answer, Block, Chart, Facts, Page, Table, plural
from workbench.runs import layout

MOST_FAILURES = 3  # in an answer
LINES_AROUND_A_TABLE = 4  # its caption, its header and two blank lines


@dataclass(frozen=True)
class Shown:
    """What the report shows of an experiment. None of it holds a build's shell command or a whole path."""

    notes: ExperimentNotes
    finished: int  # cells
    failures: dict[str, str]  # the cause, by the cell's name
    summary: Joined
    ranking: Ranking
    changes: pd.DataFrame


def _progress(shown: Shown) -> str:
    """Say how many cells there are, unless all have finished."""
    if shown.finished == len(shown.notes.cells):
        return ""
    sentence = f"{shown.finished:,} of {plural(len(shown.notes.cells), 'cell')} finished"
    return f"{sentence}, and {len(shown.failures):,} failed." if shown.failures else f"{sentence}."


def _split(blocks: Iterable[Block], room: int) -> tuple[list[Block], list[Block]]:
    """Return the tables that fit into so many rows of the answer, and the others."""
    in_answer: list[Block] = []
    below: list[Block] = []
    for block in blocks:
        if isinstance(block, Table) and len(block.rows) > room:
            below.append(block)
        elif isinstance(block, Table) and block.rows:
            in_answer.append(block)
            room -= len(block.rows) + LINES_AROUND_A_TABLE
    return in_answer, below


def experiment_page(shown: Shown, folder: Path) -> Page:
    cells = Cells(shown.summary, shown.notes.names)
    of_studies = [*cells.spread_over_seeds(), *recurring_changes(shown.changes)]
    figure: Chart | None
    if shown.ranking.designs:
        sentence, *further = effects.paragraphs(shown.ranking)
        figure = effects.figure(shown.ranking)
        in_answer = effects.answer_blocks(shown.ranking)
        sections = effects.sections(shown.ranking)
        sections["The cells"] = [cells.table(MOST_ON_A_PAGE), *of_studies]
    else:
        sentence = cells.sentence()
        further = []
        figure = cells.chart()
        in_answer, below = _split([cells.table(MOST_AT_A_GLANCE), *of_studies], MOST_AT_A_GLANCE)
        sections = {"The cells": below}
    in_answer += [f"{name} failed: {cause}" for name, cause in list(shown.failures.items())[:MOST_FAILURES]]

    folders = {cell.name: f"{layout.CELLS}/{cell.folder}" for cell in shown.notes.cells if cell.folder}
    sections["Failed cells"] = [Facts(shown.failures)] if shown.failures else []
    sections["The cells' own runs"] = [Facts(folders)] if folders else []
    description = shown.notes.description
    hints = [f"In {folder}: report.html, summary.csv, effects.csv. --details prints every table."]
    answer = Answer(description, in_answer, f"{_progress(shown)} {sentence}".strip(), hints, further)
    return Page(description, answer, sections=sections, figure=figure)
