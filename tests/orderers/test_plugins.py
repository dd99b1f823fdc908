import textwrap

import chess
import cloudpickle
import pytest

import workbench
from tests.support import BENCH, search_one
from workbench import InputError, InputWarning, term
from workbench.measure.searcher import Stop
from workbench.orderers.compile.program import Program
from workbench.orderers.term import EVALUATIONS, TERMS


def test_a_plug_in_copy_of_history_counts_the_same():
    @term(parameters={"limit": 1_000_000}, memory={"scores": (2, 64, 64)})
    def my_history(node, move, own):
        return own.scores[node.side, move.origin, move.target]

    @my_history.on_cutoff
    def reward(node, move, own):
        if not move.is_tactical:
            cell = node.side, move.origin, move.target
            own.scores[cell] = min(own.scores[cell] + node.depth**2, own.limit)

    copy = workbench.orderer("classical", drop="term.history").with_term(my_history)
    assert search_one(copy, BENCH[0], 5).nodes == search_one("classical", BENCH[0], 5).nodes
    assert copy.parameters["my_history.limit"] == 1_000_000
    assert (
        search_one(copy.with_parameters({"my_history.limit": 0}), BENCH[0], 5).nodes
        != search_one(copy, BENCH[0], 5).nodes
    )


def test_a_plain_function_works_and_warns():
    def centre(board, move):
        board.push(move)  # its board is its own
        return board.is_check() + chess.square_file(move.to_square) / 2

    with pytest.warns(InputWarning, match="slow"):
        orderer = workbench.orderer(centre)
    frame, board = workbench.explain(orderer, BENCH[4]).frame, chess.Board(BENCH[4])
    assert frame.score.tolist() == [int(centre(board.copy(), chess.Move.from_uci(move))) for move in frame.move]
    assert search_one(orderer, BENCH[4], 2).score == search_one("classical", BENCH[4], 2).score


def test_the_fingerprint_follows_a_constant_that_the_plug_in_uses():
    def fingerprint(bonus):
        @term
        def flat(node, move):
            return bonus

        return Program(workbench.orderer(flat)).fingerprint

    assert fingerprint(1) == fingerprint(1) != fingerprint(2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("bad = move.targt", "Unknown attribute 'targt'"),
        ("bad = own.cells[node.ply - 3]", "index -3 into own.cells is negative, in the search of "),
        ("own.grid[1, node.ply + 5] = 1", "index 5 into own.grid, axis 1, is out of bounds for its size of 3"),
        ("row = (1, 2); bad = row[node.ply + 2]", "index 2 into row is out of bounds for its size of 2"),
        ("own.cells[0] += 1 / 2", "own.cells holds whole numbers, not 0.5"),
        ("bad = node.previous(3 / 2).piece", "previous() takes a whole number as `plies`"),
        ("bad = square_set(move.target / 8)", "square_set() takes a whole number as `square`"),
        ("bad = node.piece_at(move.target + 64)", "a square must be from 0 to 63"),
        ("bad = 1 // (node.ply - 1)", "ZeroDivisionError"),
        ("if node.ply: raise ValueError('no good')", "no good"),
        ("node.depth = 0", "read-only"),
        ("bad = = 1", "invalid syntax"),
    ],
)
def test_a_fault_names_its_line_and_gives_no_count(tmp_path, cli, line, cause):
    source = f"""\
        from workbench import square_set, term

        @term(memory={{"cells": 4, "grid": (2, 3)}})
        def faulty(node, move, own):
            bad = 0
            {line}
            return bad
    """
    (tmp_path / "mine.py").write_text(textwrap.dedent(source))
    (tmp_path / "mine.toml").write_text("[[rule]]\nadd = { faulty = 1 }")
    status, out, err = cli(
        "count", tmp_path / "mine.toml", "--plugin", tmp_path / "mine.py", "--limit", 1, "--depth", 2
    )
    assert (status, out) == (2, "")
    assert "mine.py:6: " in err
    assert cause in err


@pytest.mark.filterwarnings("ignore::workbench.InputWarning")
def test_a_fault_in_a_plain_function_names_its_line():
    def broken(board, move):
        return board.piece_at(move.to_square).piece_type

    with pytest.raises(InputError, match=rf"test_plugins.py:{broken.__code__.co_firstlineno + 1}: AttributeError"):
        workbench.count(broken, BENCH[0], 1)


