import csv
import io
import re
import shutil
from html.parser import HTMLParser

import chess
import pytest

import workbench
from workbench.browsing.report import render
from workbench.reports import pictures

NAMES = ["<script>", "=1+1", "$x^$"]


class Parsed(HTMLParser):
    """A page's texts, each under its innermost tag, and the addresses that it refers to."""

    def __init__(self, html):
        super().__init__()
        self.texts, self.addresses, self.tag = {}, re.findall(r"url\((.*?)\)", html), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tag = tag
        self.texts.setdefault(tag, [])
        self.addresses += [value for name, value in attributes if name in ("src", "href", "xlink:href")]

    def handle_data(self, data):
        self.texts.setdefault(self.tag, []).append(data)


class Plain:
    """A user's search, which gives nodes and nothing else."""

    def __init__(self, name, nodes):
        self.name, self.nodes = name, nodes

    def search(self, positions, depth, stop):
        return [workbench.Count(self.nodes * len(position.fen)) for position in positions]


def test_odd_names_stay_text_in_html_and_figures(odd):
    page = Parsed(render(odd, "html"))
    assert "script" not in page.texts
    assert set(NAMES) <= set(page.texts["td"])
    assert set(NAMES) <= set(page.texts["text"])  # of the figures
    assert set(NAMES) <= set(Parsed(odd.worst(10)._repr_html_()).texts["b"])
    assert set(NAMES) <= set(Parsed(odd._repr_html_()).texts["td"])
    assert all(address.startswith(("#", "data:")) for address in page.addresses)


def test_odd_names_stay_text_in_csv_and_markdown(odd):
    assert [row["orderer"] for row in csv.DictReader(io.StringIO(render(odd, "csv")))] == ["<script>", "'=1+1", "$x^$"]
    markdown_it = pytest.importorskip("markdown_it")
    page = Parsed(markdown_it.MarkdownIt().enable("table").render(render(odd, "markdown")))
    assert "script" not in page.texts
    assert set(NAMES) <= set(page.texts["td"])


def test_a_comparison_has_its_verdict_first_and_its_recipe_last(comparison):
    html, row = render(comparison, "html"), comparison.pooled.nsmallest(1, "ratio").iloc[0]
    marks = [
        "Decision: ",
        "<svg",
        "<table",
        "<nav>",
        f"{row.low:.3f} to {row.high:.3f}",
        "<img",
        "--depth 2,3",
        "[[rule]]",
    ]
    places = [html.index(mark) for mark in marks]
    assert places == sorted(places)
    assert html.count("<svg") == 11
    assert len(html) < 300_000


def test_one_position_has_no_interval_and_says_so():
    html = render(workbench.compare("classical", "hash", positions=chess.Board(), depth=3), "html")
    assert ": 1 position of" in html
    assert "gives no interval" in html
    assert not re.search(r"\bnan\b", html, re.IGNORECASE)


@pytest.mark.parametrize("depth", [1, 2])
def test_a_finished_game_can_be_reported(depth):
    counts = workbench.count("classical", "7k/6Q1/6K1/8/8/8/8/8 b - - 0 1", depth)
    assert "for 1 position" in render(counts, "html")


def test_a_users_search_has_a_report_but_no_command():
    html = render(workbench.compare(Plain("mine", 4), Plain("yours", 3), limit=5, depth=2), "html")
    assert "yours needs 25.0% fewer nodes" in html
    assert "No command repeats it" in html


def test_positions_at_the_budget_are_named():
    with pytest.warns(workbench.InputWarning):
        comparison = workbench.compare("classical", "hash", limit=1, depth=4, search={"max_nodes": 100})
    assert "so its count stops there, in validation.epd:1" in render(comparison, "markdown")


def test_the_limit_says_what_kind_of_bound_it_is(limited):
    html = render(limited, "html")
    assert "upper bound" in html
    assert "Waste by ply" in html
    assert f">{limited.limit.frame.gap_closed[0]:.0%}<" in html


def test_a_study_has_its_verdict_and_its_tables(study):
    page = Parsed((study.folder / "report.html").read_text(encoding="utf-8"))
    assert {"Decision: use it.", study.decision.reason} <= set(page.texts["p"])
    assert study.summary["winner"]
    values = {str(row[side]) for row in study.summary["parameters"] for side in ("start", "best")}
    assert values <= set(page.texts["text"])
    assert study.decision.reason in study._repr_html_()


def test_a_damaged_study_is_named(study, tmp_path):
    folder = shutil.copytree(study.folder, tmp_path / "copy")
    (folder / "summary.json").write_text('{"kind": "tuning"}')
    with pytest.raises(workbench.InputError, match=r"copy/summary.json: .*damaged.*lacks 'objective'"):
        workbench.report(folder)


def test_an_explanation_shows_the_board_and_where_two_orderers_part():
    explanation = workbench.explain("classical", chess.Board(), 3, against="hash")
    page = Parsed(explanation._repr_html_())
    assert explanation.parting in page.texts["p"]
    assert set(explanation.frame.san) <= set(page.texts["td"])
    assert "hash: nodes" in page.texts["th"]
    assert len(page.addresses) == 1


@pytest.mark.parametrize("side", "wb")
def test_a_diagram_puts_the_pieces_where_python_chess_does(side):
    board = chess.Board(f"8/2P5/8/8/5n2/2k5/8/K7 {side} - - 0 1")
    theirs = chess.svg.board(board, orientation=board.turn, coordinates=False)
    wanted = re.findall(r'<use href="(#[\w-]+)".*?translate\((\d+), (\d+)\)', theirs)
    assert len(wanted) == 4
    assert set(re.findall(r'<use href="(#[\w-]+)" x="(\d+)" y="(\d+)"', pictures.board_svg(board.fen()))) == set(wanted)
