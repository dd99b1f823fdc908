"""A run's report.html, and beside it the card from which an index of many runs is made quickly."""

import json
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from workbench.files import write_whole
from workbench.reports.page import Page
from workbench.reports.writers import as_html
from workbench.runs import layout, storing

FORMAT = 2


def _stamp(folder: Path) -> list[int]:
    """Of the work alone: the header changes when a run ends, after its report is written."""
    return [zlib.crc32(path.read_bytes()) for path in layout.data_files(folder) if path.name != layout.HEADER]


@dataclass(frozen=True)
class Card:
    question: str
    setup: str
    state: str
    decision: str
    reason: str

    @classmethod
    def of(cls, page: Page) -> Self:
        answer = page.answer
        decision = "" if isinstance(answer.decision, str) else answer.decision.advice
        return cls(page.title, answer.setup, page.state, decision, answer.reason)

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        """None where there is none that still holds."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            stored = json.loads((folder / layout.CARD).read_bytes())
            if stored["format"] == FORMAT and stored["stamp"] == _stamp(folder):
                return storing.from_document(cls, stored)
        return None

    def write(self, folder: Path) -> None:
        document = {"format": FORMAT, **storing.as_document(self), "stamp": _stamp(folder)}
        write_whole(folder / layout.CARD, json.dumps(document) + "\n")


def write_report(page: Page, folder: Path, with_card: bool = True) -> Path:
    write_whole(folder / layout.REPORT, as_html(page))
    if with_card:
        Card.of(page).write(folder)
    return folder / layout.REPORT
