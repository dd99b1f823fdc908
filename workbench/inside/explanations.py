"""An explanation's sentences and tables: within a terminal's width, or in a notebook beside the board."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from workbench.reports.page import Block, Table, table
from workbench.reports.pictures import arrows_svg
from workbench.reports.writers import as_fragment
from workbench.rows import as_text

if TYPE_CHECKING:
    from pandas import DataFrame

Part: TypeAlias = "str | DataFrame"

FIRST = ("san", "tried", "nodes", "other_tried", "other_nodes", "rule", "other_rule", "score")
SPENDING = ("tried", "nodes", "other_tried", "other_nodes")
GAME_OVER = "The game is over: there is no legal move."
EARLIER_SCORES = (
    "The scores are those from before the last iteration. Searching the hash move first can change the other "
    "moves' scores."
)
NARROWEST = 60
LONGEST_CELL = 40


class Picture(NamedTuple):
    svg: str
    notes: list[str]


def _telling(frame: "DataFrame") -> "DataFrame":
    """Without the columns that hold nothing."""
    return frame.drop(
        columns=[name for name in frame if name == "move" or frame[name].dropna().astype(str).eq("").all()]
    )


def along_a_line(story: str, path: "DataFrame", visits: "DataFrame", moves: "DataFrame") -> Iterator[Part]:
    """The moves that were never scored are only named."""
    if len(path):
        yield from ("Each move of the line, at the node where it is played:", _telling(path))
    if len(visits) > 1:
        yield from ("The visits to the end of the line:" if len(path) else "The visits to the root:", _telling(visits))
    yield story
    unscored = moves.rule.eq("") & moves.filter(["tried", "other_tried"]).isna().all(axis=1)
    if len(moves):
        yield _telling(moves[~unscored])
    for (outcome, rule), group in moves[unscored].groupby(["outcome", "pruned_by"], sort=False):
        fate = f"Skipped by {rule}, and never generated" if outcome == "skipped" else "Never generated"
        yield f"{fate}: {' '.join(group.san)}"


def _columns_within(frame: "DataFrame", width: int) -> Iterator[str]:
    """As many tables as the columns need. Each begins with the move."""
    key = ["san"] if "san" in frame else []
    names = [name for name in ("move", "san", *SPENDING) if name in frame and key]
    shown: list[str] = []
    for name in dict.fromkeys([*names, *map(str, frame)]):
        if shown and max(map(len, as_text(frame[[*shown, name]]).splitlines())) > width:
            yield as_text(frame[shown])
            shown = list(key)
        shown.append(name)
    yield as_text(frame[shown])


def _cut(cell: object) -> object:
    return f"{cell[: LONGEST_CELL - 3]}..." if isinstance(cell, str) and len(cell) > LONGEST_CELL else cell


def as_terminal_text(parts: Sequence[Part]) -> str:
    """For 80 columns, where there is no terminal to ask."""
    width = max(shutil.get_terminal_size().columns, NARROWEST)
    text = ""
    for part in parts:
        if isinstance(part, str):
            text += textwrap.fill(part, width, break_on_hyphens=False) + ("\n" if part else "")
        else:
            words = {str(name): part[name].map(_cut) for name in part if part[name].dtype.kind == "O"}
            text += "\n\n".join(_columns_within(part.assign(**words), width)) + "\n\n"
    return text.rstrip()


def _table(frame: "DataFrame", against: str | None) -> Table:
    first = [name for name in FIRST if name in frame and "san" in frame]
    headings = {name: "move" if name == "san" else name.replace("other_", f"{against}: ") for name in first}
    headings |= {str(name): str(name) for name in frame if name not in (*first, "move")}
    formats = {"i": ",d", "f": ",.0f"}
    frame = frame.sort_values("tried", kind="stable") if "tried" in frame and "outcome" not in frame else frame
    return table(frame, {name: (text, formats.get(frame[name].dtype.kind, "")) for name, text in headings.items()})


def first_moves(frame: "DataFrame", fen: str, against: str | None) -> Picture:
    def first(column: str) -> list[str]:
        return (frame.dropna(subset=column).sort_values(column) if column in frame else frame).move.tolist()[:3]

    ours = first("tried")
    theirs = [move for move in first("other_tried") if move not in ours] if against else []
    notes = ["The blue arrows show the first moves in the order. Later moves have fainter arrows."] if ours else []
    notes += [f"The orange arrows show the moves that only {against} tries this early."] if theirs else []
    return Picture(arrows_svg(fen, ours, theirs), notes)


def as_notebook_html(title: str, parts: Sequence[Part], picture: Picture, notes: list[str], against: str | None) -> str:
    """The last part, where two orderers part, comes first."""
    blocks: list[Block] = [it if isinstance(it, str) else _table(it, against) for it in (parts[-1], *parts[:-1])]
    return as_fragment([*blocks, " ".join(picture.notes + notes)], title, picture=picture.svg)
