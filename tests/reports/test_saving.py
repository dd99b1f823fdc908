import gzip
import json
import shlex
from pathlib import Path

import pandas as pd
import pytest

import workbench
from tests.support import flat
from workbench import InputError
from workbench.browsing.report import render
from workbench.rows import as_csv

SAMPLE = Path(__file__).parents[1] / "formats" / "result-1.json.gz"


def assert_same(one, other):
    pd.testing.assert_frame_equal(one.frame, other.frame, check_exact=True)
    pd.testing.assert_frame_equal(one.counts.frame, other.counts.frame, rtol=0, atol=1e-7)
    assert one.counts.sample == other.counts.sample
    assert one.counts.profiles == other.counts.profiles
    assert (one.counts.provenance, one.counts.inputs) == (other.counts.provenance, other.counts.inputs)


def test_odd_names_come_back_exactly(odd, tmp_path):
    odd.save(tmp_path)
    assert_same(workbench.load_result(tmp_path), odd)


def test_the_limit_comes_back(limited, tmp_path):
    limited.save(tmp_path)
    assert_same(workbench.load_result(tmp_path).limit, limited.limit)


def test_the_csv_of_a_count_comes_back(odd, tmp_path):
    (tmp_path / "rows.csv").write_text(as_csv(odd.counts.frame), encoding="utf-8")
    pd.testing.assert_frame_equal(workbench.load_result(tmp_path / "rows.csv").frame, odd.counts.frame)


def test_format_1_opens():
    old = workbench.load_result(SAMPLE)
    new = workbench.compare("classical", "hash", limit=4, depth=3, jobs=1)
    assert old.counts.frame.nodes.tolist() == new.counts.frame.nodes.tolist()
    assert old.frame.ratio[0] == pytest.approx(new.frame.ratio[0])


@pytest.mark.parametrize("version", [1, 2, 3])
def test_each_format_shows(version):
    saved = workbench.load_result(SAMPLE.with_name(f"result-{version}.json.gz"))
    assert f"needs {abs(saved.pooled.ratio[0] - 1):.1%}" in flat(saved)
    assert f" {saved.pooled.ratio[0]:.3f} " in render(saved, "markdown")
    assert {"time_low", "time_high", "time_verdict"} <= set(saved.frame)
    assert saved.frame.first_move_rate.between(0.5, 1).all()


def test_format_3_holds_its_heading_its_looks_its_waste_and_its_plug_in():
    saved = workbench.load_result(SAMPLE.with_name("result-3.json.gz"))
    text = render(saved, "markdown")
    assert text.startswith("### Knights first")
    assert "This test set has had 1 look." in text
    assert "def knight_moves(node, move):" not in text
    assert saved.counts.cutoffs_by_stage.waste.sum() == saved.counts.cutoffs_by_depth.waste.sum() > 0


def test_format_2_holds_its_timed_sample(tmp_path):
    saved = workbench.load_result(SAMPLE.with_name("result-2.json.gz"))
    assert saved.counts.frame.seconds_estimated.all()
    assert saved.counts.totals.seconds.gt(0).all()
    assert saved.frame.time_low.lt(saved.frame.time_high).all()
    saved.save(tmp_path)
    assert_same(workbench.load_result(tmp_path), saved)


@pytest.mark.parametrize(("column", "cell"), [("nodes", 12.5), ("depth", 2.5), ("main_nodes", 0.1), ("nodes", 1e30)])
def test_a_csv_with_a_fraction_for_a_count_is_refused(odd, tmp_path, column, cell):
    rows = odd.counts.frame.astype({column: float})
    rows.loc[1, column] = cell
    (tmp_path / "rows.csv").write_text(as_csv(rows), encoding="utf-8")
    with pytest.raises(InputError, match=f"line 3: {column} is"):
        workbench.load_result(tmp_path / "rows.csv")


def run_again(cli, monkeypatch, folder):
    monkeypatch.chdir(folder)
    saved = workbench.load_result(".")
    command = getattr(saved, "counts", saved).provenance["command"]
    assert cli(*shlex.split(command)[1:], "--csv", "again.csv")[0] == 0
    return pd.read_csv("again.csv")


def test_the_command_repeats_orderers_and_positions_made_in_python(odd, cli, monkeypatch, tmp_path):
    odd.save(tmp_path)
    assert run_again(cli, monkeypatch, tmp_path).nodes.tolist() == odd.frame.nodes.tolist()


def test_the_command_repeats_settings_and_a_changed_preset(cli, monkeypatch, tmp_path):
    changed = workbench.orderer("classical").with_parameters({"hash_move": False})
    assert changed.name == "classical"
    search = {"quiescence": False, "table_bits": 10}
    counts = workbench.count(changed, "startpos moves e2e4 d7d5", [3, 4], search=search)
    counts.save(tmp_path)
    assert run_again(cli, monkeypatch, tmp_path).nodes.tolist() == counts.frame.nodes.tolist()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"plain", "damaged"),
        (SAMPLE.read_bytes()[:200], "damaged"),
        (gzip.compress(b"[]"), "damaged"),
        (gzip.compress(b'{"format": 1}'), "lacks 'counts'"),
        (gzip.compress(json.dumps({"format": 6}).encode()), "newer release"),
    ],
    ids=["plain", "cut", "list", "empty", "newer"],
)
def test_a_bad_file_is_named(tmp_path, content, cause):
    (tmp_path / "result.json.gz").write_bytes(content)
    with pytest.raises(InputError, match=rf"result\.json\.gz: .*{cause}"):
        workbench.load_result(tmp_path)
