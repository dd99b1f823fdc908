"""A decision says what was found."""

import re

import pytest

import workbench
from tests.judging.made_up import QUIET, MadeUp, Tunable, compare, tune
from tests.support import flat
from workbench import Count

SETS = {part: {"from": part, "limit": 30} for part in ("train", "validation", "test")}
SMALL_STUDY = {"depth": [2, 3], "transfer": [], "ties": 0, "report": False, **SETS, **QUIET}

pytestmark = pytest.mark.filterwarnings("ignore::workbench.InputWarning")


def test_a_study_names_the_values_that_changed(tmp_path):
    assert "It changes on from false to true." in str(tune(Tunable(0.8), tmp_path).decision)


@pytest.mark.parametrize(
    ("candidates", "words"),
    [
        (["none", "classical"], "The winner, classical, needs"),
        ([{"tie_seed": 0}, {"hash_move": True}], "It changes hash_move from false to true."),
    ],
)
def test_judge_names_its_winner(candidates, words, tmp_path):
    assert words in str(workbench.judge("mvv-lva", candidates, out=tmp_path, **SMALL_STUDY).decision)


def test_a_comparison_names_the_values_that_a_name_hides():
    variant = workbench.orderer("classical", set={"killer.slots": 1})
    hidden, shown = (
        workbench.compare("classical", side, depth=3, limit=5) for side in (variant.named("mine"), variant)
    )
    assert "It changes killer.slots from 2 to 1." in str(hidden.decision)
    assert "It changes" not in str(shown.decision)


@pytest.mark.parametrize(
    ("rivals", "words"),
    [
        (
            {"lean": (0.5, 0.9), "quick": (0.7, 0.45)},
            "lean needs the fewest nodes, but quick is quicker than lean: it takes 0.50",
        ),
        (
            {"lean": (0.5, 2), "plain": (0.9, 1.02)},
            "lean needs the fewest nodes, but usual is quicker than lean: it takes 0.50",
        ),
        ({"lean": (0.5, 2)}, "but takes 2.00 times as long"),
        ({"quick": (1.2, 0.5)}, "but it is quicker: it takes 0.50 times as long"),
    ],
)
def test_a_side_that_is_quicker_than_the_one_with_the_fewest_nodes_is_named(rivals, words):
    assert words in str(compare(*(MadeUp(name, *figures) for name, figures in rivals.items())).decision)


def test_no_side_is_called_quicker_for_a_small_difference():
    assert "quicker" not in str(compare(MadeUp("lean", 0.5, 0.9), MadeUp("quick", 0.7, 0.88)).decision)


def test_in_a_search_that_prunes_the_changed_scores_are_counted(tmp_path):
    comparison = workbench.compare("mvv-lva", "classical", search="engine", depth=[5, 6], limit=10)
    scores = comparison.counts.frame.pivot(index=["id", "depth"], columns="orderer", values="score")
    changed = (scores["mvv-lva"] != scores["classical"]).sum()
    assert changed and f"The score changed in {changed} of 20 searches." in str(comparison.decision)

    tuning = workbench.judge("none", ["classical"], search="engine", out=tmp_path, **SMALL_STUDY)
    rows = tuning._test_rows()
    assert f"The score changed in {(rows.start_score != rows.best_score).sum()} of 60 searches." in str(tuning.decision)


@pytest.mark.parametrize("ratio", [0.8, 0.999, 1.2])
def test_a_sentence_gives_the_tables_interval_in_words(ratio):
    comparison = compare(MadeUp("mine", ratio))
    ends = re.search(r"all .*?\((\S+) to (\S+)\)", flat(comparison).partition("interval)")[2]).groups()
    interval = re.search(r"\((.*?)\)", comparison.decision.measured)[1]
    said = re.findall(r"(\d+\.\d)% ?(fewer|more)?", interval)
    last_word = said[-1][1]
    assert {("-" if (word or last_word) == "fewer" else "+") + number for number, word in said} == set(ends)
    assert "-" not in interval


def own_search(name, score, nodes):
    def search(board, depth, ordering):
        return Count(nodes + len(board.fen()), score)

    search.__name__ = name
    return workbench.searcher("none", workbench.algorithm(search, exact=True))


@pytest.mark.parametrize(
    ("scores", "advice"),
    [
        ((5, 5), "use none in second"),
        ((5, 6), "give both the same evaluation"),
        ((None, None), "return a Count with a score"),
    ],
)
def test_two_exact_searches_are_not_told_to_declare_it(scores, advice, monkeypatch):
    monkeypatch.setattr("workbench.decisions.evidence.CLEARLY", float("inf"))  # they take no time but noise
    monkeypatch.setattr("workbench.searches.own.OwnSearch.key", property(lambda search: search.name))
    sides = [own_search("first", scores[0], 1000), own_search("second", scores[1], 500)]
    assert advice in workbench.compare(*sides, limit=5, **QUIET).decision.advice
