"""A report as plain blocks, which are then written as a web page, a notebook's output, Markdown or LaTeX."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.judging.decision import Action, Decision
from workbench.reports import markup, pictures
from workbench.reports.markup import markdown_text, tidy
from workbench.rows import Row, cells_of

if TYPE_CHECKING:
    from jinja2 import Environment
    from matplotlib.axes import Axes
    from pandas import DataFrame

Columns = Mapping[str, tuple[str, str]]  # the heading and the number format of each
VERDICTS = ("verdict",)  # the columns that are shown as badges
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
        return "\n".join(markup.text_table(self.header, self.rows, self.kinds))

    def to_markdown(self) -> str:
        return markup.markdown_table(self.header, self.rows, self.kinds)

    def to_latex(self, caption: str | None = None) -> str:
        """A `table` float with the label `tab:NAME`. It needs the packages booktabs and graphicx."""
        caption = self.caption if caption is None else caption
        return markup.latex_table(self.header, self.rows, self.kinds, caption, self.name)

    def _repr_html_(self) -> str:
        return as_fragment([self])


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


def table(rows: "DataFrame | list[Row]", columns: Columns, name: str = "", caption: str = "") -> Table:
    """A column that is absent or empty is left out. Only a table with a name is among a result's `tables`."""
    found = {
        key: [row.get(key) for row in rows] if isinstance(rows, list) else cells_of(rows[key]) if key in rows else []
        for key in columns
    }
    shown = {key: how for key, how in columns.items() if any(cell is not None for cell in found[key])}
    cells = [["" if cell is None else format(cell, spec) for cell in found[key]] for key, (_, spec) in shown.items()]
    kinds = ["verdict" if key in VERDICTS else "number" if spec else "name" for key, (_, spec) in shown.items()]
    return Table([heading for heading, _ in shown.values()], list(zip(*cells, strict=True)), kinds, name, caption)


def chart(title: str, caption: str, figure: str, *data: object, **options: object) -> Chart:
    """By the figure's name, so that matplotlib loads only if it is drawn."""

    def draw(ax: "Axes | None") -> "Axes":
        from workbench.reports import figures

        return getattr(figures, figure)(*data, ax=ax, **options)

    return Chart(title, caption, draw)


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def interval(low: float, high: float) -> str | None:
    if not low > 0:  # there is none
        return None
    digits = 4 if 0 < high - low < 0.003 else 3  # or its ends would look alike
    return f"{low:.{digits}f} to {high:.{digits}f}" if high < 1e4 else f"{low:.2g} to {high:.2g}"


def kind_of(block: Block) -> str:
    return f"{type(block[0]).__name__}s" if isinstance(block, list) else type(block).__name__


@cache
def _templates() -> "Environment":
    import jinja2

    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.globals |= {"kind_of": kind_of, "pictures": pictures, "zip": zip}
    return environment


def as_html(page: Page) -> str:
    """One file that needs no other."""
    return tidy(_templates().get_template("report.html").render(page=page))


def as_fragment(blocks: Iterable[Block], lead: Answer | str = "", picture: str = "") -> str:
    """For a notebook, perhaps with an SVG picture beside the blocks."""
    template = _templates().get_template("fragment.html")
    return tidy(
        template.render(blocks=blocks, lead=Answer("", [], lead) if isinstance(lead, str) else lead, picture=picture)
    )


def _markdown(block: Block) -> str:
    match block:
        case str():
            return markdown_text(block)
        case Table():
            return "\n\n".join(filter(None, [markdown_text(block.caption), block.to_markdown()]))
        case Facts(values):
            return "\n".join(f"- {markdown_text(name)}: {markdown_text(value)}" for name, value in values.items())
        case Listing(title, text):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            return (f"{markdown_text(title)}\n\n" if title else "") + f"{fence}\n{text.strip()}\n{fence}"
    diagrams = [item for item in block if isinstance(item, Diagram)]
    return "\n".join(
        f"- {markdown_text(': '.join([item.title, '; '.join([*item.lines, item.fen])]))}" for item in diagrams
    )


def as_markdown(page: Page) -> str:
    """For a pull request: the answer, then the other sections folded. It has no figures."""
    advice = f"**{markdown_text(page.answer.advice)}** " if page.answer.advice else ""
    parts = [f"### {markdown_text(page.title)}", page.remark, advice + markdown_text(page.answer.reason)]
    parts += [*map(markdown_text, page.notes), *map(_markdown, [page.answer.setup, *filter(None, page.answer.blocks)])]
    for heading, blocks in page.details.items():
        if not all(kind_of(block) in ("Charts", "str") for block in blocks):
            parts += [f"<details><summary>{heading}</summary>", *map(_markdown, blocks), "</details>"]
    return tidy("\n\n".join(filter(None, parts)) + "\n")


def as_latex(page: Page) -> str:
    """Every table, for a paper. The title, the decision and the notes are comments."""
    head = [
        *map(markup.latex_comment, [f"{page.title} {page.remark}", str(page.answer.decision), *page.notes]),
        markup.PACKAGES,
    ]
    return "\n\n".join(["\n".join(head), *(table.to_latex() for table in page.tables.values())]) + "\n"
