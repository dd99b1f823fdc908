"""Studies and matches that a release was killed in go on, to what its unbroken runs gave."""

import shutil
import sys

import pytest

import workbench
from tests.release import survey

UNFINISHED = survey.UNFINISHED["93ccf95"]
FINISHED, FINISHED_IN_ENGINE = survey.recorded("finished.json").values()

pytestmark = pytest.mark.filterwarnings("ignore::workbench.InputWarning")


def resumed(name, journal, tmp_path, release="93ccf95"):
    folder = shutil.copytree(survey.UNFINISHED[release] / name, tmp_path / name)
    stored = (folder / journal).read_bytes()
    found = survey.finish(release, name, folder)
    grown = (folder / journal).read_bytes()
    assert grown.startswith(stored) and len(grown) > len(stored)  # it went on, and did not start again
    return found


@pytest.mark.parametrize("sampler", ["random", "coordinate"])
def test_a_study_goes_on_to_the_same_result(sampler, tmp_path):
    assert resumed(sampler, "study.log", tmp_path) == FINISHED[sampler]


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="the release knew a plug-in by its Python 3.11 bytecode")
def test_a_study_of_a_plug_in_goes_on_within_its_stored_range(tmp_path):
    workbench.load_plugin(UNFINISHED / "plugin.py")
    assert resumed("plugged", "study.log", tmp_path) == FINISHED["plugged"]


def test_a_cma_es_study_goes_on(tmp_path):
    """Its later trials depend on the processor's BLAS kernel, so only the stored ones are compared."""
    trials, released = resumed("cma-es", "study.log", tmp_path)["trials"], FINISHED["cma-es"]["trials"]
    assert (len(trials), trials[:6]) == (len(released), released[:6])


def test_a_match_goes_on_to_the_same_result(tmp_path):
    assert resumed("match", "match.jsonl", tmp_path) == FINISHED["match"]


@pytest.mark.parametrize(
    ("name", "journal"), [("strength", "study.log"), ("games", "spsa.jsonl"), ("match", "match.jsonl")]
)
def test_a_run_in_the_engines_search_goes_on_to_the_same_result(name, journal, tmp_path):
    assert resumed(name, journal, tmp_path, "edbbab7") == FINISHED_IN_ENGINE[name]
