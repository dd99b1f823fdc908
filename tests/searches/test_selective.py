import random
import subprocess
import sys

import chess
import pytest

import workbench
from tests.support import BENCH, cases, plain_search, random_boards, search_one
from workbench.kernel.constants import MAX_PLY
from workbench.kernel.moves import decode
from workbench.kernel.tally import BudgetSpent
from workbench.measure.searcher import Stop

ENGINE = workbench.search("engine")
NO_RULES = ENGINE.without(*ENGINE.rules).with_parameters({"table_bits": 0})


def search_in(search, fen, depth, orderer="modern", moves=""):
    return search_one(orderer, fen, depth, moves, extends=search)


def test_with_every_rule_off_it_gives_the_scores_of_a_plain_search():
    search = NO_RULES.with_parameters({"evaluation": "piece-squares"})
    for fen in random.Random(5).sample(BENCH, 6):
        assert search_in(search, fen, 2).score == plain_search(chess.Board(fen), 2)


def test_with_every_rule_off_it_gives_the_scores_of_the_exact_search():
    compared = 0
    for fen in BENCH[:30]:
        for depth in (3, 4):
            found = search_in(NO_RULES, fen, depth)
            if not found.path_draws:
                assert found.score == search_one("classical", fen, depth, evaluation="tapered").score, fen
                compared += 1
    assert compared > 50


@pytest.mark.parametrize("row", cases("search.tsv"), ids=lambda row: row["name"])
def test_mates_draws_and_only_moves(row):
    count = search_in(
        ENGINE.without("null_move") if "zugzwang" in row["name"] else ENGINE,
        row["fen"],
        int(row["depth"]) + 8,
        moves=row["moves"],
    )
    kind, _, value = row["expect"].partition(" ")
    if kind == "best":
        assert count.best_move == value
    elif kind == "draw":
        assert count.score == 0
    else:
        assert count.score == (31001 - 2 * int(value) if int(value) > 0 else -31000 - 2 * int(value))


def line_is_legal(board, player):
    board = board.copy()
    for move in map(decode, player.principal_variation()):
        if not board.is_legal(move):
            return False
        board.push(move)
    return True


def test_any_constants_give_a_legal_line_at_any_budget():
    chance, start = random.Random(2), workbench.searcher("modern", "engine")
    for board in random_boards(4, games=12, every=15):
        values = {
            name: chance.random() < 0.8 if isinstance(kind.default, bool) else chance.randint(kind.low, kind.high)
            for name, kind in ENGINE.declarations.items()
        }
        player = start.with_parameters(values).player(Stop())
        player.set_up(board.fen())
        player.deepen(1, 2)
        player.state["max_nodes"], player.state["checkpoint"] = player.state["nodes"] + chance.randint(1, 3000), 0
        try:
            player.deepen(3, 12)
        except BudgetSpent:
            assert player.state["nodes"] == player.state["max_nodes"]
        finally:
            player.state["max_nodes"] = start.settings.max_nodes
        assert player.principal_variation()[0] == player.state["best_move"]
        assert line_is_legal(board, player)


def test_the_principal_variation_is_whole():
    player = workbench.searcher("modern", "engine").new_player()
    for fen in BENCH[:5]:
        player.forget()
        player.set_up(fen)
        player.deepen(1, 7)
        assert len(player.principal_variation()) >= 5
        assert line_is_legal(chess.Board(fen), player)


@workbench.search_rule("extend")
def always(node, move):
    return 2


