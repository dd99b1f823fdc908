import chess
import pytest

import workbench
from tests.support import BENCH
from workbench import InputError
from workbench.kernel.moves import encode
from workbench.orderers.compile.program import Program


def test_the_hook_gives_the_sum_of_the_terms_that_the_file_names():
    orderer = workbench.orderer("modern", set={"history_sum.add.follow_up": 0.5, "history_sum.add.history.max": 90})
    searcher = workbench.searcher(orderer)
    player = searcher.new_player()
    player.set_up(BENCH[0])
    player.deepen(1, 5)
    found, expected = [], []
    for move in map(encode, chess.Board(BENCH[0]).legal_moves):
        of = player.term_values(move)
        expected.append(min(of["history"], 90) + of["continuation"] + of["follow_up"] // 2 + of["capture_history"])
        found.append(player.run_hook(player.program.hook("history_sum"), move))
    assert found == expected
    assert any(found)


def test_without_the_key_it_is_the_term_called_history_or_nothing():
    assert workbench.orderer("classical").history_sum == {"history": {"weight": 1}}
    assert "history" not in workbench.orderer("classical").document()
    assert Program(workbench.orderer("killers")).hook("history_sum") == 0
    assert Program(workbench.orderer({"extends": "classical", "history": {}})).hook("history_sum") == 0


def test_it_is_extended_dropped_set_and_saved(tmp_path):
    assert list(workbench.orderer("modern", drop="term.follow_up").history) == [
        "history",
        "continuation",
        "capture_history",
    ]
    assert list(workbench.orderer({"extends": "modern", "history": {"history": 2}}).history) == ["history"]
    assert workbench.orderer("modern").rebuilt(history=None).history is None
    added = workbench.orderer("classical", set={"history_sum.add.continuation": 3, "continuation.plies": 2})
    added.save(tmp_path / "mine.toml")
    saved = workbench.orderer(tmp_path / "mine.toml")
    assert saved.history == {"history": {"weight": 1}, "continuation": {"weight": 3}}
    assert saved.parameters["continuation.plies"] == 2
    assert "continuation" not in saved.terms
    with pytest.raises(InputError, match="history: unknown term 'histroy'"):
        workbench.orderer({"history": {"histroy": 1}})


@pytest.mark.parametrize("drop", [[], ["rule.quiets", "horizon.evasions"]])
def test_a_search_that_does_not_read_it_is_the_same_without_it(drop):
    orderer = workbench.orderer("modern", drop=drop)
    given, plain = (workbench.searcher(it, {"lmr": True}) for it in (orderer, orderer.rebuilt(history=None)))
    assert (given.lasting_key, given.parameters) == (plain.lasting_key, plain.parameters)
    assert given.program.source.hooks.get("history") == plain.program.source.hooks.get("history")


@workbench.term(parameters={"step": 1}, memory={"cells": 64})
def arrivals(node, move, own):
    return own.cells[move.target]


@arrivals.on_cutoff
def _arrive(node, move, own):
    own.cells[move.target] += own.step


@pytest.mark.parametrize("name", ["modern", "classical"])
def test_a_term_is_replaced_wherever_it_is_read(name):
    """In `classical` the sum is not written, and stands for the term `history`."""
    before = workbench.orderer(name)
    after = before.replacing("term.history", arrivals)
    assert (after.rule_lists, after.history_sum) == (before.rule_lists, before.history_sum)
    assert after.all_terms["history"].term is arrivals and "history" in after.history_sum
    typed = workbench.orderer(name, set={"history.use": "arrivals", "history.step": 3})
    assert str(typed.named("x")) == str(after.with_parameters({"history.step": 3}).named("x"))
    with pytest.raises(workbench.InputError, match="did you mean 'history'"):
        before.replacing("histroy", arrivals)
