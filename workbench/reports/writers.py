"""A page as a web page, a notebook's output, Markdown or LaTeX."""

import re
from collections.abc import Iterable

from workbench.reports import markup
from workbench.reports.markup import markdown_text, tidy
from workbench.reports.page import Answer, Block, Diagram, Facts, Listing, Page, Table
from workbench.reports.posting import for_posting
from workbench.reports.web import kind_of, rendered


def as_html(page: Page) -> str:
    """One file that needs no other."""
    return rendered("report.html", page=for_posting(page))


def as_fragment(blocks: Iterable[Block], lead: Answer | str = "", picture: str = "") -> str:
    """For a notebook, perhaps with an SVG picture beside the blocks."""
    answer = Answer("", [], lead) if isinstance(lead, str) else lead
    return rendered("fragment.html", blocks=blocks, lead=answer, picture=picture)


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
    page = for_posting(page)
    advice = f"**{markdown_text(page.answer.advice)}** " if page.answer.advice else ""
    parts = [f"### {markdown_text(page.title)}", page.remark, advice + markdown_text(page.answer.reason)]
    parts += map(markdown_text, page.answer.further)
    parts += [*map(markdown_text, page.notes), *map(_markdown, [page.answer.setup, *filter(None, page.answer.blocks)])]
    for heading, blocks in page.details.items():
        if not all(kind_of(block) in ("Charts", "str") for block in blocks):
            parts += [f"<details><summary>{heading}</summary>", *map(_markdown, blocks), "</details>"]
    return tidy("\n\n".join(filter(None, parts)) + "\n")


def as_latex(page: Page) -> str:
    """Every table, for a paper. The title, the decision and the notes are comments."""
    page = for_posting(page)
    paragraphs = [*page.answer.further, *page.notes]
    head = [
        *map(markup.latex_comment, [f"{page.title} {page.remark}", str(page.answer.decision), *paragraphs]),
        markup.PACKAGES,
    ]
    return "\n\n".join(["\n".join(head), *(table.to_latex() for table in page.tables.values())]) + "\n"
