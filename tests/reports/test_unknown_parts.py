"""A search that does not tell its quiescence nodes, as no UCI engine does, is never shown as having none."""

import csv
import io
import json

import pandas as pd
import pytest
from matplotlib.figure import Figure

import workbench
from workbench.browsing.report import render
from workbench.reports import figures
from workbench.rows import as_json

PARTS = ["main_nodes", "quiescence_nodes"]
NOTE = "Main and quiescence nodes are unknown for silent."


class Silent:
    name = "silent"

    def search(self, positions, depth, stop):
        return [workbench.Count(100, quiescence_nodes=None) for _ in positions]


@pytest.fixture(params=[[], ["classical"]], ids=["alone", "beside an orderer"])
def counts(request):
    return workbench.count([Silent(), *request.param], limit=2, depth=2)


def test_they_are_missing_in_frames_totals_and_files(counts):
    for frame in (counts.frame, counts.totals):
        assert frame[PARTS].isna().to_numpy().tolist() == [[name == "silent"] * 2 for name in frame.orderer]
    assert counts.totals.nodes[0] == 200
    row = next(csv.DictReader(io.StringIO(render(counts, "csv"))))
    assert (row["main_nodes"], row["quiescence_nodes"]) == ("", "")
    assert json.loads(as_json(counts.frame))[0]["quiescence_nodes"] is None


def test_they_come_back_missing(counts, tmp_path):
    assert NOTE in counts.save(tmp_path).read_text(encoding="utf-8")
    (tmp_path / "rows.csv").write_text(render(counts, "csv"), encoding="utf-8")
    for source in (tmp_path, tmp_path / "rows.csv"):
        pd.testing.assert_frame_equal(workbench.load_result(source).frame[PARTS], counts.frame[PARTS])


def test_the_terminal_and_the_figure_say_so(counts):
    assert NOTE in str(counts)
    ax = figures.main_and_quiescence(counts.frame, Figure().subplots())
    assert [text.get_text() for text in ax.texts] == ["unknown"]


def test_known_parts_stay_plain_integers():
    assert workbench.count("classical", limit=2, depth=2).frame[PARTS].dtypes.tolist() == ["int64", "int64"]
