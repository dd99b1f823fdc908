"""Titles, notes, tables for a paper, and figures as files."""

import subprocess
from xml.etree import ElementTree

import pytest

import workbench
from tests.support import need
from workbench.browsing.report import render
from workbench.reports.page import Table

NASTY = r"50% of $x_1^2$ & {a} #1 ~ \input{b} <i> [2pt] *"
FOREIGN = {
    "\u03b1=2": r"\ensuremath{\alpha}=2",
    "Δ≥1": r"\ensuremath{\Delta}\ensuremath{\ge}1",
    "R\u00e9ti Šah x²": r"R\'{e}ti \v{S}ah x2",
    "中♞": r"\textlangle{}U+4E2D\textrangle{}\textlangle{}U+265E\textrangle{}",
    "ßæÆœŒøØłŁ°±\u00d7÷§\u2013—\u2018\u2019“”→←": "ßæÆ",
    "àâãāăȧäåőçµλΩ\u0391ð": r"\`{a}\^{a}",
}


@pytest.mark.parametrize("name", FOREIGN)
def test_letters_beyond_ascii_are_spelled_for_pdflatex(name):
    assert FOREIGN[name] in Table(["name"], [[name]], ["name"]).to_latex()


def test_a_title_and_notes_stay_with_the_result_and_stay_text(cli, tmp_path):
    heading = ("--title", "A <b> & B", "--notes", "One.\n\nTwo.", "--notes", "<script>")
    assert cli("count", "classical", "--limit", 1, "--depth", 1, "--out", tmp_path, *heading)[0] == 0
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<h1>A &lt;b&gt; &amp; B</h1>" in html
    assert html.count('class="note"') == 3
    assert "<script>" not in html
    saved = workbench.load_result(tmp_path)
    assert render(saved, "latex").startswith("% A <b> & B\n")
    retitled = render(saved, "markdown", page=saved._page().headed(title="Another"))
    assert retitled.startswith("### Another\n")
    assert "\n\nOne.\n\nTwo.\n\n" in retitled


def test_a_title_must_be_text(comparison, tmp_path):
    with pytest.raises(workbench.InputError, match="title: expected text"):
        comparison.save(tmp_path / "run", title=3)
    assert not (tmp_path / "run").exists()


def test_one_table_has_the_frames_numbers(comparison):
    assert list(comparison.tables) == ["ratios", "pooled", "nodes", "cutoffs-by-depth", "cutoffs-by-stage"]
    latex, markdown = (render(comparison, kind, table="pooled") for kind in ("latex", "markdown"))
    assert latex == comparison.tables["pooled"].to_latex() + "\n"
    assert r"\label{tab:pooled}" in latex
    for row in comparison.pooled.itertuples():
        cells = [row.orderer, row.verdict, f"{row.ratio:.3f}", f"{row.low:.3f} to {row.high:.3f}"]
        assert " & ".join(cells) in latex
        assert " | ".join(cells) in markdown


def test_latex_spells_every_special_character():
    latex = Table(["name", "Elo"], [[NASTY, "-3 to +5"]], ["name", "number"]).to_latex("a--b")
    assert r"\caption{a-{}-b}" in latex
    assert (
        r"50\% of \$x\_1\textasciicircum{}2\$ \& \{a\} \#1 \textasciitilde{}\\\textbackslash{}input\{b\} "
        r"\textless{}i\textgreater{} {[}2pt{]} {*}\end{tabular} & $-$3 to +5 \\"
    ) in latex


def test_latex_compiles(odd, tmp_path):
    need("pdflatex")
    if subprocess.run(["kpsewhich", "booktabs.sty"], check=False).returncode:
        pytest.skip("needs booktabs")
    page = odd._page().headed(notes="one\n\\undefined")
    tables = render(odd, "latex", page=page) + Table([NASTY], [[NASTY]] * 2, ["name"]).to_latex(NASTY)
    tables += Table(["name"], [[name] for name in FOREIGN], ["name"]).to_latex()
    head = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "paper.tex").write_text(f"{head}\n{tables}\n\\end{{document}}", encoding="utf-8")
    run = subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, capture_output=True, check=False)
    assert run.returncode == 0, run.stdout
    assert b"Overfull" not in run.stdout


@pytest.mark.parametrize("kind", ["pdf", "svg"])
def test_each_figure_gets_a_file(kind, tmp_path):
    class Mine:
        name = "a<b"

        def search(self, positions, depth, stop):
            return [workbench.Count(9, quiescence_nodes=None) for _ in positions]

    workbench.report(workbench.count(Mine(), limit=2), tmp_path / "a.html", figures=tmp_path / "f", figure_format=kind)
    files = sorted((tmp_path / "f").iterdir())
    assert [file.name for file in files] == [f"effective-branching-factor.{kind}", f"nodes-by-position.{kind}"]
    for file in files:
        if kind == "svg":
            assert "a<b" in ElementTree.parse(file).getroot().itertext()
        else:
            assert file.read_bytes().startswith(b"%PDF")
