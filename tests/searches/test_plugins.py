import pytest

import workbench
from tests.support import BENCH, search_one
from workbench import InputError

ENGINE = workbench.search("engine")


def count_with(rule, search=ENGINE):
    return search_one("modern", BENCH[0], 7, extends=search.with_rule(rule))


def test_a_plug_in_prunes_like_the_built_in_that_it_copies():
    @workbench.search_rule("exit", parameters={"depth": 3, "base": 100, "margin": 130})
    def my_razoring(node, own):
        if node.depth <= own.depth and node.estimate + own.base + own.margin * node.depth <= node.alpha:
            score = node.score_at_horizon()
            if score <= node.alpha:
                return score
        return None

    values = {f"razoring.{name}": kind.default for name, kind in my_razoring.parameters.items()}
    built_in = search_one("modern", BENCH[0], 7, extends=ENGINE.with_parameters(values))
    copy = count_with(my_razoring, ENGINE.without("razoring"))
    assert copy.nodes == built_in.nodes
    assert copy.profile.counters["uses_by_rule.my_razoring"] == built_in.profile.counters["uses_by_rule.razoring"]


def test_nonsense_names_the_rule_s_line():
    @workbench.search_rule("reduce")
    def too_far(node, move):
        return 1000

    with pytest.raises(InputError, match=r"test_plugins.py:\d+: .*must return plies from -64 to 64, in the search of"):
        count_with(too_far)


def test_an_exit_that_is_no_score_is_refused():
    @workbench.search_rule("exit")
    def yes_or_no(node):
        return node.static > node.beta

    with pytest.raises(InputError, match="yes_or_no must return None or a score, not bool"):
        count_with(yes_or_no)


def test_a_search_from_the_horizon_is_refused():
    @workbench.search_rule("horizon_skip")
    def endless(node, move):
        return node.score_at_horizon() < node.alpha

    with pytest.raises(InputError, match=r"test_plugins.py:\d+: .*cannot search at the root or past the horizon"):
        count_with(endless)


def test_a_wrong_declaration_is_refused():
    def futility(node, move):
        return False

    def of_a_node(node):
        return False

    for moment, function, message in [
        ("skipp", of_a_node, "did you mean 'skip'"),
        ("skip", of_a_node, r"takes \(node, move, own\)"),
        ("skip", futility, "is taken"),
    ]:
        with pytest.raises(InputError, match=message):
            workbench.search_rule(moment)(function)


def test_a_view_that_is_given_the_wrong_kind_says_so_in_a_line():
    @workbench.search_rule("lower")
    def no_move(node):
        return node.score_without(0, 1, node.beta) < node.beta

    @workbench.search_rule("reduce")
    def no_square(node, move):
        return node.attackers(move) != 0

    for rule, cause in ((no_move, "score_without.. takes a move as `move`"), (no_square, "a whole number as `square`")):
        with pytest.raises(InputError, match=rf"^\S*test_plugins.py:\d+: \w+ does not compile: .*{cause}$"):
            count_with(rule)
