"""The releases' presets and searches keep their nodes, quiescence nodes, scores and best moves."""

import json

import pytest

import workbench
from tests.release import survey

RELEASED = {case: counts for cases in survey.recorded("counts.json").values() for case, counts in cases.items()}


@pytest.mark.parametrize("case", RELEASED)
def test_counts_are_the_releases(case):
    orderer, _, search = case.partition(" ")
    assert survey.counts(orderer, json.loads(search)) == RELEASED[case]


def test_the_pinned_counts_depend_on_every_rule_of_engine():
    whole = RELEASED['modern {"extends": "engine"}']
    without = [counts for case, counts in RELEASED.items() if "drop" in case]
    assert len(without) == len(workbench.search("engine").rules) and whole not in without
