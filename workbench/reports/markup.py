"""Text and tables as Markdown and as LaTeX. Users' text stays text in both."""

import re
from collections.abc import Sequence

from workbench.reports.rows import encodable, printable

Cells = Sequence[str]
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


def latex_table(header: Cells, rows: Sequence[Cells], kinds: Cells, caption: str, label: str) -> str:
    """A float, which shrinks if it is wider than the line."""

    def cell(text: str, kind: str) -> str:
        return re.sub(r"(?<!\w)-(?=\d)", "$-$", latex_text(text)) if kind == "number" else latex_text(text)

    def line(cells: Cells) -> str:
        return "    " + " & ".join(map(cell, cells, kinds)) + r" \\"

    columns = "".join("r" if kind == "number" else "l" for kind in kinds)
    return "\n".join(
        [
            r"\begin{table}[htbp]",
            r"  \centering",
            rf"  \caption{{{latex_text(caption)}}}\label{{tab:{label}}}",
            r"  \smallskip",
            r"  \resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"  \begin{{tabular}}{{{columns}}}",
            r"    \toprule",
            line(header),
            r"    \midrule",
            *map(line, rows),
            r"    \bottomrule",
            r"  \end{tabular}}",
            r"\end{table}",
        ]
    )
