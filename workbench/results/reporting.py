"""A run's report.html, and beside it the card from which an index of many runs is made quickly."""

import json
import time
import zlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypedDict

from workbench.errors import InputError
from workbench.files import write_whole
from workbench.matches.record import RECORD, score_in
from workbench.reports.matches import elo_chart, game_blocks
from workbench.reports.page import Page, as_html
from workbench.results.result import Result

FORMAT = 1
REPORT, CARD = "report.html", "card.json"
# The files that tell a run's kind, each with the journals that stand for it until it is finished.
KINDS = {
    "study": ("summary.json", "study.log", "spsa.jsonl"),
    "result": ("result.json.gz",),
    "training": ("training.json", "rounds.jsonl"),
    "match": (RECORD, f"nodes-[0-9]*/{RECORD}"),
}
OWN_MATCHES = f"match-????????/{RECORD}"  # that test or confirm a run
SILENCE = 120  # seconds after which a card that says `running` is not believed
TOO_EARLY = "There is no decision yet. Until the run ends, a lead can come and go by chance."


class Card(TypedDict):
    question: str
    setup: str
    state: str
    decision: str
    reason: str


def data_files(folder: Path) -> list[Path]:
    """All that a run's report is made from; none if the folder holds no run."""
    found = [path for patterns in KINDS.values() for pattern in patterns for path in sorted(folder.glob(pattern))]
    return found and [*found, *sorted(folder.glob(OWN_MATCHES)), *folder.glob("trials.csv"), *folder.glob("test.csv")]


def kind_of(folder: Path) -> str | None:
    return next((kind for kind, patterns in KINDS.items() if any(any(folder.glob(it)) for it in patterns)), None)


def is_run(folder: Path) -> bool:
    return bool(kind_of(folder)) or any(folder.glob(OWN_MATCHES))


def stamp(folder: Path) -> list[int]:
    return [zlib.crc32(path.read_bytes()) for path in data_files(folder)]


def page_of(result: Result, folder: Path | None, state: str = "finished") -> Page:
    """With the games of the matches that the run has played in its folder."""
    if (page := result._page()) is None:
        raise InputError("report: expected a count, a comparison, a study, a training or a match")
    records = sorted(folder.glob(OWN_MATCHES), key=lambda path: path.stat().st_mtime) if folder else []
    scores = [score for path in records if (score := score_in(path.parent)).pairs]
    games = {
        "The games of {a} against {b}, at {limit}".format_map(it.row): [str(it), *game_blocks(it)] for it in scores
    }
    figure = elo_chart(scores[-1]) if state == "running" and scores and not scores[-1].is_over else page.figure
    answer = replace(page.answer, decision=TOO_EARLY) if state == "running" else page.answer
    return replace(page, answer=answer, sections=games | page.sections, figure=figure, state=state)


def card_of(page: Page) -> Card:
    answer = page.answer
    decision = "" if isinstance(answer.decision, str) else answer.decision.advice
    return Card(question=page.title, setup=answer.setup, state=page.state, decision=decision, reason=answer.reason)


def _stored(folder: Path) -> tuple[dict[str, object], bool]:
    """The card, and whether a run keeps it fresh."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        stored, age = json.loads((folder / CARD).read_bytes()), time.time() - (folder / CARD).stat().st_mtime
        if stored["format"] == FORMAT and all(isinstance(stored[key], str) for key in Card.__annotations__):
            return stored, stored["state"] == "running" and age < SILENCE
    return {}, False


def is_running(folder: Path) -> bool:
    return _stored(folder)[1]


def read_card(folder: Path) -> Card | None:
    """None where there is none that still holds."""
    stored, is_fresh = _stored(folder)
    if is_fresh or (stored and stored["state"] != "running" and stored.get("stamp") == stamp(folder)):
        return Card(**{key: stored[key] for key in Card.__annotations__})  # type: ignore[typeddict-item]
    return None


def write_card(card: Card, folder: Path) -> None:
    write_whole(folder / CARD, json.dumps({"format": FORMAT, **card, "stamp": stamp(folder)}) + "\n")


def write_report(result: Result, folder: Path, state: str = "finished") -> Path:
    write_whole(folder / REPORT, as_html(page := page_of(result, folder, state)))
    write_card(card_of(page), folder)
    return folder / REPORT
