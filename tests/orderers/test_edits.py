"""An edited plug-in is never served the count, or the study, of the earlier one."""

import ctypes
import sys
import warnings

import numba
import pytest

import workbench
from tests.support import BENCH
from workbench import InputWarning

HEAD = "import enum, numba, numpy as np, consts\nfrom workbench import term\n"
TERM = "@term\ndef edited(node, move):\n    return {} * move.target\n"
# The plug-in and the module beside it, where SIGN stands for the number that is edited.
EDITS = {
    "enum": ("class Sign(enum.IntEnum):\n    IT = SIGN\n" + TERM.format("Sign.IT.value"), ""),
    "constant of a helper": (
        "@numba.njit\ndef helper():\n    return consts.B\n" + TERM.format("consts.A * helper()"),
        "A, B = 1, SIGN",
    ),
    "enum beside it": (TERM.format("consts.Sign.IT.value"), "import enum\nSign = enum.Enum('Sign', {'IT': SIGN})"),
    "module as an argument": (
        "@numba.njit\ndef helper(module):\n    return module.TABLE[0]\n" + TERM.format("helper(consts)"),
        "import numpy\nTABLE = numpy.array([SIGN])",
    ),
}
# What release 0.1.0 stored for `hash` with each of these plug-ins, under Python 3.11.
RELEASED = {
    "24a3ad4db6a32009": """
import numba, numpy as np, workbench
TABLE = np.arange(64)
@numba.njit
def helper(x):
    return np.abs(TABLE[x])
@workbench.term(memory={"cells": 2})
def kept(node, move, own):
    return helper(move.target) + np.sign(move.see) + workbench.KNIGHT
@kept.on_cutoff
def count(node, move, own):
    own.cells[0] += 1
""",
    "52f042d5249b6ca2": """
import chess, workbench
def helper(board):
    return board.turn == chess.BLACK
@workbench.sketch
def kept(board, move):
    return helper(board) + (move.to_square == chess.E4)
""",
}


def count(orderer):
    """The nodes, and whether they came from the cache."""
    frame = workbench.count(orderer, BENCH[0], 3).frame
    return frame.nodes[0], frame.seconds_estimated[0]


@pytest.fixture(scope="module")
def expected():
    @workbench.term(parameters={"sign": 1})
    def by_target(node, move, own):
        return own.sign * move.target

    orderers = {sign: workbench.orderer(by_target, set={"by_target.sign": sign}) for sign in (1, -1)}
    nodes = {sign: workbench.count(it, BENCH[0], 3, cache=False).frame.nodes[0] for sign, it in orderers.items()}
    assert nodes[1] != nodes[-1]
    return nodes


def load(folder, edit, sign):
    plugin, beside = (text.replace("SIGN", str(sign)) for text in EDITS[edit])
    (folder / "mine.py").write_text(HEAD + plugin)
    (folder / "consts.py").write_text(beside)
    workbench.load_plugin(folder / "mine.py")
    return workbench.orderer({"hash_move": True, "rule": [{"add": {"edited": 1}}]})


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_misses_the_cache_and_no_edit_hits_it(tmp_path, expected, edit):
    assert count(load(tmp_path, edit, 1)) == (expected[1], False)
    assert count(load(tmp_path, edit, -1)) == (expected[-1], False)
    assert count(load(tmp_path, edit, 1)) == (expected[1], True)


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_changes_what_a_study_remembers(tmp_path, edit):
    first, second, again = (workbench.searcher(load(tmp_path, edit, sign)).lasting_key for sign in (1, -1, 1))
    assert first == again != second


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="the digest holds bytecode")
@pytest.mark.filterwarnings("ignore::workbench.InputWarning")
@pytest.mark.parametrize("key", RELEASED)
def test_an_unchanged_plug_in_is_remembered_as_the_release_did(tmp_path, key):
    (tmp_path / "mine.py").write_text(RELEASED[key] + "workbench.KNIGHT  # using a public name changes nothing\n")
    workbench.load_plugin(tmp_path / "mine.py")
    assert workbench.searcher(workbench.orderer("hash").with_term("kept")).lasting_key == key


@pytest.mark.parametrize("signature", ["", "'int64()'"])
def test_a_helper_that_is_compiled_already_follows_its_global(expected, signature):
    notebook = {"__name__": "__main__", "numba": numba, "term": workbench.term, "SIGN": 1}
    exec(f"@numba.njit({signature})\ndef helper():\n    return SIGN\nhelper()\n" + TERM.format("helper()"), notebook)
    orderer = workbench.orderer(notebook["edited"])
    made_before = workbench.searcher(orderer)
    notebook["SIGN"] = -1
    assert count(made_before) == (expected[1], False)
    assert count(orderer) == (expected[-1], False)


def test_what_cannot_be_pinned_is_not_cached():
    outside = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)(abs)

    @workbench.term
    def foreign(node, move):
        return outside(move.target)

    assert [count(foreign)[1] for _ in range(2)] == [False, False]


@pytest.mark.parametrize("cell", [TERM.format(2), TERM.format(1).replace("@term", "@term(parameters={'new': 1})")])
def test_an_orderer_made_before_its_cell_was_changed_says_so(cell):
    notebook = {"__name__": "__main__", "term": workbench.term}
    exec(TERM.format(1), notebook)
    orderer = workbench.orderer("classical").with_term("edited")
    exec(TERM.format(1), notebook)
    with warnings.catch_warnings(action="error"):
        workbench.searcher(orderer)
    exec(cell, notebook)
    with pytest.warns(InputWarning, match="edited was defined again"):
        workbench.searcher(orderer)
