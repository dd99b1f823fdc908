"""Studies and a match that the release was killed in go on, to what its unbroken runs gave."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import workbench
from tests.release import survey
from tests.support import FORMATS

UNFINISHED = FORMATS / "unfinished-1"
FINISHED = json.loads(Path(__file__).with_name("finished.json").read_text())

pytestmark = pytest.mark.filterwarnings("ignore::workbench.InputWarning")


def resumed(name, journal, tmp_path):
    folder = shutil.copytree(UNFINISHED / name, tmp_path / name)
    stored = (folder / journal).read_bytes()
    found = survey.finish_match(folder) if name == "match" else survey.finish_study(UNFINISHED / f"{name}.toml", folder)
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
