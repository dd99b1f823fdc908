"""A report as plain blocks, which are then written as a web page, a notebook's output, Markdown or LaTeX."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import TYPE_CHECKING, Any

from workbench.decisions.decision import Decision
from workbench.decisions.rulings import Action
from workbench.measure.estimates import Estimate
from workbench.reports import markup
from workbench.reports.web import rendered
from workbench.rows import Row, cells_of, text_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

Columns = Mapping[str, tuple[str, str]]  # the heading and the number format of each
TOO_EARLY = "There is no decision yet. Until the run ends, a lead can come and go by chance."
STATES = {"running": "This run is still going.", "stopped": "This run was stopped before its end."}


@dataclass
class Table:
    """One of a report's tables, with its cells as the report spells them."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    kinds: Sequence[str]  # of each column: name, number or verdict
    name: str = "table"
    caption: str = ""
    grouped: bool = False  # on a web page, each first cell heads the rows that share it
    links: Sequence[str] = ()  # on a web page, the relative address of each first cell, or ""

    def groups(self) -> dict[str, list[Sequence[str]]]:
        return {name: [row[1:] for row in rows] for name, rows in groupby(self.rows, lambda row: row[0])}

    def to_text(self) -> str:
        """With its columns lined up, for a forum's code block."""
        return text_table(self.header, self.rows, [kind == "number" for kind in self.kinds], markup.WIDTH)

    def to_markdown(self) -> str:
        return markup.markdown_table(self.header, self.rows, self.kinds)

    def to_latex(self, caption: str | None = None) -> str:
        """A `table` float with the label `tab:NAME`. It needs the packages booktabs and graphicx."""
        if caption is None:
            caption = self.caption or f"The {self.name}."
        return markup.latex_table(self.header, self.rows, self.kinds, caption, self.name)

    def _repr_html_(self) -> str:
        return rendered("fragment.html", blocks=[self], lead=Answer("", [], ""), picture="")


@dataclass
class Chart:
    title: str
    caption: str
    draw: Callable[["Axes | None"], "Axes"]


@dataclass
class Diagram:
    title: str
    lines: Sequence[str]
    fen: str
    move: str = ""


@dataclass
class Listing:
    title: str  # one with a title is folded
    text: str


@dataclass
class Facts:
    values: Mapping[str, str]


Block = str | Table | Listing | Facts | list[Chart] | list[Diagram]


@dataclass
class Answer:
    """What a result says at a glance: in a terminal, in a notebook, and at the head of its report."""

    setup: str  # in a line
    blocks: list[Block]  # one table, and what must be known to trust it
    decision: Decision | str  # or, where there is nothing to decide, a sentence
    hints: Sequence[str] = ()  # of flags and files, for a terminal alone
    further: Sequence[str] = ()  # paragraphs after the decision's, where one paragraph would be too long

    @property
    def reason(self) -> str:
        return self.decision if isinstance(self.decision, str) else self.decision.reason

    @property
    def advice(self) -> str:
        return "" if isinstance(self.decision, str) else f"Decision: {self.decision.advice}."

    @property
    def tone(self) -> str:
        """The colour of the advice."""
        if isinstance(self.decision, str) or self.decision.action not in (Action.USE, Action.KEEP, Action.MEND):
            return ""
        return "gain" if self.decision.action == Action.USE else "loss" if self.decision.worse else ""


