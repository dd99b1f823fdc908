"""Text and tables as Markdown and as LaTeX. Users' text stays text in both."""

import re
import textwrap
from collections.abc import Sequence

from workbench.rows import encodable, printable

Cells = Sequence[str]
NAME_WIDTH, HEADING_WIDTH = 26, 10  # letters, past which a LaTeX cell breaks between words
PACKAGES = r"% Needs \usepackage{booktabs,graphicx}."
LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*"}  # which a line break or a rule before them would take as its own
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "`": r"\textasciigrave{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"}
)


def tidy(text: str) -> str:
    return printable(encodable(text))


def markdown_text(text: str) -> str:
    """Markdown that shows as this text, and mentions nobody."""
    escaped = re.sub(r"[\\`*_\[\]<>|$~&#]|^[-+=]|(?<=^\d)[.)](?= )", r"\\\g<0>", " ".join(text.split()))
    return tidy(escaped.replace("@", "@\N{WORD JOINER}"))


def markdown_table(header: Cells, rows: Sequence[Cells], kinds: Cells) -> str:
    rule = ["--:" if kind == "number" else "---" for kind in kinds]
    lines = [map(markdown_text, header), rule, *(map(markdown_text, row) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def latex_text(text: str) -> str:
    return re.sub(r"([-',])(?=\1)", r"\1{}", tidy(" ".join(text.split())).translate(LATEX))  # no ligatures


def latex_comment(text: str) -> str:
    return f"% {tidy(' '.join(text.split()))}"


def _latex_cell(text: str, kind: str, width: int, anchor: str) -> str:
    lines = list(map(latex_text, textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)))
    cell, side = r"\\".join(lines), "r" if kind == "number" else "l"
    if kind == "number":
        cell = re.sub(r"(?<!\w)-(?=\d)", "$-$", cell)
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{cell}\end{{tabular}}" if len(lines) > 1 else cell


def latex_table(header: Cells, rows: Sequence[Cells], kinds: Cells, caption: str, label: str) -> str:
    """A float, which shrinks if it is wider than the line."""

    def line(cells: Cells, width: int, anchor: str) -> str:
        spelled = (_latex_cell(text, kind, width, anchor) for text, kind in zip(cells, kinds, strict=True))
        return "    " + " & ".join(spelled) + r" \\"

    columns = "".join("r" if kind == "number" else "l" for kind in kinds)
    return "\n".join(
        [
            r"\begin{table}[htbp]",
            r"  \centering",
            rf"  \caption{{{latex_text(caption)}}}\label{{tab:{label}}}",
            r"  \smallskip\setlength{\tabcolsep}{4pt}",
            r"  \resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"  \begin{{tabular}}{{{columns}}}",
            r"    \toprule",
            line(header, HEADING_WIDTH, "b"),
            r"    \midrule",
            *(line(row, NAME_WIDTH, "t") for row in rows),
            r"    \bottomrule",
            r"  \end{tabular}}",
            r"\end{table}",
        ]
    )
