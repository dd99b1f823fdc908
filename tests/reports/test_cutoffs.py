"""Cutoff statistics, from the kernel and from any searcher that fills a profile."""

import math

import pytest

import workbench
from workbench import Count
from workbench.browsing.report import render
from workbench.measure import audit
from workbench.measure.searcher import Profile

BY_DEPTH = {"cutoffs_by_depth.2": 2, "cutoffs_by_depth.10": 8, "first_cutoffs_by_depth.10": 6}
WASTE = {"waste_by_depth.2": 5, "waste_by_depth.10": 20, "waste_by_stage.<GOOD_NOISY>": 25}


class Engine:
    """It has stages of its own, and counts nothing by ply or by place in the order."""

    def __init__(self, name, counters):
        self.name, self.profile = name, counters and Profile((), (), {"TT": 6, "<GOOD_NOISY>": 4}, counters)

    def search(self, positions, depth, stop):
        return [Count(100, quiescence_nodes=None, profile=self.profile) for _ in positions]


def test_an_engines_own_stages_come_through(tmp_path):
    workbench.count(Engine("mine", BY_DEPTH | WASTE), limit=3, depth=10).save(tmp_path)
    counts = workbench.load_result(tmp_path)
    assert counts.frame.first_move_rate.tolist() == [0.6] * 3
    assert counts.cutoffs_by_depth.drop(columns=["orderer", "depth"]).to_numpy().tolist() == [
        [2, 6, 0, 15, 2.5, 0.05],
        [10, 24, 0.75, 60, 2.5, 0.2],
    ]
    assert counts.cutoffs_by_stage[["stage", "share", "waste"]].to_numpy().tolist() == [
        ["TT", 0.6, 0],
        ["<GOOD_NOISY>", 0.4, 75],
    ]
    assert "<GOOD_NOISY>" in counts.details()
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(text in html for text in ("&lt;GOOD_NOISY&gt;", ">60.0%<", "Nodes before the cutoff", "not always"))


def test_what_was_not_counted_is_missing_and_not_zero():
    comparison = workbench.compare(Engine("silent", None), Engine("no waste", BY_DEPTH), limit=3, depth=2)
    row = comparison.frame.iloc[0]
    assert (row.first_move_rate, math.isnan(row.baseline_first_move_rate)) == (0.6, True)
    assert comparison.counts.cutoffs_by_depth.waste.isna().all()
    assert "waste" not in comparison.tables["cutoffs-by-stage"].header
    assert "nan" not in (comparison.details() + render(comparison, "markdown")).lower()


def test_a_searcher_without_a_profile_gets_no_word_of_cutoffs():
    comparison = workbench.compare(Engine("a", None), Engine("b", None), limit=3, depth=2)
    assert "cutoff" not in (comparison.details() + render(comparison, "markdown")).lower()


def test_the_kernels_counters_agree_with_each_other(comparison):
    counts, key = comparison.counts, ["orderer", "depth"]
    by_depth, by_stage = counts.cutoffs_by_depth, counts.cutoffs_by_stage
    totals = by_depth.assign(firsts=by_depth.cutoffs * by_depth.first_move_rate).groupby(key).sum()
    assert totals[["cutoffs", "waste"]].equals(by_stage.groupby(key)[["cutoffs", "waste"]].sum())
    rates = totals.firsts / totals.cutoffs
    for row in comparison.frame.itertuples():
        assert row.first_move_rate == pytest.approx(rates[row.orderer, row.depth])
        assert row.baseline_first_move_rate == pytest.approx(rates["classical", row.depth])


@pytest.mark.parametrize("missed", [0, 3])
def test_an_audited_engine_gets_no_call(missed, monkeypatch):
    monkeypatch.setattr("workbench.measure.audit.audited", lambda searcher: searcher)
    monkeypatch.setattr(audit, "audited", lambda searcher: searcher)
    monkeypatch.setattr(Engine, "describe", lambda self: {"engine": self.name}, raising=False)
    found = {"audited_cutoffs": 50} | ({"missed": missed, "missed_by_rule.LMR": missed} if missed else {})
    comparison = workbench.compare(Engine("a", found), Engine("b", found), limit=3, depth=2, audit=True)
    for text in (" ".join(str(comparison).split()), comparison._repr_html_(), render(comparison, "markdown")):
        assert "and play a match." in text
    assert ("misses" in comparison.tables) == bool(missed)
