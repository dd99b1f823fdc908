"""An explanation in a notebook: the board with the first moves as arrows, beside each move's rule and terms."""

from typing import TYPE_CHECKING

from workbench.reports.page import Block, Table, as_fragment, table
from workbench.reports.pictures import arrows_svg

if TYPE_CHECKING:
    from pandas import DataFrame

FIRST = ("san", "tried", "nodes", "other_tried", "other_nodes", "rule", "other_rule", "score")


def _table(frame: "DataFrame", against: str | None) -> Table:
    headings = {name: name.replace("other_", f"{against}: ") for name in FIRST if name in frame} | {"san": "move"}
    headings |= {name: name for name in frame if name not in (*FIRST, "move")}
    formats = {"i": ",d", "f": ",.0f"}
    return table(frame, {name: (text, formats.get(frame[name].dtype.kind, "")) for name, text in headings.items()})


def as_notebook_html(
    frame: "DataFrame", fen: str, orderer: str, depth: int | None, against: str | None, parting: str | None
) -> str:
    if frame.empty:
        return as_fragment(["The game is over: there is no legal move."], picture=arrows_svg(fen, []))
    frame = frame.sort_values("tried") if "tried" in frame else frame
    ours = frame.move.tolist()[:3]
    theirs = [move for move in frame.sort_values("other_tried").move[:3] if move not in ours] if against else []
    notes = ["The blue arrows are the first moves, the first the strongest."]
    notes += [f"The orange ones are those that only {against} tries so early."] if theirs else []
    notes += ["Scores are from before that iteration; the hash move's search can change them."] if depth else []
    title = f"{orderer}, " + (f"in the last iteration of a search to depth {depth}" if depth else "with empty memory")
    blocks: list[Block] = [parting or "", _table(frame, against), " ".join(notes)]
    return as_fragment(blocks, title, picture=arrows_svg(fen, ours, theirs))
