import chess
import pytest

import workbench
from benchmarks.board_search import BoardSearch

FEN = "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1"


class Wasteful(BoardSearch):
    """It knows the nodes that a cutoff has made needless, as a set, so none can count twice."""

    def search(self, depth, ply, alpha, beta):
        if ply == 0:
            self.wasted = set()
        marks = []
        self.marks = [*getattr(self, "marks", [])[:ply], marks]
        score = super().search(depth, ply, alpha, beta)
        if score >= beta and marks:
            self.wasted.update(range(marks[0], marks[-1]))
        return score

    def reduction(self, *_move):  # it is asked as each move is taken
        self.marks[len(self.path) - 1].append(self.nodes)
        return 0


def test_the_tree_s_nodes_and_waste_are_those_of_a_plain_search():
    plain = Wasteful(chess.Board(FEN))
    plain.run(4)
    explanation = workbench.explain("classical", FEN, 4)
    assert explanation.tree.nodes.sum() == explanation.frame.nodes.sum()
    assert explanation.tree.wasted.sum() == len(plain.wasted) > 0


@pytest.mark.parametrize("search", [None, {"algorithm": "mtdf", "iid": "all", "iid_depth": 2}, "engine"])
def test_two_orderers_are_drawn_in_any_search(search, tmp_path):
    found = workbench.explain("classical", FEN, 4, against="mvv-lva", search=search, tree=tmp_path / "tree.svg")
    assert found.tree.wasted.between(0, found.tree.nodes).all()
    picture = (tmp_path / "tree.svg").read_text()
    assert "mvv-lva" in picture and "Rxf4+" in picture
