"""Many runs at once: an index of all below a folder, or a few side by side."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

from workbench.errors import InputError
from workbench.reports.page import Answer, Block, Page, plural, table
from workbench.results import reporting
from workbench.results.loading import load_result, state_of
from workbench.results.reporting import Card
from workbench.results.result import Result

PART = re.compile(r"match-[0-9a-f]{8}|nodes-\d+")  # of the run in the folder above
COLUMNS = ("run", "when", "question", "setup", "state", "decision", "reason", "folder")
INDEX = {name: (name, "") for name in ("run", "when", "question", "state", "decision")}


def folders_below(top: Path) -> Iterator[Path]:
    for place, inner, _ in os.walk(top):
        is_run = reporting.is_run(Path(place))
        inner[:] = sorted(it for it in inner if not it.startswith(".") and not (is_run and PART.fullmatch(it)))
        if is_run:
            yield Path(place)


def page_in(folder: Path) -> Page:
    result = load_result(folder)
    return (
        reporting.page_of(result, folder, state_of(result, folder))
        if folder.is_dir()
        else reporting.page_of(result, None)
    )


def _card(folder: Path) -> Card:
    if folder.is_dir() and (card := reporting.read_card(folder)):
        return card
    card = reporting.card_of(page_in(folder))
    with suppress(InputError):  # it only saves time
        if folder.is_dir() and card["state"] != "running":
            reporting.write_card(card, folder)
    return card


def _row(folder: Path, name: str) -> dict[str, Any]:
    row: dict[str, Any] = {"run": name, "folder": str(folder)}
    try:
        changed = max(path.stat().st_mtime for path in reporting.data_files(folder) or [folder])
        row["when"] = datetime.fromtimestamp(int(changed))
        return row | _card(folder)
    except Exception as error:  # whatever is wrong with one run, the others are listed
        return row | {"state": "damaged", "reason": str(error)}


@dataclass(eq=False, repr=False)
class Runs(Result):
    """`frame` has a row a run. The `reason` of a `damaged` one is the cause."""

    _side_by_side: bool = False
    _home: Path = Path()  # of the page, from which its links lead

    @classmethod
    def of(cls, sources: Sequence[Path]) -> Self:
        """One folder is searched for runs, and the newest comes first. Several are each a run, and keep their order."""
        import pandas as pd

        named = {it: str(it) for it in sources}
        if len(sources) == 1:
            named = {it: it.relative_to(sources[0]).as_posix() for it in folders_below(sources[0])}
        frame = pd.DataFrame([_row(*it) for it in named.items()], columns=COLUMNS).astype({"when": "datetime64[s]"})
        frame = frame if len(sources) > 1 else frame.sort_values("when", ascending=False, kind="stable")
        return cls(frame.reset_index(drop=True), len(sources) > 1)

    def _link(self, folder: str) -> str:
        report = Path(folder, reporting.REPORT)
        return quote(os.fsencode(Path(os.path.relpath(report, self._home)))) if report.is_file() else ""

    def _page(self) -> Page:
        rows = self.frame.astype({"when": str}).fillna("")
        rows = rows.assign(when=rows.when.str[:16], decision=rows.decision.where(rows.decision != "", rows.reason))
        shown = replace(table(rows, INDEX, "runs"), links=list(map(self._link, rows.folder)))
        states = ", ".join(f"{count:,} {state}" for state, count in rows.state.value_counts().items())
        summed = f"{plural(len(rows), 'run')}: {states}." if len(rows) else "There is no run here."
        if not self._side_by_side:
            return Page("All runs", Answer("The newest is first.", [shown] if len(rows) else [], summed))
        pages = {it.run: page_in(Path(it.folder)) for it in rows.itertuples() if it.state != "damaged"}
        charts = [
            replace(it.figure, title=name, caption=f"{it.answer.setup} {it.answer.reason}")
            for name, it in pages.items()
            if it.figure
        ]
        sections: dict[str, list[Block]] = {
            name: [it.answer.setup, *it.answer.blocks, str(it.answer.decision)] for name, it in pages.items()
        }
        return Page(f"{len(rows)} runs side by side", Answer("", [shown, charts], summed), sections=sections)
