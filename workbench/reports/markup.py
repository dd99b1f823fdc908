"""Text and tables as plain text, Markdown and LaTeX. Users' text stays text in each."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence

from workbench.rows import encodable, one_line, printable

Cells = Sequence[str]
WIDTH = 100  # of plain text
NAME_WIDTH, HEADING_WIDTH = 26, 10  # letters, past which a LaTeX cell breaks between words
FLOAT_LINES = 30  # of a table, that fit on a page below a caption
PACKAGES = r"% Needs \usepackage{booktabs,graphicx}."
LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*"}  # which a line break or a rule before them would take as its own
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "`": r"\textasciigrave{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"}
)
GREEK = {
    "SMALL": "Alpha Beta Gamma Delta Epsilon Zeta Eta Theta Iota Kappa Lambda Mu Nu Xi Pi Rho Sigma Tau Upsilon Phi "
    "Chi Psi Omega",
    "CAPITAL": "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega",
}
ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
SIGNS = {sign: sign for sign in "ßæÆœŒøØłŁ°±\u00d7÷§\u2013—\u2018\u2019“”→←"} | {
    sign: rf"\ensuremath{{{name}}}" for sign, name in {"\u2212": "-", "≤": r"\le", "≥": r"\ge", "≈": r"\approx"}.items()
}


def tidy(text: str) -> str:
    return printable(encodable(text))


def wrapped(text: str, width: int = WIDTH) -> list[str]:
    return textwrap.wrap(one_line(text), width, break_on_hyphens=False)


def markdown_text(text: str) -> str:
    """Markdown that shows as this text, and mentions nobody."""
    escaped = re.sub(r"[\\`*_\[\]<>|$~&#]|^[-+=]|(?<=^\d)[.)](?= )", r"\\\g<0>", " ".join(text.split()))
    return tidy(escaped.replace("@", "@\N{WORD JOINER}"))


def markdown_table(header: Cells, rows: Sequence[Cells], kinds: Cells) -> str:
    rule = ["--:" if kind == "number" else "---" for kind in kinds]
    lines = [map(markdown_text, header), rule, *(map(markdown_text, row) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _latex_letter(match: re.Match[str]) -> str:
    """A letter beyond ASCII, in what pdfLaTeX has with no package. One that it lacks shows as its code."""
    letter = match[0]
    parts = unicodedata.normalize("NFD", match[0])
    greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(letter, ""))
    if greek and (name := greek[2].replace("LAMDA", "LAMBDA").title()) in GREEK[greek[1]].split():
        return rf"\ensuremath{{\{name.lower() if greek[1] == 'SMALL' else name}}}"
    if parts[0].isascii() and parts[0].isalpha() and parts[1:] in ACCENTS:
        return rf"\{ACCENTS[parts[1]]}{{{parts[0]}}}"
    return SIGNS.get(letter) or rf"\textlangle{{}}U+{ord(letter):04X}\textrangle{{}}"


def latex_text(text: str) -> str:
    plain = unicodedata.normalize("NFKC", tidy(" ".join(text.split()))).translate(LATEX)
    return re.sub(r"[^\0-\x7f]", _latex_letter, re.sub(r"([-',])(?=\1)", r"\1{}", plain))  # no ligatures


def latex_comment(text: str) -> str:
    return f"% {tidy(' '.join(text.split()))}"


def _cell_lines(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)


def _pages(rows: Sequence[Cells]) -> list[list[Cells]]:
    """Cut the rows into parts that each fit a page. A row with a long cell takes several lines."""
    pages: list[list[Cells]] = [[]]
    room = FLOAT_LINES
    for row in rows:
        height = max(1, *(len(_cell_lines(cell, NAME_WIDTH)) for cell in row))
        if height > room and pages[-1]:
            pages.append([])
            room = FLOAT_LINES
        pages[-1].append(row)
        room -= height
    return pages


def _latex_cell(text: str, kind: str, width: int, anchor: str) -> str:
    lines = list(map(latex_text, _cell_lines(text, width)))
    cell = r"\\".join(lines)
    side = "r" if kind == "number" else "l"
    if kind == "number":
        cell = re.sub(r"(?<!\w)-(?=\d)", "$-$", cell)
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{cell}\end{{tabular}}" if len(lines) > 1 else cell


def latex_table(header: Cells, rows: Sequence[Cells], kinds: Cells, caption: str, label: str) -> str:
    """A float, which shrinks if it is wider than the line. A long one is cut into several, each with the header."""
    parts = _pages(rows)
    floats = [_latex_float(header, parts[0], kinds, caption, label)]
    for number, part in enumerate(parts[1:], 2):
        floats.append(
            _latex_float(header, part, kinds, f"Continued, part {number} of {len(parts)}.", f"{label}-{number}")
        )
    return "\n\n".join(floats)


def _latex_float(header: Cells, rows: Sequence[Cells], kinds: Cells, caption: str, label: str) -> str:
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
