import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import workbench
from workbench import suites
from workbench.browsing.report import render
from workbench.measure.elo import Sprt
from workbench.reports import figures
from workbench.reports.figures import style
from workbench.reports.importance import importances


@pytest.fixture
def ax():
    return Figure(figsize=(6, 4)).subplots()


@pytest.fixture
def arguments(comparison, limited, study):
    counts = comparison.counts
    return {
        **dict.fromkeys(["ratios", "ablation", "ratio_by_depth", "nodes_against_time"], (comparison.frame,)),
        **dict.fromkeys(["node_spread", "branching_factor", "main_and_quiescence"], (counts.frame,)),
        **dict.fromkeys(["waste_by_ply", "waste_by_kind"], (limited.waste,)),
        "ratio_by_phase": (comparison.by_phase,),
        "scatter": (counts.frame, "classical", "hash"),
        "cutoffs_by_depth": (counts.cutoffs_by_depth,),
        "cutoffs_by_index": (counts.cutoffs_by_index,),
        "cutoffs_by_rule": (counts.cutoffs_by_rule,),
        "progress": (study.frame, study.summary),
        "estimates": (comparison.frame.rename(columns={"orderer": "name"}),),
        **dict.fromkeys(["elo_over_games", "pair_scores"], ([2, 4, 3, 0, 2],)),
        "llr_over_games": ([2, 4, 3, 0, 2], Sprt(0, 10)),
        "gains": (pd.DataFrame({"name": ["a", "b"], "gain": [5, np.inf], "low": [-3, 9], "high": [13, np.inf]}),),
        "paths": (pd.DataFrame({"games": [0, 2, 4], "margin": [0, 3, 2]}),),
        "importance": (random_trials(),),
        "capture_table": (np.arange(30).reshape(5, 6),),
        "tree": (workbench.explain("classical", "startpos", 3).tree,),
        "panels": (pd.DataFrame({"depth": [4, 5], "nodes": [90, 700]}), "nodes", [], ["depth"]),
        "effects": (workbench.effects(counts.frame, "orderer", within="depth"),),
        "claims": (pd.DataFrame({"case": ["1", "4"], "train_ratio": [0.9, 0.95], "ratio": [1, 0.99]}),),
        "front": (
            pd.DataFrame({"value": [1, 0.9], "time": [1, 1.1]}),
            pd.DataFrame({"train": [0.9], "ratio": [0.95], "train_time": [1.1], "time_ratio": [1.2]}),
        ),
    }


def random_trials():
    """100 parameters, of which one counts by its size, and one by its distance from 0. All drift."""
    generator, drift = np.random.default_rng(0), np.linspace(0, 2, 400)
    trials = pd.DataFrame(generator.normal(size=(400, 100)), columns=[f"p{number}" for number in range(100)])
    value = trials.p7 + trials.p50**2 - drift
    return trials.add(drift, axis=0).assign(p50=trials.p50, number=range(400), value=value)


@pytest.mark.parametrize("name", figures.__all__)
def test_a_figure_draws_on_the_given_axes_with_a_unit(name, arguments, ax):
    assert getattr(figures, name)(*arguments[name], ax=ax) is ax
    assert ax.has_data()
    assert ax.get_xlabel()
    assert tuple(ax.figure.get_size_inches()) == (6, 4)


def test_reports_leave_the_users_settings_alone(limited):
    with matplotlib.rc_context({"font.size": 31}):
        before = dict.copy(matplotlib.rcParams)
        assert "31px" not in render(limited, "html")
        assert dict.copy(matplotlib.rcParams) == before


def test_plot_draws_the_intervals_and_the_oracle(limited, ax):
    row = limited.frame.iloc[0]
    limited.plot(ax)
    assert ax.collections[0].get_segments()[0][:, 0].tolist() == [row.low, row.high]
    limited._page().charts["nodes-against-the-baseline"].draw(ax)
    assert limited.limit.frame.ratio.iloc[-1] in [line.get_xdata()[0] for line in ax.lines]


def test_a_plain_result_has_no_plot():
    with pytest.raises(workbench.InputError, match="no figure"):
        workbench.list_terms().plot()


def test_the_branching_factor_of_a_uniform_tree(ax):
    rows = pd.DataFrame({"orderer": "a", "depth": [2, 2, 3, 3], "nodes": [4, 64, 8, 512]})
    assert figures.branching_factor(rows, ax).lines[0].get_ydata() == pytest.approx([4, 4])


