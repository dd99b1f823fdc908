"""An answer or a whole report as plain text."""

from workbench.reports.markup import wrapped
from workbench.reports.page import Answer, Block, Diagram, Listing, Page, Table
from workbench.rows import one_line, printable


def _lines(block: Block) -> list[str]:
    match block:
        case str():
            return wrapped(block)
        case Table():
            return ["", *wrapped(block.caption), *block.to_text().splitlines(), ""]
        case Listing(title="", text=text):
            return ["", *printable(text).splitlines(), ""]
        case [Diagram(), *_]:
            return [
                one_line(f"{diagram.title}: {'; '.join(diagram.lines)}")
                for diagram in block
                if isinstance(diagram, Diagram)
            ]
    return []


def as_terminal(answer: Answer, details: Page | None = None) -> str:
    """The decision comes last, where the eye is. With `details`, all the report's tables and remarks come before."""
    blocks = (
        [*details.summary, *(block for section in details.sections.values() for block in section), Listing("", "")]
        if details
        else []
    )
    lines = [line for block in [*blocks, answer.setup, *answer.blocks, *answer.hints] for line in _lines(block)]
    lines.append("")
    for paragraph in (answer.reason, *answer.further, answer.advice):
        lines += wrapped(paragraph)
    return "\n".join(line for line, before in zip(lines, ["", *lines], strict=False) if line or before).strip("\n")