def test_no_line_runs_past_the_arrays():
    searcher = workbench.searcher("modern", ENGINE.with_rule(always).with_parameters({"max_nodes": 20_000}))
    player, usual = searcher.new_player(), searcher.new_player()
    shuffling = ("a1b1", "a8b8", "b1a1", "b8a8") * 30  # fills the record of earlier positions
    for fen, moves in [
        (BENCH[0], ()),
        ("q3k3/8/8/8/8/8/8/Q3K3 w - - 0 1", ()),
        ("r3k3/8/8/8/8/8/PPP5/R3K3 w - - 0 1", shuffling),
    ]:
        player.set_up(fen, moves)
        with pytest.raises(BudgetSpent):
            player.deepen(64, 64)
        assert player.state["nodes_by_ply"].any(axis=1).nonzero()[0].max() <= MAX_PLY
        assert player.state["nodes_by_ply"][MAX_PLY].any() or fen != BENCH[0]
        assert player.state["frames"]["ply"].tolist() == list(range(MAX_PLY + 3))
    for each in (player, usual):
        each.forget()
        each.set_up(BENCH[1])
        each.deepen(1, 2)
    assert (player.state["nodes"], player.state["best_score"]) == (usual.state["nodes"], usual.state["best_score"])


def test_every_rule_takes_effect_and_a_dropped_one_never():
    def uses(search):
        counters = workbench.count("modern", BENCH[:3], 9, search=search).counters
        return {name.partition(".")[2] for name in counters.counter if name.startswith("uses_by_rule")}

    assert uses(ENGINE) == set(ENGINE.rules)
    assert uses(ENGINE.without("futility", "search.null_move")) == set(ENGINE.rules) - {"futility", "null_move"}


def test_a_game_keeps_its_table_and_counts_do_not_depend_on_jobs():
    def nodes(memory, jobs):
        search = {"extends": "engine", "memory": memory}
        return workbench.count("modern", "turns-train", 6, search=search, limit=64, jobs=jobs).frame.nodes

    warm, cold = nodes("game", 1), nodes("position", 2)
    assert warm.tolist() == nodes("game", 2).tolist()
    assert warm[::16].tolist() == cold[::16].tolist()
    assert warm.sum() < 0.95 * cold.sum()


def test_rules_read_the_history_that_the_orderer_names():
    def pruned(orderer):
        return search_in(ENGINE, BENCH[0], 9, orderer).profile.counters.get("uses_by_rule.history_pruning", 0)

    modern = workbench.orderer("modern")
    assert pruned(modern) > 0
    assert pruned(modern.extended({"history": {"killer": 1}})) == 0


def test_the_exact_search_loads_nothing_of_this_one():
    script = """
import sys, workbench
from workbench.kernel import entries
workbench.count("classical", "startpos", 2, cache=False)
assert entries.deepen.overloads and not entries.deepen_selectively.overloads
assert not [name for name in sys.modules if name.endswith("tapered") or "searches.rules." in name]
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_every_command_takes_it(cli, tmp_path):
    engine, few = ("--search", "engine"), ("--limit", 8, "--depth", 5)
    for words, expected in [
        (("compare", "modern", *engine, *few, "--drop", "search.futility"), "modern -search.futility"),
        (("compare", "modern", *few, "--set", "search=engine"), "modern search=engine"),
        (("compare", "hash", *engine, *few, "--ablate"), "without search.razoring"),
        (("explain", "modern", "startpos", *engine, "--depth", 6, "--set", "search.futility.base=0"), "e2e4"),
        (("match", "modern", "modern", *engine, "--drop", "search.null_move", "--games", 2, "--nodes", 200), "2 games"),
        (("searches", "engine"), "search.reverse_futility.margin"),
        (("searches", "--rules"), "delta_pruning"),
    ]:
        status, output, errors = cli(*words)
        assert status == 0, errors
        assert expected in output


def test_a_comparison_of_two_searches_can_be_repeated(cli, tmp_path, monkeypatch):
    changed = workbench.searcher("modern", workbench.search("engine", set={"search.futility.margin": 10}))
    first = workbench.compare("modern", changed, search="engine", depth=6, limit=8)
    first.save(tmp_path)
    monkeypatch.chdir(tmp_path)
    assert cli(*first.counts.provenance["command"].split()[1:], "--out", "again")[0] == 0
    assert first.frame.nodes[0] != first.frame.baseline_nodes[0]
    assert workbench.load_result("again").counts.frame.nodes.tolist() == first.counts.frame.nodes.tolist()
    assert workbench.load_result(tmp_path).counts.counters.equals(first.counts.counters)