def test_importance_finds_the_two_that_count_among_100(ax):
    shares = importances(random_trials())
    assert set(shares.index[:2]) == {"p7", "p50"}
    assert shares.iloc[2] < 0.05
    assert len(figures.importance(random_trials(), ax).patches) == 15


def test_waste_adds_up_to_the_difference_from_the_oracle(limited):
    totals = limited.limit.counts.totals.set_index("orderer")
    waste = limited.waste
    for column, rows in (("nodes", waste), ("quiescence_nodes", waste[waste.past_horizon])):
        wanted = (totals[column] - totals[column]["oracle"]).drop("oracle")
        assert rows.groupby("orderer").waste.sum().to_dict() == wanted.to_dict()


def test_a_phase_has_the_interval_of_a_comparison_on_it_alone(comparison):
    positions = [at for at in suites.load("validation", limit=30).positions if at.phase == "middlegame"]
    alone = workbench.compare("classical", "hash", "chessml", positions=positions, depth=[2, 3], jobs=1)
    columns = ["positions", "ratio", "low", "high"]
    assert np.allclose(comparison.by_phase.query("phase == 'middlegame'")[columns], alone.frame[columns])


def test_worst_lists_each_position_once_from_the_worst(comparison):
    nodes = comparison.counts.frame.pivot(index=["id", "depth"], columns="orderer", values="nodes")
    wanted = (nodes[["hash", "chessml"]].max(axis=1) / nodes.classical).groupby("id").max().nlargest(5)
    assert comparison.worst(5).frame.set_index("id").ratio.to_dict() == wanted.to_dict()


def test_worst_takes_an_orderer(comparison):
    nodes = comparison.counts.frame.pivot(index=["id", "depth"], columns="orderer", values="nodes")
    wanted = (nodes.chessml / nodes.classical).groupby("id").max().nlargest(10).tolist()
    assert comparison.worst("chessml").frame.ratio.tolist() == wanted
    assert comparison.worst(2, workbench.orderer("chessml")).frame.ratio.tolist() == wanted[:2]
    for name, cause in (("classical", "is the baseline"), ("chesml", "did you mean 'chessml'")):
        with pytest.raises(workbench.InputError, match=cause):
            comparison.worst(name)


def test_the_scatter_shows_ratios(ax):
    rows = pd.DataFrame({"orderer": list("aabb"), "depth": 3, "nodes": [100, 1000, 50, 8000]})
    assert figures.scatter(rows, "a", "b", ax).lines[0].get_xydata().tolist() == [[100, 0.5], [1000, 8]]
    assert [text.get_text() for text in ax.get_legend().texts] == ["fewer in 1, more in 1", "geometric mean 2.000"]


def colours_in(ax):
    """By the names in the legend, and by those of the rows where a row has one colour."""
    legend, rows = ax.get_legend(), [label.get_text() for label in ax.get_yticklabels()]
    if legend and hasattr(legend.legend_handles[0], "get_color"):
        yield from (
            (text.get_text(), it.get_color()) for text, it in zip(legend.texts, legend.get_lines(), strict=False)
        )
    points = [(line.get_ydata()[0], line.get_color()) for line in ax.lines if len(line.get_ydata()) == 1]
    bars = [(bar.get_center()[1], bar.get_facecolor()) for bar in ax.patches]
    if ax.yaxis_inverted():
        yield from ((rows[round(height)], colour) for height, colour in points + bars)


def test_an_orderer_keeps_its_colour_even_where_another_is_missing():
    class Bare:
        name = "bare"

        def search(self, positions, depth, stop):
            return [workbench.Count(100 + len(position.fen)) for position in positions]

    comparison = workbench.compare("classical", Bare(), "hash", limit=12, depth=[2, 3], jobs=1)
    seen = {name: [] for name in ("bare", "hash", "classical")}
    for title, chart in comparison._page().charts.items():
        for name, colour in (
            colours_in(chart.draw(Figure().subplots()))
            if title not in ("cutoffs-by-rule", "nodes-against-classical")
            else ()
        ):
            seen.get(name, []).append(to_hex(colour).upper())
    assert [set(colours) for colours in seen.values()] == [{colour} for colour in style.COLOURS[:3]]
    assert len(seen["hash"]) >= 8
