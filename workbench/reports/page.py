"""A report as plain blocks, which are then written as a web page, as a notebook's output or as Markdown."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.reports import pictures
from workbench.reports.rows import encodable, printable

if TYPE_CHECKING:
    from jinja2 import Environment
    from matplotlib.axes import Axes
    from pandas import DataFrame


@dataclass
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    kinds: Sequence[str]  # of each column: name, number or verdict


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
class Page:
    title: str
    sentence: str
    verdict: str = ""
    summary: list[Block] = field(default_factory=list)  # what a notebook shows
    sections: dict[str, list[Block]] = field(default_factory=dict)


def table(frame: "DataFrame", columns: Mapping[str, tuple[str, str]]) -> Table:
    """`columns` gives each column's heading and number format. One that is absent or empty is left out."""
    import pandas as pd

    shown = {name: how for name, how in columns.items() if name in frame and frame[name].notna().any()}
    cells = [["" if pd.isna(cell) else format(cell, spec) for cell in frame[name]] for name, (_, spec) in shown.items()]
    kinds = ["verdict" if name == "verdict" else "number" if spec else "name" for name, (_, spec) in shown.items()]
    return Table([heading for heading, _ in shown.values()], list(zip(*cells, strict=True)), kinds)


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def kind_of(block: Block) -> str:
    return f"{type(block[0]).__name__}s" if isinstance(block, list) else type(block).__name__


@cache
def _templates() -> "Environment":
    import jinja2

    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.globals |= {"kind_of": kind_of, "pictures": pictures, "zip": zip}
    return environment


def _tidy(text: str) -> str:
    return printable(encodable(text))


def as_html(page: Page) -> str:
    """One file that needs no other."""
    return _tidy(_templates().get_template("report.html").render(page=page))


def as_fragment(blocks: Iterable[Block], sentence: str = "", verdict: str = "", picture: str = "") -> str:
    """For a notebook, perhaps with an SVG picture beside the blocks."""
    template = _templates().get_template("fragment.html")
    return _tidy(template.render(blocks=blocks, sentence=sentence, verdict=verdict, picture=picture))


def _plain(text: str) -> str:
    """Markdown that shows as this text, and mentions nobody."""
    escaped = re.sub(r"[\\`*_\[\]<>|$~&#]|^[-+=]|(?<=^\d)[.)](?= )", r"\\\g<0>", " ".join(text.split()))
    return escaped.replace("@", "@\N{WORD JOINER}")


def _markdown(block: Block) -> str:
    match block:
        case str():
            return _plain(block)
        case Table(header, rows, kinds):
            rule = ["--:" if kind == "number" else "---" for kind in kinds]
            lines = [map(_plain, header), rule, *(map(_plain, row) for row in rows)]
            return "\n".join(f"| {' | '.join(line)} |" for line in lines)
        case Facts(values):
            return "\n".join(f"- {_plain(name)}: {_plain(value)}" for name, value in values.items())
        case Listing(title, text):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            return (f"{_plain(title)}\n\n" if title else "") + f"{fence}\n{text.strip()}\n{fence}"
    diagrams = [item for item in block if isinstance(item, Diagram)]
    return "\n".join(f"- {_plain(': '.join([item.title, '; '.join([*item.lines, item.fen])]))}" for item in diagrams)


def as_markdown(page: Page) -> str:
    """For a pull request: the verdict and its table, then the other sections folded. It has no figures."""
    verdict = f"**{_plain(page.verdict.capitalize())}.** " if page.verdict else ""
    parts = [f"### {_plain(page.title)}", verdict + _plain(page.sentence), *map(_markdown, page.summary)]
    for heading, blocks in page.sections.items():
        if not all(kind_of(block) in ("Charts", "str") for block in blocks if block):
            parts += [f"<details><summary>{heading}</summary>", *map(_markdown, blocks), "</details>"]
    return _tidy("\n\n".join(filter(None, parts)) + "\n")
