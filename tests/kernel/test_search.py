import random

import chess
import pytest

import workbench
from benchmarks import board_search
from tests.support import BENCH, LADDER, cases, plain_search, random_boards, search_one
from workbench.kernel.machine import LAST_GENERATION
from workbench.measure.searcher import Stop


def test_every_reference_count():
    for row in cases("nodes.tsv"):
        settings = dict(word.split("=") for word in row["search"].split())
        count = search_one(row["orderer"], row["fen"], int(row["depth"]), row["moves"], **settings)
        found = count.nodes - count.quiescence_nodes, count.quiescence_nodes, count.score, count.path_draws
        assert found == tuple(int(row[key]) for key in ("main_nodes", "quiescence_nodes", "score", "path_draws")), row
        assert count.best_move == row["best_move"], row


@pytest.mark.parametrize("row", cases("search.tsv"), ids=lambda row: row["name"])
def test_mates_draws_and_only_moves(row):
    count = search_one("classical", row["fen"], int(row["depth"]), row["moves"])
    kind, _, value = row["expect"].partition(" ")
    if kind == "best":
        assert count.best_move == value
    elif kind == "draw":
        assert count.score == 0
    else:
        assert count.score == (31001 - 2 * int(value) if int(value) > 0 else -31000 - 2 * int(value))


def test_any_parameters_give_the_score_of_a_plain_search():
    chance, modern = random.Random(3), workbench.orderer("modern")
    for fen in chance.sample(BENCH, 6):
        expected = plain_search(chess.Board(fen), 2)
        for _ in range(5):
            values = {
                name: chance.random() < 0.5
                if isinstance(value, bool)
                else chance.randint(max(kind.low, -9999), min(kind.high, 9999))
                for (name, value), kind in zip(modern.parameters.items(), modern.declarations.values(), strict=True)
                if isinstance(value, int) and not name.endswith("enabled")
            }
            assert (
                search_one(modern.with_parameters(values), fen, 2, table_bits=chance.choice([0, 4, 18])).score
                == expected
            )


@pytest.mark.parametrize("orderer", LADDER)
def test_a_colour_flipped_twin_costs_the_same(orderer):
    for fen in BENCH[:8]:
        one, other = (search_one(orderer, it, 3, table_bits=0) for it in (fen, chess.Board(fen).mirror().fen()))
        assert (one.nodes, one.score) == (other.nodes, other.score)


@pytest.mark.parametrize(
    "options",
    [{}, {"staged": True}, {"null_move": True}, {"lmr": True, "lmr_history": 8}],
    ids=lambda it: str(list(it)),
)
def test_node_for_node_with_the_search_on_python_chess(options):
    orderer = workbench.orderer("classical", set={"staged": options.get("staged", False)})
    settings = {name: value for name, value in options.items() if name != "staged"}
    for fen, depth in ((BENCH[2], 4), (BENCH[3], 4), ("8/2k5/3p4/p2P1p2/P2P1P2/5N2/8/K5b1 w - - 0 1", 5)):
        twin = board_search.BoardSearch(chess.Board(fen), **options)
        score, count = twin.run(depth), search_one(orderer, fen, depth, **settings)
        assert (count.nodes, count.score) == (twin.nodes, score)
        if settings:
            assert count.nodes < search_one(orderer, fen, depth).nodes


def test_the_leaf_shortcut_changes_no_count():
    @workbench.evaluation
    def same_as_built_in(node):  # a plug-in evaluation turns the shortcut off
        return node.evaluation

    for board in random_boards(seed=4, games=20, every=12):
        fen = board.fen()
        quick, full = search_one("classical", fen, 3), search_one("classical", fen, 3, evaluation="same_as_built_in")
        assert (quick.nodes, quick.score, quick.profile) == (full.nodes, full.score, full.profile), fen


@pytest.mark.parametrize("budget", [1, 1024, 5000])
def test_a_search_stops_at_its_budget_even_past_the_horizon(budget):
    count = search_one("none", "kqqqq3/qqqq4/8/8/8/8/4QQQQ/3QQQQK b - - 0 1", 4, max_nodes=budget)
    assert (count.nodes, count.budget_hit) == (budget, True)


def test_a_budget_that_just_suffices_is_not_hit():
    needed = search_one("classical", BENCH[0], 3).nodes
    assert not search_one("classical", BENCH[0], 3, max_nodes=needed).budget_hit
    assert search_one("classical", BENCH[0], 3, max_nodes=needed - 1).budget_hit


def test_the_profile_accounts_for_every_node_and_cutoff():
    count = search_one("classical", BENCH[0], 4)
    by_ply, by_index, by_rule = (
        count.profile.nodes_by_ply,
        count.profile.cutoffs_by_index,
        count.profile.cutoffs_by_rule,
    )
    assert sum(map(sum, by_ply)) == count.nodes
    assert (sum(by_ply[0]), sum(by_index)) == (4, sum(by_rule.values()))
    assert by_index[0] > 0.8 * sum(by_index)
    assert {"hash move", "captures", "killers"} <= set(by_rule)


def test_the_table_is_empty_when_its_generations_wrap_around():
    searcher, position = workbench.searcher("classical"), [workbench.Position(BENCH[0])]
    first = searcher.search(position, 4, Stop())[0]
    searcher.player(Stop()).state["generation"] = LAST_GENERATION // 2 - 2
    assert [count.nodes for count in searcher.search(position * 4, 4, Stop())] == [first.nodes] * 4


def test_a_long_game_before_the_root():
    shuffle = "g1f3 g8f6 f3g1 f6g8 " * 60
    count = search_one(
        "classical", chess.STARTING_FEN, 2, shuffle + "e2e4 e7e5 " + "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1"
    )
    assert count.path_draws > 0
