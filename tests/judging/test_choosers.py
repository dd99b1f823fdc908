"""The positions that chose a winner cannot approve it, wherever it goes."""

import shutil
from dataclasses import replace

import chess
import pytest

import workbench
from tests.judging.made_up import QUIET, Tunable, tune
from tests.support import FORMATS, faulty, flat
from workbench import InputError, InputWarning, suites

SHALLOW = {"depth": [2, 3], **QUIET}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """A real gain, found on a file of 120 positions."""
    folder = tmp_path_factory.mktemp("chosen")
    suites.write_epd(suites.load("train", limit=120).positions, folder / "mine.epd")
    with pytest.MonkeyPatch.context() as patch, pytest.warns(InputWarning, match="too small"):
        patch.setenv("WORKBENCH_DATA", str(folder / "data"))
        keys = {"positions": folder / "mine.epd", "transfer": [], "ties": 0, "report": False, **SHALLOW}
        return workbench.judge("mvv-lva", ["classical"], out=folder / "study", **keys)


def seen(study):
    return [
        position for part in ("train", "validation") for position in suites.load(study.folder / f"{part}.epd").positions
    ]


def travelled(study, way, folder):
    copy = shutil.copy(study.best_file, folder / "elsewhere.toml")
    if way == "extended":
        (folder / "child.toml").write_text('extends = "elsewhere.toml"\nset."killer.slots" = 3\n')
        return folder / "child.toml"
    if way == "saved again":
        workbench.orderer(copy).with_term("gives_check").rebuilt(name="mine").save(folder / "again.toml")
        return folder / "again.toml"
    return {"copied": copy, "in Python": study.best, "opened": workbench.load_result(study.folder).best}[way]


@pytest.mark.parametrize("way", ["copied", "in Python", "opened", "extended", "saved again"])
def test_a_winner_knows_its_positions_wherever_it_goes(study, way, tmp_path):
    comparison = workbench.compare("mvv-lva", travelled(study, way, tmp_path), positions=seen(study), **SHALLOW)
    assert comparison.pooled.verdict.item() == "better"
    assert comparison.decision.action == "test it on unseen positions"


def test_on_the_same_file_only_its_test_part_decides(study, tmp_path):
    comparison = workbench.compare("mvv-lva", study.best_file, positions=study.folder.parent / "mine.epd", **SHALLOW)
    comparison.save(tmp_path / "saved")
    for result in (comparison, workbench.load_result(tmp_path / "saved")):
        assert f"{1 - study.findings.test.ratio:.1%} fewer nodes" in result.decision.measured
        assert "on the 30 positions that had no part" in result.decision.measured
        assert "90 of these 120 positions had a part in choosing" in flat(result)


@pytest.mark.parametrize("disguise", ["flipped", "another position of the game"])
def test_a_disguised_position_is_known(study, disguise):
    originals = seen(study)[:20]
    if disguise == "flipped":
        positions = [position.board().mirror() for position in originals]
    else:
        positions = [
            replace(other, game=own.game) for own, other in zip(originals, suites.load("games").positions, strict=False)
        ]
    decision = workbench.compare("mvv-lva", study.best, positions=positions, **SHALLOW).decision
    assert decision.action == "test it on unseen positions"


def test_they_do_not_approve_it_as_a_baseline_either(study):
    decision = workbench.compare(study.best, "mvv-lva", positions=seen(study), **SHALLOW).decision
    assert (decision.action, decision.worse) == ("test it on unseen positions", False)


def test_other_positions_do_approve_it(study):
    assert workbench.compare("mvv-lva", study.best, limit=30, **SHALLOW).decision.action == "use it"