def test_a_fault_names_the_position():
    @term(memory={"cells": 4})
    def beyond(node, move, own):
        return own.cells[4 * (node.ply > 0)]

    with pytest.raises(InputError, match=f"index 4 into own.cells .* in the search of {BENCH[3]}$"):
        search_one(beyond, BENCH[3], 2)
    with pytest.raises(InputError, match=f"in the search of {chess.STARTING_FEN} moves e2e4 e7e5$"):
        search_one(beyond, chess.STARTING_FEN, 2, "e2e4 e7e5")


def test_white_to_move_agrees_with_python_chess():
    @term
    def turn(node, move):
        return 2 * node.white_to_move + move.after.white_to_move

    for fen in (chess.STARTING_FEN, chess.STARTING_FEN.replace(" w ", " b ")):
        assert set(workbench.explain(turn, fen).frame.score) == {2 if chess.Board(fen).turn == chess.WHITE else 1}


def test_an_orderer_file_runs_no_code(tmp_path, cli):
    (tmp_path / "never_loaded.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (tmp_path / "mine.toml").write_text("[[rule]]\nadd = { never_loaded = 1 }")
    status, _, err = cli("count", tmp_path / "mine.toml")
    assert (status, "--plugin" in err, (tmp_path / "ran").exists()) == (2, True, False)


def test_a_built_in_name_cannot_be_taken():
    with pytest.raises(InputError, match="'see' is taken"):

        @term
        def see(node, move):
            return 0


def test_an_evaluation_passed_as_itself_has_parameters_that_travel_and_are_saved(tmp_path):
    @workbench.evaluation(parameters={"knight": workbench.Parameter(100, 0, 900)})
    def priced(node, own):
        total = 0
        for piece in range(workbench.PAWN, workbench.KING):
            ours, theirs = node.pieces(piece) & node.ours, node.pieces(piece) & node.theirs
            price = own.knight if piece == workbench.KNIGHT else workbench.piece_value(piece)
            total += price * (workbench.count_squares(ours) - workbench.count_squares(theirs))
        return total

    def found(searcher):
        count = searcher.search([workbench.Position(BENCH[1])], 4, Stop())[0]
        return count.nodes, count.score

    cheap = workbench.searcher("classical", {"evaluation": priced})
    usual = cheap.with_parameters({"search.evaluation.knight": 320})
    assert found(usual) == found(workbench.searcher("classical", {"evaluation": "material"})) != found(cheap)
    assert (usual.fingerprint, usual.lasting_key) != (cheap.fingerprint, cheap.lasting_key)
    usual.definition.save(tmp_path / "usual.toml")
    assert found(workbench.searcher("classical", tmp_path / "usual.toml")) == found(usual)
    for values, message in (({"knight": 901}, "evaluation.knight"), ({"rook": 1}, "rook")):
        with pytest.raises(workbench.InputError, match=message):
            cheap.with_parameters({f"search.evaluation.{k}": v for k, v in values.items()})
    packed = cloudpickle.dumps(usual)
    del EVALUATIONS["priced"]
    assert found(cloudpickle.loads(packed)) == found(usual)
    with pytest.raises(workbench.InputError, match=r"unknown evaluation 'priced'.*--plugin"):
        workbench.search(tmp_path / "usual.toml")


def test_only_an_evaluation_or_a_function_evaluates():
    def tapered(node):
        return 0

    for given, message in ((3, "expected an evaluation"), (TERMS["killer"], "killer"), (tapered, "built-in")):
        with pytest.raises(workbench.InputError, match=message):
            workbench.search({"evaluation": given})
    with pytest.raises(workbench.InputError, match="piece-squares has no parameters"):
        workbench.search(set={"search.evaluation.knight": 1})


def test_an_evaluation_plugs_in():
    def bare_material(node):
        total = 0
        for piece in range(workbench.PAWN, workbench.KING):
            ours, theirs = node.pieces(piece) & node.ours, node.pieces(piece) & node.theirs
            total += workbench.piece_value(piece) * (workbench.count_squares(ours) - workbench.count_squares(theirs))
        return total

    plugged, built_in = (search_one("classical", BENCH[1], 4, evaluation=name) for name in (bare_material, "material"))
    assert search_one("classical", BENCH[1], 4, evaluation="bare_material").nodes == plugged.nodes
    assert (plugged.nodes, plugged.score) == (built_in.nodes, built_in.score)
