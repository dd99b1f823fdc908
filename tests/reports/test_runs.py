"""Reports of games, of runs that are not finished, and of many runs."""

import re
import shutil
import signal
import subprocess
import sys
import time

import pytest

import workbench
from tests.support import FORMATS, faulty, flat
from workbench.runs import layout

QUICK = {"nodes": 200, "adjudicate": 300, "jobs": 1}
HOSTILE = "a b#?<i>&:"


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    top = tmp_path_factory.mktemp("runs")
    played = workbench.match("classical", "none", games=40, sprt="0,150", out=top / HOSTILE, **QUICK)
    workbench.match("classical", "none", games=4, out=top / "more" / "ladder", **QUICK | {"nodes": [90, 200]})
    mine = workbench.orderer("hash").named("mine")
    workbench.compare("none", "classical", mine, depth=[2, 3], limit=8).save(top / "nodes")
    return top, played


def copy(runs, tmp_path):
    return shutil.copytree(runs[0], tmp_path / "runs")


def test_a_match_is_read_back_as_it_was_played(runs):
    top, played = runs
    again = workbench.load_result(top / HOSTILE)
    assert again.frame.equals(played.frame) and again.decision == played.decision and again.pgn == played.pgn
    html = (top / HOSTILE / "report.html").read_text()
    assert all(it in html for it in ("Is classical stronger than none?", "The SPRT", "The pairs", "0 games ended by"))
    endings = played.tables["endings"].rows
    assert sum(int(it[1]) for it in endings) == played.frame.wins[0] and "refresh" not in html
    assert workbench.load_result(top / "more" / "ladder").frame.limit.tolist() == ["90 nodes", "200 nodes"]


@pytest.mark.parametrize("sample", ["match-1.jsonl", "match-2.jsonl"])
def test_a_released_match_gets_a_report(sample, tmp_path):
    shutil.copy(FORMATS / sample, tmp_path / "match.jsonl")
    pairs = len((FORMATS / sample).read_text().splitlines()) - 1
    assert f"in {2 * pairs} games" in workbench.report(tmp_path).read_text()


def test_a_fault_is_shown_with_what_repeats_it(tmp_path):
    workbench.match(faulty("crashes"), faulty("none"), games=30, nodes=50, draw="0,4,10", out=tmp_path)
    assert re.search(r"Fault 1</summary><pre>[^<]*position fen", (tmp_path / "report.html").read_text())


def test_the_table_of_nodes_has_the_baseline_and_the_decisions_own_saving(runs, cli):
    comparison = workbench.load_result(runs[0] / "nodes")
    rows = {row[:2]: row[2:] for row in comparison.tables["nodes"].rows}
    nodes = comparison.counts.frame.query("orderer == 'none' and depth == 3").nodes
    mean = nodes.astype(float).prod() ** (1 / 8)
    assert rows["none", "3"] == (
        f"{nodes.sum():,}",
        f"{nodes.mean():,.0f}",
        f"{mean:,.0f}",
        f"{mean ** (1 / 3):.2f}",
        "",
    )
    assert rows["mine", "3"][-1] == f"{1 - comparison.frame.set_index(['orderer', 'depth']).ratio['mine', 3]:.1%}"
    assert "8 positions of validation, at depths 2" in comparison.tables["nodes"].caption
    assert "<h1>Is mine better than none?</h1>" in (runs[0] / "nodes" / "report.html").read_text()
    status, out, _ = cli("report", runs[0] / "nodes", "--table", "nodes")
    assert status == 0 and out.splitlines()[0].split()[:3] == ["orderer", "depth", "total"]


def test_figures_come_as_png(runs, tmp_path):
    workbench.report(runs[0] / HOSTILE, tmp_path / "report.html", figures=tmp_path, figure_format="png")
    assert (tmp_path / "elo-over-the-games.png").read_bytes().startswith(b"\x89PNG")


def test_an_index_lists_every_run_and_a_damaged_one_hides_no_other(runs, tmp_path):
    top = copy(runs, tmp_path)
    shutil.copytree(top / "nodes", top / "broken")
    (top / "broken" / "result.json.gz").write_bytes(b"oops")
    shutil.copytree(FORMATS / "unfinished-2", top / "half")
    shutil.copytree(FORMATS / "study-1", top / "study")
    frame = workbench.list_runs(top).frame.set_index("run")
    states = {HOSTILE: "finished", "more/ladder": "finished", "nodes": "finished", "study": "finished"}
    assert states.items() | {("broken", "damaged")} <= frame.state.to_dict().items()
    assert "stopped" in set(frame.state[frame.index.str.startswith("half")])
    assert (
        frame.decision[HOSTILE] == runs[1].decision.advice
        and "result.json.gz: not a saved result" in frame.reason["broken"]
    )
    html = workbench.report(top).read_text()
    assert '<a href="a%20b%23%3F%3Ci%3E%26%3A/report.html">a b#?&lt;i&gt;&amp;:</a>' in html and "<i>" not in html
    for card in top.rglob(layout.CARD):
        card.unlink()
    assert workbench.list_runs(top).frame.set_index("run").equals(frame)


def test_runs_stand_side_by_side(runs, cli, tmp_path):
    status, _, _ = cli("report", runs[0] / "nodes", runs[0] / HOSTILE, "--out", tmp_path / "both.html")
    html = (tmp_path / "both.html").read_text()
    assert (
        status == 0 and html.count("<svg") == 2 and html.index("Is mine better") < html.index("Is classical stronger")
    )


def eventually(path, wanted):
    deadline = time.monotonic() + 45
    while not (path.exists() and wanted in flat(path.read_text())):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return path.read_text()


@pytest.mark.parametrize(
    ("call", "shown"),
    [
        ("match('classical', 'none', games=10**5", "Elo over the games"),
        ("tune(start='modern', parameters=['rule.quiets.add.killer'], objective='games', games=10**5", "games so far"),
    ],
    ids=["match", "study"],
)
def test_a_long_run_keeps_its_report_fresh_and_a_kill_leaves_it_stopped(call, shown, tmp_path):
    program = "import workbench, workbench.runs.following as it; it.FIRST_SECONDS = 0; "
    program += f"workbench.{call}, nodes=300, jobs=1, out={str(tmp_path)!r})"
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.DEVNULL) as run:
        try:
            page = eventually(tmp_path / "report.html", shown)
            assert 'http-equiv="refresh"' in page and "no decision yet" in page and "Decision:" not in page
            eventually(tmp_path / layout.CARD, "running")
            assert workbench.list_runs(tmp_path).frame.state.tolist() == ["running"]
        finally:
            run.send_signal(signal.SIGKILL)
    assert "refresh" not in eventually(tmp_path / "report.html", "was stopped before its end")