@pytest.mark.filterwarnings("ignore::workbench.InputWarning")
@pytest.mark.parametrize(("others", "action"), [(0, "test it on unseen positions"), (30, "use it")])
def test_a_later_study_does_not_test_it_on_them(study, others, action, tmp_path):
    fresh = suites.load("validation", limit=70).positions
    sets = {"train": fresh[:20], "validation": fresh[20:40], "test": [*seen(study), *fresh[40 : 40 + others]]}
    tuning = workbench.judge("mvv-lva", [study.best_file], out=tmp_path, transfer=[], ties=0, **sets, **SHALLOW)
    assert (tuning.decision.action, tuning.findings.test.positions) == (action, others or 90)


def test_a_match_does_not_open_with_them(study):
    fresh = suites.load("validation", limit=2).positions
    with pytest.warns(InputWarning, match="90 positions had a part in choosing"):
        played = workbench.match(study.best, "mvv-lva", positions=[*seen(study), *fresh], games=4, nodes=200)
    assert set(played.games.opening) == {position.fen for position in fresh}


def test_a_searcher_in_python_knows_them(tmp_path):
    start = Tunable(0.8)
    best = tune(start, tmp_path, depth=[3, 4]).best
    decision = workbench.compare(start, best, positions="train", limit=100, **QUIET).decision
    assert decision.action == "test it on unseen positions"


@pytest.mark.filterwarnings("ignore::workbench.InputWarning")
def test_a_trained_orderer_knows_them():
    size = {"limit": 40, "validation_limit": 10, "depth": 3, "density": 500, "epochs": 3}
    start = workbench.orderer("history").with_parameters({"rule.captures.add.mvv_lva": -1})
    best = workbench.train(start, rule="captures", out=False, **size, **QUIET).best
    assert best.chosen_on.sets == {"train": 40, "validation": 10}


@pytest.mark.parametrize("kind", ["orderer", "search", "engine"])
def test_each_kind_of_file_keeps_them(kind, study, tmp_path):
    side = workbench.searcher(faulty("none") if kind == "engine" else "classical")
    side.chosen_on = study.best.chosen_on
    made = {"orderer": study.best, "search": workbench.search("engine").also_chosen_on(side.chosen_on), "engine": side}
    made[kind].save(tmp_path / "file.toml")
    read = (
        workbench.searcher("none", tmp_path / "file.toml")
        if kind == "search"
        else workbench.searcher(tmp_path / "file.toml")
    )
    assert len(read.with_parameters({}).chosen_on.marks) == 2 * 90  # the positions and their games


@pytest.mark.parametrize(("name", "load"), [("orderer-2.toml", workbench.orderer), ("search-2.toml", workbench.search)])
def test_the_samples_of_a_winners_file_open(name, load):
    chosen_on = load(FORMATS / name).chosen_on
    positions = suites.load([chess.STARTING_FEN, *suites.load("train", limit=3).positions]).positions
    assert suites.marks.choosers(chosen_on, positions) == [0, 1, 2]


@pytest.mark.parametrize(
    ("folder", "positions"), [("756c28a/study-by-games", "openings-train"), ("756c28a/training", "train")]
)
def test_a_winner_of_an_earlier_release_is_told_by_its_folder(folder, positions):
    comparison = workbench.compare("none", FORMATS / folder / "best.toml", positions=positions, limit=12, **SHALLOW)
    assert comparison.decision.action == "test it on unseen positions"


def test_a_preset_that_was_chosen_on_a_bundled_set_says_so():
    assert (
        workbench.compare("none", "champion-fast", limit=10, **SHALLOW).decision.action == "test it on unseen positions"
    )


@pytest.mark.parametrize(("table", "cause"), [('marks = "not Base64!"', "marks: damaged"), ("sets.trian = 5", "train")])
def test_a_damaged_record_is_refused(table, cause, tmp_path):
    (tmp_path / "mine.toml").write_text(f'extends = "classical"\n[chosen_on]\n{table}\n')
    with pytest.raises(InputError, match=f"mine.toml: chosen_on.*{cause}"):
        workbench.orderer(tmp_path / "mine.toml")