@dataclass
class Page:
    title: str  # the question
    answer: Answer
    summary: list[Block] = field(default_factory=list)  # the answer's figures in full
    sections: dict[str, list[Block]] = field(default_factory=dict)
    notes: Sequence[str] = ()  # the user's own paragraphs
    figure: Chart | None = None  # the one that shows the decision
    state: str = "finished"  # or running, which makes a browser load it again; or stopped

    def headed(self, title: str | None = None, notes: str | Sequence[str] | None = None) -> "Page":
        """With the user's title and notes, where they are given. An empty line parts paragraphs."""
        texts = self.notes if notes is None else [notes] if isinstance(notes, str) else notes
        paragraphs = [part.strip() for text in texts for part in re.split(r"\n\s*\n", text) if part.strip()]
        return replace(self, title=title or self.title, notes=paragraphs)

    @property
    def remark(self) -> str:
        """On a run that is not finished."""
        return STATES.get(self.state, "")

    def in_state(self, state: str) -> "Page":
        """A run that is still going decides nothing."""
        answer = replace(self.answer, decision=TOO_EARLY, further=()) if state == "running" else self.answer
        return replace(self, answer=answer, state=state)

    def _blocks(self) -> list[Block]:
        first = [self.figure] if self.figure else []
        return [first, *self.answer.blocks, *(block for blocks in self.details.values() for block in blocks)]

    @property
    def details(self) -> dict[str, list[Block]]:
        """The sections that have anything to show, by their headings."""
        sections = {"The figures in full": self.summary} | self.sections
        return {heading: shown for heading, blocks in sections.items() if (shown := list(filter(None, blocks)))}

    @property
    def tables(self) -> dict[str, Table]:
        return {block.name: block for block in self._blocks() if isinstance(block, Table) and block.name}

    @property
    def charts(self) -> dict[str, Chart]:
        """Each under a name that suits a file."""
        charts: dict[str, Chart] = {}
        for item in (item for block in self._blocks() if isinstance(block, list) for item in block):
            if isinstance(item, Chart):
                name = re.sub(r"[^a-z0-9]+", "-", item.title.lower().replace("'", "")).strip("-")[:80]
                charts[f"{name}-{len(charts)}" if name in charts else name] = item
        return charts


def _column(rows: "DataFrame | list[Row]", key: str) -> list[Any]:
    if isinstance(rows, list):
        cells = [row.get(key) for row in rows]
        return [None if isinstance(cell, float) and math.isnan(cell) else cell for cell in cells]
    return cells_of(rows[key]) if key in rows else []


def table(rows: "DataFrame | list[Row]", columns: Columns, name: str = "", caption: str = "") -> Table:
    """Make a table of the rows. A column that is absent or empty is left out.

    Only a table with a name is among a result's `tables`.
    """
    header = []
    kinds = []
    cells = []
    for key, (heading, spelling) in columns.items():
        values = _column(rows, key)
        if any(value is not None for value in values):
            header.append(heading)
            kinds.append("verdict" if key == "verdict" else "number" if spelling else "name")
            cells.append(["" if value is None else format(value, spelling) for value in values])
    return Table(header, list(zip(*cells, strict=True)), kinds, name, caption)


def chart(title: str, caption: str, figure: str, *data: object, **options: object) -> Chart:
    """Make a chart from the name of a function in `figures`, so that matplotlib loads only if it is drawn."""

    def draw(ax: "Axes | None") -> "Axes":
        from workbench.reports import figures

        return getattr(figures, figure)(*data, ax=ax, **options)

    return Chart(title, caption, draw)


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def interval(low: float | None, high: float | None) -> str | None:
    if low is None or high is None or not low > 0:  # NaN stands for no interval too
        return None
    digits = 4 if 0 < high - low < 0.003 else 3  # or its ends would look alike
    return f"{low:.{digits}f} to {high:.{digits}f}" if high < 1e4 else f"{low:.2g} to {high:.2g}"


def hints_for(decision: Decision) -> list[str]:
    """Say which option does what the decision of a comparison or a study asks for."""
    if decision.advice == Action.PLAY and decision.basis != "games":
        return ["To let games decide, repeat the command with --confirm."]
    if decision.action == Action.FINISH:
        return ["--search max_nodes=N sets the node budget. A smaller --depth needs fewer nodes."]
    return []


def time_cell(time: Estimate) -> str | None:
    """A change in time, in whole percent, since it is never known more finely."""
    if math.isnan(time.ratio):
        return None
    ends = f" ({100 * (time.low - 1):+z.0f} to {100 * (time.high - 1):+z.0f})" if time.low and time.high else ""
    return f"{time.ratio - 1:+z.0%}{ends}"


def estimate_row(estimate: Estimate) -> Row:
    """The cells of an estimate, for a table or a figure. `change` has them all in one."""
    return {
        "positions": estimate.positions,
        "ratio": estimate.ratio,
        "low": estimate.low,
        "high": estimate.high,
        "verdict": estimate.verdict,
        "interval": interval(estimate.low, estimate.high),
        "change": str(estimate),
    }
