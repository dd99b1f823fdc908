"""Many runs at once: an index of all below a folder, or a few side by side."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

from workbench import documents
from workbench.browsing.loading import load_result, page_of
from workbench.errors import InputError
from workbench.reports.page import Answer, Block, Page, plural, table
from workbench.reports.result import Rows
from workbench.rows import frame_of
from workbench.runs import layout
from workbench.runs.cards import Card
from workbench.runs.run import Run

COLUMNS = ("run", "when", "question", "setup", "state", "decision", "reason", "folder")
INDEX = {name: (name, "") for name in ("run", "when", "question", "state", "decision")}


def _parts_of_run(folder: Path, names: list[str]) -> list[str] | None:
    """Pick the names that belong to the run in a folder. Return None if it holds no run, not even a damaged one."""
    try:
        run = Run.read(folder)
    except InputError:
        return []
    return [name for name in names if layout.is_reserved(run.header.kind, name)] if run else None


def folders_below(top: Path) -> Iterator[Path]:
    """The runs, but not the folders that are parts of one."""
    for place, inner, _ in os.walk(top):
        parts = _parts_of_run(Path(place), inner)
        inner[:] = sorted(name for name in inner if not name.startswith(".") and name not in (parts or ()))
        if parts is not None:
            yield Path(place)


def page_in(folder: Path) -> Page:
    return page_of(load_result(folder), folder)


def _card(folder: Path) -> Card:
    run = Run.read(folder) if folder.is_dir() else None
    card = run and Card.read(folder)
    if run and card and (card.state == run.state or (card.state, run.state) == ("stopped", "finished")):
        return card
    card = Card.of(page_in(folder))
    with suppress(InputError):  # it only saves time
        if run and card.state != "running":
            card.write(folder)
    return card


def _row(folder: Path, name: str) -> dict[str, Any]:
    row: dict[str, Any] = {"run": name, "folder": str(folder)}
    try:
        changed = max(path.stat().st_mtime for path in layout.data_files(folder) or [folder])
        row["when"] = datetime.fromtimestamp(int(changed))
        return row | asdict(_card(folder))
    except Exception as error:  # whatever is wrong with one run, the others are listed
        return row | {"state": "damaged", "reason": str(error)}


@dataclass(frozen=True, eq=False, repr=False)
class Runs(Rows):
    """`frame` has a row a run. The `reason` of a `damaged` one is the cause."""

    _side_by_side: bool = False
    _home: Path = Path()  # of the page, from which its links lead

    def _link(self, folder: str) -> str:
        report = Path(folder, layout.REPORT)
        return quote(os.fsencode(Path(os.path.relpath(report, self._home)))) if report.is_file() else ""

    def _page(self) -> Page:
        rows = self.frame.astype({"when": str}).fillna("")
        rows = rows.assign(when=rows.when.str[:16], decision=rows.decision.where(rows.decision != "", rows.reason))
        shown = replace(table(rows, INDEX, "runs"), links=list(map(self._link, rows.folder)))
        states = ", ".join(f"{count:,} {state}" for state, count in rows.state.value_counts().items())
        summed = f"{plural(len(rows), 'run')}: {states}." if len(rows) else "There is no run here."
        if not self._side_by_side:
            return Page("All runs", Answer("The newest run is first.", [shown] if len(rows) else [], summed))
        pages = {row.run: page_in(Path(row.folder)) for row in rows.itertuples() if row.state != "damaged"}
        charts = [
            replace(page.figure, title=name, caption=f"{page.answer.setup} {page.answer.reason}")
            for name, page in pages.items()
            if page.figure
        ]
        sections: dict[str, list[Block]] = {
            name: [page.answer.setup, *page.answer.blocks, str(page.answer.decision)] for name, page in pages.items()
        }
        return Page(f"{len(rows)} runs side by side", Answer("", [shown, charts], summed), sections=sections)


def list_runs(*folders: str | Path) -> Runs:
    """List saved runs, with a row for each run.

    Given one folder (default: `runs`), list every run below it, the newest first. Given the folders of several runs,
    list those runs in the order given.
    """
    paths = [Path(folder) for folder in folders or ["runs"]]
    for path in paths:
        if not documents.exists(path):
            raise InputError(f"{path}: no such file or folder")
    names = {path: str(path) for path in paths}
    if len(paths) == 1:
        names = {path: path.relative_to(paths[0]).as_posix() for path in folders_below(paths[0])}
    frame = frame_of([_row(path, name) for path, name in names.items()], COLUMNS).astype({"when": "datetime64[s]"})
    if len(paths) == 1:
        frame = frame.sort_values("when", ascending=False, kind="stable")
    return Runs(frame.reset_index(drop=True), len(paths) > 1)
