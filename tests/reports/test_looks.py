import pytest

import workbench
from workbench import suites
from workbench.browsing.report import render
from workbench.suites.looks import part_under_test, record_look

FEW = {"limit": 3, "depth": 1, "jobs": 1}


def test_each_new_comparison_on_a_test_set_is_a_look():
    renamed = workbench.orderer("hash").named("another name")
    pairs = [("classical", "hash"), (renamed, "classical"), ("classical", "chessml")]
    found = [workbench.compare(*pair, positions="test", **FEW) for pair in pairs]
    assert [comparison.looks for comparison in found] == [1, 1, 2]
    for text in (str(found[2]), found[2]._repr_html_(), render(found[2], "markdown")):
        assert (
            "This test set has had 2 looks. A look is one use of the set, and each look weakens its verdicts." in text
        )
    assert workbench.compare(*pairs[0], positions="test", **FEW | {"depth": 2}).looks == 3
    assert record_look(suites.load("test", limit=3), "a study", "its id", 10) == 4


def test_a_set_is_a_test_set_once_a_study_has_used_it_so():
    first = workbench.compare("classical", "hash", **FEW)
    assert (first.looks, "look" in str(first)) == (0, False)
    record_look(suites.load("validation", limit=3), "a study", "its id", 10)
    assert workbench.compare("classical", "hash", **FEW).looks == 2


def test_the_names_of_test_sets():
    yes = ["test", "a30-test", "sets/test.epd", "my_test.epd.gz", "train, test", "test, train", "mine.epd (test)"]
    no = ["train", "latest.epd", "test/train.epd", "test-suite.epd", "mine.epd (train)"]
    assert [name for name in yes + no if part_under_test(suites.Suite(name, suites.load("startpos").positions))] == yes


def test_a_record_that_cannot_be_written_costs_no_result(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("WORKBENCH_DATA", str(tmp_path / "file"))
    with pytest.warns(workbench.InputWarning, match="use of the test set test could not be recorded"):
        assert len(workbench.compare("classical", "hash", positions="test", **FEW).frame) == 1


@pytest.mark.parametrize("second", [{"limit": 299}, {"limit": 20}, {"limit": 600}])
def test_a_look_at_more_or_less_of_a_test_set_is_a_look_at_it(second):
    record_look(suites.load("test", limit=300), "a study", "its id", 10)
    assert workbench.compare("classical", "hash", positions="test", **FEW | second).looks == 2
    assert record_look(suites.load("test", limit=300), "a study", "another id", 10) == 3


def test_a_file_that_holds_a_test_set_is_a_look_but_its_other_part_is_none():
    positions = suites.load("train", limit=40).positions
    record_look(suites.Suite("mine.epd (test)", positions[30:]), "a study", "its id", 10)
    how = FEW | {"limit": None}
    assert workbench.compare("classical", "hash", positions=positions, **how).looks == 2
    assert workbench.compare("classical", "hash", positions=positions[:30], **how).looks == 0


def test_a_stored_look_that_lists_no_positions_counts_for_a_part_of_its_set(tmp_path):
    record_look(suites.load("test", limit=500), "a study", "its id", 10)
    [marks] = tmp_path.glob("workbench-data/looks/*/positions-1")
    marks.unlink()
    assert workbench.compare("classical", "hash", positions="test", **FEW).looks == 2
