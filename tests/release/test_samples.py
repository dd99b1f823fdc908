"""All that each release stored opens, and what it left unfinished goes on. `record.py` made the samples."""

import hashlib
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import workbench
from tests.release.samples import FORMATS, RELEASES, SAMPLES, grown_study, study_by_climb, toy_folder
from tests.support import need
from workbench import InputError

COMING = "0.4.0"  # it has samples only of the formats that are new in it
FOLDERS = [folder for release in (*RELEASES, COMING) for folder in sorted((FORMATS / release).iterdir())]
RUNS = [folder for folder in FOLDERS if folder.name not in ("data", "files", "search")]
UNFINISHED = [folder for folder in RUNS if folder.name.endswith("-unfinished")]
TESTED_ALONE = ("study-for-strength", "study-by-climb", "grown-study")
RECORDED_ENGINES = {
    "study-of-an-engine": ("toga2", "5a7e7d040edd4b37"),
    "match-of-engines": ("stockfish", "af67e5f96d92cf6a"),
}

pytestmark = pytest.mark.filterwarnings("ignore::workbench.InputWarning")


def label(folder):
    return f"{folder.parent.name}/{folder.name}"


def need_the_same_engine(name):
    if name in RECORDED_ENGINES:
        program, digest = RECORDED_ENGINES[name]
        if not hashlib.sha256(Path(need(program)).read_bytes()).hexdigest().startswith(digest):
            pytest.skip(f"the sample was made with another build of {program}")


@pytest.mark.parametrize("stored", RUNS, ids=label)
def test_a_run_opens_and_has_a_report(stored, tmp_path):
    folder = shutil.copytree(stored, tmp_path / "run")
    result = workbench.load_result(folder)
    assert str(result) and result.details()
    assert stored in UNFINISHED or len(result.frame)
    workbench.report(folder, markdown=tmp_path / "report.md")
    state = workbench.list_runs(tmp_path).frame.state.item()
    assert state != "damaged"
    assert stored in UNFINISHED or state == "finished"


def outcome(folder):
    """What does not depend on time."""
    result = workbench.load_result(folder)
    rows = result.games if isinstance(result, workbench.Match) else result.frame
    wanted = ["pair", "opening", "points", "plies", "number", "value", "lead", "round", "positions", "match_elo"]
    return rows.filter(wanted)


@pytest.mark.parametrize(
    "stored", [folder for folder in UNFINISHED if not folder.name.startswith(TESTED_ALONE)], ids=label
)
def test_an_unfinished_run_goes_on_to_what_the_release_found(stored, tmp_path):
    name = stored.name.removesuffix("-unfinished")
    need_the_same_engine(name)
    folder = shutil.copytree(stored, tmp_path / "run")
    journals = {path: path.read_bytes() for path in folder.glob(SAMPLES[name].journal)}
    SAMPLES[name].make(folder)
    for path, before in journals.items():
        assert path.read_bytes().startswith(before)
    released_journals = list(stored.with_name(name).glob(SAMPLES[name].journal))
    assert len(list(folder.glob(SAMPLES[name].journal))) == len(released_journals)  # none was begun again
    found, released = outcome(folder), outcome(stored.with_name(name))
    if (folder / "study.log").exists():  # it goes on from its trials, with today's sampler and pruner
        trials = len(workbench.load_result(stored).frame)
        assert len(found) == len(released) > trials
        found, released = found.head(trials), released.head(trials)
    pd.testing.assert_frame_equal(found, released)


@pytest.mark.parametrize("release", ["756c28a", COMING])
def test_a_climb_keeps_its_trials_and_its_ranges_and_spends_the_rest_of_its_budget(release, tmp_path):
    folder = shutil.copytree(FORMATS / release / "study-by-climb-unfinished", tmp_path / "run")
    stored = {path: path.read_bytes() for name in ("study.log", "probes.jsonl") for path in folder.glob(name)}
    findings = study_by_climb(folder).findings
    assert all(path.read_bytes().startswith(before) for path, before in stored.items())
    assert 1000 < findings.trials.searches <= 1500
    assert findings.parameters[0].high == {"756c28a": 1460, COMING: 1601}[release]


def test_a_finished_climb_is_left_as_it_is_until_its_budget_is_raised(tmp_path):
    folder = shutil.copytree(FORMATS / "756c28a/study-by-climb", tmp_path / "run")
    stored = workbench.load_result(folder).findings
    assert study_by_climb(folder).findings == stored
    longer = study_by_climb(folder, searches=2500).findings
    assert stored.trials.searches < longer.trials.searches <= 2500


def test_a_grown_study_goes_on_from_its_probes(tmp_path):
    folder = shutil.copytree(FORMATS / COMING / "grown-study-unfinished", tmp_path / "run")
    stored = (folder / "probes.jsonl").read_bytes()
    growth = grown_study(folder).findings.growth  # which steps it takes depends on the clock
    assert {step.name for step in (*growth.path, *growth.passed_over)} == {"hash-move", "step-1"}
    journal = (folder / "probes.jsonl").read_bytes()
    assert journal.startswith(stored) and len(journal) > len(stored)
    probes = [(probe["point"], *probe["groups"]) for probe in map(json.loads, journal.splitlines()[1:])]
    assert len(set(probes)) == len(probes)  # none was searched again


def test_a_study_for_strength_says_that_its_method_is_gone(tmp_path):
    folder = shutil.copytree(FORMATS / "b00e4f5/study-for-strength-unfinished", tmp_path / "run")
    with pytest.raises(InputError, match="'strength' is gone"):
        SAMPLES["study-in-engine"].make(folder)
    with pytest.raises(InputError, match="'strength' is gone"):
        workbench.tune(folder / "experiment.toml", out=folder)


@pytest.mark.parametrize("release", RELEASES)
def test_its_files_open(release):
    files = FORMATS / release / "files"
    classical = workbench.orderer("classical").parameters
    assert workbench.orderer(files / "orderer.toml").parameters == classical
    for name in ("export.h", "export.json"):
        assert workbench.import_table(files / name).orderer.parameters == classical
    assert len(workbench.check_positions(files / "sets/train.epd").frame) == 4
    for path in (FORMATS / release).glob("search/*.toml"):
        assert workbench.search(path).parameters == workbench.search("engine").parameters
    for path in (FORMATS / release).glob("training*/best.toml"):
        assert workbench.orderer(path).rules


def test_an_engine_file_finds_its_number_after_the_line_has_moved(tmp_path):
    script = toy_folder(tmp_path / "toy") / "engine.py"
    script.write_text(f"# A comment\n{script.read_text()}")
    engine = workbench.searcher(shutil.copy(FORMATS / "engine-5.toml", tmp_path))
    assert "WIDTH = 5" in engine.texts()["engine.py"]


@pytest.mark.parametrize("release", RELEASES)
def test_its_looks_still_count(release, tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_DATA", str(shutil.copytree(FORMATS / release / "data", tmp_path / "data")))
    summaries = [json.loads(path.read_text()) for path in (FORMATS / release).glob("study*/summary.json")]
    before = max(summary.get("looks", 0) for summary in summaries)
    assert workbench.compare("none", "hash", positions="test", limit=12, depth=1).looks == before + 1
