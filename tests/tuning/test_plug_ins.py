"""A plug-in that reads an enum, and shares a module with its helper. Release 0.1.0 made the stored study and match."""

import shutil
import sys

import pytest

import workbench
from tests.support import FORMATS
from workbench import InputError

pytestmark = pytest.mark.filterwarnings("ignore::workbench.InputWarning")


@pytest.fixture
def folder(tmp_path):
    folder = shutil.copytree(FORMATS / "plugged-1", tmp_path / "copy")
    workbench.load_plugin(folder / "plugin.py")
    return folder


def study(folder, out):
    return workbench.tune(folder / "experiment.toml", out=folder / out, trials=3, report=False, jobs=1)


def match(folder, out):
    return workbench.match(folder / "start.toml", "mvv-lva", nodes=200, games=4, out=folder / out, jobs=1)


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="the release knew a plug-in by its Python 3.11 bytecode")
@pytest.mark.parametrize(("run", "name"), [(study, "study/study.log"), (match, "match/match.jsonl")])
def test_what_the_release_stored_goes_on(folder, run, name):
    stored = (folder / name).read_bytes()
    run(folder, run.__name__)
    assert (grown := (folder / name).read_bytes()).startswith(stored)
    assert grown.count(b"\n") == stored.count(b"\n") + 1


@pytest.mark.parametrize(("file", "line"), [("plugin.py", "IT = "), ("plugged_constants.py", "MIDDLE = ")])
def test_what_is_stored_now_refuses_an_edit(folder, file, line):
    for run in (study, match, study, match):
        run(folder, f"new {run.__name__}")
    (folder / file).write_text((folder / file).read_text().replace(line, f"{line}-"))
    workbench.load_plugin(folder / "plugin.py")
    for run in (study, match):
        with pytest.raises(InputError, match=r"differ.*the (start|first side)"):
            run(folder, f"new {run.__name__}")


def test_an_evaluations_parameter_is_tuned_and_saved_and_makes_the_study_inexact(tune):
    @workbench.evaluation(parameters={"grain": workbench.Parameter(1, 1, 200)})
    def coarse(node, own):
        return node.evaluation // own.grain * own.grain

    keys = {"start": "classical", "search": {"evaluation": coarse}, "parameters": "search.evaluation.grain"}
    tuning = tune(sampler="random", select="train", trials=4, transfer=[], ties=0, **keys)
    grain = tuning.best_search.parameters["search.evaluation.grain"]
    assert tuning.frame.value.nunique() == 4
    assert not tuning.summary["exact"]
    assert workbench.search(tuning.folder / "best-search.toml").parameters == {"search.evaluation.grain": grain}
    again = workbench.tune(
        tuning.folder / "experiment.toml", out=tuning.folder.with_name("again"), jobs=1, report=False
    )
    assert again.frame.value.equals(tuning.frame.value)
