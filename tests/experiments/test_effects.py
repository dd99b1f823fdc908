"""A grid's effects: their statistics on made-up counts, and the report that leads with them."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import workbench
from workbench.measure.differences import differences

FOUR_FACTORS = """
command = "count"
orderer = "classical"
limit = 12

[grid]
depth = [2, 3, 4]
positions = ["validation", "train"]
rule.killers.enabled = [false, true]
rule.quiets.add.history = [0, 1]
rule.countermove.enabled = [true, false]
rule.losing-captures.enabled = [false, true]

[names]
rule.losing-captures.enabled = "SEE & <b>"
"""


def run(folder, text):
    (folder / "mine.toml").write_text(text)
    return workbench.run(folder / "mine.toml", out=folder / "out", progress=False)


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    return run(tmp_path_factory.mktemp("grid"), FOUR_FACTORS)


def planted(generator, size=60):
    """`a` saves 10%, `b` 5%, and together they lose 4% of that again."""
    rows = pd.DataFrame(itertools.product(range(size), [False, True], [False, True]), columns=["fen", "a", "b"])
    logs = np.log(0.9) * rows.a + np.log(0.95) * rows.b + np.log(1.04) * (rows.a & rows.b)
    return rows.assign(
        nodes=np.exp(logs + generator.normal(9, 1, size)[rows.fen] + generator.normal(0, 0.05, len(rows)))
    )


def test_the_effects_agree_with_statsmodels():
    import statsmodels.formula.api as formula

    rows = planted(np.random.default_rng(0))
    found = workbench.effects(rows, ["a", "b"])
    fit = formula.ols("np.log(nodes) ~ I(a - 0.5) * I(b - 0.5)", rows).fit(
        cov_type="cluster", cov_kwds={"groups": rows.fen}, use_t=True
    )
    ends = np.exp(fit.conf_int(0.05 / 3).to_numpy()[1:])
    assert found.ratio.to_numpy() == pytest.approx(np.exp(fit.params.to_numpy()[1:]))
    assert found[["low", "high"]].to_numpy() == pytest.approx(ends, abs=5e-4)


def test_the_intervals_hold_together():
    generator = np.random.default_rng(1)
    true = np.array([0.9 * 1.04**0.5, 0.95 * 1.04**0.5, 1.04])
    found = [workbench.effects(planted(generator), ["a", "b"]) for _ in range(200)]
    assert 183 <= sum(((own.low < true) & (true < own.high)).all() for own in found) < 200
    assert sum(own.verdict[2] == "overlap" for own in found) > 100


def test_alone_and_last_are_paired_t_intervals_in_the_corners():
    rows = planted(np.random.default_rng(2))
    logs = np.log(rows.pivot(index="fen", columns=["a", "b"], values="nodes"))
    found = workbench.effects(rows, ["a", "b"]).iloc[0]
    for setting, b_is_on in (("alone", False), ("last", True)):
        ends = stats.ttest_rel(logs[True, b_is_on], logs[False, b_is_on]).confidence_interval(1 - 0.05 / 4)
        assert [found[f"{setting}_low"], found[f"{setting}_high"]] == pytest.approx(np.exp(ends))
    assert [found["alone"], found["last"]] == pytest.approx([0.9, 0.9 * 1.04], abs=0.02)


def over_depths_and_suites(generator, fading=1.0):
    """Two suites of unlike size. At depth 5, the effect of `a` is multiplied by `fading`."""
    parts = []
    for (suite, size), depth in itertools.product([("small", 15), ("large", 60)], [4, 5]):
        rows = planted(generator, size).assign(suite=suite, depth=depth)
        rows["fen"] = suite + rows.fen.astype(str)
        parts.append(rows.assign(nodes=rows.nodes * np.where(rows.a & (depth == 5), fading, 1)))
    return pd.concat(parts, ignore_index=True)


def test_the_tests_of_differences_are_a_paired_and_a_welch_t_test():
    rows = over_depths_and_suites(np.random.default_rng(3), fading=1.04).query("not b")
    rows = rows.assign(nodes=rows.nodes * np.where(rows.a & (rows.suite == "small"), 1.06, 1))
    logs = np.log(rows.pivot(index=["suite", "fen"], columns=["a", "depth"], values="nodes"))
    gaps = logs[True] - logs[False]
    by_depth, by_suite = differences(rows, ["a"], ["depth", "suite"], {}).itertuples()
    assert by_depth.p == pytest.approx(2 * stats.ttest_rel(gaps[4], gaps[5]).pvalue)
    welch = stats.ttest_ind(gaps.loc["small"].mean(axis=1), gaps.loc["large"].mean(axis=1), equal_var=False)
    assert by_suite.p == pytest.approx(2 * 2 * stats.t.sf(abs(welch.statistic), 15 - 1))
    assert by_depth.differs and by_suite.differs


def test_a_difference_is_seldom_found_where_there_is_none_and_mostly_where_there_is_one():
    generator = np.random.default_rng(4)

    def found(fading):
        return differences(over_depths_and_suites(generator, fading), ["a", "b"], ["depth", "suite"], {})

    assert sum(found(1).differs.any() for _ in range(100)) <= 9
    faded = found(1.1).query("differs")
    assert set(zip(faded.effect, faded.between, strict=True)) == {("a", "depth")}


def test_a_grid_s_alone_and_last_are_what_compare_measures(grid):
    others_off = {"rule.quiets.add.history": 0, "rule.countermove.enabled": False}
    others_off["rule.losing-captures.enabled"] = False
    row = grid.effects.query("depth == 4 and suite == 'train' and effect == 'rule.killers.enabled'").iloc[0]
    for setting, others in (("alone", others_off), ("last", {})):
        without = workbench.orderer("classical", set=others | {"rule.killers.enabled": False})
        compared = workbench.compare(without, set={"rule.killers.enabled": True}, positions="train", depth=4, limit=12)
        assert row[setting] == pytest.approx(compared.frame.ratio.item())


def test_the_answer_leads_with_ranked_effects_and_fits_a_screen(grid):
    ranking = grid.ranking
    assert set(ranking.effect) == {"killers", "history", "countermove", "SEE & <b>"}
    sizes = np.abs(np.log(ranking[["alone", "last"]])).max(axis=1)
    assert sizes.is_monotonic_decreasing
    lines = str(grid).splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 100
    words = " ".join(lines)
    assert "between the depths" in words and "between the suites" in words
    assert "cells finished" not in words and "rule." not in words
    assert [row[0] for row in grid.tables["effects"].rows] == ranking.effect.tolist()


def test_its_figures_and_tables_fit_a_page_and_the_names_stay_text(grid):
    assert grid.plot().figure.get_figheight() < 8
    assert max(len(table.rows) for table in grid.tables.values()) <= 16
    assert r"SEE \& \textless{}b" in grid.tables["effects"].to_latex()
    assert "<b>" not in (grid.folder / "report.html").read_text().replace("<figcaption><b>", "")
    assert str(workbench.load_result(grid.folder)) == str(grid)


def test_many_values_still_fit_and_the_first_is_named(tmp_path):
    values = f"rule.killers.base = {list(range(0, 24_000_000, 1_000_000))}"
    found = run(tmp_path, f'command = "count"\norderer = "classical"\nlimit = 3\ndepth = 2\n[grid]\n{values}')
    words = " ".join(str(found).split())
    assert "killers.base=0." in words and "8 largest of 23" in words and "Odd and even depths" in words
    assert "alone" not in words and len(str(found).splitlines()) <= 24
    assert found.plot().figure.get_figheight() < 8


def test_cells_that_reach_other_scores_or_are_cut_off_are_said_to(tmp_path, grid):
    text = 'command = "count"\norderer = "classical"\nlimit = 9\ndepth = [2, 3]\nsearch.max_nodes = 2000\n'
    with pytest.warns(workbench.InputWarning):
        words = " ".join(str(run(tmp_path, text + "grid.search.quiescence = [false, true]")).split())
    assert "reach different scores" in words and "node budget cut off" in words
    assert "different scores" not in str(grid) and "node budget" not in str(grid)


def test_a_comparison_of_orderers_leads_with_its_own_ratios(tmp_path):
    text = 'command = "compare"\nbaseline = "none"\nothers = ["hash", "classical"]\nlimit = 3\ndepth = [1, 2]'
    found = run(tmp_path, text)
    assert found.ranking.empty
    assert f"from {found.summary.ratio.min():.3f}" in " ".join(str(found).split())
