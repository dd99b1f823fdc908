"""The release's presets and searches keep their nodes, quiescence nodes, scores and best moves."""

import json
from pathlib import Path

import pytest

from tests.release import survey

RELEASED = json.loads(Path(__file__).with_name("counts.json").read_text())


@pytest.mark.parametrize("case", RELEASED)
def test_counts_are_the_releases(case):
    orderer, _, search = case.partition(" ")
    assert survey.counts(orderer, json.loads(search)) == RELEASED[case]
