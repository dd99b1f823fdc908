"""Studies and matches that a release was killed in go on, to what its unbroken runs gave."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import workbench
from tests.support import FORMATS

QUIET = {"jobs": 1, "progress": False}
UNFINISHED = {"93ccf95": FORMATS / "unfinished-1", "edbbab7": FORMATS / "unfinished-2"}
MATCHES = {
    "93ccf95": {"a": "classical", "b": "mvv-lva", "nodes": 1000, "games": 12, "search": {"null_move": True}},
    "edbbab7": {"a": "tournament", "b": "modern", "nodes": 1000, "games": 12, "search": "engine"},
}
FINISHED, FINISHED_IN_ENGINE = (
    json.loads(Path(__file__).with_name(it).joinpath("finished.json").read_text()) for it in MATCHES
)

pytestmark = pytest.mark.filterwarnings("ignore::workbench.InputWarning")


def _finish_study(experiment_file, folder):
    tuning = workbench.tune(experiment_file, out=folder, report=False, **QUIET)
    test = {
        key: tuning.summary["test"][key] for key in ("ratio", "elo", "low", "high") if key in tuning.summary["test"]
    }
    return {
        "trials": tuning.frame.drop(columns="seconds").round(9).to_csv(index=False).splitlines(),
        "winner": tuning.summary["winner"],
        "best": {row["name"]: row["best"] for row in tuning.summary["parameters"]},
        "test": {key: value and round(value, 9) for key, value in test.items()},
        "verdict": tuning.verdict,
    }


def _finish_match(release, folder):
    played = workbench.match(**MATCHES[release], out=folder, **QUIET)
    row = played.frame.iloc[0]
    return {
        "games": played.games[["pair", "opening", "white", "points", "ending", "plies"]].to_numpy().tolist(),
        "figures": {name: round(float(row[name]), 6) for name in ("elo", "low", "high", "nodes_a", "nodes_b")},
    }


def finish(release, name, folder):
    if name == "match":
        return _finish_match(release, folder)
    return _finish_study(UNFINISHED[release] / f"{name}.toml", folder)


def resumed(name, journal, tmp_path, release="93ccf95"):
    folder = shutil.copytree(UNFINISHED[release] / name, tmp_path / name)
    stored = (folder / journal).read_bytes()
    found = finish(release, name, folder)
    grown = (folder / journal).read_bytes()
    assert grown.startswith(stored) and len(grown) > len(stored)  # it went on, and did not start again
    return found


def goes_on_from_its_trials(name, tmp_path):
    stored = (UNFINISHED["93ccf95"] / name / "study.log").read_text().count('"distributions"')
    trials, released = resumed(name, "study.log", tmp_path)["trials"], FINISHED[name]["trials"]
    return len(trials) > stored + 1 and trials[: stored + 1] == released[: stored + 1]


@pytest.mark.parametrize("sampler", ["random", "coordinate", "cma-es"])
def test_a_study_goes_on_from_its_trials(sampler, tmp_path):
    assert goes_on_from_its_trials(sampler, tmp_path)


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="the release knew a plug-in by its Python 3.11 bytecode")
def test_a_study_of_a_plug_in_goes_on(tmp_path):
    workbench.load_plugin(UNFINISHED["93ccf95"] / "plugin.py")
    assert goes_on_from_its_trials("plugged", tmp_path)


def test_a_match_goes_on_to_the_same_result(tmp_path):
    assert resumed("match", "match.jsonl", tmp_path) == FINISHED["match"]


@pytest.mark.parametrize(("name", "journal"), [("games", "spsa.jsonl"), ("match", "match.jsonl")])
def test_a_run_in_the_engines_search_goes_on_to_the_same_result(name, journal, tmp_path):
    assert resumed(name, journal, tmp_path, "edbbab7") == FINISHED_IN_ENGINE[name]
